//! The statement as one page.
