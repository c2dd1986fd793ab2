//! A packed identity stands for one position alone.

use std::collections::HashMap;
use std::hash::Hash;

use super::listed::Identity;
use super::proof::Rules;
use super::reader::Reader;
use super::rounds::Header;
use super::{Domineering, Geography, Sylver};
use crate::Result;
use crate::input::Lines;

/// Plays seeded games from the root in `header`. Two positions must share a code just if they are the
/// `same`. Returns how many different ones were packed, and how many times one was not.
fn count_codes<R: Rules, S: Eq + Hash + Clone>(
    read_root: fn(&mut Reader) -> Result<Header<R>>,
    (header, outcome): (&str, &str),
    same: impl Fn(&R::Position) -> S,
) -> (usize, usize) {
    let mut reader = Reader::new(Lines::new(header.as_bytes(), "root"), &|_| Ok(()));
    let (rules, ..) = read_root(&mut reader).unwrap();
    let (root, _) = rules.claims(outcome).unwrap().next().unwrap();
    let (mut by_code, mut codes, mut whole, mut seed) = (HashMap::new(), HashMap::new(), 0, 1_u64);
    for _ in 0..60 {
        let mut position = root.clone();
        for _ in 0..300 {
            if let Identity::Packed(code) = rules.identity(&position) {
                assert!(*by_code.entry(code).or_insert_with(|| same(&position)) == same(&position));
                assert_eq!(*codes.entry(same(&position)).or_insert(code), code);
            } else {
                whole += 1;
            }
            seed = seed.wrapping_mul(0x9e37_79b9_7f4a_7c15).wrapping_add(1);
            let mv = (seed >> 40) as usize % [8, 40, 600][(seed >> 30) as usize % 3];
            position = rules.play(&position, mv).unwrap_or(position);
        }
    }
    (codes.len(), whole)
}

#[test]
fn sylver_positions_are_packed_while_their_gaps_are_few() {
    for header in ["position 17 600", "position 33 40", "position 12 18"] {
        let (packed, whole) = count_codes(Sylver::read_root, (header, "N"), Clone::clone);
        assert!(packed > 100 && whole > 0, "{header}: {packed}, {whole}");
    }
}

#[test]
fn geography_positions_are_packed_while_the_token_and_the_edges_fit() {
    for (heading, count, is_packed) in
        [("edges", 14, true), ("arcs", 30, true), ("edges", 126, false)]
    {
        let edges = Vec::from_iter((0..count).map(|n| format!("{}-{}", n % 5, n * n % 13 % 6)));
        let header =
            format!("rule edge\nvertices a b c d e f\n{heading} {}\nstarts 0", edges.join(" "));
        let (packed, whole) = count_codes(Geography::read_root, (&header, "N"), Clone::clone);
        assert!(packed > 30 && is_packed == (whole == 0), "{header}: {packed}, {whole}");
    }
}

#[test]
fn boards_are_packed_while_their_rectangle_is_small() {
    for (rows, columns, is_packed) in [(4, 5, true), (11, 11, true), (2, 61, false), (14, 9, false)]
    {
        let header = format!("position {}\nfirst left", vec![".".repeat(columns); rows].join("|"));
        let (packed, whole) =
            count_codes(Domineering::read_root, (&header, "left"), |cells| cells.identity());
        assert!(packed > 30 && is_packed == (whole == 0), "{header}: {packed}, {whole}");
    }
}
