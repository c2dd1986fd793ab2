//! Matrix Market's coordinate format: an adjacency matrix, as the row and column of each entry.
//!
//! A banner and a line of sizes come first. A `general` matrix has all its entries, and any other
//! only one triangle. An entry is one edge whatever its value, unless that is 0.

use super::numbered::{Declared, whole_number};
use super::pairs::{directed, push_pair};
use super::{ReadOptions, is_comment, number, words};
use crate::games::geography::Graph;
use crate::input::{Line, Lines};
use crate::{Error, Result};

const BANNER: &str = "`%%MatrixMarket matrix coordinate pattern symmetric`";

/// Whether `line` is meant for a banner. Programs that format it with `printf` lose a `%`.
pub(super) fn is_banner(line: &str) -> bool {
    let line = line.trim_start_matches('"');
    let mut words = words(line.trim_start_matches('%'));
    line.starts_with('%')
        && words.next().is_some_and(|word| word.eq_ignore_ascii_case("MatrixMarket"))
        && (line.starts_with("%%")
            || words.next().is_some_and(|word| word.eq_ignore_ascii_case("matrix")))
}

/// What the banner says.
struct Banner {
    /// How many numbers follow the row and column of an entry.
    values: usize,
    is_general: bool,
}

/// Reads the rest of `lines` as one graph.
pub(super) fn read(lines: Lines, options: ReadOptions) -> Result<Graph> {
    let is_skipped = |line: &Line| is_comment(&line.text) && !is_banner(&line.text);
    let mut lines = lines.filter(|line| !line.as_ref().is_ok_and(is_skipped));
    let mut next = |missing: &str| {
        lines.next().unwrap_or_else(|| Err(Error::input(format!("the file ends before {missing}"))))
    };
    let line = next("its banner")?;
    let banner = Banner::parse(&line.text, options).map_err(|error| line.place(error))?;
    let line = next("its line of sizes")?;
    let declared = sizes(&line).map_err(|error| line.place(error))?;

    let (mut pairs, mut entries) = (Vec::new(), 0);
    for line in lines {
        let line = line?;
        entries += 1;
        let pair = banner.entry(&line.text, &declared);
        pair.and_then(|pair| pair.map_or(Ok(()), |pair| push_pair(&mut pairs, pair)))
            .map_err(|error| line.place(error))?;
    }
    declared.check_count(entries, "entries")?;
    if banner.is_general {
        pairs = options.edges_from_both_ends(pairs, |pair| {
            let [a, b] = pair.map(|vertex| vertex + 1);
            directed(&format!("the matrix is not symmetric, for ({a}, {b}) has no ({b}, {a})"))
        })?;
    }
    declared.into_graph(pairs, options)
}

fn sizes(line: &Line) -> Result<Declared> {
    match words(&line.text).take(4).map(whole_number).collect::<Result<Vec<_>>>()?[..] {
        [rows, columns, entries] if rows == columns => Declared::new(line.number, rows, entries),
        [rows, columns, _] => Err(Error::input(format!(
            "a matrix of {rows} rows and {columns} columns is no adjacency matrix, which is square"
        ))),
        _ => Err(Error::input("Matrix Market has its sizes here: rows, columns and entries")),
    }
}

impl Banner {
    fn parse(line: &str, options: ReadOptions) -> Result<Self> {
        let malformed =
            || Error::input(format!("Matrix Market starts with a line such as {BANNER}"));
        let lower = line.to_ascii_lowercase();
        let words = Vec::from_iter(words(&lower).skip_while(|&word| word != "matrix"));
        let (field, symmetry) = match words[..] {
            _ if !is_banner(line) => return Err(malformed()),
            [_, "coordinate", field, symmetry] => (field, symmetry),
            [_, "array", ..] => {
                return Err(Error::input(
                    "Matrix Market's dense `array` format is not read: save the matrix as a sparse one",
                ));
            }
            _ => return Err(malformed()),
        };
        let values = match field {
            "pattern" => 0,
            "integer" | "unsigned-integer" | "real" | "double" => 1,
            "complex" => 2,
            _ => return Err(malformed()),
        };
        match symmetry {
            "general" => Ok(Self { values, is_general: true }),
            "symmetric" | "hermitian" if options.directed => Err(Error::input(format!(
                "a {symmetry} matrix holds an undirected graph, so `--directed` cannot apply"
            ))),
            "symmetric" | "hermitian" => Ok(Self { values, is_general: false }),
            "skew-symmetric" => Err(Error::input(
                "the signs of a skew-symmetric matrix may be directions: save it as `general`, \
                 with an entry for each arc",
            )),
            _ => Err(malformed()),
        }
    }

    /// The pair of vertices that an entry joins, unless its value is 0.
    fn entry(&self, line: &str, declared: &Declared) -> Result<Option<[u32; 2]>> {
        if is_banner(line) {
            return Err(Error::input("a second banner: a Matrix Market file holds one matrix"));
        }
        let words = Vec::from_iter(words(line).take(5));
        // Some files that say `pattern` have a value all the same.
        let (ends, values) = words.split_at(words.len().min(2));
        let values: Option<Vec<f64>> = values.iter().map(|word| number(word)).collect();
        match (ends, values) {
            (&[row, column], Some(values))
                if (self.values..=self.values.max(1)).contains(&values.len()) =>
            {
                let is_zero = !values.is_empty() && values.iter().all(|&value| value == 0.0);
                Ok(Some(declared.pair([row, column])?).filter(|_| !is_zero))
            }
            _ => {
                let rest = ["", ", with a value", ", with two values"][self.values];
                Err(Error::input(format!("by the banner, an entry is a row and a column{rest}")))
            }
        }
    }
}
