//! The memory budget.

use lastmove::Halt;
use lastmove::run::Run;

#[test]
fn a_dropped_reservation_returns_to_the_budget() {
    let run = Run::new().with_memory(100 << 20);
    let before = run.available_bytes();
    let mut held = run.reserve(before - 10).unwrap();
    assert_eq!(run.reserve(11).unwrap_err(), Halt::Memory { needed_bytes: (100 << 20) + 1 });
    assert!(held.resize(u64::MAX).is_err());
    assert_eq!(run.available_bytes(), 10);
    drop(held);
    assert_eq!(run.available_bytes(), before);
}
