//! Boards as text, and files that hold one.

use lastmove::Result;
use lastmove::games::domineering::{Board, Move};
use lastmove::input::Lines;

use crate::common::Random;
use crate::plain::random_board;

fn fault(text: &str) -> String {
    text.parse::<Board>().unwrap_err().to_string()
}

fn read(bytes: impl AsRef<[u8]>) -> Result<Board> {
    Board::read(Lines::new(bytes.as_ref(), "file"))
}

#[test]
fn a_size_is_rows_by_columns_however_it_is_spelt() {
    for text in ["2x3", "2X3", "2×3", " 2 x 3 ", "2*3", "02x3", "...|...", " ... | ... ", "…|…"]
    {
        assert_eq!(text.parse::<Board>().unwrap().to_string(), "...|...", "{text}");
    }
}

#[test]
fn boards_and_moves_read_back_as_they_print() {
    let mut random = Random::new(6);
    for _ in 0..100 {
        let board = random_board(&mut random, 9, 60);
        assert_eq!(board.name().parse::<Board>().unwrap(), board);
        assert_eq!(read(board.to_string().replace('|', "\n")).unwrap(), board);
        for domino in
            ["left", "right"].iter().flat_map(|player| board.moves(player.parse().unwrap()))
        {
            assert_eq!(domino.to_string().parse::<Move>().unwrap(), domino);
        }
    }
}

#[test]
fn a_fault_has_its_place_and_cause() {
    assert_eq!(
        fault("...|.o."),
        "column 6: unexpected 'o': a cell is '.' (empty) or '#' (blocked)"
    );
    assert_eq!(fault("...|.."), "column 5: ragged rows: row 2 has length 2, but row 1 has 3");
    assert_eq!(fault("...|"), "column 5: row 2 has no cells");
    assert_eq!(fault("8x8x8"), "column 4: unexpected 'x' in a size such as 8x9");
    assert!(fault("8x").starts_with("column 3: a side is missing"));
    assert!(fault("0x3").contains("at least one row"));
}

#[test]
fn the_limits_are_exact() {
    let sparse =
        |rows: usize, columns: usize| vec![format!(".{}", "#".repeat(columns - 1)); rows].join("|");
    for text in ["32x32", "1x1024", "1024x1", &sparse(1024, 1024)] {
        assert_eq!(text.parse::<Board>().unwrap().cells().len(), 1024);
    }
    for text in
        ["1x1025", "99999999999999999999999x2", &sparse(1, 1025), &vec!["#"; 1025].join("|")]
    {
        assert!(fault(text).contains("limit of 1,024 cells on a side"));
    }
    for text in ["25x41", "1024x1024", &vec![".".repeat(41); 25].join("|")] {
        assert!(fault(text).contains("limit of 1,024 empty cells"));
    }
}

#[test]
fn a_picture_reads_as_people_save_it() {
    let wide: Vec<u8> =
        "\u{feff}#..\r\n...\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        "#..\n...",
        "\u{feff}#..\r\n...\r\n",
        "# a comment\n\n  #.. \n  ...\n\n",
        "My first board\n#..\n...\n",
        "board\n#..|...\n",
        "\"#..\"\n\"...\"\n",
    ];
    for bytes in texts.iter().map(|text| text.as_bytes()).chain([&wide[..]]) {
        assert_eq!(read(bytes).unwrap().to_string(), "#..|...", "{}", bytes.escape_ascii());
    }
}

#[test]
fn a_file_that_may_not_be_one_picture_is_refused_at_its_line() {
    for (text, start) in [
        ("...\n..\n", "file, line 2, column 1: ragged rows"),
        ("...\n .o.\n", "file, line 2, column 3: unexpected 'o'"),
        ("#.o.\n....\n....\n", "file, line 1, column 3: unexpected 'o'"),
        ("..\n..\n\n..\n..\n", "file, line 3: this line breaks the picture"),
        ("..|..\n..|..\n", "file, line 2: a second board"),
        ("3x3\n4x4\n", "file, line 2: a second board"),
        ("# nothing\n", "file: this file holds no position"),
    ] {
        let message = read(text).unwrap_err().to_string();
        assert!(message.starts_with(start), "{text:?}: {message}");
    }
}

/// `PROPTEST_CASES` asks for a longer run.
#[test]
fn any_text_is_refused_or_is_a_board_that_reads_back() {
    const PIECES: [&str; 24] = [
        ".",
        "..",
        "#",
        "#.",
        "|",
        "\n",
        "\r",
        " ",
        "\t",
        ",",
        "\"",
        "x",
        "×",
        "…",
        "0",
        "3",
        "1024",
        "18446744073709551616",
        "-",
        "v",
        "é",
        "\u{feff}",
        "board",
        "\0",
    ];
    let (mut random, mut accepted) = (Random::new(7), 0);
    for _ in 0..crate::common::seeded(20_000).cases {
        let pieces = 6 + random.below(19);
        let text: String =
            (0..random.below(9)).map(|_| PIECES[random.below(pieces) as usize]).collect();
        for board in [text.parse(), read(&text)].into_iter().flatten() {
            assert_eq!(board.to_string().parse::<Board>().unwrap(), board, "{text:?}");
            accepted += 1;
        }
        if let Ok(domino) = text.parse::<Move>() {
            assert_eq!(domino.to_string().parse::<Move>().unwrap(), domino, "{text:?}");
        }
    }
    assert!(accepted > 1000);
}
