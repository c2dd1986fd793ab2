//! Files that hold one board.

use super::Board;
use super::notation::BoardBuilder;
use crate::input::{Column, DELIMITERS, Line, Lines};
use crate::{Error, Result};

impl Board {
    /// The column of a file of many boards, one a line, for [`Lines::entries`].
    pub const COLUMN: Column =
        Column::named(&["board", "grid"]).with_hash_positions(starts_with_grid);

    /// Reads a file that holds one board: a picture with one row a line, or a size or grid on one line.
    ///
    /// ```
    /// use lastmove::games::domineering::Board;
    /// use lastmove::input::Lines;
    ///
    /// let picture = "# an L\n.##\n...\n";
    /// assert_eq!(Board::read(Lines::new(picture.as_bytes(), "ell.txt"))?.to_string(), ".##|...");
    /// # Ok::<(), lastmove::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the file cannot be read, is malformed, or may hold more than one board.
    pub fn read(mut lines: Lines<'_>) -> Result<Self> {
        refuse_mistyped_rows(&mut lines)?;
        let source = lines.source().to_owned();
        let mut entries = lines.entries(Self::COLUMN);
        let Some(first) = entries.next().transpose()? else {
            return Err(Error::input("this file holds no board").in_source(source));
        };
        let is_whole = |line: &Line| {
            line.text.contains('|') || line.text.starts_with(|c: char| c.is_ascii_digit())
        };
        let mut grid = BoardBuilder::default();
        let mut last = first;
        for next in entries {
            let next = next?;
            if is_whole(&last) || is_whole(&next) {
                let cause =
                    "a second board: a file of many boards, one a line, is read with --input";
                return Err(next.locate(Error::input(cause), &source));
            }
            grid.push_row(&last.text, 1).map_err(|error| last.locate(error, &source))?;
            if next.number != last.number + 1 {
                let cause = "this line breaks the picture in two: a file holds one picture, with its rows together";
                return Err(Error::input(cause).at_line(last.number + 1).in_source(source));
            }
            last = next;
        }
        let board = if is_whole(&last) {
            last.text.parse()
        } else {
            grid.push_row(&last.text, 1).and_then(|()| grid.finish())
        };
        board.map_err(|error| last.locate(error, &source))
    }
}

impl Column {
    /// Makes a line of only `.`, `#` and `|` a position even if it starts with `#`.
    #[deprecated(note = "use `Board::COLUMN`, or `Column::with_hash_positions`")]
    #[must_use]
    pub const fn of_boards(self) -> Self {
        self.with_hash_positions(starts_with_grid)
    }
}

/// Whether a line that starts with `#` is a grid, perhaps with further columns or a comment after it.
fn starts_with_grid(line: &str) -> bool {
    let rest = line.trim_start_matches(['.', '#', '|']);
    let grid = &line[..line.len() - rest.len()];
    let ends_there = rest.starts_with(DELIMITERS) || rest.trim_start().starts_with("# ");
    rest.is_empty() || (grid.contains(['.', '|']) && ends_there)
}

/// Refuses a line such as `#..o.`, which would otherwise pass for a comment and drop out of the picture.
fn refuse_mistyped_rows(lines: &mut Lines<'_>) -> Result<()> {
    const MOST_BYTES: usize = 4 * Board::MAX_SIDE * Board::MAX_SIDE;

    let (mut seen, mut bytes) = (Vec::new(), 0);
    while bytes < MOST_BYTES
        && let Some(line) = lines.next().transpose()?
    {
        let word = line.text.split([' ', '\t', ',', ';', '|']).next().unwrap_or_default();
        let marks = word.matches(['.', '#']).count();
        if word.starts_with('#') && word.contains('.') && 2 * marks > word.chars().count() {
            BoardBuilder::default()
                .push_row(word, 1)
                .map_err(|error| line.locate(error, lines.source()))?;
        }
        bytes += size_of::<Line>() + line.text.len();
        seen.push(line);
    }
    lines.unread(seen.into_iter().map(Ok));
    Ok(())
}
