use lastmove::games::sylver::Position;
use lastmove::input::Lines;
use proptest::prelude::*;

use crate::{common, plain};

fn refusal(text: &str) -> String {
    text.parse::<Position>().unwrap_err().to_string()
}

#[test]
fn every_spelling_gives_the_minimal_generators() {
    for text in
        ["16 23", "16,23", "{16, 23}", "<16,23>", "⟨23;16⟩", " 23 16 16 39 46 ", "[16, 23,]"]
    {
        assert_eq!(text.parse::<Position>().unwrap().generators(), [16, 23], "{text}");
    }
}

#[test]
fn a_bad_position_is_refused_with_its_column_and_cause() {
    assert_eq!(refusal("4 0"), "column 3: `0` is not a move: generators are positive");
    assert_eq!(refusal("⟨4, −5⟩"), "column 5: `−5` is negative: generators are positive");
    assert_eq!(refusal("4 five"), "column 3: `five` is not a whole number");
    assert_eq!(refusal("4.5"), "column 1: `4.5` is not a whole number");
    assert_eq!(refusal("{4 5"), "column 1: `{` is never closed");
    assert_eq!(refusal("{}"), "a position needs at least one generator");
    assert!(refusal("7 1,024").contains("without separators"));
}

/// Each position of a file, or the error in its place.
fn read(file: &str) -> Vec<String> {
    let entries = Lines::new(file.as_bytes(), "f").entries(Position::COLUMN);
    let positions = entries.map(|line| line?.text.parse::<Position>());
    positions.map(|read| read.map_or_else(|error| error.to_string(), |p| p.to_string())).collect()
}

#[test]
fn lists_are_read_as_programs_print_them() {
    for file in [
        "[ 4 .. 7 ]\n[ 3, 5 .. 101 ]",
        "[ 7, 6 .. 4 ]\n[ 3, 5, 7, 1\\\n0 ]",
        "[ 4, 5,\n  6, # more\n  7\n ]\n{3, 5,\n 7}",
        "[ [ 4 ..\n 7 ], [ 3, 5,\n 7 ]\n ]",
        "L := [\n[4, 5, 6, 7],\n[3, 5, 7]];",
        "[ NumericalSemigroup( [ 4 .. 7 ] ),\n  NumericalSemigroup( [ 3, 5, 7 ] ) ]",
        "gap> S := NumericalSemigroup(4,5,6,7);;\nNumericalSemigroup( [ 3,\n 5, 7 ] )",
        "\"generators\"\n\"1\" \"4 5 6 7\"\n\"2\" \"3 5 7\"",
        "{\"generators\":[4,5,6,7],\"genus\":3}\n{\"position\":\"3 5 7\"}",
    ] {
        assert_eq!(read(file), ["{4,5,6,7}", "{3,5,7}"], "{file:?}");
    }
    assert_eq!(read("[ 2 .. 2000000000 ]"), ["{2,3}"]);
    assert_eq!(read("{4 5\n6 7"), ["column 1: `{` is never closed", "{6,7}"]);
}

#[test]
fn no_part_of_a_faulty_list_passes_for_a_position() {
    for (file, message) in [
        ("[ 5, 7,\n 9,\n 11", "`[` is never closed"),
        ("[ [ 5, 7,\n 9,", "line 1: this list of lists is never closed"),
        ("[ 7 .. 4 ]", "never reach 4"),
        ("[ 3, 5 .. 8 ]", "never reach 8"),
        ("NumericalSemigroupByGaps( [ 2,\n 3 ] )", "`MinimalGenerators`"),
        ("<Numerical semigroup with 3 generators>", "`MinimalGenerators`"),
        (",0,1\n0,4,5\n1,5,7", "no column `generators`"),
        ("\"first\" \"second\"\n\"1\" 4 5", "no column `generators`"),
        ("{\n\"generators\": [\n4,\n5\n]\n}", "one object on each line"),
        ("{\"gaps\":[1,2]}", "no field `generators`"),
    ] {
        let found = read(file);
        assert!(found.len() == 1 && found[0].contains(message), "{file:?}: {found:?}");
    }
}

#[test]
fn numbers_that_are_parted_in_two_ways_may_be_columns() {
    for line in ["1\t4 5", "1;4,5", "1,4 5", "1,\"4,5\"", "\"4,5\",\"5,7\"", "4,5 5,7 # two"] {
        let found = read(line);
        assert!(found[0].contains("line 1: these numbers are parted in two ways"), "{found:?}");
    }
    for file in [
        "4\t6\t9",
        "4, 6,9,,",
        "4 ,\t6,9",
        "\"4\",\"6\",\"9\"",
        "{4, 6 9}",
        "n\tposition\n1\t4 6 9",
    ] {
        assert_eq!(read(file), ["{4,6,9}"], "{file:?}");
    }
}

#[test]
fn the_limits_are_exact() {
    assert!(refusal("4097 4098").contains("4,096"));
    assert!(refusal("3 2147483649").contains("generator 2147483649 is above the limit of 2^31"));
    assert!(refusal("3 99999999999999999999999").contains("2^31"));
    assert!(refusal("3 1073741828").contains("Frobenius number, 2147483653,"));
    let frobenius = |text: &str| text.parse::<Position>().unwrap().frobenius();
    assert_eq!(frobenius("4096 4097"), Some(4096 * 4097 - 4096 - 4097));
    assert_eq!(frobenius("3 1073741825"), Some((1 << 31) - 1));
    assert_eq!(frobenius("2 2147483647 2147483648"), Some(2_147_483_645));
}

proptest! {
    #![proptest_config(common::seeded(300))]

    #[test]
    fn a_range_is_all_its_numbers(first in 1..12u32, step in 1..9u32, steps in 1..30u32) {
        let range = format!("[ {first}, {} .. {} ]", first + step, first + steps * step);
        let all = Position::new((0..=steps).map(|taken| first + taken * step)).unwrap();
        prop_assert_eq!(range.parse::<Position>().unwrap(), all);
    }

    #[test]
    fn any_file_with_text_gives_a_position_or_an_error(file in "[1-9][\\[\\]{}()4é ,.#=\\\\\"\n]{0,24}") {
        prop_assert!(!read(&file).is_empty());
        prop_assert_eq!(read(&file[1..]).is_empty(), file[1..].trim().is_empty());
    }

    #[test]
    fn a_position_has_the_gaps_of_its_sums(numbers in prop::collection::vec(2..40u32, 1..5)) {
        let position = Position::new(numbers.clone()).unwrap();
        let gaps = plain::gaps(&numbers, 1600);
        prop_assert!(position.gaps().take_while(|&gap| gap <= 1600).eq(gaps.iter().copied()));
        let finite = gaps.last() < Some(&1560);
        prop_assert_eq!(position.frobenius(), gaps.last().copied().filter(|_| finite));
        prop_assert_eq!(position.genus(), finite.then_some(gaps.len() as u32));
        for (index, &generator) in position.generators().iter().enumerate() {
            prop_assert!(plain::gaps(&position.generators()[..index], generator).contains(&generator));
        }
        prop_assert_eq!(position.to_string().parse::<Position>().unwrap(), position);
    }

    #[test]
    fn any_text_is_read_or_refused(text in "[0-9 ,;{}<>⟨⟩−a.-]{0,12}|\\PC{0,30}") {
        match text.parse::<Position>() {
            Ok(position) => prop_assert!(text.contains(&position.multiplicity().to_string())),
            Err(error) => prop_assert!(matches!(error, lastmove::Error::Input { .. }), "{}", error),
        }
    }
}
