//! Data that no longer fits its problem is not called fresh.
