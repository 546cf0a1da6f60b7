//! Runs one program under limits and reports facts.
