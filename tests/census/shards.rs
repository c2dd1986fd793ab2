use std::fs;
use std::path::Path;

use crate::common::{Ran, data, rows, run};

/// Runs `command`, in which `@` stands for `folder`.
pub fn in_folder(folder: &Path, command: &str) -> Ran {
    let words: Vec<String> = command
        .split(' ')
        .map(|word| word.replace('@', &format!("{}/", folder.display())))
        .collect();
    run(&words.iter().map(String::as_str).collect::<Vec<_>>())
}

#[test]
fn merge_prints_what_the_whole_census_would() {
    for census in [
        "sylver census --max-genus 18",
        "sylver census --max-genus 33 --count-only",
        "sylver census --max-genus 12 --where outcome==P",
        "geography census --vertices 6",
    ] {
        let folder = tempfile::tempdir().unwrap();
        let folder = folder.path();
        for number in 1..=3 {
            in_folder(folder, &format!("{census} --shard {number}/3 --checkpoint @{number}"))
                .expect_status(0);
        }
        let merged = in_folder(folder, "merge @3 @1 @2 --format csv").expect_status(0);
        assert_eq!(merged.stdout, in_folder(folder, &format!("{census} --format csv")).stdout);
    }
}

#[test]
fn merge_refuses_missing_repeated_and_foreign_shards_by_name() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    for (name, rest) in [
        ("one", "9 --shard 1/3"),
        ("two", "9 --shard 2/3"),
        ("again", "9 --shard 2/3"),
        ("half", "9 --shard 2/2"),
        ("larger", "10 --shard 3/3"),
        ("counts", "9 --shard 3/3 --count-only"),
    ] {
        in_folder(folder, &format!("sylver census --checkpoint @{name} --max-genus {rest}"))
            .expect_status(0);
    }
    let starved = "sylver census --checkpoint @starved --max-genus 60 --shard 3/3 --memory 64MiB";
    in_folder(folder, starved).expect_error(3, "this needs at least");
    for (folders, message) in [
        ("@one @two", "shard 3/3 of this census is missing"),
        ("@two", "shards 1/3, 3/3 of this census are missing"),
        ("@one @two @again", "again: shard 2/3 is repeated"),
        ("@one @half", "half: this shard is foreign"),
        ("@one @two @larger", "larger: this shard is foreign"),
        ("@one @two @counts", "counts: this shard is foreign"),
        ("@one @two @starved", "starved: shard 3/3 is not finished"),
        ("@one @", "holds no shard"),
        ("@one @nowhere", "nowhere"),
    ] {
        assert_eq!(
            in_folder(folder, &format!("merge {folders}")).expect_error(1, message).stdout,
            ""
        );
    }
    for shard in ["0/3", "4/3", "1/0", "3"] {
        in_folder(folder, &format!("sylver census --max-genus 3 --shard {shard}")).expect_status(2);
    }
}

#[test]
fn a_study_in_the_second_format_still_merges() {
    let study = "geography orders --max-vertices 4 --search dfpn,finish,proof --order a:last --against first --table-entries 5";
    let merged = in_folder(&data("census/version-2"), "merge @orders-1 @orders-2 --format json");
    assert_eq!(merged.expect_status(0).rows(), rows(&Vec::from_iter(study.split(' '))));
}

#[test]
fn checkpoints_of_the_first_format_still_merge_and_resume() {
    let listing = |genus| rows(&["sylver", "census", "--list", "--max-genus", genus]);
    let merged = in_folder(&data("census/version-1"), "merge @listed-1 @listed-2 --format json");
    assert_eq!(merged.expect_status(0).rows(), listing("4"));

    let copy = tempfile::tempdir().unwrap();
    for file in fs::read_dir(data("census/version-1/listed-2")).unwrap().flatten() {
        fs::copy(file.path(), copy.path().join(file.file_name())).unwrap();
    }
    let shard = "sylver census --list --max-genus 7 --shard 2/2 --format csv";
    let resumed = in_folder(copy.path(), &format!("{shard} --checkpoint @")).expect_status(0);
    assert_eq!(resumed.stdout, in_folder(copy.path(), shard).stdout);
}
