//! Shards that divide the layers of a census.

use std::path::Path;

use crate::common::Json;
use crate::shards::in_folder;

fn rows(folder: &Path, command: &str) -> Vec<Json> {
    in_folder(folder, &format!("{command} --format json")).expect_status(0).rows()
}

/// Runs all shards until all are done. Returns how many steps that took, and the last rows of all.
fn in_steps(folder: &Path, census: &str, count: u32) -> (u32, Vec<Json>) {
    for step in 1..20 {
        let run = |shard| {
            in_folder(
                folder,
                &format!(
                    "{census} --in-steps --shard {shard}/{count} --checkpoint @{shard} --format json"
                ),
            )
        };
        let (done, waiting): (Vec<_>, Vec<_>) =
            (1..=count).map(run).partition(|ran| ran.status == 0);
        if waiting.is_empty() {
            return (step, done.iter().flat_map(|ran| ran.rows()).collect());
        }
        waiting.into_iter().for_each(|ran| _ = ran.expect_error(3, "run the shard again"));
    }
    panic!("{census} does not end");
}

#[test]
fn shards_in_steps_divide_the_work_and_merge_to_the_whole() {
    // The first large layer has 4 parts, so one of 5 shards has none.
    for (census, count) in [
        ("geography census --vertices 10 --max-edges 16 --by edges", 5),
        ("sylver census --max-genus 27", 2),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let folder = folder.path();
        let whole = rows(folder, &format!("{census} --checkpoint @whole"));
        assert!(in_steps(folder, census, count).0 > 1, "{census}");
        let shards = Vec::from_iter((1..=count).map(|shard| format!("@{shard}"))).join(" ");
        assert_eq!(rows(folder, &format!("merge {shards}")), whole);

        let states = |folders: &str| {
            Vec::from_iter(
                rows(folder, &format!("status {folders}"))
                    .iter()
                    .map(|row| row["states"].as_u64().unwrap()),
            )
        };
        let most = states(&shards).into_iter().max().unwrap();
        assert!(most < states("@whole")[0] * 4 / 5, "{census}: {most}");
    }
}

#[test]
fn the_listings_of_shards_in_steps_are_the_whole_listing_once() {
    let folder = tempfile::tempdir().unwrap();
    let census = "geography census --vertices 9 --max-edges 19 --where edge_wins==0";
    let [mut parts, mut whole] =
        [in_steps(folder.path(), census, 3).1, rows(folder.path(), census)];
    [&mut parts, &mut whole].into_iter().for_each(|rows| rows.sort_by_key(Json::to_string));
    assert!(!whole.is_empty() && parts == whole);
}

#[test]
fn a_shard_says_what_it_cannot_save_and_what_it_cannot_find() {
    let folder = tempfile::tempdir().unwrap();
    let run = |command: &str| in_folder(folder.path(), command);
    for census in
        ["geography census --vertices 5", "geography profiles --vertices 4", "sums lookup"]
    {
        run(&format!("{census} --shard 1/2")).expect_error(0, "shards save no time");
    }
    assert!(!run("domineering census --max-cells 4 --shard 1/2").stderr.contains("shards save"));

    let census = "geography census --vertices 9 --in-steps";
    run(&format!("{census} --shard 1/2 --checkpoint @one"))
        .expect_error(2, "needs a checkpoint called 1");
    run("sylver census --max-genus 5 --checkpoint @1").expect_status(0);
    run(&format!("{census} --shard 2/2 --checkpoint @2")).expect_error(1, "of another job");
}
