//! The description of an input, and how it is read from `problem.yaml`.

pub(crate) mod derive;
pub(crate) mod expr;
pub(crate) mod layout;
pub(crate) mod model;
pub(crate) mod narrow;
pub(crate) mod parse;
pub(crate) mod range;
pub(crate) mod syntax;
