//! A language's compiler flags: replacing them for an exam, and listing them for a report.

use std::borrow::Cow;

use super::language::Language;
use super::template::Words;

const FLAGS: &str = "{flags}";
/// Each of these, with the word after it, only tells the compiler about files.
const ABOUT_FILES: [&str; 3] = ["-o", "-x", "-d"];

impl Language {
    /// With `flags`, they take the place of its standard, its optimisation and `ONLINE_JUDGE`.
    pub fn with_exam_flags(&self, flags: Option<&[String]>) -> Cow<'_, Self> {
        let Some(flags) = flags else {
            return Cow::Borrowed(self);
        };
        let mut compile = without_replaced(&self.compile);
        // A command from judge.toml may have no place for flags.
        if !compile.is_empty() && !self.compile.mentions(FLAGS) && !self.run.mentions(FLAGS) {
            compile.insert(1, FLAGS.to_owned());
        }
        let mut all_flags = without_replaced(&self.flags);
        all_flags.extend_from_slice(flags);
        Cow::Owned(Self {
            compile: Words(compile),
            run: Words(without_replaced(&self.run)),
            flags: Words(all_flags),
            ..self.clone()
        })
    }

    /// The flags that the compiler gets, or those that `flags` adds to an interpreter.
    pub fn shown_flags(&self) -> String {
        if !self.run.mentions("{program}") && !self.run.mentions("{class}") {
            return self.flags.join(" ");
        }
        let command = self.compile.fill(&[(FLAGS, &self.flags)], &[]);
        let mut words = command.iter().skip(1);
        let mut shown = Vec::new();
        while let Some(word) = words.next() {
            if ABOUT_FILES.contains(&word.as_str()) {
                words.next();
            } else if !word.contains('{') && !word.starts_with("-J") {
                shown.push(word.as_str());
            }
        }
        shown.join(" ")
    }
}

fn without_replaced(words: &[String]) -> Vec<String> {
    let mut kept = Vec::new();
    for word in words {
        let defines_online_judge = word.to_ascii_lowercase().contains("online_judge");
        if defines_online_judge && word.starts_with('-') {
            continue;
        }
        if !word.starts_with("-std=") && !word.starts_with("-O") {
            kept.push(word.clone());
        }
    }
    kept
}
