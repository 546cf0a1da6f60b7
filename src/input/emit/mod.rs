//! Writes a description in other forms: constraints, a JSON Schema and a C++ validator.

pub(crate) mod describe;
pub(crate) mod naming;
pub(crate) mod schema;
pub(crate) mod validator;
