//! What the solvers write, the checker accepts.

use lastmove::games::domineering::{self, Player};
use lastmove::games::geography::{self, Graph, Rule};
use lastmove::games::sylver;
use lastmove::input::Lines;
use lastmove::run::Run;
use lastmove::verify;

use crate::common::{self, Random, row, run};
use crate::files::*;

#[test]
fn the_samples_of_each_version_stay_valid() {
    for &(name, outcome) in SAMPLES {
        assert_eq!(proved(&sample(name)), outcome, "{name}");
    }
}

#[test]
fn every_ender_to_genus_14_has_a_certificate() {
    let records = common::read_tsv(common::data("sylver/census-20.tsv"));
    for record in records.iter().filter(|record| record["genus"].parse::<u32>().unwrap() <= 14) {
        assert_eq!(proved(&of_sylver(&record["generators"], &one_thread())), "N");
    }
}

#[test]
fn sylver_positions_of_any_gcd_have_certificates() {
    let mut random = Random::new(1);
    for (most, factor) in [(20, 1), (11, 2)].repeat(40) {
        let position = random_generators(&mut random, most, factor);
        if position.gcd() <= 2 && position.multiplicity() <= 14 {
            let solved = sylver::solve(&position, &Default::default(), &one_thread()).unwrap();
            let text = of_sylver(&position.to_string(), &one_thread());
            assert_eq!(proved(&text), solved.outcome.name(), "{position}");
        }
    }
    for (position, outcome) in [
        ("1", "finished"),
        ("2 3", "P"),
        ("2", "N"),
        ("3", "N"),
        ("4093", "P"),
        ("8", "N"),
        ("9", "N"),
        ("15 35", "N"),
        ("2 2000001", "N"),
        ("8 12 26 30", "P"),
        ("8 30 34 52", "N"),
        ("40 41 42 43 44 45 46 47 4", "N"),
    ] {
        assert_eq!(proved(&of_sylver(position, &one_thread())), outcome, "{position}");
    }
}

#[test]
fn threads_and_a_table_that_forgets_still_give_certificates() {
    let cramped = Run::new().with_threads(3).with_memory(1 << 20);
    let position = "13 16 140".parse().unwrap();
    let text = written(|path| {
        let mut options = sylver::SolveOptions::default();
        options.certificate = Some(path.into());
        assert!(sylver::solve(&position, &options, &cramped).unwrap().stats.evictions > 0);
    });
    assert_eq!(proved(&text), "P");
    let cramped = Run::new().with_threads(3).with_memory(64 << 10);
    assert_eq!(proved(&of_domineering("6x7", Default::default(), &cramped)), "L");
}

#[test]
fn graphs_have_certificates_under_every_rule() {
    let mut random = Random::new(2);
    for case in 0..400 {
        let graph = random_graph(&mut random, case % 2 == 0);
        let mut options = geography::SolveOptions::new([Rule::Edge, Rule::Vertex][case / 2 % 2]);
        let winners = geography::solve(&graph, &options, &one_thread()).unwrap().letters();
        if case % 3 == 0 {
            options.shortcuts = options.shortcuts.without("all").unwrap();
        }
        assert_eq!(proved(&of_geography(&graph, &options)), winners, "{graph}");
    }
}

#[test]
fn large_graphs_that_need_no_search_have_certificates() {
    let cycle = |length| (0..length).map(move |vertex| (vertex, (vertex + 1) % length));
    for (length, rule, outcome) in
        [(20_001, Rule::Edge, "N"), (20_000, Rule::Edge, "P"), (20_001, Rule::Vertex, "P")]
    {
        let graph = Graph::undirected(length, cycle(length)).unwrap();
        let (options, run) = (geography::SolveOptions::new(rule), one_thread());
        let solution = geography::solve_from(&graph, 0, &options, &run).unwrap();
        let text =
            written(|path| solution.write_certificate(&graph, &options, path, &run).unwrap());
        assert_eq!(proved(&text), outcome);
    }
}

