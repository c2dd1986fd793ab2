//! `scripts/shards-*`, under stand-ins for the schedulers that run each job at once, and
//! `scripts/check-sample`.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Output};

use tempfile::TempDir;

use crate::common::{program, run};

const PARALLEL: &str = "#!/bin/sh\nexec bash -e\n";

/// Logs its arguments, then runs the array's three tasks or else the script on standard input.
const SBATCH: &str = r#"#!/usr/bin/env bash
echo "$*${SBATCH_ARRAY_INX+ array from the environment}" >>sbatch.log
echo '77;cluster'
[[ $* == *--task* ]] || exec bash >&2
while [[ $2 != --task ]]; do shift; done
for task in 1 2 3; do SLURM_ARRAY_TASK_ID=$task "$@"; done
"#;

/// lastmove, but that its censuses call every `N` a `P`.
const MISTAKEN: &str = r#"#!/bin/sh
if [ "$2" = census ]; then "$REAL" "$@" | tr N P; else "$REAL" "$@"; fi
"#;

const CENSUS: &str = "domineering census --max-cells 6";

struct Site(TempDir);

impl Site {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        // A child writes them: a file that this process had open to write could be busy at `exec`.
        for (name, text) in [("parallel", PARALLEL), ("sbatch", SBATCH), ("mistaken", MISTAKEN)] {
            let path = folder.path().join(name);
            let mut sh = Command::new("sh");
            sh.args(["-c", "printf %s \"$0\" >\"$1\"", text]).arg(&path).status().unwrap();
            fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
        }
        Self(folder)
    }

    fn run(&self, script: &str, arguments: &str) -> Output {
        let path = format!("{}:{}", self.0.path().display(), std::env::var("PATH").unwrap());
        Command::new(format!("{}/scripts/shards-{script}", env!("CARGO_MANIFEST_DIR")))
            .args(["3", "runs"])
            .args(arguments.split(' '))
            .env("PATH", path)
            .env("LASTMOVE", program().get_program())
            .env("SBATCH_ARRAY_INX", "1-3")
            .current_dir(&self.0)
            .output()
            .unwrap()
    }

    #[track_caller]
    fn read(&self, file: &str) -> String {
        fs::read_to_string(self.0.path().join(file)).unwrap()
    }
}

fn whole(format: &str) -> String {
    run(&Vec::from_iter(CENSUS.split(' ').chain(["--format", format]))).expect_status(0).stdout
}

#[test]
fn the_files_that_a_census_names_are_written_by_the_merge() {
    for script in ["parallel", "slurm"] {
        for (flags, format) in [
            ("--output rows.csv --manifest run.json --plot=sizes.svg", "csv"),
            ("--output=rows.csv --manifest=run.json --plot sizes.svg --format JSON", "json"),
        ] {
            let site = Site::new();
            let output = site.run(script, &format!("-- {CENSUS} {flags}"));
            assert!(output.status.success(), "{output:?}");
            assert_eq!(site.read("rows.csv"), whole(format), "{script} {flags}");
            assert!(site.read("run.json").contains("\"merge\""));
            assert!(site.read("sizes.svg").contains("<svg"));
        }
    }
}

#[test]
fn a_shard_that_fails_leaves_no_partial_rows() {
    for script in ["parallel", "slurm"] {
        let site = Site::new();
        fs::create_dir(site.0.path().join("runs")).unwrap();
        fs::write(site.0.path().join("runs/3"), "not a folder").unwrap();
        fs::write(site.0.path().join("rows.csv"), "old rows").unwrap();
        assert!(!site.run(script, &format!("-- {CENSUS} --output rows.csv")).status.success());
        assert_eq!(site.read("rows.csv"), "old rows", "{script}");
    }
}

#[test]
fn the_array_and_the_dependency_of_a_user_are_for_the_shards_alone() {
    let site = Site::new();
    let options = "--array 1-3%2 --time 5 --array=1-3 --arr 1-3 -a 1-3 -a1-3 -Qa1-3 -A me \
                   --dependency afterok:5 --dependency=singleton --dep=after:5 -d after:5 -dafter:5 \
                   -vd after:5 --deadline=now+1hour --account me";
    let output = site.run("slurm", &format!("{options} -- {CENSUS}"));
    assert!(output.status.success(), "{output:?}");
    let log = site.read("sbatch.log");
    let (shards, merge) = log.split_once('\n').unwrap();
    assert!(shards.contains(options), "{shards}");
    let (ours, theirs) = merge.split_once(" --open-mode append ").unwrap();
    assert!(ours.contains("--dependency afterok:77 "), "{merge}");
    assert_eq!(theirs, "--time 5 -Q -A me -v --deadline=now+1hour --account me\n");
    assert_eq!(site.read("runs/rows.csv"), whole("csv"));
}

#[test]
fn shards_in_steps_are_run_until_all_are_done() {
    let census = "geography census --vertices 10 --max-edges 15 --format csv";
    let whole = run(&Vec::from_iter(census.split(' '))).expect_status(0).stdout;
    for script in ["parallel", "slurm"] {
        let site = Site::new();
        let output = site.run(script, &format!("-- {census} --in-steps --output rows.csv"));
        assert!(output.status.success(), "{output:?}");
        assert!(site.read("runs/last-step").contains("false"));
        assert_eq!(site.read("rows.csv"), whole, "{script}");

        let starved = "-- sylver census --max-genus 60 --memory 64MiB --in-steps";
        let output = Site::new().run(script, starved);
        assert!(String::from_utf8_lossy(&output.stderr).contains("no shard came further"));
        assert!(!output.status.success());
    }
}

#[test]
fn a_condition_holds_whether_the_shards_are_new_or_hold_every_row() {
    let census = format!("{CENSUS} --format csv --where temperature>0");
    let chosen = run(&Vec::from_iter(census.split(' '))).expect_status(0).stdout;
    for (script, is_listed) in
        [("parallel", false), ("parallel", true), ("slurm", false), ("slurm", true)]
    {
        let site = Site::new();
        assert!(!is_listed || site.run(script, &format!("-- {CENSUS} --list")).status.success());
        assert!(site.run(script, &format!("-- {census} --output rows.csv")).status.success());
        assert_eq!(site.read("rows.csv"), chosen, "{script}");
    }
}

#[test]
fn a_sample_agrees_only_with_a_census_that_is_right() {
    let (site, real) = (Site::new(), program().get_program().to_owned());
    for census in ["sylver --max-genus 7", "geography --vertices 5", "domineering --max-cells 5"] {
        let check = |lastmove| {
            Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/check-sample"))
                .args(format!("100 {census} --list").split(' '))
                .envs([("LASTMOVE", lastmove), ("REAL", real.clone())])
                .output()
                .unwrap()
        };
        let right = check(real.clone());
        assert!(right.status.success() && right.stdout.ends_with(b" rows agree\n"), "{right:?}");
        let wrong = check(site.0.path().join("mistaken").into());
        assert!(wrong.status.code() == Some(1) && wrong.stdout.contains(&b'<'), "{wrong:?}");
    }
}
