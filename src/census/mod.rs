//! The `census` module.