#[test]
fn boards_have_certificates_whatever_is_switched_off() {
    let mut random = Random::new(3);
    for case in 0..240 {
        let without = ["", "strips", "areas", "symmetry", "dead-cells", "all"][case % 6];
        let board = random_board(&mut random, if without == "all" { 4 } else { 6 });
        let mut options = domineering::SolveOptions::default();
        let solved = domineering::solve(&board.parse().unwrap(), &options, &one_thread()).unwrap();
        if !without.is_empty() {
            options.shortcuts = options.shortcuts.without(without).unwrap();
        }
        options.first = [None, Some(Player::Left), Some(Player::Right)][case / 6 % 3];
        let winner = options.first.map(|first| solved.winner(first).unwrap().to_string());
        let text = of_domineering(&board, options, &one_thread());
        assert_eq!(proved(&text), winner.unwrap_or(solved.outcome().to_string()), "{board}");
    }
}

#[test]
fn the_checker_finds_the_floors_of_large_pieces_as_high_as_the_solver_did() {
    let (mut random, mut large) = (Random::new(4), 0);
    for case in 0..24 {
        let (rows, columns) = [(7, 7), (9, 5), (4, 12), (6, 8)][case % 4];
        let mut row = |_| {
            String::from_iter((0..columns).map(|_| ['.', '#'][usize::from(random.below(20) == 0)]))
        };
        let board = Vec::from_iter((0..rows).map(&mut row)).join("|");
        let text =
            of_domineering(&board, Default::default(), &Run::new().with_threads(1 + case % 3));
        assert_eq!(proved(&text).len(), 1, "{board}");
        large += u32::from((14..20).any(|cells| text.contains(&format!("c{cells}."))));
    }
    assert!(large > 3, "only {large} proofs cite pieces in which Left renounces moves");
}

#[test]
fn wide_and_scattered_boards_have_certificates() {
    let islands = ["...#".repeat(20), "..##".repeat(20), "...#".repeat(20)].join("|");
    let uneven_gaps = ["...#...###..."; 4].join("|");
    for board in ["1x200", "200x1", "2x16", "4x9", "6x8", &islands, &uneven_gaps] {
        let solved =
            domineering::solve(&board.parse().unwrap(), &Default::default(), &one_thread());
        let text = of_domineering(board, Default::default(), &one_thread());
        assert_eq!(proved(&text), solved.unwrap().outcome().name(), "{board}");
    }
}

/// The grid that has `regions` along its diagonal.
fn along_the_diagonal(regions: &[&str]) -> String {
    let width = |region: &str| region.find('|').unwrap_or(region.len());
    let (mut before, mut after) = (0, regions.iter().map(|region| width(region)).sum::<usize>());
    let mut rows = Vec::new();
    for region in regions {
        after -= width(region);
        rows.extend(region.split('|').map(|row| "#".repeat(before) + row + &"#".repeat(after)));
        before += width(region);
    }
    rows.join("|")
}

#[test]
fn what_the_values_of_regions_decide_is_proved_and_no_other_outcome_is() {
    let (mut random, mut by_values) = (Random::new(5), 0);
    // The first four are worth ±1/2, but 0 once their dead ends are cut off.
    let shapes = [".#|.#|..", "...|##.", "..|#.|#.", ".##|...", ".|.", "..", "..|.#", "..|.."];
    for case in 0..150 {
        let other = random_board(&mut random, 4);
        let mut regions = Vec::from_iter((0..7).map(|_| shapes[random.below(8) as usize]));
        regions.push(&other);
        let board = along_the_diagonal(&regions);
        let mut options = domineering::SolveOptions::default();
        options.first = [None, Some(Player::Left), Some(Player::Right)][case % 3];
        let text = of_domineering(&board, options, &one_thread());
        let outcome = proved(&text);
        let Some((root, proof)) = text.split_once(&format!("outcome {outcome}\n")) else {
            panic!()
        };
        by_values += u32::from(proof.starts_with("s") || proof.contains("\nbound s\n"));

        let claims: &[_] = match case % 3 {
            0 => &[("L", "s +"), ("R", "+ s"), ("N", "s s"), ("P", "+ +")],
            1 => &[("left", "s"), ("right", "+")],
            _ => &[("left", "+"), ("right", "s")],
        };
        for (claim, verdicts) in claims {
            let lines = "bound s\n".repeat(verdicts.matches('+').count());
            let verdict = check(sealed(&format!("{root}outcome {claim}\n{verdicts}\n{lines}")));
            assert_eq!(verdict.fault.is_none(), *claim == outcome, "{board} as {claim}");
        }
    }
    assert!(by_values > 100, "only {by_values} proofs cite the values of the regions");
}

