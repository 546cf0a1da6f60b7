//! Grading on other machines, over NATS JetStream.
//!
//! Jobs wait in a work queue that has one consumer for each language. A worker writes its report to
//! a second stream before it acknowledges the job. Both streams deliver at least once, and the
//! server's store keeps exactly one result for each job.

// Both sides use these.
mod address;
mod broker;
mod throttle;
mod wire;

// These run in the server.
mod collect;
mod dispatch;
mod dispatcher;
mod streams;
mod uploads;

// These run in a worker.
mod cache;
mod delivery;
mod pull;
mod worker;

pub(crate) use address::Address;
pub(crate) use dispatch::Remote;
pub(super) use dispatch::dispatch;
pub(crate) use worker::{WorkerOptions, work};
