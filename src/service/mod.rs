//! The HTTP API and its workers.
