//! `lastmove merge` on shards that the library wrote, for every census.

use lastmove::Result;
use lastmove::census::{Driver, Plan, Shard, Stage};
use lastmove::game::Shortcuts;
use lastmove::games::domineering::{self, Along, Cell, Readings, Sweep, SweepCensus};
use lastmove::games::geography::{
    self, CensusRows, Collection, ConnectedGraphs, Criteria, GraphReader, Grouping, Profiles,
};
use lastmove::games::sylver::{self, CensusOptions};
use lastmove::input::Lines;
use lastmove::report::{Format, Row, Sink, Writer};
use lastmove::run::Run;
use lastmove::study::Study;
use lastmove::sums::{self, Summary};
use lastmove::values::Values;

use crate::common::{Ran, run};

pub fn csv(rows: Vec<Row>) -> String {
    let mut bytes = Vec::new();
    let mut writer = Writer::new(&mut bytes, Format::Csv);
    rows.into_iter().try_for_each(|row| writer.write(row)).and(writer.finish()).unwrap();
    String::from_utf8(bytes).unwrap()
}

/// Runs `census` in two shards, and gives their folders to `lastmove merge` with `flags`.
fn merge<T>(
    plan: &Plan,
    flags: &[&str],
    census: &impl Fn(&Plan, &mut Vec<Row>) -> Result<T>,
) -> Ran {
    let folders = [1, 2].map(|number| {
        let (folder, shard) = (tempfile::tempdir().unwrap(), Shard::new(number, 2).unwrap());
        let plan = plan.clone().with_shard(shard).with_checkpoint(folder.path());
        census(&plan, &mut Vec::new()).unwrap();
        folder
    });
    let [one, two] = folders.each_ref().map(|folder| folder.path().to_str().unwrap());
    run(&[&["merge", two, one, "--format", "csv"], flags].concat())
}

#[track_caller]
fn assert_merges_with<T>(
    plan: Plan,
    flags: &[&str],
    census: impl Fn(&Plan, &mut Vec<Row>) -> Result<T>,
) {
    let mut whole = Vec::new();
    census(&plan, &mut whole).unwrap();
    assert!(!whole.is_empty());
    assert_eq!(merge(&plan, flags, &census).expect_status(0).stdout, csv(whole));
}

#[track_caller]
pub fn assert_merges<T>(plan: Plan, census: impl Fn(&Plan, &mut Vec<Row>) -> Result<T>) {
    assert_merges_with(plan, &[], census);
}

#[track_caller]
fn assert_totals_and_listing_merge<T>(census: impl Fn(&Plan, &mut Vec<Row>) -> Result<T>) {
    assert_merges(Plan::new(), &census);
    assert_merges(Plan::new().listing(), &census);
}

fn none(shortcuts: Shortcuts) -> Shortcuts {
    shortcuts.without("all").unwrap()
}

#[test]
fn sylver_censuses_merge() -> Result<()> {
    let (run, mut options) = (&Run::new(), CensusOptions::new(9));
    assert_totals_and_listing_merge(|plan, rows| sylver::census(&options, plan, run, rows));
    let won = Plan::new().listing_where("outcome == P and -genus < -3")?;
    assert_merges(won, |plan, rows| sylver::census(&options, plan, run, rows));
    (options.max_genus, options.count_only) = (24, true);
    for shortcuts in [options.shortcuts, none(options.shortcuts)] {
        options.shortcuts = shortcuts;
        assert_merges(Plan::new(), |plan, rows| sylver::census(&options, plan, run, rows));
    }
    let study = &Study::default();
    assert_totals_and_listing_merge(|plan, rows| {
        sylver::measure_enders(3..=7, study, plan, run, rows)
    });
    Ok(())
}

#[test]
fn geography_censuses_merge() -> Result<()> {
    let run = &Run::new();
    for family in [ConnectedGraphs::new(5..=5)?, ConnectedGraphs::new(1..=5)?.with_max_edges(6)] {
        let (family, graphs) = (&family, &Collection::generate(&family, run)?);
        let plain = geography::Census::new().with_shortcuts(none(geography::Census::shortcuts()));
        for census in [geography::Census::new().by(CensusRows::Edges), plain] {
            assert_totals_and_listing_merge(|plan, rows| {
                census.of_connected(family, plan, run, rows)
            });
        }
        let predicting = Criteria::new().by(Grouping::Class).predicting("degree % 2 == 1")?;
        for criteria in [Criteria::new().with_shortcuts(none(Criteria::SHORTCUTS)), predicting] {
            assert_totals_and_listing_merge(|plan, rows| criteria.score(graphs, plan, run, rows));
        }
        assert_totals_and_listing_merge(|plan, rows| {
            Profiles::new().score(graphs, plan, run, rows)
        });
    }
    let family = &ConnectedGraphs::new(3..=5)?;
    let census = geography::Census::new().by(CensusRows::Vertices);
    assert_merges(Plan::new(), |plan, rows| census.of_connected(family, plan, run, rows));
    let reader = || GraphReader::new(Lines::new(&b"CV\nDvw\n"[..], "two"), Default::default());
    assert_totals_and_listing_merge(|plan, rows| census.of_input(reader(), plan, run, rows));
    Ok(())
}

