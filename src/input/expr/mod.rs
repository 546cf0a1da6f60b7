//! Integer expressions and conditions, and how they are parsed.

pub(crate) mod ast;
pub(crate) mod constants;
pub(crate) mod elements;
pub(crate) mod primes;
pub(crate) mod source;
pub(crate) mod syntax;
