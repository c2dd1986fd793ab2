use std::fs;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use lastmove::census::{Driver, Plan, Shard, Stage};
use lastmove::report::{Row, Sink};
use lastmove::run::Run;
use lastmove::{Error, Halt, Result};

const UNITS: usize = 20;

/// A census in layers, whose totals depend on every unit and on their order. It fails once it has
/// computed `fuel` units, and returns its rows and how many it computed.
fn layered(plan: &Plan, layers: u64, fuel: usize) -> Result<(Vec<Row>, usize)> {
    let (run, mut rows, computed) = (Run::new().with_threads(3), Vec::new(), AtomicUsize::new(0));
    let mut driver = Driver::new("layers", plan, &run, &mut rows)?;
    let mut below = 1_u64;
    for layer in 1..=layers {
        let name = format!("layer {layer}");
        let stage = if layer < 3 { Stage::whole(name) } else { Stage::split(name) };
        let mut total = 0_u64;
        driver.stage(
            stage,
            UNITS,
            |unit, listing| {
                if computed.fetch_add(1, Ordering::Relaxed) >= fuel {
                    return Err(Halt::Interrupted.into());
                }
                listing.add(|| Row::new().with("layer", layer).with("unit", unit));
                Ok(below ^ unit as u64)
            },
            |value| {
                total = total.wrapping_mul(31).wrapping_add(value);
                Ok(())
            },
        )?;
        driver.total(Row::new().with("total", total))?;
        below = if layer < 3 { total } else { below };
    }
    driver.finish()?;
    Ok((rows, computed.into_inner()))
}

fn whole(plan: &Plan, layers: u64) -> Result<Vec<Row>> {
    layered(plan, layers, usize::MAX).map(|(rows, _)| rows)
}

#[track_caller]
fn assert_refused<T>(result: Result<T>, message: &str) {
    let error = result.err().expect("it was accepted").to_string();
    assert!(error.contains(message), "{error}");
}

#[test]
fn a_census_resumes_from_any_point_and_to_a_larger_bound() {
    for plan in [Plan::new(), Plan::new().listing_where("unit % 3 == 1").unwrap()] {
        for fuel in [0, 1, 19, 20, 33, 59] {
            let folder = tempfile::tempdir().unwrap();
            let stored = plan.clone().with_checkpoint(folder.path());
            assert_refused(layered(&stored, 3, fuel), "interrupted");
            assert_eq!(whole(&stored, 3).unwrap(), whole(&plan, 3).unwrap());
            assert_eq!(layered(&stored, 4, UNITS).unwrap(), (whole(&plan, 4).unwrap(), UNITS));
            assert_eq!(layered(&stored, 2, 0).unwrap().0, whole(&plan, 2).unwrap());
        }
    }
}

#[test]
fn rows_that_the_budget_cannot_hold_come_whole_from_a_run_a_checkpoint_and_a_merge() {
    let row =
        |unit: usize, n: usize| Row::new().with("unit", unit).with("text", "x".repeat(n % 200));
    let listed = |plan: Plan, bytes, computes: bool| {
        let (run, mut rows) = (Run::new().with_threads(2).with_memory(bytes), Vec::new());
        let mut driver = Driver::new("long", &plan.listing(), &run, &mut rows).unwrap();
        let compute = |unit, listing: &mut lastmove::census::Listing| {
            assert!(computes);
            (0..15_000).for_each(|n| listing.add(|| row(unit, n)));
            Ok(())
        };
        driver.stage(Stage::split("all"), 3, compute, Ok).unwrap();
        driver.finish().unwrap();
        rows
    };
    let expected = Vec::from_iter((0..45_000).map(|n| row(n / 15_000, n % 15_000)));
    for [first, second] in [[1 << 20, 1 << 30], [1 << 30, 1 << 20]] {
        let folder = tempfile::tempdir().unwrap();
        let stored = Plan::new().with_checkpoint(folder.path());
        assert!(listed(stored.clone(), first, true) == expected);
        assert!(listed(stored, second, false) == expected);
        assert!(listed(Plan::new().merging([folder.path()]), second, false) == expected);
    }
}

#[test]
fn merged_shards_give_the_rows_of_the_whole() {
    for (plan, count) in [(Plan::new(), 3), (Plan::new().listing(), 3), (Plan::new(), 23)] {
        let folders: Vec<_> = (0..count).map(|_| tempfile::tempdir().unwrap()).collect();
        let mut listed = 0;
        for (folder, number) in folders.iter().zip(1..) {
            let shard = Shard::new(number, count).unwrap();
            listed += whole(&plan.clone().with_shard(shard).with_checkpoint(folder.path()), 4)
                .unwrap()
                .len();
        }
        let merging = plan.clone().merging(folders.iter().rev().map(|folder| folder.path()));
        assert_eq!(layered(&merging, 4, 0).unwrap().0, whole(&plan, 4).unwrap());
        assert!(!plan.lists() || listed == 4 * UNITS);
    }
}