#[test]
fn domineering_censuses_merge() -> Result<()> {
    let run = &Run::new();
    assert_totals_and_listing_merge(|plan, rows| domineering::Census::new(7)?.run(plan, run, rows));
    let worth = domineering::Census::new(7)?.listing_value("-1/2", run)?;
    assert_merges(Plan::new().listing(), |plan, rows| worth.run(plan, run, rows));
    assert_totals_and_listing_merge(|plan, rows| Readings::new(7)?.run(plan, run, rows));
    let readings = Readings::new(7)?.with_readings(vec!["runs+cells".parse()?]).of_all_values();
    let readings = readings.listing_left_over();
    assert_merges(Plan::new().listing(), |plan, rows| readings.run(plan, run, rows));
    assert_totals_and_listing_merge(|plan, rows| SweepCensus::new(7)?.run(plan, run, rows));
    for (grid, at, along) in
        [(".....|#.###", (0, 1), Along::Row), (".#|..|.#|.#", (1, 0), Along::Column)]
    {
        let sweep = Sweep::new(&grid.parse()?, Cell::new(at.0, at.1), along)?;
        assert_merges(Plan::new(), |plan, rows| sweep.run(plan, run, rows));
    }
    Ok(())
}

#[test]
fn studies_of_sums_merge() -> Result<()> {
    let values = &Values::new(&Run::new());
    let (one, two) = (values.born_by(1)?, values.born_by(2)?);
    let study = sums::Study::new(values, &one, &two)?;
    assert_totals_and_listing_merge(|plan, rows| study.bounds(plan, rows));
    let summaries: [Summary; 2] = ["stops+mean".parse()?, "outcome".parse()?];
    assert_totals_and_listing_merge(|plan, rows| study.lookup(&summaries, plan, rows));
    assert_totals_and_listing_merge(|plan, rows| study.companions(plan, rows));
    let study = sums::Study::new(values, &two, &[values.parse("-1")?, values.parse("{1|*}")?])?;
    assert_totals_and_listing_merge(|plan, rows| study.words(plan, rows));
    Ok(())
}

#[test]
fn a_merge_asks_for_the_graphs_or_values_that_a_program_made_itself() -> Result<()> {
    let (run, folder) = (&Run::new(), tempfile::tempdir().unwrap());
    let file = |name: &str, text: &str| {
        std::fs::write(folder.path().join(name), text).unwrap();
        format!("--input={}", folder.path().join(name).display())
    };
    let mut graphs = Collection::new(run);
    ["CV", "Dvw"].into_iter().try_for_each(|text| graphs.push(text.parse()?))?;
    let criteria =
        |plan: &Plan, rows: &mut Vec<Row>| Criteria::new().score(&graphs, plan, run, rows);
    merge(&Plan::new(), &[], &criteria).expect_error(2, "give their file with --input");
    merge(&Plan::new(), &[&file("other", "CV\nBw")], &criteria).expect_error(1, "another job");
    assert_merges_with(Plan::new(), &[&file("graphs", "CV\nDvw")], criteria);

    let values = &Values::new(run);
    let pool = [values.parse("1/2")?, values.parse("{2|0}")?];
    let study = sums::Study::new(values, &pool, &values.born_by(0)?)?;
    let bounds = |plan: &Plan, rows: &mut Vec<Row>| study.bounds(plan, rows);
    merge(&Plan::new(), &[], &bounds).expect_error(2, "give their file with --input");
    assert_merges_with(Plan::new(), &[&file("first", "1/2\n{2|0}"), &file("second", "0")], bounds);
    Ok(())
}

#[test]
fn a_census_that_only_its_program_knows_is_refused_with_the_way_to_merge_it() {
    let census = |plan: &Plan, rows: &mut Vec<Row>| {
        let run = Run::new();
        let mut driver = Driver::new("squares", plan, &run, rows)?;
        driver.stage(Stage::split("all"), 4, |unit, _| Ok(unit * unit), |_| Ok(()))?;
        driver.finish()
    };
    merge(&Plan::new(), &[], &census).expect_error(1, "with `Plan::merging`");
}
