//! What a recursive search must do now and then: heed the stop flag, report, and find more stack.

use crate::Halt;
use crate::run::Run;

const EXPANSIONS_PER_CHECK: u64 = 1 << 10;
const PLIES_PER_STACK_CHECK: usize = 16;
const STACK_MARGIN_BYTES: usize = 512 << 10;
const STACK_SEGMENT_BYTES: usize = 4 << 20;

/// Counts one more expansion.
#[inline]
pub(super) fn tick(expansions: &mut u64, run: &Run) -> Result<(), Halt> {
    *expansions += 1;
    if expansions.is_multiple_of(EXPANSIONS_PER_CHECK) {
        run.progress().add_states(EXPANSIONS_PER_CHECK);
        run.check()?;
    }
    run.check_memory()
}

/// Makes a recursive call at this `ply`, on a new segment of stack if the old one is nearly used.
#[inline(always)]
pub(super) fn descend<R>(ply: usize, call: impl FnOnce() -> R) -> R {
    if (ply + 1).is_multiple_of(PLIES_PER_STACK_CHECK) {
        stacker::maybe_grow(STACK_MARGIN_BYTES, STACK_SEGMENT_BYTES, call)
    } else {
        call()
    }
}
