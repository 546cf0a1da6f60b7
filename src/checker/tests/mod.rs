//! Tests of the comparisons and of the checker protocols.

mod comparing;
mod oracle;
mod protocols;
