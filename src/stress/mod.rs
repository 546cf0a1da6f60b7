//! Searches for a failing input.
