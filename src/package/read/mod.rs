//! Reads other judges' packages into a [`crate::problem::Problem`].

pub(super) mod format;
pub(super) mod hydro;
pub(super) mod kattis;
pub(crate) mod lemon;
pub(super) mod luogu;
mod pairing;
pub(super) mod plain;
pub(super) mod polygon;
pub(super) mod runnable;
mod subtask;
