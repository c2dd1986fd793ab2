use std::io::{self, Read};

use lastmove::games::domineering::Board;
use lastmove::input::{Column, Lines};
use lastmove::report::{Cell, Format, Row, Sink, Writer};
use proptest::prelude::*;

use crate::common::{run, seeded};

const GENERATORS: Column = Column::named(&["generators"]);
const BOARDS: Column = Board::COLUMN;
const EXPRESSIONS: Column = Column::named(&["expression"]);

/// Each entry's text, or its error.
fn read(bytes: impl AsRef<[u8]>, column: Column) -> Vec<String> {
    let entries = Lines::new(bytes.as_ref(), "f").entries(column);
    entries.map(|entry| entry.map_or_else(|error| error.to_string(), |line| line.text)).collect()
}

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    for file in [
        "4 5\n6 7\n",
        "4 5\r\n6 7",
        "4 5\r6 7\r",
        "\u{feff}  4 5 \t\n\n\u{a0}6\u{a0}7\n\u{1a}",
        "# two\n#\n4 5 # the first\n######\n6 7\n",
        "\"4 5\"\n'6 7'\n",
        "“4 5”,,\n,,\n6 7;\n",
        "Generators\n4 5\ngenerators\n6 7\n",
        "Some hard positions\n\n4 5\n6 7\n",
        "Results\nTaken 2026-01-01, at night\n\nid,generators\n1,4 5\n2,\"6 7\"\n",
        "sep=;\nnote;position\n\"a;b\";4 5\n\"two\nlines\";6 7\n",
        "id\tgenerators\tnote\n\t4 5\t\n2\t6 7\tx\n",
        "\tgenerators\n0\t4 5\n1\t6 7\n",
        "id , generators , note\n1, \"4 5\" , \"a, \"\"b\"\"\"\n5\" nail ,\u{a0}\" 6 7 \"\n",
        "#,generators\n1,4 5\n2,6 7\n",
        "# generators, one set a line\n4 5\n6 7\n",
    ] {
        assert_eq!(read(file, GENERATORS), ["4 5", "6 7"], "{file:?}");
        for bytes in [u16::to_le_bytes, u16::to_be_bytes] {
            let marked = format!("\u{feff}{file}");
            assert_eq!(read(utf16(&marked, bytes), GENERATORS), ["4 5", "6 7"], "{file:?}");
        }
    }
}

#[test]
fn other_encodings_and_minus_signs_are_understood() {
    assert_eq!(read(utf16("8×8\n", u16::to_le_bytes), BOARDS), ["8×8"]);
    assert_eq!(read(utf16("8×8\n", u16::to_be_bytes), BOARDS), ["8×8"]);
    assert_eq!(read(b"\x938\xd78\x94\n9\xc3\x979\n", BOARDS), ["8×8", "9×9"]);
    assert_eq!(read(b"# caf\xe9\n8\xd78\n", BOARDS), ["8×8"]);
    assert_eq!(read("{1|−1}\n", EXPRESSIONS), ["{1|-1}"]);
}

#[test]
fn a_file_that_is_not_text_or_ends_in_half_a_character_is_refused() {
    let whole = utf16("\u{feff}4 \u{fffd}\n6 78", u16::to_le_bytes);
    assert_eq!(
        read(&whole[..whole.len() - 1], GENERATORS),
        ["4 \u{fffd}", "f, line 2: the file ends in the middle of a UTF-16 character"]
    );
    let (gzip, utf32) = (b"\x1f\x8b\x08\0\0\0\0\0", b"\xff\xfe\0\x004\0\0\0");
    for file in [gzip, utf32] {
        let found = read(file, GENERATORS);
        assert!(found.len() == 1 && found[0].contains("line 1: this is not text"), "{found:?}");
    }
}

#[test]
fn a_short_first_line_does_not_wait_for_the_second() {
    struct OpenPipe;
    impl Read for OpenPipe {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            panic!("this read would block");
        }
    }
    for line in [b"4\n".to_vec(), b"4\r".to_vec(), utf16("4\n", u16::to_le_bytes)] {
        let mut entries = Lines::new(line.as_slice().chain(OpenPipe), "f").entries(GENERATORS);
        assert_eq!(entries.next().unwrap().unwrap().text, "4");
    }
}

