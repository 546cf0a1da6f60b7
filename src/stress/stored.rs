//! An input that is already known to fail, from which shrinking can start.

use std::path::Path;

use super::{Referee, Trial};
use crate::base::diagnostic::Diagnostic;
use crate::base::error::Failure;
use crate::base::text;
use crate::context::{Context, LARGEST_TEST};
use crate::generator;
use crate::problem::Problem;
use crate::testdata::Test;

pub(crate) struct Stored {
    name: String,
    bytes: Vec<u8>,
    group: Option<usize>,
}

/// The test `GROUP/TEST`, or the only test called `TEST`, unless there is a file of that name.
pub(crate) fn stored(context: &Context, problem: &Problem, name: &str) -> Result<Stored, Failure> {
    let read = |path: &Path, name: &str, group| {
        Ok(Stored {
            name: name.to_owned(),
            bytes: text::read_bytes(path, LARGEST_TEST)?,
            group,
        })
    };
    if Path::new(name)
        .metadata()
        .is_ok_and(|about| !about.is_dir())
    {
        return read(Path::new(name), name, None);
    }
    let tests = generator::ensure(context, problem)?.tests;
    let wanted = name.strip_suffix(".in").unwrap_or(name);
    let is_named = |test: &&Test| {
        [&test.name, test.short_name()]
            .iter()
            .any(|known| known.eq_ignore_ascii_case(wanted))
    };
    let mistake = match tests.iter().filter(is_named).collect::<Vec<_>>()[..] {
        [test] => return read(&test.input, &test.name, Some(test.group)),
        [first, second, ..] => Diagnostic::new(format!(
            "`{name}` could be {} or {}",
            first.name, second.name
        ))
        .help("name its group too"),
        [] => {
            let names: Vec<_> = tests.iter().map(|test| &test.name).collect();
            let guess =
                Diagnostic::nearest(name, &names).map(|near| format!("did you mean `{near}`?"));
            Diagnostic::new(format!(
                "`{name}` is neither a file nor a test of {}",
                problem.name
            ))
            .help(guess.unwrap_or_else(|| "`judge grade` names the test that fails".to_owned()))
        }
    };
    Err(mistake.into())
}

impl Stored {
    /// The input in its own group if that is among `groups`, or else in the last of them that it fits.
    pub(super) fn trial(&self, referee: &Referee<'_>, groups: &[usize]) -> Result<Trial, Failure> {
        let input = referee.tools.admit_typed(None, &self.bytes, &self.name)?;
        let own = self.group.filter(|group| groups.contains(group));
        match referee.admit(own.into_iter().chain(groups.iter().rev().copied()), &input)? {
            Some(group) => Ok(Trial::new(group, input, &self.name)),
            None => {
                referee
                    .tools
                    .admit(groups.last().copied(), &input, &self.name)?;
                Err(Diagnostic::new(format!("{} fits no group", self.name)).into())
            }
        }
    }
}
