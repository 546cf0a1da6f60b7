//! Turns an input that was drawn from a description into one that the problem accepts.

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::tools::Tools;
use super::validation::with_line_end;
use crate::base::diagnostic::Diagnostic;
use crate::base::error::{Doing, Failure};
use crate::base::progress::Event;
use crate::base::units::counted;
use crate::grader;
use crate::input::{Format, Reading};

/// The input to use, or the reason to draw another.
type Admitted = Result<Vec<u8>, Diagnostic>;

/// The drawn inputs that the problem's programs have turned down while its data was made.
#[derive(Default)]
pub(super) struct Rejections(Mutex<RejectionCounts>);

#[derive(Default)]
struct RejectionCounts {
    inputs: usize,
    dropped_cases: Vec<String>,
    /// Of all the reasons, the one that sorts first, so that it does not depend on the threads.
    reason: Option<String>,
}

impl Tools<'_> {
    /// Runs the group's `repair` on `drawn`, and then its validators. `format` is the description
    /// that the input was drawn from.
    pub fn admit_drawn(
        &self,
        group: usize,
        format: &Format,
        drawn: Vec<u8>,
        name: &str,
    ) -> Result<Admitted, Failure> {
        // Reading back what was just written costs little, and keeps a bug in sampling out of the
        // data.
        format.read(&drawn, name, Reading::Strict)?;
        let input = match self.repaired(group, format, drawn, name)? {
            Ok(input) => input,
            Err(reason) => return Ok(Err(reason)),
        };
        self.build_validators(Some(group))?;
        match self.run_validators(Some(group), &input, name) {
            Ok(()) => Ok(Ok(input)),
            Err(Failure::Author(rejection)) => Ok(Err(rejection)),
            Err(failure) => Err(failure),
        }
    }

    /// Without a `repair`, the input stays as it is.
    pub fn repaired(
        &self,
        group: usize,
        format: &Format,
        drawn: Vec<u8>,
        name: &str,
    ) -> Result<Admitted, Failure> {
        let Some(path) = &self.problem.groups[group].repair else {
            return Ok(Ok(drawn));
        };
        let program = self.problem.relative(path);
        let (code, facts) = self.run(path, &[], &drawn)?;
        if code != 0 {
            let stderr = grader::stderr_end(&facts);
            let message = format!("{program} failed on {name} with exit code {code}\n{stderr}");
            let help = "to give up on an input, a repair prints nothing and exits with code 0";
            return Err(Diagnostic::new(message.trim_end()).help(help).into());
        }
        let printed = facts.stdout.to_vec().doing(|| "read the repaired input")?;
        if printed.trim_ascii().is_empty() {
            return Ok(Err(Diagnostic::new(format!(
                "{program} gives up on {name}"
            ))));
        }
        let printed = with_line_end(printed);
        let name = format!("{name} (from {program})");
        match format.read(&printed, &name, Reading::Lenient) {
            Ok(input) => Ok(Ok(format.write(&input))),
            Err(mistake) => {
                // A repair knows nothing of `where`, so only the whole description binds it.
                let whole = self.format(None).unwrap_or(format);
                whole.read(&printed, &name, Reading::Lenient)?;
                Ok(Err(mistake))
            }
        }
    }

    /// Warns of the rejections, if there were any.
    pub(super) fn report_rejections(&self) {
        let mut counts = std::mem::take(&mut *self.rejections.lock());
        let Some(reason) = counts.reason else {
            return;
        };
        let inputs = counted(counts.inputs, "drawn input");
        let mut warning = format!("{}: {inputs} had to be discarded", self.problem.name);
        counts.dropped_cases.sort();
        if let Some(first) = counts.dropped_cases.first() {
            let cases = counted(counts.dropped_cases.len(), "case");
            warning += &format!(", and {cases} could not be made, such as {first}");
        }
        warning += &format!("\n  for example, {reason}");
        if self
            .problem
            .groups
            .iter()
            .all(|group| group.repair.is_none())
        {
            warning += "\n  `repair: FILE` can turn such inputs into valid ones";
        }
        self.context.progress.send(Event::Warning(&warning));
    }
}

impl Rejections {
    pub fn add(&self, reason: &Diagnostic) {
        let mut counts = self.lock();
        counts.inputs += 1;
        let line = reason.message.lines().next().unwrap_or_default();
        if counts
            .reason
            .as_deref()
            .is_none_or(|earlier| line < earlier)
        {
            counts.reason = Some(line.to_owned());
        }
    }

    pub fn add_dropped_case(&self, name: String) {
        self.lock().dropped_cases.push(name);
    }

    fn lock(&self) -> MutexGuard<'_, RejectionCounts> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
