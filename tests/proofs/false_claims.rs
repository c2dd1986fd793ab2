//! No witness, however it is chosen, proves what is false.

use lastmove::games::domineering::{self, Player};
use lastmove::games::geography::{self, Rule};
use lastmove::games::sylver;
use lastmove::search::Outcome;

use crate::common::Random;
use crate::files::*;

fn is_valid(game: &str, body: &str) -> bool {
    check(sealed(&format!("lastmove certificate 1\ngame {game}\n{body}\n"))).is_valid()
}

/// The letters of a random choice of disjoint areas, which need not obey any other rule.
fn random_areas(board: &str, random: &mut Random) -> String {
    let rows: Vec<&[u8]> = board.split('|').map(str::as_bytes).collect();
    let is_empty = |r: usize, c: usize| rows.get(r).and_then(|row| row.get(c)) == Some(&b'.');
    let (mut covered, mut letters) = (Vec::new(), "a".to_owned());
    for (r, c) in (0..rows.len()).flat_map(|r| (0..rows[0].len()).map(move |c| (r, c))) {
        let around = [(r + 1, c), (r, c + 1), (r.wrapping_sub(1), c), (r, c.wrapping_sub(1))];
        if !is_empty(r, c)
            || covered.contains(&(r, c))
            || !around.iter().any(|n| is_empty(n.0, n.1))
        {
            continue;
        }
        let block = [(r + 1, c), (r, c + 1), (r + 1, c + 1)];
        let fits =
            |cells: &[_]| cells.iter().all(|n: &(_, _)| is_empty(n.0, n.1) && !covered.contains(n));
        let (letter, cells) = match random.below(8) {
            0..2 if fits(&block) => ('p', &block[..]),
            0..7 if fits(&block[..1]) => ('v', &block[..1]),
            0 | 7 => ('o', &block[..0]),
            _ => ('.', &block[..0]),
        };
        letters.push(letter);
        covered.extend(cells);
    }
    letters
}

#[test]
fn no_areas_or_strips_win_a_board_that_left_loses() {
    let (mut random, mut accepted) = (Random::new(4), 0);
    let mut options = domineering::SolveOptions::default();
    options.shortcuts = options.shortcuts.without("all").unwrap();
    for _ in 0..300 {
        let board = random_board(&mut random, 5);
        let solved = domineering::solve(&board.parse().unwrap(), &options, &one_thread()).unwrap();
        for (first, lead) in [(Player::Left, ""), (Player::Right, "+\nbound ")] {
            let proves = |witness: &str| {
                let claim = format!("position {board}\nfirst {first}\noutcome left");
                is_valid("domineering", &format!("{claim}\n{lead}{witness}"))
            };
            let left_wins = solved.winner(first) == Some(Player::Left);
            let strips = format!("s{}{}", 1 + random.below(2), 1 + random.below(3));
            for witness in (0..20).map(|_| random_areas(&board, &mut random)).chain([strips]) {
                let is_proved = proves(&witness);
                assert!(left_wins || !is_proved, "{board} with {first} first: {witness}");
                accepted += u32::from(is_proved);
            }
            if board.matches('.').count() <= 14 {
                assert_eq!(proves("s"), left_wins, "{board} with {first} first, in one strip");
            }
        }
    }
    assert!(accepted > 500, "only {accepted} witnesses were accepted");
}

#[test]
fn no_kernel_or_matching_loses_a_start_that_wins() {
    let (mut random, mut accepted) = (Random::new(5), [0; 2]);
    for case in 0..600 {
        let (graph, rule) =
            (random_graph(&mut random, false), [Rule::Edge, Rule::Vertex][case % 2]);
        let mut options = geography::SolveOptions::new(rule);
        options.shortcuts = options.shortcuts.without("all").unwrap();
        let is_lost =
            geography::solve(&graph, &options, &one_thread()).unwrap().winners[0] == Outcome::P;
        let root =
            of_geography(&graph, &options).lines().skip(2).take(3).collect::<Vec<_>>().join("\n");
        for _ in 0..20 {
            let mut witness = ["kernel 0", "matching"][case % 2].to_owned();
            if rule == Rule::Vertex {
                let edges = graph.edges().filter(|_| random.below(4) == 0);
                witness.extend(edges.map(|(a, b)| format!(" {a}-{b}")).chain([" barrier".into()]));
            }
            let vertices = (1..graph.vertex_count()).filter(|_| random.below(3) == 0);
            witness.extend(vertices.map(|vertex| format!(" {vertex}")));
            let is_proved =
                is_valid("geography", &format!("{root}\nstarts 0\noutcome P\n+\n{witness}"));
            assert!(is_lost || !is_proved, "{graph} under the {rule} rule: {witness}");
            accepted[case % 2] += u32::from(is_proved && graph.neighbours(0).len() > 0);
        }
    }
    assert!(accepted.iter().all(|&count| count > 10), "accepted: {accepted:?}");
}

#[test]
fn no_theorem_settles_a_sylver_position_that_it_does_not_cover() {
    for number in 2..50 {
        let is_prime = (2..number).all(|factor| number % factor != 0);
        let body = format!("position {number}\noutcome P\n+\nhutchings");
        assert_eq!(is_valid("sylver", &body), is_prime && number >= 5, "{number}");
        assert!(!is_valid("sylver", &format!("position {number}\noutcome P\n+\nquiet-end")));
    }
    let mut random = Random::new(6);
    for factor in [1, 1, 2].repeat(100) {
        let position = random_generators(&mut random, 14, factor);
        let numbers: Vec<String> = position.generators().iter().map(u32::to_string).collect();
        let body = format!("position {}\noutcome N\ne", numbers.join(" "));
        assert_eq!(is_valid("sylver", &body), position.is_ender(), "{position}");
    }
    assert!(!is_valid("sylver", "position 2 3\noutcome N\ne"));
}

#[test]
fn no_two_states_agree_before_a_late_winner() {
    let text = sample("sylver-shapes");
    let position: sylver::Position =
        text.lines().nth(2).unwrap()["position".len()..].parse().unwrap();
    assert_eq!(position.generators(), [12, 16, 20, 22, 26, 30]);
    let (_, rest) = text.split_once("shapes ").unwrap();
    let (start, rest) = rest.split_once(' ').unwrap();
    let head = "lastmove certificate 1\ngame sylver\nposition 12 16 20 22 26 30\noutcome P\n+";
    for first in (start.parse().unwrap()..240).step_by(52) {
        for again in (first..260).step_by(4) {
            let forged = format!("{head}\nperiodicity {start} {first} {again} {rest}");
            let fault = check(sealed(&forged)).fault.unwrap().to_string();
            assert!(
                fault.contains("does not come again") || fault.contains("move wins"),
                "{fault}"
            );
        }
    }
}
