//! The arithmetic against plain trees, and the laws that it must keep.

use std::cmp::Ordering;

use lastmove::run::Run;
use lastmove::search::Outcome;
use lastmove::values::{Dyadic, SHORTCUTS, Value, Values};
use num_rational::Ratio;
use proptest::prelude::*;

use crate::common::{Random, seeded};
use crate::plain::{ALL_SMALL, LARGE, ORDINARY, ROUGH, Trees, random_game};
use crate::{context, parse};

/// Random games of every kind, `N` at a time, with their texts.
fn samples<const N: usize>(
    values: &Values,
    count: usize,
    depth: u32,
) -> impl Iterator<Item = ([Value; N], String)> {
    let mut random = Random::new(N as u64);
    [ORDINARY, ALL_SMALL, ROUGH, LARGE].into_iter().cycle().take(count).map(move |leaves| {
        let depth = if leaves == LARGE { depth.min(3) - 1 } else { depth };
        let texts = [(); N].map(|()| random_game(&mut random, leaves, depth));
        (texts.each_ref().map(|text| parse(values, text)), texts.join(" and "))
    })
}

/// A context with every shortcut, one without each, and one without any.
fn contexts() -> impl Iterator<Item = Values> {
    let names = SHORTCUTS.iter().map(|shortcut| shortcut.name()).chain(["all"]);
    let choices = names.map(|name| SHORTCUTS.without(name).unwrap()).chain([SHORTCUTS]);
    choices.map(|shortcuts| Values::with_shortcuts(&Run::new(), shortcuts))
}

#[test]
fn a_canonical_form_equals_its_game_and_cannot_be_reduced() {
    for values in contexts() {
        let mut trees = Trees::default();
        for (options, text) in samples::<5>(&values, 240, 2) {
            for split in [0, 2, 3, 5] {
                let (left, right) = options.split_at(split);
                let made = trees.expand(&values, values.from_options(left, right).unwrap());
                let given =
                    [left, right].map(|l| l.iter().map(|&o| trees.expand(&values, o)).collect());
                let given = trees.game(given);
                assert!(trees.equal(made, given) && trees.is_reduced(made), "{split} of {text}");
            }
        }
    }
}

#[test]
fn sums_and_comparisons_agree_with_a_plain_search() {
    for values in contexts() {
        let mut trees = Trees::default();
        for ([g, h], text) in samples(&values, 120, 2) {
            let sum = values.sum(g, h).unwrap();
            let [g_tree, h_tree, made] = [g, h, sum].map(|game| trees.expand(&values, game));
            let played = trees.sum(g_tree, h_tree);
            assert!(trees.equal(made, played) && trees.is_reduced(made), "{text}");
            assert_eq!(values.le(g, h).unwrap(), trees.le(g_tree, h_tree), "{text}");
            let zero = trees.expand(&values, Value::ZERO);
            let outcome = Outcome::of_starters(!trees.le(played, zero), !trees.le(zero, played));
            assert_eq!(values.outcome(sum), outcome, "{text}");
            assert_eq!(values.birthday(sum).unwrap(), trees.height(made), "{text}");
        }
    }
}

#[test]
fn large_infinitesimals_add_and_compare_alike_without_their_shortcuts() {
    let run = Run::new();
    let slow = SHORTCUTS.without("incentives").unwrap().without("remote-stars").unwrap();
    let (fast, slow) =
        (Values::new(&run).counting(), Values::with_shortcuts(&run, slow).counting());
    let mut random = Random::new(7);
    for case in 0..90 {
        let game = random_game(&mut random, [ORDINARY, ALL_SMALL, LARGE][case % 3], 1);
        let large = ["*66", "^70", "1v67*", "^65*3", "-1*65"][case % 5];
        for text in [format!("{game} + {large}"), format!("{{{game},*300|{large},{{*301|0}}}}")] {
            let [fast, slow] = [&fast, &slow]
                .map(|values| values.describe(parse(values, &text), Default::default()));
            assert_eq!(fast.unwrap(), slow.unwrap(), "{text}");
        }
    }
    for shortcut in SHORTCUTS.iter() {
        let is_off = ["incentives", "remote-stars"].contains(&shortcut.name());
        assert!(fast.cutoffs().get(shortcut) > 0, "{}", shortcut.name());
        assert_eq!(slow.cutoffs().get(shortcut) == 0, is_off, "{}", shortcut.name());
    }
}

