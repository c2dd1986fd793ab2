//! The `geography` module.
