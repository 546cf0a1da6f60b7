//! The fixed text of a statement, in each supported language.

use crate::base::locale::Locale;
use crate::problem::Scoring;

pub(crate) struct Wording {
    pub colon: &'static str,
    pub label: &'static str,
    pub problem: &'static str,
    pub editorial: &'static str,
    pub time: &'static str,
    pub memory: &'static str,
    pub input_file: &'static str,
    pub output_file: &'static str,
    pub constraints: &'static str,
    pub subtasks: &'static str,
    pub subtask: &'static str,
    pub points: &'static str,
    pub further: &'static str,
    pub nothing_further: &'static str,
    pub needs: &'static str,
    pub the_samples: &'static str,
    pub answer: &'static str,
    sample: &'static str,
    pub input: &'static str,
    pub output: &'static str,
    pub judge_prints: &'static str,
    pub program_prints: &'static str,
    pub next_pass: &'static str,
    pub copy: &'static str,
    pub copied: &'static str,
    pub attachments: &'static str,
    pub author: &'static str,
    pub source: &'static str,
    pub license: &'static str,
    sum: &'static str,
    min: &'static str,
    max: &'static str,
    average: &'static str,
}

const ENGLISH: Wording = Wording {
    colon: ": ",
    label: "#",
    problem: "Problem",
    editorial: "Editorial",
    time: "Time limit",
    memory: "Memory limit",
    input_file: "Input file",
    output_file: "Output file",
    constraints: "Constraints",
    subtasks: "Subtasks",
    subtask: "Subtask",
    points: "Points",
    further: "Extra constraints",
    nothing_further: "None",
    needs: "You must also pass ",
    the_samples: "the samples",
    answer: "Answer",
    sample: "Sample",
    input: "Input",
    output: "Output",
    judge_prints: "The judge prints",
    program_prints: "Your program prints",
    next_pass: "Your program is started again",
    copy: "Copy",
    copied: "Copied",
    attachments: "Attachments",
    author: "Author",
    source: "Source",
    license: "Licence",
    sum: "Each test earns its own points",
    min: "The worst test decides the score",
    max: "The best test decides the score",
    average: "The score is the mean of the tests",
};

const CHINESE: Wording = Wording {
    colon: "：",
    label: "题号",
    problem: "题目",
    editorial: "题解",
    time: "时间限制",
    memory: "内存限制",
    input_file: "输入文件",
    output_file: "输出文件",
    constraints: "数据范围",
    subtasks: "子任务",
    subtask: "子任务",
    points: "分值",
    further: "附加限制",
    nothing_further: "无",
    needs: "需要同时通过",
    the_samples: "样例",
    answer: "答案",
    sample: "样例",
    input: "输入",
    output: "输出",
    judge_prints: "评测程序输出",
    program_prints: "你的程序输出",
    next_pass: "你的程序重新启动",
    copy: "复制",
    copied: "已复制",
    attachments: "附件",
    author: "出题人",
    source: "来源",
    license: "许可协议",
    sum: "按测试点计分",
    min: "取各测试点的最低分",
    max: "取各测试点的最高分",
    average: "取各测试点的平均分",
};

pub(crate) fn of(language: &str) -> &'static Wording {
    Locale::of_code(language).pick(&ENGLISH, &CHINESE)
}

impl Wording {
    /// A sample that is alone has no number.
    pub fn sample_heading(&self, index: usize, count: usize) -> String {
        if count == 1 {
            self.sample.to_owned()
        } else {
            format!("{} {}", self.sample, index + 1)
        }
    }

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
