//! Multisets of small numbers, whose counts have any size, written as lists of words.
//!
//! Each member, ascending, is a word `member << 16 | digits`, and then that many base-2³² digits of
//! its count, the least first. So equal multisets are equal lists. A graph of 4,096 edges has fewer
//! than 4,097! trails, which is under 1,400 digits.

use num_bigint::BigUint;

/// Each member of a written multiset, with the digits of its count.
pub(crate) fn entries(mut written: &[u32]) -> impl Iterator<Item = (usize, &[u32])> + Clone {
    std::iter::from_fn(move || {
        let (&header, rest) = written.split_first()?;
        let digits;
        (digits, written) = rest.split_at(header as usize & 0xffff);
        Some((header as usize >> 16, digits))
    })
}

/// The total count of the members that are `wanted`.
pub(crate) fn total(written: &[u32], wanted: impl Fn(usize) -> bool) -> BigUint {
    let (mut small, mut big) = (0, BigUint::ZERO);
    for (_, digits) in entries(written).filter(|&(member, _)| wanted(member)) {
        match digits {
            [_, _, _, _, ..] => big += BigUint::from_slice(digits),
            _ => small += digits.iter().rev().fold(0, |sum, &digit| sum << 32 | u128::from(digit)),
        }
    }
    big + small
}

/// A multiset being summed.
#[derive(Debug, Default)]
pub(crate) struct MultisetSum {
    /// For each member, the sums of the digits in each place, with no carry made yet.
    places: Vec<Vec<u64>>,
    /// No member is this or more.
    end: usize,
    written: Vec<u32>,
}

impl MultisetSum {
    /// Adds a written multiset, with each member renamed.
    pub(crate) fn add(&mut self, written: &[u32], rename: impl Fn(usize) -> usize) {
        for (member, digits) in entries(written) {
            self.add_count(rename(member), digits);
        }
    }

    /// Adds one member, as many times as `digits` say.
    pub(crate) fn add_count(&mut self, member: usize, digits: &[u32]) {
        self.end = self.end.max(member + 1);
        if self.places.len() < self.end {
            self.places.resize_with(self.end, Vec::new);
        }
        let places = &mut self.places[member];
        if places.len() < digits.len() {
            places.resize(digits.len(), 0);
        }
        places.iter_mut().zip(digits).for_each(|(place, &digit)| *place += u64::from(digit));
    }

    /// Writes the multiset, and starts an empty one.
    pub(crate) fn take(&mut self) -> &[u32] {
        self.written.clear();
        let end = std::mem::take(&mut self.end);
        for (member, places) in
            (0..).zip(&mut self.places[..end]).filter(|(_, places)| !places.is_empty())
        {
            let (header, mut carry) = (self.written.len(), 0);
            self.written.push(member << 16);
            for place in places.drain(..) {
                carry += place;
                self.written.push(carry as u32);
                carry >>= 32;
            }
            self.written.extend((carry > 0).then_some(carry as u32));
            self.written[header] |= (self.written.len() - header - 1) as u32;
        }
        &self.written
    }
}
