//! Results and statements as files for people.

pub(crate) mod statement;
