//! Faults that gave a wrong result in silence, each with the right result.

mod generating;
mod import;
mod service;
mod stress;
