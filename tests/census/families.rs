//! The censuses of semigroups under bounds on the multiplicity and the Frobenius number, and by those.

use std::collections::BTreeMap;

use lastmove::census::Plan;
use lastmove::games::sylver::{CensusOptions, Invariant, census};
use lastmove::report::Row;
use lastmove::run::Run;

use crate::common::Random;
use crate::semigroups::{Gaps, plain_semigroups, plain_winning_moves};

const FIELDS: [&str; 3] = ["genus", "frobenius", "multiplicity"];
const ALL: [Invariant; 3] = [Invariant::Genus, Invariant::Frobenius, Invariant::Multiplicity];

/// For each value of some invariants: the semigroups, and the P-positions among them.
type Counts = BTreeMap<Vec<u32>, [u32; 2]>;

fn number(row: &Row, field: &str) -> Option<u32> {
    Some(row.get(field)?.number()? as u32)
}

fn counted(options: &CensusOptions) -> Counts {
    let mut rows = Vec::new();
    census(options, &Plan::new(), &Run::new(), &mut rows).unwrap();
    let entry = |row: &Row| {
        let key = options.by.iter().map(|&by| number(row, FIELDS[by as usize]).unwrap());
        (key.collect(), ["semigroups", "p_positions"].map(|field| number(row, field).unwrap_or(0)))
    };
    let entries: Vec<(Vec<u32>, _)> =
        rows.iter().map(entry).filter(|(_, counts)| counts[0] > 0).collect();
    assert!(entries.is_sorted_by(|one, next| one.0 < next.0), "{options:?}");
    entries.into_iter().collect()
}

fn plainly_counted(solved: &BTreeMap<Gaps, Vec<u32>>, options: &CensusOptions) -> Counts {
    let mut counts = Counts::new();
    for (gaps, winning) in solved {
        let invariants =
            [gaps.len() as u32, *gaps.last().unwrap(), (1..).find(|n| !gaps.contains(n)).unwrap()];
        let bounds = [Some(options.max_genus), options.max_frobenius, options.max_multiplicity];
        if invariants.iter().zip(bounds).all(|(&it, most)| most.is_none_or(|most| it <= most)) {
            let count = counts
                .entry(options.by.iter().map(|&by| invariants[by as usize]).collect())
                .or_default();
            *count =
                [count[0] + 1, count[1] + u32::from(winning.is_empty() && !options.count_only)];
        }
    }
    counts
}

#[test]
fn every_scope_and_grouping_matches_a_plain_census() {
    let (solved, mut random) = (plain_winning_moves(&plain_semigroups(17)), Random::new(1));
    for _ in 0..80 {
        let mut options = CensusOptions::new(10 + random.below(8) as u32);
        options.count_only = random.below(2) == 0;
        options.max_frobenius = (random.below(2) == 0).then(|| 1 + random.below(34) as u32);
        options.max_multiplicity = (random.below(2) == 0).then(|| 2 + random.below(14) as u32);
        options.by = ALL.into();
        options.by.rotate_left(random.below(3) as usize);
        options.by.truncate(1 + random.below(3) as usize);
        assert_eq!(counted(&options), plainly_counted(&solved, &options), "{options:?}");
    }
}

/// Of multiplicity 3, a semigroup is told by how many gaps it has of residue 1 and of residue 2.
#[test]
fn a_small_multiplicity_is_counted_rightly_in_every_width_of_set() {
    const GENUS: u32 = 135;
    let mut layers = vec![Vec::new(); GENUS as usize];
    for genus in 1..=GENUS {
        let layer = &mut layers[genus as usize - 1];
        layer.push((0..genus).map(|k| 2 * k + 1).collect::<Gaps>());
        for (ones, twos) in (1..genus).map(|ones| (ones, genus - ones)) {
            if twos <= 2 * ones && ones <= 2 * twos + 1 {
                layer.push(
                    (0..ones).map(|k| 3 * k + 1).chain((0..twos).map(|k| 3 * k + 2)).collect(),
                );
            }
        }
    }
    // Naming 2 or 3 wins them all, but {2,3} itself.
    let solved = layers
        .into_iter()
        .flatten()
        .map(|gaps| (gaps.clone(), Vec::from_iter(gaps.into_iter().skip(1).take(1))))
        .collect();
    for count_only in [false, true] {
        let mut options = CensusOptions::new(GENUS);
        (options.max_multiplicity, options.by, options.count_only) =
            (Some(3), ALL.into(), count_only);
        assert_eq!(counted(&options), plainly_counted(&solved, &options));
    }
}

