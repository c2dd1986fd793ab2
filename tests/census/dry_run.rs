//! Estimates of time and memory belong to the benchmarks. Sizes on the disk are the same everywhere.

use std::path::Path;

use crate::common::run_with_input;
use crate::shards::in_folder;

fn bytes_under(path: &Path) -> u64 {
    match path.read_dir() {
        Ok(entries) => entries.map(|entry| bytes_under(&entry.unwrap().path())).sum(),
        Err(_) => path.metadata().unwrap().len(),
    }
}

#[test]
fn a_dry_run_writes_nothing_and_foretells_the_disk() {
    for census in [
        "sylver census --max-genus 16 --list",
        "sylver census --max-frobenius 20 --max-multiplicity 6",
        "sylver census --max-genus 20 --count-only",
        "sylver orders --max-genus 8 --by position",
        "geography census --vertices 7 --list",
        "geography criteria --max-vertices 5",
        "geography profiles --max-vertices 5",
        "domineering census --max-cells 8 --list",
        "domineering readings --max-cells 7",
        "domineering sweep --max-cells 7",
        "sums bounds --list",
    ] {
        let folder = tempfile::tempdir().unwrap();
        let command = format!("{census} --format json --output @rows.json --checkpoint @saved");
        let dry = format!("{command} --dry-run --manifest @run.json --plot @plot.svg");
        let estimate = in_folder(folder.path(), &dry).expect_status(0).rows().remove(0);
        assert_eq!(folder.path().read_dir().unwrap().count(), 0, "{census}");
        assert!(estimate["seconds"].as_f64() > Some(0.0), "{census}");

        in_folder(folder.path(), &command).expect_status(0);
        let ratio = estimate["disk_bytes"].as_f64().unwrap() / bytes_under(folder.path()) as f64;
        assert!((0.5..2.0).contains(&ratio), "{census}: {ratio}");
    }
}

#[test]
fn a_dry_run_refuses_what_the_real_one_would_and_input_that_it_cannot_read_twice() {
    let folder = tempfile::tempdir().unwrap();
    for (census, message) in [
        ("sylver census --max-genus 65", "outside the limit"),
        ("domineering census --max-cells 21", "past the limit"),
        ("geography census --vertices 12", "past the generator's limit"),
        ("domineering census --max-cells 18 --where heat>1", "heat"),
    ] {
        in_folder(folder.path(), &format!("{census} --dry-run")).expect_error(2, message);
    }
    run_with_input(&["geography", "census", "--input", "-", "--dry-run"], "CV\n")
        .expect_error(2, "save it in a file");
}
