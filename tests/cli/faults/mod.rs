//! A fault of the machine is never the contestant's.

mod builds;
mod descendants;
mod fault;
mod injection;
mod interactors;
mod limits;
mod runs;
mod stored;
mod workspace;
