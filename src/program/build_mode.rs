//! Builds for finding bugs, which differ from the build that is graded.

use std::borrow::Cow;

use super::detection;
use super::language::{Language, Languages};
use super::source::Source;
use super::template::Words;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) struct BuildMode {
    /// It defines `LOCAL` and not `ONLINE_JUDGE`, and the compiler warns of more.
    pub is_local: bool,
    /// It checks memory accesses and arithmetic as it runs.
    pub is_sanitized: bool,
}

const WARNINGS: [&str; 4] = [
    "-Wall",
    "-Wextra",
    "-Wno-sign-compare",
    "-Wno-unused-result",
];
/// Optimising would remove some faulty accesses. A program goes on after a bad index, so that
/// a later check can say whether it reads or writes there.
const SANITIZERS: [&str; 7] = [
    "-O0",
    "-g",
    "-fno-omit-frame-pointer",
    "-fsanitize=address,undefined,float-cast-overflow",
    "-fno-sanitize-recover=all",
    "-fsanitize-recover=bounds",
    "-D_GLIBCXX_ASSERTIONS",
];
const RUST_CHECKS: [&str; 2] = ["-Coverflow-checks=on", "-Cdebug-assertions=on"];
/// The search for leaks needs `ptrace`, which the sandbox refuses, so it would fail every program.
pub(super) const ASAN_OPTIONS: &str = "detect_leaks=0";
/// These give a failed assertion and a trap their place in the source.
const MORE_ASAN_OPTIONS: &str = "handle_abort=1:handle_sigill=1:detect_stack_use_after_return=1";

impl Source {
    pub fn can_be_sanitized(&self, languages: &Languages) -> bool {
        detection::language_of(languages, self).is_ok_and(Language::can_be_sanitized)
    }
}

impl Language {
    fn can_be_sanitized(&self) -> bool {
        !self.sanitizer_flags().is_empty()
    }

    fn sanitizer_flags(&self) -> &'static [&'static str] {
        match self.name.as_str() {
            "c" | "cpp" => &SANITIZERS,
            "rust" => &RUST_CHECKS,
            _ => &[],
        }
    }

    /// Whether `judge.toml` or the build's mode turns a sanitizer on.
    pub(super) fn has_sanitizer(&self) -> bool {
        let mut words = self.compile.iter().chain(self.flags.iter());
        words.any(|word| word.starts_with("-fsanitize=") || word == RUST_CHECKS[0])
    }

    /// The language with the flags that a source asks for.
    pub(super) fn with_mode(
        &self,
        exam_flags: Option<&[String]>,
        mode: BuildMode,
    ) -> Cow<'_, Self> {
        let mut language = self.with_exam_flags(exam_flags);
        if mode.is_local {
            language.to_mut().make_local();
        }
        if mode.is_sanitized && self.can_be_sanitized() {
            language.to_mut().add_sanitizers();
        }
        language
    }

    fn make_local(&mut self) {
        for word in self.compile.0.iter_mut().chain(&mut self.run.0) {
            *word = word.replace("ONLINE_JUDGE", "LOCAL");
            *word = word.replace("online_judge", "local");
        }
        if ["c", "cpp"].contains(&self.name.as_str()) {
            self.add_compile_flags(&WARNINGS);
        }
    }

    fn add_sanitizers(&mut self) {
        if self.name != "rust" {
            for Words(words) in [&mut self.compile, &mut self.flags] {
                words.retain(|word| !word.starts_with("-O") && !word.starts_with("-static"));
            }
        }
        self.add_compile_flags(self.sanitizer_flags());
        let asan_options = format!("{ASAN_OPTIONS}:{MORE_ASAN_OPTIONS}");
        self.env.insert("ASAN_OPTIONS".to_owned(), asan_options);
        self.env
            .insert("UBSAN_OPTIONS".to_owned(), "print_stacktrace=1".to_owned());
    }

    /// They go first, so that the user's own flags can override them.
    fn add_compile_flags(&mut self, flags: &[&str]) {
        if !self.compile.is_empty() {
            self.compile
                .0
                .splice(1..1, flags.iter().map(|&flag| flag.to_owned()));
        }
    }
}
