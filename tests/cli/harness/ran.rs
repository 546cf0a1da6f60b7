//! The exit code and the output of a finished command.

use std::process::{Command, Output};

use serde_json::Value;

use super::Transcript;

#[derive(Debug)]
pub struct Ran {
    arguments: Vec<String>,
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        Self {
            arguments: Vec::new(),
            code: output.status.code(),
            stdout: String::from_utf8(output.stdout).expect("judge prints only UTF-8"),
            stderr: String::from_utf8(output.stderr).expect("judge prints only UTF-8"),
        }
    }
}

impl Ran {
    /// Runs `command` to its end.
    pub fn of(command: &mut Command) -> Self {
        let mut ran = Self::from(command.output().unwrap());
        for argument in command.get_args() {
            ran.arguments.push(argument.to_string_lossy().into_owned());
        }
        ran
    }

    /// Adds the command, its output and its exit code to the test's snapshot.
    pub fn record(self, transcript: &mut Transcript) -> Self {
        let mut text = format!("$ judge {}\n", self.arguments.join(" "));
        // JSON is spread over lines, so that a difference is easy to find.
        match serde_json::from_str(&self.stdout) {
            Ok(document @ Value::Object(_)) => text += &format!("{document:#}\n"),
            _ => text += &self.stdout,
        }
        if !self.stderr.is_empty() {
            text += &format!("--- stderr\n{}", self.stderr);
        }
        let code = self.code.expect("no signal ends judge");
        transcript.add(&format!("{text}--- exit code {code}"));
        self
    }

    /// Makes this run the whole of the test's snapshot.
    pub fn snapshot(self) -> Self {
        self.record(&mut Transcript::default())
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(
            self.code,
            Some(code),
            "\nstdout:\n{}\nstderr:\n{}",
            self.stdout,
            self.stderr
        );
        self
    }

    /// Looks for `text` on either stream. This is for output that no snapshot can hold, such as a
    /// compiler's messages.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(
            self.stdout.contains(text) || self.stderr.contains(text),
            "no {text:?} in\n{}\n{}",
            self.stdout,
            self.stderr
        );
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|error| panic!("{error} in\n{}\n{}", self.stdout, self.stderr))
    }
}
