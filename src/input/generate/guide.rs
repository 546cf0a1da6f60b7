//! Lets a caller steer the sampler, which still enforces every rule.

use crate::input::bounds::interval::Interval;
use crate::input::expr::ast::VarId;
use crate::input::values::value::{Env, Value};

/// Where a method returns `None`, the sampler makes its own choice.
pub(crate) trait Guide {
    /// An attempt at the whole input begins.
    fn begin_input(&mut self);

    /// An attempt at row `index` of the `count` in `rows` begins. The result chooses one of the
    /// `forms` that can occur.
    fn begin_row(&mut self, rows: VarId, index: usize, count: usize, forms: usize)
    -> Option<usize>;

    /// The value in `allowed` to try first for `id`. An attempt is `relaxed` after some have
    /// failed.
    fn integer(&mut self, id: VarId, allowed: Interval, relaxed: bool) -> Option<i128>;

    /// A valid value to use instead of `sampled`.
    fn replace(&mut self, id: VarId, sampled: &Value, env: &Env) -> Option<Value>;
}
