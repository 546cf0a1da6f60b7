//! Measures what the test data would miss.
