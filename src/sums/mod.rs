//! The `sums` module.
