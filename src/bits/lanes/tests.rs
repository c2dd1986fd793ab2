//! Every kind of lanes, on every back end, against the definitions.

use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestRunner};

use super::*;

/// Checks each operation on `counts`, which are within `bounds`.
struct Check<'a> {
    bounds: &'a [u32],
    counts: &'a [u32],
}

impl LanesTask for Check<'_> {
    type Output = ();

    fn run<L: Lanes>(self, lanes: L) {
        let Check { bounds, counts } = self;
        let (vector, modulus, stride) =
            (L::Vector::pack(counts), counts.len(), 1 << lanes.stride_bits());
        let holds = |index: u32| {
            counts.get((index % stride) as usize).is_some_and(|&count| index / stride < count)
        };
        let end = stride * bounds.iter().max().unwrap();
        assert_eq!(vector.sum(), counts.iter().sum::<u32>());
        assert_eq!(Some(lanes.last(&vector)), (0..end).rfind(|&index| holds(index)));
        for word in (0..end.div_ceil(64)).step_by(1 + end as usize / 5000) {
            let expected = (0..64).map(|bit| u64::from(holds(64 * word + bit)) << bit).sum::<u64>();
            assert_eq!(lanes.members(&vector, word), expected, "word {word}");
        }
        let rank = counts.iter().zip(bounds).rev().fold(0u128, |rank, (&count, &bound)| {
            rank.wrapping_mul(u128::from(bound) + 1).wrapping_add(count.into())
        });
        assert_eq!(lanes.rank(&vector), rank);
        let top = L::Vector::pack(bounds);
        let room = (0..modulus).filter(|&lane| counts[lane] < bounds[lane]);
        let first_room = room.clone().filter(|&lane| lane < 64);
        assert_eq!(lanes.above(&top, &vector), first_room.map(|lane| 1 << lane).sum::<u64>());
        for lane in room {
            let mut raised = counts.to_vec();
            raised[lane] += 1;
            assert!(lanes.raised(&vector, lane as u32) == L::Vector::pack(&raised), "lane {lane}");
        }
        let flags = std::array::from_fn(|bit| if rank >> bit & 1 == 1 { u8::MAX } else { 0 });
        assert_eq!(lanes.gather(&flags), rank as u64);
        let index = |number: u32| number / modulus as u32 * stride + number % modulus as u32;
        let last = lanes.last(&vector);
        for number in (1..300).step_by(7).filter(|&number| index(number) <= last) {
            let multiples = (0..modulus as u32).map(|times| times * number);
            let sums = |lane: usize| {
                multiples.clone().map(move |sum| {
                    let by = sum as usize % modulus;
                    counts[(lane + modulus - by) % modulus]
                        + sum / modulus as u32
                        + u32::from(lane < by)
                })
            };
            let closed = Vec::from_iter((0..modulus).filter_map(|lane| sums(lane).min()));
            assert!(
                lanes.close(&vector, index(number), last) == L::Vector::pack(&closed),
                "{number}"
            );
        }
        for (by, row) in
            (0..modulus).flat_map(|by| [0, 1, 5, 126, 127, 128, 256, 70_000].map(|row| (by, row)))
        {
            let relaxed: Vec<u32> = (0..modulus)
                .map(|lane| {
                    bounds[lane]
                        .min(counts[(lane + modulus - by) % modulus] + row + u32::from(lane < by))
                })
                .collect();
            assert!(
                lanes.relax_from(&top, &vector, row * stride + by as u32)
                    == L::Vector::pack(&relaxed),
                "row {row}, lane {by}"
            );
        }
    }
}

fn for_vectors(moduli: &[usize], most: u32, check: impl Fn(&[u32], &[u32])) {
    let config = ProptestConfig {
        cases: 24,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    };
    let bound = prop_oneof![1..=most, Just(most), 1..4u32];
    let lane = bound.prop_flat_map(|bound| (Just(bound), prop_oneof![0..=bound, Just(bound)]));
    for &modulus in moduli {
        let vectors = prop::collection::vec(lane.clone(), modulus);
        let result = TestRunner::new(config.clone()).run(&vectors, |lanes| {
            let (bounds, mut counts): (Vec<u32>, Vec<u32>) = lanes.into_iter().unzip();
            counts[1] = counts[1].max(1);
            check(&bounds, &counts);
            Ok(())
        });
        result.unwrap();
    }
}

#[test]
fn byte_lanes_follow_the_definitions_on_every_back_end() {
    for name in ["portable", "avx2", "avx512", "neon"] {
        let Ok(backend) = name.parse() else {
            // Written past the test harness, which would hide it.
            std::io::Write::write_all(
                &mut std::io::stderr(),
                format!("SKIPPED: no {name} here\n").as_bytes(),
            )
            .unwrap();
            continue;
        };
        for_vectors(&[2, 7, 8, 9, 15, 16], MOST_IN_BYTE, |bounds, counts| {
            on_byte_lanes::<16, _>(backend, bounds, Check { bounds, counts });
        });
        for_vectors(&[3, 16, 17, 24, 25, 31, 32], MOST_IN_BYTE, |bounds, counts| {
            on_byte_lanes::<32, _>(backend, bounds, Check { bounds, counts });
        });
    }
}

#[test]
fn wider_lanes_follow_the_definitions() {
    for_vectors(&[33, 63, 64], MOST_IN_BYTE, |bounds, counts| {
        Check { bounds, counts }.run(ArrayLanes::<u8, 64>::new(bounds));
    });
    for_vectors(&[2, 15, 16], 32_767, |bounds, counts| {
        Check { bounds, counts }.run(ArrayLanes::<u16, 16>::new(bounds));
    });
    for_vectors(&[2, 3, 63, 64, 65, 129], 300, |bounds, counts| {
        Check { bounds, counts }.run(HeapLanes::new(bounds));
    });
}
