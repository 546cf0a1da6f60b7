//! The input language: one description that reads, writes, samples and shrinks inputs.
