//! The `domineering` module.