#[test]
fn a_long_thin_region_is_checked_in_little_memory() {
    let board = [
        "#..#..#.....#....#...#........",
        "#.#.#.#....##.##.....##..##.#.",
        "#.....#.#.....#....#...#.##...",
        ".#####.###..#.#.##.##...#....#",
        ".##...#..#...#..##.....##....#",
    ];
    let text = of_domineering(&board.join("|"), Default::default(), &one_thread());
    let verdict = verify::check(Lines::new(text.as_bytes(), "proof"), |bytes| {
        assert!(bytes < 128 << 20);
        Ok(())
    });
    assert!(verdict.unwrap().fault.is_none());
}

#[test]
fn the_commands_write_what_verify_reads() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("proof.cert");
    let file = path.to_str().unwrap();
    let roads = folder.path().join("roads.csv");
    std::fs::write(&roads, "from,to\nNew York,50%\n50%,Oslo\n").unwrap();
    for (command, position, outcome) in [
        (&["sylver", "solve", "7", "5"][..], "5 7", "N"),
        (&["domineering", "solve", "5x5"], "5x5", "P"),
        (&["domineering", "solve", "2x3", "--first", "right"], "2x3 with Right first", "right"),
        (&["geography", "solve", "Bw"], "edge rule from every vertex on 0-1 0-2 1-2", "NNN"),
        (
            &["geography", "solve", roads.to_str().unwrap(), "--start", "New York"],
            "edge rule from New%20York on New%20York-50%25 50%25-Oslo",
            "P",
        ),
    ] {
        row(&[command, &["--certificate", file]].concat());
        let verdict = row(&["verify", file]);
        assert_eq!([&verdict["position"], &verdict["outcome"]], [position, outcome]);
        assert_eq!(verdict["valid"], true);
    }
}

#[test]
fn asking_for_a_certificate_leaves_a_graph_the_whole_budget_for_its_solve() {
    let folder = tempfile::tempdir().unwrap();
    let [graph, proof] =
        ["path", "proof"].map(|name| folder.path().join(name).display().to_string());
    std::fs::write(&graph, String::from_iter((0..100_000).map(|v| format!("{v} {}\n", v + 1))))
        .unwrap();
    let flags = ["--start", "0", "--memory", "40MiB", "--certificate", &proof];
    run(&[&["geography", "solve", &graph], &flags[..]].concat()).expect_status(0);
    assert_eq!(proved(&std::fs::read_to_string(proof).unwrap()), "P");
}

#[test]
fn no_certificate_is_left_without_one_known_outcome() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("proof.cert");
    let with_file =
        |command: &[&str]| run(&[command, &["--certificate", path.to_str().unwrap()]].concat());
    with_file(&["sylver", "solve", "16", "--to", "5"]).expect_error(3, "no certificate");
    with_file(&["sylver", "solve", "--input", "-"]).expect_error(2, "one position");
    with_file(&["domineering", "solve", "2x2", "3x3"]).expect_error(2, "one position");
    with_file(&["domineering", "solve", "11x11", "--timeout", "50ms"])
        .expect_error(3, "time limit");
    with_file(&["geography", "solve", "Bw", "CV"]).expect_error(2, "one position");
    assert!(!path.exists());
    let nowhere = folder.path().join("missing/proof.cert");
    run(&["sylver", "solve", "16", "--certificate", nowhere.to_str().unwrap()])
        .expect_error(1, "missing");
}
