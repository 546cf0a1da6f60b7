//! Runs one program under limits and reports facts.
//!
//! The judge never starts a program itself. It keeps a [`pool`] of small [`spawner`] processes and sends each an
//! order at a time, with the program's standard streams attached.

mod channel;
mod conversation;
mod data;
mod facts;
mod folder;
mod logging;
mod pool;
mod protection;
mod protocol;
mod session;
mod spawner;
mod view;

pub(crate) use data::{Captured, Data};
pub(crate) use facts::{Conversation, Exit, Facts, Limit, Limits, Run};
pub(crate) use pool::Sandbox;
pub(crate) use protection::{cure, protection};
pub(crate) use protocol::{Command, Profile};
pub(crate) use spawner::spawner_main;
pub(crate) use view::{View, is_system_path};

/// The isolation that the user asks for.
#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    clap::ValueEnum,
    serde::Serialize,
    serde::Deserialize,
)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Isolation {
    /// The strongest tier that works here
    #[default]
    Auto,
    /// Private namespaces, with Landlock and seccomp
    Namespaces,
    /// Landlock and seccomp
    Landlock,
    /// Limits only: for programs that you trust
    None,
}

/// The isolation in force.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Tier {
    Namespaces,
    Landlock,
    None,
}

impl Tier {
    pub fn name(self) -> &'static str {
        match self {
            Self::Namespaces => "namespaces",
            Self::Landlock => "landlock",
            Self::None => "none",
        }
    }
}
