use std::collections::{BTreeMap, BTreeSet};

use lastmove::bits::Backend;
use lastmove::census::{Plan, Shard};
use lastmove::games::sylver::{CENSUS_SHORTCUTS, CensusOptions, GenusTotals, Position, census};
use lastmove::report::{Cell, Row};
use lastmove::run::Run;

use crate::common::{outside, read_tsv};

pub type Gaps = BTreeSet<u32>;

/// The semigroups of each genus from 1, each made from its parent by removing a generator above the
/// parent's Frobenius number.
pub fn plain_semigroups(max_genus: u32) -> Vec<Vec<Gaps>> {
    let children = |gaps: &Gaps| {
        let frobenius = *gaps.last().unwrap();
        let is_generator = |&x: &u32| (1..x).all(|a| gaps.contains(&a) || gaps.contains(&(x - a)));
        let removable = (frobenius + 1..=2 * frobenius + 1).filter(is_generator);
        removable.map(|x| gaps.iter().copied().chain([x]).collect()).collect::<Vec<Gaps>>()
    };
    let next = |layer: &Vec<Gaps>| Some(layer.iter().flat_map(children).collect());
    std::iter::successors(Some(vec![Gaps::from([1])]), next).take(max_genus as usize).collect()
}

pub fn plain_winning_moves(semigroups: &[Vec<Gaps>]) -> BTreeMap<Gaps, Vec<u32>> {
    let mut solved: BTreeMap<Gaps, Vec<u32>> = BTreeMap::new();
    for gaps in semigroups.iter().flatten() {
        let after = |x: u32| -> Gaps {
            gaps.iter()
                .copied()
                .filter(|gap| (0..=gap / x).all(|k| gaps.contains(&(gap - k * x))))
                .collect()
        };
        let winning =
            gaps.iter().copied().filter(|&x| x > 1 && solved[&after(x)].is_empty()).collect();
        solved.insert(gaps.clone(), winning);
    }
    solved
}

fn totals(max_genus: u32, count_only: bool, without: Option<&str>, run: &Run) -> Vec<GenusTotals> {
    let mut options = CensusOptions::new(max_genus);
    options.count_only = count_only;
    options.shortcuts =
        without.map_or(CENSUS_SHORTCUTS, |name| CENSUS_SHORTCUTS.without(name).unwrap());
    census(&options, &Plan::new(), run, &mut Vec::new()).unwrap()
}

fn numbers(row: &Row, field: &str) -> Vec<u32> {
    let Some(Cell::List(items)) = row.get(field) else { panic!("{field} is no list") };
    items.iter().map(|item| item.number().unwrap() as u32).collect()
}

#[test]
fn the_listing_is_every_semigroup_once_with_its_winning_moves() {
    let mut expected = plain_winning_moves(&plain_semigroups(14));
    let mut rows = Vec::new();
    census(&CensusOptions::new(14), &Plan::new().listing(), &Run::new(), &mut rows).unwrap();
    for row in rows {
        let position = Position::new(numbers(&row, "generators")).unwrap();
        let winning = expected.remove(&position.gaps().collect::<Gaps>()).unwrap();
        assert_eq!(position.generators(), numbers(&row, "generators"));
        assert_eq!(numbers(&row, "winning_moves"), winning, "{position}");
        assert_eq!(row.get("outcome"), Some(&if winning.is_empty() { "P" } else { "N" }.into()));
        assert_eq!(row.get("irreducible"), Some(&position.is_ender().into()));
        assert_eq!(row.get("frobenius"), Some(&position.frobenius().into()));
    }
    assert!(expected.is_empty());
}

#[test]
fn totals_match_a_plain_census_without_any_shortcut_and_on_every_back_end() {
    let semigroups = plain_semigroups(16);
    let solved = plain_winning_moves(&semigroups);
    let names =
        CENSUS_SHORTCUTS.iter().map(|shortcut| Some(shortcut.name())).chain([None, Some("all")]);
    for (without, threads) in names.zip([1, 16].into_iter().cycle()) {
        for backend in Backend::available() {
            let run = Run::new().with_threads(threads).with_backend(backend);
            let found =
                totals(16, false, without, &run).into_iter().zip(totals(16, true, without, &run));
            for ((outcomes, counts), layer) in found.zip(&semigroups) {
                let lost = layer.iter().filter(|&gaps| solved[gaps].is_empty()).count() as u64;
                let enders =
                    layer.iter().filter(|gaps| 2 * gaps.len() as u32 <= gaps.last().unwrap() + 2);
                assert_eq!([outcomes.semigroups, counts.semigroups], [layer.len() as u128; 2]);
                assert_eq!(outcomes.p_positions, Some(lost), "without {without:?}");
                assert_eq!(outcomes.irreducible, Some(enders.count() as u64));
            }
        }
    }
}

/// One shard in thousands is quick, and has Frobenius numbers on both sides of 128.
#[test]
fn counting_without_each_shortcut_agrees_in_the_widest_sets() {
    let plan = Plan::new().with_shard(Shard::new(7, 4000).unwrap());
    let count = |shortcuts| {
        let (mut options, mut rows) = (CensusOptions::new(70), Vec::new());
        (options.count_only, options.shortcuts, options.stats) = (true, shortcuts, true);
        (census(&options, &plan, &Run::new(), &mut rows).unwrap(), rows)
    };
    let (with_all, rows) = count(CENSUS_SHORTCUTS);
    assert!(with_all[69].semigroups > 0);
    for name in ["both-ends", "narrow-orders", "last-gaps"] {
        let field = format!("cutoffs_{}", name.replace('-', "_"));
        let uses =
            |rows: &[Row]| rows.iter().filter_map(|row| row.get(&field)?.number()).sum::<f64>();
        let (without, plain_rows) = count(CENSUS_SHORTCUTS.without(name).unwrap());
        assert!(uses(&rows) > 1e3 && uses(&plain_rows) == 0.0, "{name}");
        assert_eq!(without, with_all, "{name}");
    }
}

#[test]
fn a_genus_past_the_limit_or_the_budget_is_refused_early() {
    let refusal = |max_genus, count_only| {
        let (mut options, mut rows) = (CensusOptions::new(max_genus), Vec::new());
        options.count_only = count_only;
        let error = census(&options, &Plan::new(), &Run::new().with_memory(256 << 20), &mut rows);
        (error.unwrap_err().to_string(), rows.len())
    };
    for (genus, count_only, limit) in
        [(0, true, "1 to 96"), (97, true, "1 to 96"), (65, false, "1 to 64")]
    {
        assert!(refusal(genus, count_only).0.contains(limit));
    }
    for genus in [40, 64] {
        let (message, rows) = refusal(genus, false);
        assert!(message.contains("this needs at least") && rows == 20, "{message}");
    }
}

#[test]
#[ignore = "needs the outside cases"]
fn outside_counts_of_semigroups_match() {
    let run = Run::new();
    let (counted, solved) = (totals(52, true, None, &run), totals(29, false, None, &run));
    let published = read_tsv(outside("sylver/semigroup-counts.tsv"));
    assert!(published.len() >= counted.len());
    for (total, record) in counted.iter().zip(&published).chain(solved.iter().zip(&published)) {
        assert_eq!(total.genus.to_string(), record["genus"]);
        assert_eq!(total.semigroups.to_string(), record["semigroups"]);
        assert!(total.irreducible.is_none_or(|count| count.to_string() == record["irreducible"]));
    }
}
