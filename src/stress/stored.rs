//! An input that is already known to fail, from which shrinking can start.

use std::path::Path;

use super::input::{FreshInput, InputOrigin};
use super::oracle::Oracle;
use crate::base::diagnostic::Diagnostic;
use crate::base::error::Failure;
use crate::base::text;
use crate::context::{Context, LARGEST_TEST};
use crate::generator;
use crate::problem::Problem;
use crate::testdata::Test;

#[derive(Clone)]
pub(crate) struct StoredInput {
    name: String,
    bytes: Vec<u8>,
    /// A test has a group, and a file has none.
    group: Option<usize>,
}

impl StoredInput {
    pub(super) fn new(name: String, bytes: Vec<u8>) -> Self {
        Self {
            name,
            bytes,
            group: None,
        }
    }

    /// Reads the file `name`, or else the test `GROUP/TEST`, or else the only test called `TEST`.
    pub fn read(context: &Context, problem: &Problem, name: &str) -> Result<Self, Failure> {
        let path = Path::new(name);
        if path.metadata().is_ok_and(|metadata| !metadata.is_dir()) {
            return Ok(Self::new(
                name.to_owned(),
                text::read_bytes(path, LARGEST_TEST)?,
            ));
        }
        let tests = generator::ensure(context, problem)?.tests;
        let test = find_test(problem, &tests, name)?;
        Ok(Self {
            name: test.name.clone(),
            bytes: text::read_bytes(&test.input, LARGEST_TEST)?,
            group: Some(test.group),
        })
    }

    /// Puts the input in its own group if `groups` has it, or else in the last that it fits.
    pub(super) fn admit(
        &self,
        oracle: &Oracle<'_>,
        groups: &[usize],
    ) -> Result<FreshInput, Failure> {
        let bytes = oracle.tools.admit_typed(None, &self.bytes, &self.name)?;
        let own = self.group.filter(|group| groups.contains(group));
        let candidates = own.into_iter().chain(groups.iter().rev().copied());
        if let Some(group) = oracle.first_valid_group(candidates, &bytes)? {
            oracle.tools.admit_answer(group, &bytes, &self.name)?;
            return Ok(FreshInput::new(
                group,
                bytes,
                InputOrigin::Stored(self.name.clone()),
            ));
        }
        // This fails with the last group's reason, which says more than the message below.
        oracle
            .tools
            .admit(groups.last().copied(), &bytes, &self.name)?;
        Err(Diagnostic::new(format!("{} is not valid in any group", self.name)).into())
    }
}

fn find_test<'a>(problem: &Problem, tests: &'a [Test], name: &str) -> Result<&'a Test, Diagnostic> {
    let wanted = name.strip_suffix(".in").unwrap_or(name);
    let mut matching = tests.iter().filter(|test| {
        test.name.eq_ignore_ascii_case(wanted) || test.short_name().eq_ignore_ascii_case(wanted)
    });
    let Some(first) = matching.next() else {
        let names: Vec<_> = tests.iter().map(|test| &test.name).collect();
        let help = match Diagnostic::nearest(name, &names) {
            Some(nearest) => format!("did you mean `{nearest}`?"),
            None => "`judge grade` names the test that fails".to_owned(),
        };
        let message = format!("`{name}` is neither a file nor a test of {}", problem.name);
        return Err(Diagnostic::new(message).help(help));
    };
    if let Some(second) = matching.next() {
        let message = format!("`{name}` could be {} or {}", first.name, second.name);
        return Err(Diagnostic::new(message).help("add its group, as in GROUP/TEST"));
    }
    Ok(first)
}
