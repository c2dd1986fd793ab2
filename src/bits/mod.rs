//! The `bits` module.
