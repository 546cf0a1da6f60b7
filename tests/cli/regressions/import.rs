//! An imported problem has every file that it needs.
