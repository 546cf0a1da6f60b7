//! The one result type, which every report reads.

use std::borrow::Cow;

use serde::{Deserialize, Serialize, Serializer};

use crate::base::score::{self, Score};
use crate::base::verdict::Verdict;
use crate::checker::DiffLine;
use crate::problem::SAMPLES;
use crate::sandbox::Exit;

/// The version of every JSON document that `judge` prints.
pub(crate) const SCHEMA: u32 = 1;

#[derive(Debug, Clone, Serialize)]
pub(crate) struct SubmissionResult {
    pub problem: String,
    pub submission: String,
    pub language: String,
    /// The compiler flags, with blanks between them.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub flags: String,
    pub isolation: String,
    pub verdict: Verdict,
    /// This is `None` under JE, so that a judge error is never taken for a zero.
    pub score: Option<Score>,
    pub max_score: Score,
    /// The compiler's errors, or why there is no verdict.
    pub message: String,
    /// What the problem's time limits were multiplied by for this language.
    pub time_factor: f64,
    pub groups: Vec<GroupResult>,
    pub tests: Vec<TestResult>,
    /// What the judge changed in the source before it was built.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    /// The compiler's warnings.
    #[serde(skip)]
    pub warnings: String,
    /// The language's toolchain is missing.
    #[serde(skip)]
    pub not_run: bool,
}

#[derive(Debug, Clone, Serialize)]
pub(crate) struct GroupResult {
    pub name: String,
    pub verdict: Verdict,
    pub score: Option<Score>,
    pub max_score: Score,
    /// The group that this one needs, and whose failure has cost it its points.
    #[serde(skip)]
    pub failed_need: Option<String>,
    /// The indices of the group's tests in [`SubmissionResult::tests`].
    #[serde(skip)]
    pub tests: std::ops::Range<usize>,
}

#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(from = "TestResultJson")]
pub(crate) struct TestResult {
    pub name: String,
    pub verdict: Verdict,
    pub cpu_ms: f64,
    pub wall_ms: f64,
    pub memory_kib: u64,
    /// Why the test got its verdict. It is printable, and may quote the test's data.
    pub reason: String,
    /// How the program ended, under RE. It is not stored, so a result that was read back has none.
    pub exit: Option<Exit>,
    /// The printable end of the program's stderr, under RE and WA.
    pub stderr: String,
    /// The likely cause of the failure, in one line. It never quotes the test or the program.
    pub hint: String,
    /// The exact fraction of the test's worth that was earned, such as `1`, `0` or `1/2`. It may
    /// be below 1 under AC, where the problem accepts partial scores.
    pub share: Score,
    /// The lines around the first difference.
    pub diff: Vec<DiffLine>,
    /// The end of a failed interactive test's dialogue, as [`crate::base::dialogue`] writes it.
    pub transcript: String,
    /// What a sanitizer found, with its place in the source. It may quote the test's numbers.
    pub finding: String,
}

/// A test's result as it is printed and stored. Under RE, `message` also holds stderr.
#[derive(Serialize, Deserialize)]
struct TestResultJson<'a> {
    name: Cow<'a, str>,
    verdict: Verdict,
    cpu_ms: f64,
    wall_ms: f64,
    memory_kib: u64,
    message: Cow<'a, str>,
    #[serde(with = "score::exactly")]
    share: Score,
    #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
    diff: Cow<'a, [DiffLine]>,
    #[serde(default, skip_serializing_if = "str::is_empty")]
    stderr: Cow<'a, str>,
    #[serde(default, skip_serializing_if = "str::is_empty")]
    hint: Cow<'a, str>,
    #[serde(default, skip_serializing_if = "str::is_empty")]
    transcript: Cow<'a, str>,
    #[serde(default, skip_serializing_if = "str::is_empty")]
    finding: Cow<'a, str>,
}

impl Serialize for TestResult {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut json = TestResultJson {
            name: Cow::Borrowed(&self.name),
            verdict: self.verdict,
            cpu_ms: self.cpu_ms,
            wall_ms: self.wall_ms,
            memory_kib: self.memory_kib,
            message: Cow::Borrowed(&self.reason),
            share: self.share.clone(),
            diff: Cow::Borrowed(&self.diff),
            stderr: Cow::Borrowed(&self.stderr),
            hint: Cow::Borrowed(&self.hint),
            transcript: Cow::Borrowed(&self.transcript),
            finding: Cow::Borrowed(&self.finding),
        };
        if self.verdict == Verdict::Re && !self.stderr.is_empty() {
            json.message = Cow::Owned(format!("{}\n{}", self.reason, self.stderr));
            json.stderr = Cow::Borrowed("");
        }
        json.serialize(serializer)
    }
}

impl From<TestResultJson<'_>> for TestResult {
    fn from(json: TestResultJson<'_>) -> Self {
        let mut reason = json.message.into_owned();
        let mut stderr = json.stderr.into_owned();
        if json.verdict == Verdict::Re
            && let Some(line_end) = reason.find('\n')
        {
            stderr = reason.split_off(line_end + 1);
            reason.truncate(line_end);
        }
        Self {
            name: json.name.into_owned(),
            verdict: json.verdict,
            cpu_ms: json.cpu_ms,
            wall_ms: json.wall_ms,
            memory_kib: json.memory_kib,
            reason,
            exit: None,
            stderr,
            hint: json.hint.into_owned(),
            share: json.share,
            diff: json.diff.into_owned(),
            transcript: json.transcript.into_owned(),
            finding: json.finding.into_owned(),
        }
    }
}

