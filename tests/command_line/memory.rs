//! What the budget refuses, and what it must not. `scripts/check-memory` measures the peaks.

use std::process::Command;

use crate::common::{Json, program, row, run, run_with_input};

fn words(command: &str) -> Vec<&str> {
    command.split(' ').collect()
}

#[test]
fn many_threads_on_a_small_budget_answer_every_line_that_one_thread_does() {
    let values = |threads| {
        let command = "domineering value --input - --format json --memory 32MiB --threads";
        let boards = "2x2\n5x6\n3x3\n5x6\n6x5\n4x7\n5x6\n2x3\n";
        let ran = run_with_input(&[words(command), vec![threads]].concat(), boards);
        Vec::from_iter(ran.expect_status(0).rows().iter().map(|row| row["value"].clone()))
    };
    assert_eq!(values("64"), values("1"));
}

#[test]
fn a_board_that_outgrows_the_budget_costs_only_its_own_row() {
    let ran =
        run(&words("domineering solve 2x2 24x24 3x3 --memory 32MiB --threads 1 --format json"));
    let outcomes =
        Vec::from_iter(ran.expect_status(3).rows().into_iter().map(|row| row["outcome"].clone()));
    assert_eq!(outcomes, ["N", "unknown", "N"]);
}

#[test]
fn large_graphs_take_their_turns() {
    // 300,000 vertices without edges.
    let graphs = ":~~??@HN_\n".repeat(6);
    let command = words("geography solve --input - --memory 40MiB --threads 4 --format csv");
    assert_eq!(run_with_input(&command, graphs).expect_status(0).stdout.lines().count(), 7);
}

#[test]
fn a_certificate_takes_fewer_threads_than_its_solve_if_memory_is_short() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("proof.cert");
    let solve = words("sylver solve 13 16 140 --memory 40MiB --threads 16 --certificate");
    run(&[solve, vec![path.to_str().unwrap()]].concat()).expect_status(0);
    assert_eq!(row(&["verify", path.to_str().unwrap()])["valid"], true);
}

#[test]
fn a_search_slows_down_in_a_budget_that_its_table_fills() {
    let solved = |budget| row(&words(&format!("sylver solve 14 17 --stats --memory {budget}")));
    let (small, ample) = (solved("2MiB"), solved("1GiB"));
    assert!(small["table_bytes"].as_u64() < ample["table_bytes"].as_u64());
    assert_eq!((&small["outcome"], &ample["outcome"]), (&"N".into(), &"N".into()));
    assert_eq!(small["winning_moves"].as_array().unwrap().len(), 1);
}

#[test]
fn a_figure_is_given_only_if_it_will_do() {
    for command in ["geography census --vertices 9", "domineering census --max-cells 12"] {
        let with = |budget: &str| run(&[words(command), vec!["--memory", budget]].concat());
        let refusal = with("2MiB").expect_error(3, "needs at least").stderr;
        let figure = refusal.split("at least ").nth(1).unwrap();
        with(&figure.trim().replace(' ', "")).expect_status(0);
    }
    let growing = run(&words("domineering value 7x7 --memory 12MiB"));
    assert!(!growing.expect_error(3, "budget is too small").stderr.contains("MiB"));
}

#[test]
fn input_that_passes_the_budget_ends_the_command_with_a_message_and_a_manifest() {
    let folder = tempfile::tempdir().unwrap();
    let [input, manifest] = ["path.txt", "manifest.json"].map(|name| folder.path().join(name));
    let edge = |v: u32| format!("{v:060} {:060}\n", v + 1);
    std::fs::write(&input, String::from_iter((0..200_000).map(edge))).unwrap();
    let [input, manifest] = [&input, &manifest].map(|path| path.to_str().unwrap());
    run(&["geography", "solve", input, "--memory", "16MiB", "--manifest", manifest])
        .expect_error(3, "budget is too small");
    let manifest: Json = serde_json::from_slice(&std::fs::read(manifest).unwrap()).unwrap();
    assert_eq!(manifest["exit_status"], 3);
}

/// The threads and the MiB that `command` gives the program.
fn granted(mut command: Command) -> (u64, u64) {
    let manifest = tempfile::NamedTempFile::new().unwrap();
    let output = command.args(["value", "0", "--manifest"]).arg(manifest.path()).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    let manifest: Json = serde_json::from_slice(&std::fs::read(manifest.path()).unwrap()).unwrap();
    let number = |name| manifest[name].as_u64().unwrap();
    (number("threads"), number("memory_budget_bytes") >> 20)
}

#[test]
fn the_defaults_heed_slurm() {
    let under = |variables: &[(&str, &str)]| {
        let mut command = program();
        command.env_clear().envs(variables.iter().copied());
        granted(command)
    };
    assert_eq!(under(&[("SLURM_CPUS_PER_TASK", "1"), ("SLURM_MEM_PER_NODE", "200")]), (1, 100));
    assert_eq!(under(&[("SLURM_CPUS_PER_TASK", "3"), ("SLURM_MEM_PER_CPU", "100")]).1, 150);
    assert_eq!(under(&[("SLURM_MEM_PER_NODE", "0"), ("SLURM_CPUS_PER_TASK", "x")]), under(&[]));
}

#[cfg(target_os = "linux")]
#[test]
fn a_limit_on_address_space_bounds_the_threads_and_the_budget() {
    let mut shell = Command::new("sh");
    shell.args(["-c", r#"ulimit -v 204800 && exec "$0" --threads 64 --memory 8GiB "$@""#]);
    shell.arg(program().get_program());
    assert_eq!(granted(shell), (3, 100));
}
