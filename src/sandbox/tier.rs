//! The levels of isolation: the one that the user asks for, and the one in force.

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

impl Isolation {
    /// The tiers to try, strongest first. `Auto` never falls back to running without a sandbox.
    pub(super) fn tiers(self) -> &'static [Tier] {
        match self {
            Self::Auto => &[Tier::Namespaces, Tier::Landlock],
            Self::Namespaces => &[Tier::Namespaces],
            Self::Landlock => &[Tier::Landlock],
            Self::None => &[Tier::None],
        }
    }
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
