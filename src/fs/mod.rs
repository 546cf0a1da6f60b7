//! Reading folders, and writing files and folders safely.

pub(crate) mod atomic;
