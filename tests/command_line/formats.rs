use std::time::Duration;

use lastmove::report::{Cell, Format, Row, Sink, Writer};
use proptest::prelude::*;

use crate::common::{run, seeded};

/// The text of `batches` of rows, with a flush between each two.
fn written(format: Format, colour: bool, batches: Vec<Vec<Row>>) -> String {
    let mut bytes = Vec::new();
    let mut writer = Writer::new(&mut bytes, format).with_colour(colour);
    for batch in batches {
        writer.flush().unwrap();
        batch.into_iter().for_each(|row| writer.write(row).unwrap());
    }
    writer.finish().unwrap();
    String::from_utf8(bytes).unwrap()
}

fn one(format: Format, row: Row) -> String {
    written(format, false, vec![vec![row]])
}

#[test]
fn a_field_of_any_length_is_quoted_once() {
    for length in [5461, 5462, 40_000] {
        let row = Row::new().with("n", 1_u64).with("text", Cell::text("a\"".repeat(length)));
        assert!(one(Format::Csv, row) == format!("n,text\n1,\"{}\"\n", "a\"\"".repeat(length)));
    }
}

#[test]
fn rows_wait_for_their_layout_only_within_their_memory() {
    for format in [Format::Table, Format::Markdown, Format::Latex] {
        let file = tempfile::NamedTempFile::new().unwrap();
        let mut writer = Writer::new(file.as_file(), format).with_buffer_bytes(800_000);
        for written in 1..=100 {
            writer.write(Row::new().with("text", "x".repeat(10_000))).unwrap();
            let printed = file.as_file().metadata().unwrap().len() / 10_000;
            assert!(written <= printed + 12, "{format:?}: {printed} of {written}");
        }
    }
}

/// A checkpoint gives its rows back one at a time.
#[test]
fn rows_that_many_threads_encode_are_those_that_one_does() {
    for format in ["csv", "tsv", "json", "spreadsheet"] {
        let folder = tempfile::tempdir().unwrap();
        let census = "sylver census --max-genus 17 --list --threads 16 --format".split(' ');
        let census =
            Vec::from_iter(census.chain([format, "--checkpoint", folder.path().to_str().unwrap()]));
        let [computed, replayed] = [(); 2].map(|()| run(&census).expect_status(0).stdout);
        assert!(computed.lines().count() > 19_000 && computed == replayed, "{format}");
    }
}

#[test]
fn each_kind_of_cell_has_its_spelling_in_each_format() {
    let row = Row::new()
        .with("count", 1_234_567_u64)
        .with("big", u128::from(u64::MAX) + 1)
        .with("move", 49337)
        .with("ratio", 2.46625)
        .with("time", Duration::from_millis(1500))
        .with("all", true)
        .with("none", None::<u32>)
        .with("list", vec![2, 3]);
    assert_eq!(
        one(Format::Json, row.clone()),
        "{\"count\":1234567,\"big\":18446744073709551616,\"move\":49337,\"ratio\":2.46625,\
         \"time\":1.500000,\"all\":true,\"none\":null,\"list\":[2,3]}\n"
    );
    assert_eq!(
        one(Format::Csv, row.clone()),
        "count,big,move,ratio,time,all,none,list\n\
         1234567,18446744073709551616,49337,2.46625,1.500000,true,,2 3\n"
    );
    assert_eq!(
        one(Format::Table, row),
        "    count                         big   move  ratio   time  all  none  list\n\
         1,234,567  18,446,744,073,709,551,616  49337  2.466  1.500  yes  -     2 3\n"
    );
}

#[test]
fn csv_guards_labels_against_spreadsheets_and_leaves_values_alone() {
    let field =
        |cell: Cell| one(Format::Csv, Row::new().with("x", cell))[2..].trim_end().to_owned();
    for label in ["=1+1", "+A1", "-2+3", "@SUM(A1)"] {
        assert_eq!(field(Cell::label(label)), format!("'{label}"));
        assert_eq!(
            field(Cell::list([Cell::label(label), Cell::label("b")])),
            format!("'{label} b")
        );
    }
    for value in ["-1/2", "+-1", "-1Tiny(2)", "+-{1|0}", "@"] {
        assert_eq!(field(value.into()), value);
    }
    assert_eq!(field("-SUM(A1)".into()), "'-SUM(A1)");
    assert_eq!(field(Cell::label("-3")), "-3");
}

#[test]
fn rows_that_come_late_join_the_same_table() {
    let row = |genus: u32, count: u64| Row::new().with("genus", genus).with("semigroups", count);
    let table = written(Format::Table, false, vec![vec![row(1, 1)], vec![row(45, 8_888_486_816)]]);
    assert_eq!(table, "genus       semigroups\n    1                1\n   45    8,888,486,816\n");
}

#[test]
fn a_wide_row_becomes_a_record_and_wide_rows_become_panels() {
    let row =
        |key: &str| Row::new().with("key", key).with("a", "x".repeat(50)).with("b", "y".repeat(50));
    let (a, b) = ("x".repeat(50), "y".repeat(50));
    assert_eq!(one(Format::Table, row("1")), format!("key  1\na    {a}\nb    {b}\n"));
    assert_eq!(
        written(Format::Table, false, vec![vec![row("1"), row("2")]]),
        format!("key  a\n1    {a}\n2    {a}\n\nkey  b\n1    {b}\n2    {b}\n")
    );
}

#[test]
fn a_picture_is_for_tables_and_only_ours_may_colour_it() {
    #[allow(deprecated)]
    let picture = format!("{} \x1b[2J", lastmove::report::highlight("win"));
    let rows = || vec![vec![Row::new().with("x", "\x1b[2J").with_picture(&picture)]];
    assert_eq!(written(Format::Table, false, rows()), "x\n\u{fffd}[2J\n\nwin \u{fffd}[2J\n");
    assert!(written(Format::Table, true, rows()).contains("\x1b[1;32mwin\x1b[0m \u{fffd}"));
    assert!(!written(Format::Json, true, rows()).contains("win"));
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_table_fits_80_columns_and_loses_nothing(
        batches in prop::collection::vec(prop::collection::vec([0..120_usize, 0..30, 0..30, 0..9], 0..4), 1..4),
    ) {
        let row = |widths: &[usize; 4]| {
            let fields = ["a", "b", "c", "d"].into_iter().zip(widths);
            fields.fold(Row::new(), |row, (name, &width)| row.with(name, "x".repeat(width)))
        };
        let rows = batches.iter().map(|batch| batch.iter().map(row).collect()).collect();
        let table = written(Format::Table, false, rows);
        prop_assert!(table.lines().all(|line| line.len() <= 80), "{table}");
        prop_assert!(table.matches('x').count() >= batches.iter().flatten().flatten().sum());
    }

    #[test]
    fn any_label_survives_json(label in ".*|[\"\\\\\n\0]+") {
        let line = one(Format::Json, Row::new().with("x", Cell::label(&label)));
        prop_assert_eq!(&serde_json::from_str::<serde_json::Value>(&line).unwrap()["x"], &label);
    }
}