impl TestResult {
    pub fn new(verdict: Verdict, reason: impl Into<String>) -> Self {
        let share = if verdict == Verdict::Ac {
            Score::one()
        } else {
            Score::zero()
        };
        Self {
            name: String::new(),
            verdict,
            cpu_ms: 0.0,
            wall_ms: 0.0,
            memory_kib: 0,
            reason: reason.into(),
            exit: None,
            stderr: String::new(),
            hint: String::new(),
            share,
            diff: Vec::new(),
            transcript: String::new(),
            finding: String::new(),
        }
    }

    pub(super) fn named(mut self, name: &str) -> Self {
        name.clone_into(&mut self.name);
        self
    }

    /// The text to show: the reason, and below it all that helps to explain it.
    pub fn message(&self) -> Cow<'_, str> {
        let mut message = Cow::Borrowed(self.reason.as_str());
        if !self.stderr.is_empty() {
            // After a crash, stderr continues the reason. Otherwise it needs a label.
            let label = if self.verdict == Verdict::Re {
                ""
            } else {
                "stderr:\n"
            };
            *message.to_mut() += &format!("\n{label}{}", self.stderr);
        }
        if !self.transcript.is_empty() {
            let heading = "the judge (<) and the program (>) said:";
            *message.to_mut() += &format!("\n{heading}\n{}", self.transcript);
        }
        if !self.finding.is_empty() {
            *message.to_mut() += &format!("\ncause: {}", self.finding);
        }
        if !self.hint.is_empty() {
            *message.to_mut() += &format!("\nhint: {}", self.hint);
        }
        message
    }

    pub fn for_log(&self) -> String {
        let usage = format!("{:.0} ms of CPU time, {} KiB", self.cpu_ms, self.memory_kib);
        if self.reason.is_empty() {
            format!("{} ({usage})", self.verdict)
        } else {
            format!("{} ({usage}): {}", self.verdict, self.reason)
        }
    }

    pub fn wrote_file_for_stdout(&self) -> bool {
        self.hint == super::hint_texts::WROTE_FILE
    }

    pub fn is_sample(&self) -> bool {
        self.name
            .split_once('/')
            .is_some_and(|(group, _)| group == SAMPLES)
    }

    /// Diffs, a checker's message, stderr and file names can all quote the test.
    fn remove_secrets(&mut self) {
        self.diff.clear();
        self.stderr.clear();
        self.transcript.clear();
        self.finding.clear();
        match self.verdict {
            Verdict::Ac => self.reason.clear(),
            // The judge writes these reasons itself.
            Verdict::Re | Verdict::Tle | Verdict::Mle | Verdict::Ole | Verdict::Skip => {}
            verdict => self.reason = verdict.meaning().to_owned(),
        }
    }
}

impl SubmissionResult {
    pub fn first_failure(&self) -> Option<(usize, &TestResult)> {
        let mut tests = self.tests.iter().enumerate();
        tests.find(|(_, test)| test.verdict == self.verdict && test.verdict.is_failure())
    }

    pub fn slowest_ms(&self) -> f64 {
        let times = self.tests.iter().map(|test| test.cpu_ms);
        times.fold(0.0, f64::max)
    }

    pub fn group_verdict(&self, name: &str) -> Verdict {
        let group = self.groups.iter().find(|group| group.name == name);
        group.map_or(Verdict::Skip, |group| group.verdict)
    }

    /// The result as a contestant may see it, with nothing that could quote a secret test.
    pub fn without_secrets(&self) -> Self {
        let mut public = self.clone();
        for test in &mut public.tests {
            if !test.is_sample() {
                test.remove_secrets();
            }
        }
        if public.verdict == Verdict::Je && !public.not_run {
            public.message = Verdict::Je.meaning().to_owned();
        }
        public
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn stored(verdict: &str, message: &str) -> String {
        format!(
            "{{\"name\":\"main/1\",\"verdict\":\"{verdict}\",\"cpu_ms\":1.5,\"wall_ms\":2.0,\
             \"memory_kib\":3,\"message\":{message:?},\"share\":\"1/2\"}}"
        )
    }

    #[test]
    fn a_stored_result_is_written_back_unchanged() {
        for json in [
            stored("RE", "exit code 1"),
            stored("RE", "exit code 1\n\nfirst\nsecond"),
            stored("WA", "first\nsecond"),
        ] {
            let result: TestResult = serde_json::from_str(&json).unwrap();
            assert_eq!(serde_json::to_string(&result).unwrap(), json);
        }
    }

    #[test]
    fn the_stderr_of_a_stored_crash_stays_secret() {
        let json = stored("RE", "exit code 1\nthe input is 7");
        let mut result: TestResult = serde_json::from_str(&json).unwrap();
        assert_eq!(result.stderr, "the input is 7");
        result.remove_secrets();
        assert_eq!(result.message(), "exit code 1");
    }
}
