//! Reading and printing.

use lastmove::Error;
use lastmove::values::{Dyadic, Spelling};

use crate::common::{Random, data, read_tsv, seeded};
use crate::plain::{ALL_SMALL, LARGE, ORDINARY, ROUGH, random_game};
use crate::{context, parse};

#[test]
fn every_form_of_the_notation_is_read() {
    let values = context();
    for (text, displayed) in [
        ("2^3*2", "2^3*2"),
        ("^^^ + *0 + ^0", "^3"),
        ("9/3 + 0.75 + 2½ - ⅛", "49/8"),
        ("3 ⁄ 8", "3/8"),
        ("18446744073709551616/4", "4611686018427387904"),
        ("-1^", "-1^"),
        ("-(1^)", "-1v"),
        ("0 - 1^", "-1v"),
        ("--1^", "1v"),
        ("3+-1", "{4|2}"),
        ("3+ -1", "2"),
        ("+-(1,1*)", "+-{1,1*}"),
        ("+-{1, 1*}", "+-{1,1*}"),
        ("+-{2|1}", "+-{2|1}"),
        ("+-1*", "+-(1*)"),
        ("+- -1", "0"),
        ("{3||2|1}", "{3||2|1}"),
        ("{·|∅}", "0"),
        ("{0||0|}", "1/2"),
        ("tINY (2)", "Tiny(2)"),
        ("-1Miny(2)", "-1Miny(2)"),
        ("^[1] + v<1>", "0"),
        ("1v<2>*", "1v<2>*"),
        ("±1 − ⇑∗", "{1vv*|-1vv*}"),
        ("{↑⋆ ‖ –1 ∣ −2} + ↓★ + ⇓ + ⇑↑ + *", "{^*||-1|-2}"),
    ] {
        assert_eq!(values.display(parse(&values, text)).unwrap(), displayed, "{text}");
    }
}

#[test]
fn uptimals_follow_their_definition_and_keep_their_names() {
    let values = context();
    for n in 2..7 {
        let (sum, power, before) = (format!("^[{n}]"), format!("^<{n}>"), format!("^[{}]", n - 1));
        assert_eq!(parse(&values, &sum), parse(&values, &format!("{{{before}|*}}")));
        assert_eq!(parse(&values, &power), parse(&values, &format!("{sum} - {before}")));
        for name in [&sum, &power] {
            for star in ["", "*", "*2", "*3", "*4", "*7"] {
                for text in [format!("{name}{star}"), format!("-1/2{name}{star}").replace('^', "v")]
                {
                    assert_eq!(values.display(parse(&values, &text)).unwrap(), text);
                }
            }
        }
    }
}

#[test]
fn the_plain_spelling_has_single_bars_and_explicit_sums() {
    let values = context();
    for (text, plain) in
        [("{1*||0|-1vv*}", "{1+*|{0|-1+v2*}}"), ("+-1", "{1|-1}"), ("^[2]", "{^|*}")]
    {
        assert_eq!(values.spell(parse(&values, text), Spelling::Plain).unwrap(), plain);
    }
}

#[test]
fn a_value_has_one_text_which_reads_back() {
    let (values, other, mut random) = (context(), context(), Random::new(1));
    let kinds = [ORDINARY, ALL_SMALL, ROUGH, LARGE, &["0", "0", "0", "*", "-1", "2"]];
    let texts: Vec<String> =
        (0..1500).map(|case| random_game(&mut random, kinds[case % 5], 3)).collect();
    // The other context meets the values in another order, so its handles differ.
    texts.iter().rev().for_each(|text| _ = parse(&other, text));
    for text in &texts {
        for spelling in [Spelling::Display, Spelling::Plain] {
            let printed = values.spell(parse(&values, text), spelling).unwrap();
            assert_eq!(parse(&values, &printed), parse(&values, text), "{text}");
            assert_eq!(other.spell(parse(&other, text), spelling).unwrap(), printed);
        }
    }
}

#[test]
fn a_malformed_expression_gets_its_cause() {
    let values = context();
    for record in read_tsv(data("values/bad-input.tsv")) {
        let (text, cause) = (&record["expression"], &record["cause"]);
        let message = values.parse(text).expect_err(text).to_string();
        assert!(message.starts_with("column ") && message.contains(cause), "{text}: {message}");
    }
}

#[test]
fn columns_count_characters_from_1() {
    let values = context();
    for (text, column) in [("", 1), ("⇑ + ±x", 6), ("1 + {1|0", 5), ("{2|1|0}", 5), ("½ + 1/3", 5)]
    {
        let message = values.parse(text).unwrap_err().to_string();
        assert!(message.starts_with(&format!("column {column}:")), "{text}: {message}");
    }
}

#[test]
fn a_number_alone_can_be_read() {
    assert_eq!("−1½".parse::<Dyadic>().unwrap(), Dyadic::new(-3, 2).unwrap());
    assert!("1*".parse::<Dyadic>().is_err());
}

#[test]
fn any_text_is_read_or_refused_at_a_column() {
    let pieces: Vec<&str> =
        "{ { } } | | || , ( ) + - +- ± 0 1 2 / . ½ ^ v ⇑ * [ ] < > Tiny( miny on ∅ é \0 \
                             9223372036854775807 1/4611686018427387904 ^[2] {1|0}"
            .split(' ')
            .chain([" ", ""])
            .collect();
    let (values, mut random, mut accepted) = (context(), Random::new(2), 0);
    for _ in 0..seeded(30_000).cases {
        let depth = random.below(3) as u32;
        let mut text: Vec<String> =
            random_game(&mut random, ORDINARY, depth).chars().map(String::from).collect();
        for _ in 0..=random.below(4) {
            let (place, piece) =
                (random.below(text.len() as u64), random.below(pieces.len() as u64));
            let kept = if random.below(2) == 0 { &text[place as usize] } else { "" };
            text[place as usize] = format!("{kept}{}", pieces[piece as usize]);
        }
        let text = text.concat();
        match values.parse(&text) {
            Ok(g) => {
                accepted += 1;
                assert_eq!(parse(&values, &values.display(g).unwrap()), g, "{text}");
                let described = values.describe(g, Spelling::Plain);
                assert!(
                    described.is_ok() || described.unwrap_err().to_string().contains("overflow")
                );
            }
            Err(Error::Input { place, .. }) => {
                assert!((1..=text.chars().count() + 1).contains(&place.column.unwrap()), "{text}");
            }
            // An index of thirty digits overflows, and one of nine passes the memory budget.
            Err(error) => assert!(text.contains(['[', '<']), "{text}: {error}"),
        }
    }
    assert!(accepted > 1000);
}
