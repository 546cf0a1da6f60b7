//! Grades a whole class.
