//! Languages, toolchains and the build cache.
