//! Packed sets and integer lanes, on a back end that is chosen at run time.

#![allow(unsafe_code)]

/// Defines functions whose operands are the calling module's `Register`.
macro_rules! operations {
    ($($name:ident$(<$picks:ident>)?($($operand:ident),*) -> $output:ty = $body:expr;)*) => {$(
        #[inline(always)]
        pub(super) fn $name$(<const $picks: i32>)?($($operand: Register),*) -> $output {
            $body
        }
    )*};
}

/// The same, for bodies that call SSE2 intrinsics.
#[cfg(all(target_arch = "x86_64", not(lastmove_portable)))]
macro_rules! sse2_operations {
    ($($name:ident$(<$picks:ident>)?($($operand:ident),*) -> $output:ty = $body:expr;)*) => {$(
        operations! {
            // SAFETY: these need only SSE2, which is part of x86-64.
            $name$(<$picks>)?($($operand),*) -> $output = unsafe { $body };
        }
    )*};
}

mod backend;
pub(crate) mod lanes;
mod octet;
mod quads;
mod set;
mod words;

pub use backend::Backend;
pub(crate) use octet::Octet;
pub(crate) use quads::Quads;
pub(crate) use set::resized;
pub use set::{Bits, Ones};
pub use words::Words;
