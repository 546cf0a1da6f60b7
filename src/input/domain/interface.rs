//! What every type of variable must be able to do.

use super::candidates::Candidates;
use super::draw::{Draw, SampleError};
use super::factor::Factor;
use super::latex::Latex;
use super::shape::Shape;
use crate::base::diagnostic::Diagnostic;
use crate::input::bounds::interval::Interval;
use crate::input::expr::ast::{Condition, Expr};
use crate::input::values::cursor::Cursor;
use crate::input::values::fault::Fault;
use crate::input::values::value::{Env, Value};
use crate::input::values::writer::Writer;
use crate::solver::Solver;

/// A rule that follows from a type's options, and the reason for it.
pub(crate) type Implied = (Condition, &'static str);

/// A type whose value is made once the integers are chosen: any but an integer and rows.
pub(crate) trait Domain {
    /// Why the options contradict each other, whatever the integers are.
    fn clash(&self, _shape: Option<Shape>) -> Option<String> {
        None
    }

    /// Why the judge cannot handle any of the sizes in `known`.
    fn unsupported(&self, _known: &[Interval]) -> Option<String> {
        None
    }

    /// The rules that the options put on the integers.
    fn implied(&self, _shape: Option<Shape>) -> Vec<Implied> {
        Vec::new()
    }

    /// How many numbers or characters a value has.
    fn volume(&self) -> Expr;

    /// The most that its first size can be, if the implied rules allow more than can be made.
    fn longest(&self, _env: &Env) -> Option<usize> {
        None
    }

    /// Reads only as much as is needed to make a value; [`Self::check`] does the rest.
    fn read(&self, cursor: &mut Cursor, env: &Env) -> Result<Value, Diagnostic>;

    fn write(&self, value: &Value, out: &mut Writer);

    fn check(&self, value: &Value, env: &Env, solver: &Solver) -> Result<(), Fault>;

    /// `shape` is one of the type's own, and `value` has passed [`Self::check`].
    fn has_shape(&self, _value: &Value, _shape: Shape, _env: &Env) -> bool {
        true
    }

    fn sample(&self, draw: &mut Draw) -> Result<Value, SampleError>;

    /// Changes a proposed value a little, toward the options that few values meet by chance. A
    /// valid value stays as it is, and the result must still be checked.
    fn mend(&self, _value: &mut Value, _env: &Env) {}

    /// Its edge cases, the most useful first.
    fn factors(&self, known: &[Interval]) -> Vec<Factor>;

    /// Candidates that include every value.
    fn candidates<'a>(&'a self, env: &Env) -> Result<Candidates<'a>, Fault>;

    /// Candidates that include every value of `shape`, in the order of [`Self::candidates`].
    fn candidates_of_shape<'a>(
        &'a self,
        _shape: Shape,
        env: &Env,
    ) -> Result<Candidates<'a>, Fault> {
        self.candidates(env)
    }

    /// Its constraints, for the statement. `symbol` is the variable's name in LaTeX.
    ///
    /// Name every option in a pattern with no `..`, so that a new one cannot be left out.
    fn describe(&self, symbol: &str, latex: &Latex) -> Vec<String>;

    /// How many numbers or characters a value takes in memory, given the integers.
    fn element_count(&self, env: &Env) -> usize {
        match self.volume().eval(&env.numbers) {
            Some(volume) => usize::try_from(volume.max(0)).unwrap_or(usize::MAX),
            None => usize::MAX,
        }
    }
}
