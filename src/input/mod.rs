//! The input language: one description gives the validator, the generator and the statement's
//! constraints.
//!
//! Each module here imports only those below it in this list.
//!
//! - [`api`] has the methods of [`Format`] that the rest of the crate calls.
//! - [`shrink`] makes a failing input smaller.
//! - [`generate`] makes inputs. It chooses the integers first, and the rest follows from them.
//! - [`emit`] writes the constraints, the JSON Schema and a C++ validator.
//! - [`codec`] reads, checks and writes a whole input.
//! - [`spec`] is the description, with its parser and `where`.
//! - [`types`] has the types, each of which reads, writes, checks and samples itself.
//! - [`domain`] is the interface of a type, and the parts that types are built from.
//! - [`values`] has the values of an input, and their words and lines.
//! - [`bounds`] keeps the intervals of the integers consistent.
//! - [`expr`] has expressions and conditions.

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
mod types;
mod values;

pub(crate) use api::Drawing;
pub(crate) use emit::schema::{input_schema, where_schema};
pub(crate) use emit::validator;
pub(crate) use generate::coverage::Coverage;
pub(crate) use generate::plan::Scale;
pub(crate) use spec::model::Format;
pub(crate) use values::cursor::Reading;
pub(crate) use values::value::Input;
