//! Applies a problem's exam rules to a submission.

use super::case::CaseJudge;
use super::result::TestResult;
use super::submission::BuildFailure;
use crate::base::units;
use crate::base::verdict::Verdict;
use crate::program::{Language, Program, Source};

impl CaseJudge<'_> {
    /// Returns `source` with the exam's flags. One that the rules refuse gets CE.
    pub(super) fn under_exam_rules(&self, source: &Source) -> Result<Source, BuildFailure> {
        let rules = &self.problem.rules;
        let known = &self.context.languages;
        rules
            .check_languages(known)
            .map_err(BuildFailure::of_judge)?;
        let mut source = source.clone();
        let runner = self.context.runner().map_err(BuildFailure::of_judge)?;
        // Building reports a language that is not known.
        if let Ok(language) = runner.language_of(&source) {
            if let Some(why) = rules.refusal(known, &language.name, source.total_size()) {
                return Err(BuildFailure::Compile(why));
            }
            source.exam_flags = self.exam_flags(language).map(<[String]>::to_vec);
        }
        Ok(source)
    }

    fn exam_flags(&self, language: &Language) -> Option<&[String]> {
        let rules = &self.problem.rules;
        let (_, entry) = rules.entry_of(&self.context.languages, &language.name)?;
        Some(&entry.flags)
    }

    /// The flags with which a submission in `language` is compiled. A refused language has none.
    pub(super) fn shown_flags(&self, language: &Language) -> String {
        let flags = self.exam_flags(language);
        if flags.is_none() && self.problem.rules.languages.is_some() {
            return String::new();
        }
        language.with_exam_flags(flags).shown_flags()
    }

    pub(super) fn static_memory_failure(
        &self,
        program: &Program,
        group: usize,
    ) -> Option<TestResult> {
        if !self.problem.rules.static_memory {
            return None;
        }
        let declared = program.static_memory();
        let limit = self.problem.limits_of(group).memory;
        if declared <= limit {
            return None;
        }
        let reason = format!(
            "declares {} of static memory, which the exam rules count against the limit of {}",
            units::show_rounded_size(declared),
            units::show_size(limit)
        );
        Some(TestResult::new(Verdict::Mle, reason))
    }
}
