//! Checks an input against the problem's description and validators.
//!
//! Each function takes the index of a group, whose constraints then apply too. With `None`, only
//! the constraints of the whole problem apply.

use super::tools::Tools;
use crate::base::diagnostic::Diagnostic;
use crate::base::error::Failure;
use crate::base::{printable, text};
use crate::checker::Protocol;
use crate::grader;
use crate::input::{Format, Reading};
use crate::problem::Validator;
use crate::sandbox::Facts;

const TESTLIB_VALID: i32 = 0;
const KATTIS_VALID: i32 = 42;

impl<'a> Tools<'a> {
    fn validators(&self, group: Option<usize>) -> impl Iterator<Item = &'a Validator> {
        let group_validators = match group {
            Some(index) => &self.problem.groups[index].validators[..],
            None => &[],
        };
        self.problem.validators.iter().chain(group_validators)
    }

    pub fn format(&self, group: Option<usize>) -> Option<&'a Format> {
        match group {
            Some(index) => self.problem.groups[index].format.as_ref(),
            None => self.problem.format.as_ref(),
        }
    }

    pub fn can_validate(&self, group: Option<usize>) -> bool {
        self.format(group).is_some() || self.validators(group).next().is_some()
    }

    /// After this, a failure to validate is the input's fault and not a compiler's.
    pub fn build_validators(&self, group: Option<usize>) -> Result<(), Failure> {
        for validator in self.validators(group) {
            self.build(&validator.program)?;
        }
        Ok(())
    }

    /// Checks an input that a person typed or saved, and returns it as a test would hold it.
    pub fn admit_typed(
        &self,
        group: Option<usize>,
        bytes: &[u8],
        name: &str,
    ) -> Result<Vec<u8>, Failure> {
        let normalised = text::normalise(bytes);
        match self.admit_normalised(group, &normalised, name) {
            Err(Failure::Author(mistake)) if text::has_cr_line_ends(&normalised) => {
                Err(mistake.help(text::CR_HELP).into())
            }
            admitted => admitted,
        }
    }

    fn admit_normalised(
        &self,
        group: Option<usize>,
        normalised: &[u8],
        name: &str,
    ) -> Result<Vec<u8>, Failure> {
        let clean = match self.format(group) {
            Some(format) => format.write(&format.read(normalised, name, Reading::Lenient)?),
            None => with_line_end(normalised.to_vec()),
        };
        self.run_validators(group, &clean, name)?;
        Ok(clean)
    }

    /// Checks an input byte for byte.
    pub fn admit(&self, group: Option<usize>, bytes: &[u8], name: &str) -> Result<(), Failure> {
        if let Some(format) = self.format(group) {
            format.read(bytes, name, Reading::Strict)?;
        }
        self.run_validators(group, bytes, name)
    }

    /// A rejection is a [`Failure::Author`].
    pub fn run_validators(
        &self,
        group: Option<usize>,
        bytes: &[u8],
        name: &str,
    ) -> Result<(), Failure> {
        let group_name = group.map_or("", |group| &self.problem.groups[group].name);
        for validator in self.validators(group) {
            let args: Vec<_> = validator
                .args
                .iter()
                .map(|arg| arg.replace("{group}", group_name))
                .collect();
            let (code, facts) = self.run(&validator.program, &args, bytes)?;
            if !means_valid(code, validator.protocol) {
                let program = self.problem.relative(&validator.program);
                let reason = rejection_reason(code, &facts);
                return Err(Diagnostic::new(format!("{program} rejects {name}: {reason}")).into());
            }
        }
        Ok(())
    }
}

fn means_valid(code: i32, protocol: Option<Protocol>) -> bool {
    match protocol {
        Some(Protocol::Kattis) => code == KATTIS_VALID,
        Some(Protocol::Testlib | Protocol::Lemon) => code == TESTLIB_VALID,
        None => code == TESTLIB_VALID || code == KATTIS_VALID,
    }
}

fn rejection_reason(code: i32, facts: &Facts) -> String {
    let stderr = grader::stderr_end(facts);
    if !stderr.is_empty() {
        return stderr;
    }
    let stdout = facts.stdout.to_vec().unwrap_or_default();
    let stdout = printable::head(stdout.trim_ascii(), 600);
    if !stdout.is_empty() {
        return stdout;
    }
    format!("exit code {code}")
}

/// YAML gives `answer: 3` no line end, and some editors leave the last one off.
pub(super) fn with_line_end(mut bytes: Vec<u8>) -> Vec<u8> {
    if bytes.last().is_some_and(|last| *last != b'\n') {
        bytes.push(b'\n');
    }
    bytes
}