#[test]
fn a_folder_serves_one_job_and_one_run() {
    let folder = tempfile::tempdir().unwrap();
    let (plan, run, mut rows) =
        (Plan::new().with_checkpoint(folder.path()), Run::new(), Vec::new());
    let driver = Driver::new("layers", &plan, &run, &mut rows).unwrap();
    assert_refused(whole(&plan, 1), "in use by another run");
    drop(driver);
    assert_refused(
        Driver::new("other", &plan, &run, &mut rows),
        "another job: `layers`, not `other`",
    );
    assert_refused(whole(&plan.clone().listing(), 1), "another job");
    assert_refused(whole(&plan.clone().with_shard(Shard::new(1, 2).unwrap()), 1), "shard 1/2");
}

#[test]
fn any_damaged_swapped_or_lost_file_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let plan = Plan::new().with_checkpoint(folder.path()).saving_every(Duration::ZERO);
    let rows = whole(&plan, 1).unwrap();
    let other_part = fs::read(folder.path().join("stage-000.part-00019")).unwrap();
    for name in ["lastmove.job", "census.state", "stage-000.part-00000", "stage-000.part-00007"] {
        let path = folder.path().join(name);
        let good = fs::read(&path).unwrap();
        let mut flipped = good.clone();
        flipped[good.len() - 13] ^= 1;
        for bad in [&flipped[..], &good[..good.len() / 2], &[], &other_part] {
            fs::write(&path, bad).unwrap();
            assert_refused(whole(&plan, 1), name);
            assert_eq!(fs::read(&path).unwrap(), bad, "{name} was overwritten");
        }
        if name != "lastmove.job" {
            fs::remove_file(&path).unwrap();
            assert_refused(whole(&plan, 1), name);
        }
        fs::write(&path, good).unwrap();
    }
    assert_eq!(whole(&plan, 1).unwrap(), rows);
}

#[derive(Default)]
struct Complaints(Vec<String>);

impl Sink for Complaints {
    fn write(&mut self, _: Row) -> Result<()> {
        Ok(())
    }

    fn reject(&mut self, error: Error) -> Result<()> {
        self.0.push(error.to_string());
        Ok(())
    }
}

/// The sum of the numbers in `words`, and the complaints about the rest.
fn streamed(plan: &Plan, words: &str) -> Result<(u32, Vec<String>)> {
    let (run, mut complaints, mut sum) = (Run::new(), Complaints::default(), 0);
    let number =
        |(word, line): (&str, usize)| word.parse().map_err(|_| Error::input("no").at_line(line));
    let items = words.split_whitespace().zip(1..).map(number);
    let mut driver = Driver::new("sum", plan, &run, &mut complaints)?;
    let add = |some| {
        sum += some;
        Ok(())
    };
    driver.stream("input", items, 2, |chunk: Vec<u32>, _| Ok(chunk.iter().sum::<u32>()), add)?;
    driver.finish()?;
    Ok((sum, complaints.0))
}

#[test]
fn a_stream_replays_its_bad_lines_and_notices_other_input() {
    let folder = tempfile::tempdir().unwrap();
    let plan = Plan::new().with_checkpoint(folder.path());
    for _ in 0..2 {
        assert_eq!(streamed(&plan, "1 2 x 4").unwrap(), (7, vec!["line 3: no".to_owned()]));
        for other in ["", "1 2", "1 2 x 5", "2 1 x 4", "1 2 x 4 5"] {
            assert_refused(streamed(&plan, other), "other input");
        }
    }
}

#[test]
fn shards_of_different_streams_are_not_merged() {
    let folder = tempfile::tempdir().unwrap();
    let shard = |number, name: &str, words| {
        let plan = Plan::new().with_shard(Shard::new(number, 2).unwrap());
        streamed(&plan.with_checkpoint(folder.path().join(name)), words).unwrap();
    };
    let merge = |names: [&str; 2]| {
        streamed(&Plan::new().merging(names.map(|name| Path::join(folder.path(), name))), "")
    };
    shard(1, "one", "1 2 3 4 5");
    shard(2, "two", "1 2 3 4 5");
    shard(2, "other", "1 2 3 4 6");
    assert_eq!(merge(["one", "two"]).unwrap().0, 15);
    assert_refused(merge(["one", "other"]), "other: this shard is foreign");
}
