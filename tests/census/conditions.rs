//! A condition is decided early, from a few fields or for a whole class, or late, from stored rows.

use lastmove::report::{Cell, Condition, Row};

use crate::common::{Json, run_with_input};
use crate::shards::in_folder;

/// Each condition mixes fields that a class shares with fields that it does not.
const CASES: [(&str, &[&str]); 7] = [
    (
        "sylver census --max-genus 11",
        &[
            "multiplicity==4",
            "(frobenius<9)or(length(winning_moves)>2)",
            "length(generators)==3",
            "(9)in(generators)and(not((9)in(winning_moves)))",
            "(12)in(winning_moves)or((64)in(winning_moves))or((1)in(winning_moves))",
            "(winning_moves==6)or(7==winning_moves)",
            "(winning_moves=='')and(length(generators)>4)",
            "(frobenius)in(winning_moves)",
            "length(if(genus>8,generators,winning_moves))==2",
            "(8)in(generators)and((9)in(generators))and((10)in(generators))and((11)in(generators))",
        ],
    ),
    (
        "geography census --max-vertices 6",
        &["edge_wins<3", "(edges==9)and(not(criterion_right==starts))"],
    ),
    (
        "geography criteria --max-vertices 5 --predict degree>1",
        &["(fork_depth>0)or(predicted==edge_winner)"],
    ),
    (
        "domineering census --max-cells 8",
        &["temperature>=1", "if(mean>0,length(grid)>11,cells==5)"],
    ),
    (
        "domineering readings --max-cells 8 --values all",
        &["(left_over)and(mean<0)", "(width==2)or(temperature>1)"],
    ),
    (
        "sums bounds",
        &[
            "(by_marks==outcome)and(left_max>0)",
            "(by_both==null)or(left_min>1)",
            "by_weight==by_stops",
            "(left_stop>right_max)and(right_stop<0)",
            "(right_min==-1/2)or(length(first)>length(second))",
        ],
    ),
    (
        "sums lookup",
        &["(undecided)and(length(first_class)>1)or(rival_outcome==outcome)", "not(undecided)"],
    ),
];

fn cell(value: &Json) -> Cell {
    match value {
        Json::Array(items) => Cell::list(items.iter().map(cell)),
        Json::String(text) => text.into(),
        _ => value.as_bool().map_or_else(|| value.as_i64().into(), Cell::from),
    }
}

#[test]
fn a_condition_keeps_just_the_rows_of_the_whole_listing_that_meet_it() {
    for (census, conditions) in CASES {
        let folder = tempfile::tempdir().unwrap();
        let rows = |command: String| {
            in_folder(folder.path(), &(command + " --format json")).expect_status(0).rows()
        };
        let all = rows(format!("{census} --list --checkpoint @whole"));
        for shard in 1..=2 {
            rows(format!("{census} --list --shard {shard}/2 --checkpoint @{shard}"));
        }
        for text in conditions {
            let early = rows(format!("{census} --where {text}"));
            assert!(!early.is_empty() && early.len() < all.len(), "{census}: {text}");
            assert!(
                early == rows(format!("{census} --where {text} --checkpoint @whole")),
                "{census}: {text}"
            );
            assert!(early == rows(format!("merge @1 @2 --where {text}")), "{census}: {text}");
            // Lists of names are compared by their meaning, which a plain row lacks.
            if !text.contains("first_class") {
                let condition: Condition = text.parse().unwrap();
                let meets =
                    |row: &&Json| {
                        let fields = row.as_object().unwrap().iter();
                        condition
                            .holds(&fields.fold(Row::new(), |row, (name, it)| {
                                row.with(name.clone(), cell(it))
                            }))
                            .unwrap()
                    };
                assert!(early.iter().eq(all.iter().filter(meets)), "{census}: {text}");
            }
        }
        assert!(all == rows("merge @whole".into()), "{census}");
    }
}

#[test]
fn a_condition_that_extends_a_listed_checkpoint_stores_every_row() {
    let folder = tempfile::tempdir().unwrap();
    let run = |command: &str| in_folder(folder.path(), &format!("{command} --format csv"));
    run("domineering census --max-cells 5 --list --checkpoint @all").expect_status(0);
    run("domineering census --max-cells 8 --where temperature>1 --checkpoint @all")
        .expect_status(0);
    assert_eq!(run("merge @all").stdout, run("domineering census --max-cells 8 --list").stdout);

    run("domineering census --max-cells 5 --where temperature>0 --checkpoint @some")
        .expect_status(0);
    run("domineering census --max-cells 5 --where mean>0 --checkpoint @some")
        .expect_error(1, "of another job");
    run("merge @all --where mean>").expect_error(2, "--where");
    run("merge @some --where mean>0").expect_error(2, "made with --list");
}

#[test]
fn a_list_of_generators_in_any_spelling_finds_its_one_semigroup() {
    for (condition, found) in [
        ("generators == '4 7'", vec![vec![4, 7]]),
        ("'<11, 7, 4>' == generators or generators == '4,6,9'", vec![vec![4, 6, 9], vec![4, 7]]),
        ("generators != '2 3' and genus < 3", vec![vec![3, 4, 5], vec![2, 5]]),
    ] {
        let words = ["sylver", "census", "--max-genus=12", "--format=json", "--where", condition];
        let rows = run_with_input(&words, "").expect_status(0).rows();
        let generators = Json::from_iter(rows.iter().map(|row| row["generators"].clone()));
        assert_eq!(generators, Json::from(found), "{condition}");
    }
}
