//! The input language: one description gives the validator, the generator and the statement's
//! constraints.
//!
//! `docs/architecture.md` lists the layers of this module, and a test checks them.

// A new type or value must not fall into a catch-all arm unnoticed.
#![warn(clippy::wildcard_enum_match_arm)]

mod api;
mod bounds;
mod codec;
mod domain;
mod emit;
mod expr;
mod generate;
mod shrink;
mod spec;
#[cfg(test)]
mod tests;
mod tricky;
mod types;
mod values;

pub(crate) use api::Drawing;
pub(crate) use domain::latex::latex_number;
pub(crate) use emit::describe::Constraint;
pub(crate) use emit::naming::Naming;
pub(crate) use emit::schema::{input_schema, where_schema};
pub(crate) use emit::validator;
pub(crate) use expr::constants::Constants;
pub(crate) use expr::syntax::is_name;
pub(crate) use generate::coverage::Coverage;
pub(crate) use generate::plan::Scale;
pub(crate) use spec::answer_range::AnswerRange;
pub(crate) use spec::model::Format;
pub(crate) use tricky::{Extent, Growth, Tricky};
pub(crate) use values::cursor::Reading;
pub(crate) use values::value::Input;