#[test]
fn values_form_an_ordered_abelian_group() {
    let values = context();
    let sum = |g, h| values.sum(g, h).unwrap();
    for ([g, h, k], text) in samples(&values, 200, 2) {
        assert_eq!(sum(sum(g, h), k), sum(h, sum(k, g)), "{text}");
        assert_eq!(values.difference(sum(g, h), h).unwrap(), g, "{text}");
        assert_eq!(sum(g, values.negative(g).unwrap()), Value::ZERO, "{text}");
        let order = values.compare(g, h).unwrap();
        assert_eq!(values.compare(sum(g, k), sum(h, k)).unwrap(), order, "{text}");
        assert_eq!(values.compare(h, g).unwrap(), order.map(Ordering::reverse), "{text}");
    }
}

/// `g` cooled by `tax` from the definition, with the temperature found by trying each 64th.
fn cooled_plainly(values: &Values, g: Value, tax: i64) -> Value {
    let taxed = |tax: i64| {
        let cooled = |options: Vec<Value>, paid: i64| -> Vec<Value> {
            let paid = values.number(Dyadic::new(paid, 64).unwrap()).unwrap();
            options
                .iter()
                .map(|&o| values.sum(cooled_plainly(values, o, tax), paid).unwrap())
                .collect()
        };
        let left = cooled(values.left_options(g).unwrap(), -tax);
        values.from_options(&left, &cooled(values.right_options(g).unwrap(), tax)).unwrap()
    };
    if values.as_number(g).is_some() {
        return g;
    }
    let frozen = (0..tax).map(|tax| values.stops(taxed(tax))).find(|(left, right)| left == right);
    frozen.map_or_else(|| taxed(tax), |(mean, _)| values.number(mean).unwrap())
}

#[test]
fn cooling_and_thermographs_follow_the_definition() {
    let (values, mut random) = (context(), Random::new(3));
    for _ in 0..100 {
        let text = random_game(&mut random, &["0", "1", "-1", "2", "-1/2", "{1|0}", "3/2"], 2);
        let (g, sixty_fourths) = (parse(&values, &text), 8 * random.below(9) as i64);
        let tax = Dyadic::new(sixty_fourths, 64).unwrap();
        let cooled = cooled_plainly(&values, g, sixty_fourths);
        assert_eq!(values.cool(g, tax).unwrap(), cooled, "{text} by {tax}");
        let stops = values.thermograph(g).unwrap().stops_at(tax).unwrap();
        assert_eq!(stops, values.stops(cooled), "{text} by {tax}");
    }
}

#[test]
fn cooling_means_and_atomic_weights_are_additive() {
    let (values, mut random) = (context(), Random::new(4));
    let sum = |g, h| values.sum(g, h).unwrap();
    for ([g, h], text) in samples(&values, 200, 3) {
        let tax = Dyadic::new(random.below(24) as i64, 8).unwrap();
        let [cool_g, cool_h, cool_sum] = [g, h, sum(g, h)].map(|g| values.cool(g, tax).unwrap());
        assert_eq!(sum(cool_g, cool_h), cool_sum, "{text} by {tax}");
        let [mean_g, mean_h, mean_sum] = [g, h, sum(g, h)].map(|g| values.mean(g).unwrap());
        assert_eq!(mean_g.checked_add(mean_h).unwrap(), mean_sum, "{text}");
        let weights = [g, h, sum(g, h)].map(|g| values.atomic_weight(g).unwrap());
        if let [Some(weight_g), Some(weight_h), weight_sum] = weights {
            assert_eq!(Some(sum(weight_g, weight_h)), weight_sum, "{text}");
        }
    }
}

#[test]
fn threads_that_share_a_context_get_the_same_handles() {
    let values = Values::new(&Run::new().with_memory(16 << 20));
    let sums = || -> Vec<Value> {
        samples(&values, 300, 2).map(|([g, h], _)| values.sum(g, h).unwrap()).collect()
    };
    let found =
        std::thread::scope(|scope| [(); 4].map(|()| scope.spawn(sums)).map(|t| t.join().unwrap()));
    assert!(found.iter().all(|sums| *sums == found[0]));
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn dyadic_sums_are_exact_or_refused(
        numerators in [-i64::MAX..=i64::MAX, -i64::MAX..=i64::MAX],
        cuts in [0..64_u32, 0..64_u32],
        exponents in [0..63_u32, 0..63_u32],
    ) {
        let fractions = [0, 1].map(|i| (numerators[i] >> cuts[i], 1_u64 << exponents[i]));
        let [a, b] = fractions.map(|(n, d)| Dyadic::new(n, d).unwrap());
        let [p, q] = fractions.map(|(n, d)| Ratio::new(i128::from(n), i128::from(d)));
        prop_assert_eq!(a.cmp(&b), p.cmp(&q));
        let exact = Some(p + q).filter(|sum| sum.numer().abs() <= i64::MAX.into());
        let sum = a.checked_add(b).ok();
        prop_assert_eq!(sum.map(|sum| sum.to_string()), exact.map(|sum| sum.to_string()));
    }
}
