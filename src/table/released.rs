//! Released paths of items that live in other modules. Nothing in the crate uses them.

#[doc(hidden)]
pub use crate::cli::Allocator;
