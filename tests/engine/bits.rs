//! Sets of several words, against the machine's widest integer.

use lastmove::bits::{Bits, Words};

fn split(set: u128) -> Words<2> {
    Words::from([set.word(0), set.word(1)])
}

#[test]
fn two_words_behave_as_one_wide_integer() {
    let edges = [0, 1, 62, 63, 64, 65, 127];
    let mut sets = vec![0, u128::MAX, 0x0123_4567_89ab_cdef_fedc_ba98_7654_3210];
    sets.extend(edges.iter().flat_map(|&edge| [u128::single(edge), u128::below(edge)]));
    for &a in &sets {
        let wide = split(a);
        assert_eq!((wide.count(), wide.first(), wide.last()), (a.count(), a.first(), a.last()));
        assert!(wide.ones().eq((0..128).filter(|&i| a >> i & 1 == 1)));
        assert_eq!(!wide, split(!a));
        for edge in edges {
            assert_eq!((wide << edge, wide >> edge), (split(a << edge), split(a >> edge)));
            assert_eq!(wide.with(edge), split(a.with(edge)));
            assert_eq!(wide.without(edge), split(a.without(edge)));
            assert_eq!(Words::below(edge), split((1 << edge) - 1));
        }
        for &b in &sets {
            assert_eq!(wide.carrying_sum(split(b)), split(a.wrapping_add(b)));
            assert_eq!((wide & split(b), wide | split(b)), (split(a & b), split(a | b)));
            assert_eq!((wide ^ split(b), wide.cmp(&split(b))), (split(a ^ b), a.cmp(&b)));
        }
    }
}
