//! The grading back end of an online judge: an HTTP API over a job store, and workers.
//! This is the only async code in the crate.

mod api;
mod bundle;
mod catalog;
mod connections;
mod faults;
mod grading;
mod identifiers;
mod job;
mod languages;
mod local;
mod metrics;
mod nats;
mod runtime;
mod server;
mod shutdown;
mod state;
mod store;
mod version;

pub(crate) use connections::ConnectionLimits;
pub(crate) use identifiers::{host_name, random_hex};
pub(crate) use nats::{Address, Remote, WorkerOptions, work};
pub(crate) use server::{ServerOptions, serve};
