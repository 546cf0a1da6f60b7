//! Makes a failing input smaller while it stays valid.
