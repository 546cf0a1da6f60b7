//! Integer expressions and conditions, and how they are parsed.

pub(crate) mod ast;
pub(crate) mod source;
pub(crate) mod syntax;
