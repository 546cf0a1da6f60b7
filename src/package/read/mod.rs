//! Reads other judges' packages into a [`crate::problem::Problem`].

pub(crate) mod hydro;
pub(crate) mod kattis;
pub(crate) mod lemon;
pub(crate) mod luogu;
pub(crate) mod pairing;
pub(crate) mod plain;
pub(crate) mod polygon;
pub(crate) mod runnable;
pub(crate) mod subtask;
