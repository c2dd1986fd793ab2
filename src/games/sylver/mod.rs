//! The `sylver` module.
