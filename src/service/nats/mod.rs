//! Grading on other machines, over NATS JetStream.
//!
//! Jobs wait in a work queue with a consumer for each language. Workers answer in a second stream before they
//! acknowledge. Both deliver at least once; the server's store makes that exactly once.

mod broker;
mod cache;
mod collect;
mod dispatch;
mod streams;
mod task;
mod wire;
mod worker;

pub(crate) use broker::Address;
pub(super) use dispatch::dispatch;
pub(crate) use worker::{WorkerOptions, work};
