//! How long work tells whoever is watching, without printing.

pub(crate) enum Event<'a> {
    /// A stage begins, and the one before it is over. A `total` of 0 means that the length is unknown.
    Stage { label: &'a str, total: u64 },
    /// So many more steps of the stage are done.
    Advance(u64),
    /// A piece of work inside a stage, such as a solver table. It is over when `done` reaches `total`.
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

/// For work that nobody watches.
pub(crate) struct Silent;

impl Progress for Silent {
    fn send(&self, _: Event<'_>) {}
}
