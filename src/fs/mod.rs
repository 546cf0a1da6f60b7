//! Reading folders, and writing files and folders so that a stop leaves nothing half-written.

pub(crate) mod archive_name;
pub(crate) mod atomic;
pub(crate) mod fingerprint;
pub(crate) mod naming;
pub(crate) mod normalised;
pub(crate) mod swap;
pub(crate) mod temporary;
pub(crate) mod tree;
pub(crate) mod walk;
