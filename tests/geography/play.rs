//! What first moves leave, against a plain search of the first graph.

use lastmove::census::Plan;
use lastmove::game::Outcome;
use lastmove::games::geography::{Graph, Rule};
use lastmove::run::Run;
use lastmove::solve::{After, Options, solve};

use crate::common::Random;
use crate::plain::{Plain, command, random_graphs};

#[test]
fn first_moves_leave_the_game_that_the_plain_rules_do() {
    let (mut random, run) = (Random::new(1), Run::new().with_threads(1));
    for (graph, rule) in
        random_graphs(7, 25).flat_map(|g| [(g.clone(), Rule::Edge), (g, Rule::Vertex)])
    {
        let (mut plain, vertices) = (Plain::new(&graph, rule), graph.vertex_count());
        let mut walk = vec![random.below(vertices as u64) as usize];
        let (mut token, mut used) = (walk[0], plain.used_at(walk[0]));
        for _ in 0..=random.below(4) {
            let options = plain.options(token, used);
            if !options.is_empty() {
                (token, used) = options[random.below(options.len() as u64) as usize];
                walk.push(token);
            }
        }
        let context = format!("{} --start, --after {walk:?}", command(&graph, rule, ""));
        let played = |walk: &[usize]| {
            let mut options = Options::<Graph>::default();
            (options.line, options.question.rule) = (true, rule);
            options.question.start = Some(walk[0].to_string());
            let after = After::read(walk[1..].iter().map(usize::to_string), &mut options.question)?;
            solve(&after.play(graph.clone())?, &options, &Plan::new(), &run)
        };

        let solution = played(&walk).expect(&context);
        assert_eq!(solution.outcome, Outcome::of_mover(plain.wins(token, used)), "{context}");
        for to in 0..vertices {
            let option = plain.options(token, used).into_iter().find(|option| option.0 == to);
            let wins = option.is_some_and(|(to, used)| !plain.wins(to, used));
            assert_eq!(solution.winning_moves.contains(&to), wins, "{context}, then {to}");
            let longer = played(&[&walk[..], &[to]].concat());
            assert_eq!(longer.is_ok(), option.is_some(), "{context}, then {to}");
        }
        for next in solution.play.unwrap() {
            let option = plain.options(token, used).into_iter().find(|option| option.0 == next);
            let option = option.expect(&context);
            assert_ne!(plain.wins(token, used), plain.wins(option.0, option.1), "{context}");
            (token, used) = option;
        }
        assert_eq!(plain.options(token, used), [], "{context}");
    }
}
