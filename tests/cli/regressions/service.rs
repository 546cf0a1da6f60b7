//! The service notices an edit to any file of a problem.
