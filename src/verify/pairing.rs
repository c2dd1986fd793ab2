//! A pairing strategy in Sylver Coinage, by the theorem in `docs/sylver-infinite.md`.

use super::ensure;
use super::sylver::Sums;
use super::words::Words;
use crate::Result;

/// The most that the last number of a check may be.
const LARGEST_WINDOW: usize = 1024;

/// Whether each number of the window is a sum.
type Sieve = Vec<bool>;

/// Reads a pairing, and checks that it answers every move from `position` for ever.
pub(super) fn check_pairing_wins(position: &Sums, words: &mut Words) -> Result<()> {
    let (period, start, numbers) = (words.number()?, words.number()?, words.numbers()?);
    ensure(period > 0 && position.holds(period), || "the period is no sum")?;
    let largest = position.generators().into_iter().fold(position.largest_gap(), usize::max);
    ensure(start > largest, || format!("the start is not above {largest}"))?;
    let (listed, odd_one) = numbers.as_chunks::<2>();
    let is_in_place = |&[a, b]: &[usize; 2]| a < b && a < start + period;
    ensure(
        odd_one.is_empty() && listed.iter().all(is_in_place),
        || "each pair must be two ascending numbers, the first below the start and a period",
    )?;
    let width = listed.iter().map(|[a, b]| b - a).max().unwrap_or(0);
    let last_played = start + 10 * width + 3 * period;
    let last_seen = 2 * (last_played + width);
    ensure(last_seen + width < LARGEST_WINDOW && listed.len() < LARGEST_WINDOW, || {
        format!("the pairing needs numbers past the limit of {LARGEST_WINDOW}")
    })?;

    let mut pairs = Vec::new();
    for &[a, b] in listed {
        let last_shift = if a < start { 0 } else { last_seen - a };
        pairs.extend((0..=last_shift).step_by(period).map(|shift| [a + shift, b + shift]));
    }
    for number in 0..=last_seen {
        let times = pairs.iter().filter(|pair| pair.contains(&number)).count();
        let is_move = number > 1 && !position.holds(number);
        ensure(times == usize::from(is_move), || format!("{number} is in {times} pairs"))?;
    }

    let root: Sieve = (0..=last_seen + width).map(|number| position.holds(number)).collect();
    check_answers_are_legal(&root, &pairs)?;
    let played = Vec::from_iter(pairs.iter().filter(|[a, _]| *a <= last_played));
    for (index, first) in played.iter().enumerate() {
        words.hold(0)?;
        let after_one = after(&root, first);
        check_answers_are_legal(&after_one, &pairs)?;
        for second in &played[index..] {
            let after_two = after(&after_one, second);
            let split = pairs.iter().find(|&&[a, b]| after_two[a] != after_two[b]);
            ensure(split.is_none(), || {
                format!(
                    "after {first:?} and {second:?}, just one of {:?} is a move",
                    split.unwrap_or(first)
                )
            })?;
        }
    }
    Ok(())
}

fn after(sums: &Sieve, moves: &[usize; 2]) -> Sieve {
    let mut sums = sums.clone();
    for &mv in moves {
        (mv..sums.len()).for_each(|number| sums[number] |= sums[number - mv]);
    }
    sums
}

/// A larger move never removes a smaller, so only the smaller of each pair is played.
fn check_answers_are_legal(sums: &Sieve, pairs: &[[usize; 2]]) -> Result<()> {
    pairs.iter().filter(|&&[a, _]| !sums[a]).try_for_each(|&[a, b]| {
        let is_removed = (0..=b / a).any(|times| sums[b - times * a]);
        ensure(!is_removed, || format!("{a} may remove its partner {b}"))
    })
}
