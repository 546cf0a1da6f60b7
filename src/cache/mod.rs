//! The cache folder: its areas, the keys that name their entries, and cleaning.

mod area;
mod cleaning;
pub(crate) mod key;
pub(crate) mod key_text;

pub(crate) use area::{Area, PROGRAMS_TOTAL_SIZE};
pub(crate) use cleaning::{AreaUsage, clean, size_on_disk, survey};