/// The solver shares no table and no set with the census.
#[cfg(feature = "cli")]
#[test]
fn outcomes_past_a_frobenius_number_of_256_agree_with_the_solver() {
    use crate::common::{row, rows, spelt};

    let census = ["sylver", "census", "--max-genus", "140", "--max-multiplicity", "4", "--where"];
    let listed =
        rows(&[&census[..], &["genus >= 139 and multiplicity == 4 and frobenius >= 270"]].concat());
    for outcome in ["N", "P"] {
        let alike = Vec::from_iter(listed.iter().filter(|row| row["outcome"] == outcome));
        for expected in alike.iter().step_by(alike.len() / 4 + 1) {
            let solved = row(&["sylver", "solve", "--all", &spelt(&expected["generators"])]);
            assert_eq!(solved["winning_moves"], expected["winning_moves"], "{expected}");
        }
        assert!(!alike.is_empty(), "no {outcome}");
    }
}

/// The figures are those of OEIS A124506, by P. A. García-Sánchez.
#[test]
fn counts_by_frobenius_number_are_the_published_ones() {
    let mut options = CensusOptions::new(u32::MAX);
    (options.max_frobenius, options.by, options.count_only) =
        (Some(39), vec![Invariant::Frobenius], true);
    let counts = Vec::from_iter(counted(&options).into_values().map(|[semigroups, _]| semigroups));
    assert_eq!(counts[34..], [292_081, 270_258, 591_443, 582_453, 1_156_012]);
}

#[test]
fn bounds_that_mean_nothing_or_too_much_are_refused() {
    for (genus, frobenius, multiplicity, by, message) in [
        (9, None, Some(1), &ALL[..1], "multiplicity 2 or more"),
        (513, None, Some(4), &ALL[..1], "genus 513 is outside the limit of 1 to 512"),
        (u32::MAX, Some(128), None, &ALL[..1], "Frobenius number 128 is outside"),
        (9, Some(0), None, &ALL[..1], "Frobenius number 0 is outside"),
        (9, None, None, &[ALL[1], ALL[1]], "by each once"),
    ] {
        let mut options = CensusOptions::new(genus);
        (options.max_frobenius, options.max_multiplicity, options.by) =
            (frobenius, multiplicity, by.into());
        let error = census(&options, &Plan::new(), &Run::new(), &mut Vec::new()).unwrap_err();
        assert!(error.to_string().contains(message), "{error}");
    }
}

#[test]
fn a_row_by_frobenius_number_is_complete_just_if_no_greater_genus_adds_to_it() {
    for multiplicity in [None, Some(3), Some(4), Some(7)] {
        let [cut, whole] = [12, 23].map(|genus| {
            let (mut options, mut rows) = (CensusOptions::new(genus), Vec::new());
            (options.max_frobenius, options.max_multiplicity) = (Some(23), multiplicity);
            (options.by, options.count_only) = (vec![Invariant::Frobenius], true);
            census(&options, &Plan::new(), &Run::new(), &mut rows).unwrap();
            rows
        });
        for row in cut {
            let other = whole.iter().find(|other| other.get("frobenius") == row.get("frobenius"));
            let is_complete = other.unwrap().get("semigroups") == row.get("semigroups");
            assert_eq!(row.get("complete"), Some(&is_complete.into()), "{row:?}");
        }
    }
}