#[test]
#[allow(deprecated)]
fn deprecated_items_still_work() {
    use lastmove::input::split_fields;

    assert_eq!(split_fields(r#"7, "{1,2|0}" ,"#, ',').unwrap(), ["7", "{1,2|0}", ""]);
    assert_eq!(split_fields("a,b│ \"c│d\"│e\nf", '│').unwrap(), ["a,b", "c│d", "e\nf"]);
    assert_eq!(split_fields("\"a\"b", ','), None);
    assert_eq!(read("# note\n#.|..\n", Column::named(&[]).of_boards()), ["#.|.."]);

    let mut lines = Lines::new(&b"a\nb"[..], "f");
    let first = lines.next().unwrap();
    lines.put_back(first);
    assert_eq!(lines.map(|line| line.unwrap().text).collect::<Vec<_>>(), ["a", "b"]);
}

#[test]
fn a_game_says_which_lines_with_a_hash_are_positions() {
    let column = GENERATORS.with_hash_positions(|line| line[1..].parse::<u32>().is_ok());
    assert_eq!(read("# note\n#7\n#.|..\n", column), ["#7"]);
}

#[test]
fn without_a_header_separators_stay_inside_the_position() {
    assert_eq!(read("16,23\n16;23\n\"16\",\"23\"\n\"16\"\t\"23\"\n", GENERATORS), ["16,23"; 4]);
    assert_eq!(read("generators\n16,23\n", GENERATORS), ["16,23"]);
    assert_eq!(read("Tiny(2) + Miny(2)\nvvv\n", EXPRESSIONS), ["Tiny(2) + Miny(2)", "vvv"]);
    for formula in ["Tiny (2) - Miny (2)", "Tiny(v) - Miny(v)", "vv - vvv"] {
        assert_eq!(read(formula, EXPRESSIONS), [formula]);
    }
}

#[test]
fn a_board_may_start_with_a_blocked_cell() {
    assert_eq!(read("# note\n#.|..\n#.|.. # note\n\"#.|..\",\n# ...\n", BOARDS), ["#.|.."; 3]);
    assert_eq!(
        read("grid,cells\n#.|..,3\n#,0\n##,0\n# a note, too\n", BOARDS),
        ["#.|..", "#", "##"]
    );
}

#[test]
fn a_first_line_with_a_mistake_is_no_title() {
    for line in ["sixteen", "16 twenty three", "on + off", "#N/A,5", "#REF!"] {
        assert_eq!(read(format!("{line}\n4 5\n"), GENERATORS), [line, "4 5"]);
    }
}

#[test]
fn what_is_ambiguous_is_refused_with_its_line() {
    for (file, message) in [
        ("generators,outcome\n16,23,N\n", "line 2: 3 fields under a header of 2"),
        ("id,generators\n7,\n", "line 2: field 2 holds no position"),
        ("id,numbers\n7,16 23\n", "line 1: this header has no column `generators`"),
        ("n,a,b\n7,16,23\n", "line 1: this header has no column `generators`"),
        ("generators  genus\n4 5  6\n", "line 1: these columns are lined up with spaces"),
        ("\"4 5\n", "line 1: a quote is not closed"),
        ("1\t-2\n", "line 1: a tab before a sign"),
        ("id,generators\n7,\"16\" \"23\"\n", "line 2: a quote is not closed, or text follows it"),
        ("id,generators\n7,\"16\"\"\n", "line 2: a quote is not closed"),
        ("PK\x03\x04\x14\0rest", "save it as CSV"),
        ("BZh91AY&SY\n", "compressed with bzip2: unpack it"),
        ("id,generators\n,\n", "holds no position"),
        ("# a note\nSome hard positions\n", "holds no position"),
        ("45\0\0\n6 7\n", "line 1: this is not text"),
    ] {
        let found = read(file, GENERATORS);
        assert!(found.len() == 1 && found[0].contains(message), "{file:?}: {found:?}");
    }
}

#[test]
fn the_lines_after_a_bad_one_are_still_read() {
    assert_eq!(read("id,generators\n1,\"4 5\n2,6 7\n", GENERATORS)[1], "6 7");
    let long = io::repeat(b'7').take(1 << 20).chain(&b"\r\n12345\n"[..]);
    let lines: Vec<_> = Lines::new(long, "f").with_limit(5).collect();
    assert!(lines[0].as_ref().unwrap_err().to_string().contains("line 1: the line is longer than"));
    assert_eq!(lines[1].as_ref().map(|line| (line.number, line.text.len())).unwrap(), (2, 5));
}

#[test]
fn an_error_is_placed_in_the_line_as_it_was_written() {
    let mut entries =
        Lines::new(&b"id,expression\n\n  12,\"{1|x}\"\n"[..], "f").entries(EXPRESSIONS);
    let error =
        entries.next().unwrap().unwrap().locate(lastmove::Error::input("bad").at_column(4), "f");
    assert_eq!(error.to_string(), "f, line 3, column 10: bad");
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn our_own_csv_reads_back(texts in prop::collection::vec("[-+=@0-9{][-+=0-9{}|,;\"*^ a]{0,8}[0-9}]", 1..5)) {
        let mut bytes = Vec::new();
        let mut writer = Writer::new(&mut bytes, Format::Csv);
        for text in &texts {
            writer.write(Row::new().with("note", "a,\"b\"").with("expression", Cell::label(text))).unwrap();
        }
        writer.finish().unwrap();
        prop_assert_eq!(read(bytes, EXPRESSIONS), texts);
    }

    #[test]
    fn no_bytes_make_the_reader_panic_or_lose_its_place(pieces in prop::collection::vec(piece(), 0..24)) {
        let bytes = pieces.concat();
        let numbers: Vec<usize> =
            Lines::new(&bytes[..], "f").entries(BOARDS).flatten().map(|line| line.number).collect();
        prop_assert!(numbers.is_sorted_by(|a, b| a < b));
        prop_assert!(numbers.last().is_none_or(|&last| last <= bytes.len()));
    }
}

fn piece() -> impl Strategy<Value = Vec<u8>> {
    let known = [
        "\n",
        "\r",
        ",",
        ";",
        "\t",
        "\"",
        "'",
        "#",
        ".",
        "|",
        " ",
        "board",
        "é",
        "“",
        "\u{feff}",
        "two words",
    ];
    prop_oneof![
        8 => prop::sample::select(known.to_vec()).prop_map(|text| text.as_bytes().to_vec()),
        1 => prop::collection::vec(any::<u8>(), 1..3),
    ]
}

#[test]
fn a_plot_that_cannot_be_written_costs_no_row() {
    let folder = tempfile::tempdir().unwrap();
    let nowhere = folder.path().join("missing/plot.svg");
    for command in [
        "sylver solve 5 7",
        "geography solve CV",
        "domineering solve 3x3",
        "domineering value 3x3",
        "value {2|0}",
    ] {
        let flags = ["--format", "json", "--plot", nowhere.to_str().unwrap()];
        let ran = run(&Vec::from_iter(command.split(' ').chain(flags))).expect_error(1, "plot.svg");
        assert_eq!(ran.rows().len(), 1, "{command}");
    }
}
