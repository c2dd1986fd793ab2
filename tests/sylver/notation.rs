use lastmove::games::sylver::Position;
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
