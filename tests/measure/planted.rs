//! A program to profile. Two inlined functions share one loop's time, as its arguments say.

use std::hint::black_box;

#[inline(always)]
fn first(steps: u64) -> u64 {
    (0..steps).fold(u64::MAX, |number, _| !(number / black_box(3)))
}

#[inline(always)]
fn second(steps: u64) -> u64 {
    (0..steps).fold(u64::MAX, |number, _| !(number / black_box(5)))
}

#[inline(never)]
fn recur(depth: u32, steps: &[u64]) -> u64 {
    match depth {
        0 => first(steps[0]) ^ second(steps[1]),
        _ => black_box(recur(depth - 1, steps)),
    }
}

fn main() {
    let steps = Vec::from_iter(std::env::args().skip(1).map(|word| word.parse().unwrap()));
    println!("{}", recur(black_box(9), &steps) > 0);
}
