//! A key that its layout has no room for could pass for another, so it is an error.

use std::marker::PhantomData;

use lastmove::Halt;
use lastmove::bits::{Bits, Words};
use lastmove::game::Game;
use lastmove::run::Run;
use lastmove::search::{Knowledge, Node, Solver, Step};
use lastmove::table::{Entry, Key, Layout, Table};

/// How a position hands on its one child.
#[derive(Clone, Copy, Debug)]
enum Way {
    Push,
    PushUnlessLost,
    Ask,
}

/// A count down to 0, whose key is the one bit that it names. Only `WIDE` has a bit past the layout.
struct Countdown<K> {
    key_bits: u32,
    wide_bit: u32,
    way: Way,
    key: PhantomData<K>,
}

const WIDE: u32 = 5;

impl<K: Sync> Game for Countdown<K> {
    type Position = u32;
    type Move = ();

    fn moves(&self, &count: &u32) -> impl Iterator<Item = ()> {
        (count > 0).then_some(()).into_iter()
    }

    fn play(&self, count: &u32, (): ()) -> u32 {
        count - 1
    }
}

impl<K: Key + Bits> Knowledge for Countdown<K> {
    type Key = K;
    type Scratch = ();
    type Learning = ();

    fn layout(&self) -> Layout {
        Layout::new(self.key_bits)
    }

    /// Without its high bit, the key of `WIDE`, which is won, is that of 0, which is lost.
    fn key(&self, &count: &u32) -> K {
        if count == WIDE { K::single(0).with(self.wide_bit) } else { K::single(count) }
    }

    fn expand(&self, node: &mut Node<Self>) -> Step<u32> {
        let Some(child) = node.position.checked_sub(1) else { return Step::Lost };
        match self.way {
            Way::Push => node.push((), child),
            Way::PushUnlessLost if node.push_unless_lost((), child) => return Step::Won,
            Way::PushUnlessLost => {}
            Way::Ask if node.is_fresh() => return Step::Ask(child),
            Way::Ask => return if node.answer() { Step::Lost } else { Step::Won },
        }
        Step::Last
    }
}

fn check<K: Key + Bits>(key_bits: u32) {
    for way in [Way::Push, Way::PushUnlessLost, Way::Ask] {
        let solver = |wide_bit| {
            Solver::new(Countdown::<K> { key_bits, wide_bit, way, key: PhantomData }, &Run::new())
        };
        assert_eq!(solver(key_bits - 1).wins(&8), Ok(false));
        for wide_bit in [key_bits, K::CAPACITY - 1] {
            let mut solver = solver(wide_bit);
            assert_eq!(solver.wins(&(WIDE - 1)), Ok(false));
            for root in [WIDE, WIDE + 1, WIDE + 3] {
                assert_eq!(solver.wins(&root), Err(Halt::WideKey), "{key_bits} {wide_bit} {way:?}");
            }
            assert_eq!(solver.wins(&(WIDE - 2)), Ok(true));
        }
    }
}

#[test]
fn a_search_that_meets_a_wide_key_ends_with_an_error() {
    [10, 63].into_iter().for_each(check::<u64>);
    [10, 64, 127].into_iter().for_each(check::<u128>);
    [10, 64, 128, 129, 191].into_iter().for_each(check::<Words<3>>);
}

#[test]
#[should_panic = "the key is wider than its layout"]
fn a_table_never_finds_a_wide_key_and_refuses_to_store_one() {
    let table = Table::<u64>::new(Layout::new(10), &Run::new());
    (0..1 << 10).for_each(|key| _ = table.store(&key, Entry::new(true, 1)));
    assert!((1 << 10..1 << 14).all(|key| table.probe(&key).is_none()), "a false hit");
    table.store(&(1 << 10), Entry::new(true, 1));
}
