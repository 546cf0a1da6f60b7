//! Runs one program under limits and reports how it ended and what it used.
//!
//! The judge never starts a program itself. It keeps a [`pool`] of small [`spawner`] processes and
//! sends each one request at a time, with the program's standard streams attached.

mod channel;
mod data;
mod disturbance;
mod facts;
mod inherited;
mod interactive;
mod logging;
mod pool;
mod protection;
mod protocol;
mod relay;
mod run;
mod runner;
mod session;
mod spawner;
mod tier;
mod view;
mod working_folder;

pub(crate) use data::{Captured, Data};
pub(crate) use disturbance::{Disturbance, MaybeDisturbed};
pub(crate) use facts::{Clues, Exit, Facts, InteractiveFacts, Limit};

pub(crate) use inherited::{HardLimits, LowLimit, raise_soft_limits};
pub(crate) use protection::{Protection, suggested_fix};
pub(crate) use protocol::{Command, MAX_ENTRIES};
pub(crate) use run::{Limits, MAX_OPEN_FILES, Profile, Run};
pub(crate) use runner::Sandbox;
pub(crate) use spawner::spawner_main;
pub(crate) use tier::{Isolation, Tier};
pub(crate) use view::{View, is_system_path};
