//! The fixed text of the statement's page, in each supported language.

use crate::problem::Scoring;

pub(super) struct Wording {
    pub time: &'static str,
    pub memory: &'static str,
    pub input_file: &'static str,
    pub output_file: &'static str,
    pub constraints: &'static str,
    pub groups: &'static str,
    pub group: &'static str,
    pub points: &'static str,
    pub further: &'static str,
    pub nothing_further: &'static str,
    pub needs: &'static str,
    pub answer: &'static str,
    pub sample: &'static str,
    pub input: &'static str,
    pub output: &'static str,
    sum: &'static str,
    min: &'static str,
    max: &'static str,
    average: &'static str,
}

/// The sections under these headings explain the samples, so they are put after the samples.
pub(super) const NOTE_HEADINGS: [&str; 7] = [
    "note",
    "notes",
    "explanation",
    "说明",
    "提示",
    "样例说明",
    "样例解释",
];

const ENGLISH: Wording = Wording {
    time: "Time limit",
    memory: "Memory limit",
    input_file: "Input file",
    output_file: "Output file",
    constraints: "Constraints",
    groups: "Scoring",
    group: "Group",
    points: "Points",
    further: "Further constraints",
    nothing_further: "none",
    needs: "needs",
    answer: "answer",
    sample: "Sample",
    input: "Input",
    output: "Output",
    sum: "points for each test",
    min: "scored by the worst test",
    max: "scored by the best test",
    average: "scored by the mean of the tests",
};

const CHINESE: Wording = Wording {
    time: "时间限制",
    memory: "内存限制",
    input_file: "输入文件",
    output_file: "输出文件",
    constraints: "数据范围",
    groups: "子任务",
    group: "子任务",
    points: "分值",
    further: "附加限制",
    nothing_further: "无",
    needs: "依赖",
    answer: "答案",
    sample: "样例",
    input: "输入",
    output: "输出",
    sum: "按测试点计分",
    min: "取各测试点的最低分",
    max: "取各测试点的最高分",
    average: "取各测试点的平均分",
};

pub(super) fn of(language: &str) -> &'static Wording {
    if language.to_ascii_lowercase().starts_with("zh") {
        &CHINESE
    } else {
        &ENGLISH
    }
}

impl Wording {
    /// All-or-nothing scoring is the default, so it gets no remark.
    pub fn scoring(&self, scoring: Scoring) -> Option<&'static str> {
        match scoring {
            Scoring::All => None,
            Scoring::Sum => Some(self.sum),
            Scoring::Min => Some(self.min),
            Scoring::Max => Some(self.max),
            Scoring::Average => Some(self.average),
        }
    }
}
