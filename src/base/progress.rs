//! Progress events, through which a long job reports without printing.

pub(crate) enum Event<'a> {
    /// A stage begins and ends the one before it. A `total` of 0 means that the length is unknown.
    Stage { label: &'a str, total: u64 },
    /// This many more steps of the stage are done.
    Advance(u64),
    /// A job inside a stage, such as building a solver table. It ends when `done` reaches `total`.
    SideTask {
        label: &'a str,
        done: u64,
        total: u64,
    },
    /// Something that the user should read, which does not stop the work.
    Warning(&'a str),
    /// The stage is over.
    Idle,
}

pub(crate) trait Progress: Sync {
    fn send(&self, event: Event<'_>);
}

/// Ignores every event.
pub(crate) struct Silent;

impl Progress for Silent {
    fn send(&self, _: Event<'_>) {}
}
