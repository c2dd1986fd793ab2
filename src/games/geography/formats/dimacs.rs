//! The format of the DIMACS challenges.
//!
//! After comments (`c`) a problem line, such as `p edge 5 4`, declares the vertices and the edges.
//! Then `e 1 2` is an edge and `a 1 2` an arc. The PACE challenges leave out the `e`. Weights are
//! ignored, and so are the lines that describe a vertex.

use super::numbered::{Declared, whole_number};
use super::pairs::{is_mirrored, push_pair};
use super::{ReadOptions, is_comment, is_digits, is_number, words};
use crate::games::geography::Graph;
use crate::input::{Line, Lines};
use crate::{Error, Result};

/// Problems whose lines are no edges.
const OTHER_PROBLEMS: [&str; 5] = ["cnf", "wcnf", "sat", "hs", "aux"];

const NO_PROBLEM_LINE: &str = "DIMACS needs a line `p edge VERTICES EDGES` before its edges";

pub(super) fn is_dimacs_comment(line: &str) -> bool {
    matches!(words(line).next(), Some("c" | "C"))
}

/// Whether `line` is meant for a problem line, though its counts may be wrong.
pub(super) fn is_problem_line(line: &str) -> bool {
    match Vec::from_iter(words(line).take(5))[..] {
        ["p" | "P", "edge" | "edges" | "col", _, ..] => true,
        ["p" | "P", problem, vertices, edges, ..] => {
            problem.starts_with(char::is_alphabetic) && is_digits(vertices) && is_digits(edges)
        }
        _ => false,
    }
}

/// Reads the rest of `lines` as one graph.
pub(super) fn read(lines: Lines, options: ReadOptions) -> Result<Graph> {
    let mut file = Dimacs { options, declared: None, has_arcs: None, pairs: Vec::new() };
    for line in lines {
        let line = line?;
        if !is_comment(&line.text) && !is_dimacs_comment(&line.text) {
            file.push(&line).map_err(|error| line.place(error))?;
        }
    }
    let Dimacs { declared, mut pairs, .. } = file;
    let declared = declared.ok_or_else(|| Error::input(NO_PROBLEM_LINE))?;
    // Some files list each edge from both its ends, and count it once.
    let rising = pairs.iter().filter(|[a, b]| a <= b).count() as u64;
    if !options.directed && rising == declared.pairs && is_mirrored(&pairs) {
        pairs.retain(|[a, b]| a <= b);
    }
    declared.check_count(pairs.len() as u64, "edges")?;
    declared.into_graph(pairs, options)
}

struct Dimacs {
    options: ReadOptions,
    declared: Option<Declared>,
    /// Whether the pairs are arcs, once there is one.
    has_arcs: Option<bool>,
    pairs: Vec<[u32; 2]>,
}

impl Dimacs {
    fn push(&mut self, line: &Line) -> Result<()> {
        let words = Vec::from_iter(words(&line.text).take_while(|word| !word.starts_with('#')));
        let (is_arc, numbers) = match words[..] {
            ["p" | "P", ..] => return self.declare(line.number, &words[1..]),
            ["n" | "v" | "d" | "x", ..] => return Ok(()),
            ["e" | "E", ..] => (false, &words[1..]),
            ["a" | "A", ..] => (true, &words[1..]),
            [first, _] if is_digits(first) => (false, &words[..]),
            _ => {
                return Err(Error::input(
                    "this is no line of DIMACS: an edge is `e 1 2`, and a comment starts with `c`",
                ));
            }
        };
        let declared = self.declared.as_ref().ok_or_else(|| Error::input(NO_PROBLEM_LINE))?;
        let pair = match *numbers {
            [tail, head, ref weights @ ..] if weights.iter().all(|word| is_number(word)) => {
                declared.pair([tail, head])?
            }
            _ => return Err(Error::input("an edge is two vertices, and perhaps weights")),
        };
        if *self.has_arcs.get_or_insert(is_arc) != is_arc {
            return Err(Error::input("edges and arcs are mixed: write each edge as two arcs"));
        }
        if is_arc {
            self.options.check_arc("`a` marks an arc")?;
        }
        push_pair(&mut self.pairs, pair)
    }

    fn declare(&mut self, line: usize, words: &[&str]) -> Result<()> {
        let cause = match *words {
            _ if self.declared.is_some() => {
                "a second `p` line: a DIMACS file holds one graph".into()
            }
            [problem, ..] if OTHER_PROBLEMS.contains(&problem) => {
                format!("DIMACS `{problem}` holds no graph: a graph starts with `p edge`")
            }
            [_, vertices, edges] => {
                let declared = Declared::new(line, whole_number(vertices)?, whole_number(edges)?)?;
                self.declared = Some(declared);
                return Ok(());
            }
            _ => "a problem line is `p edge VERTICES EDGES`".to_owned(),
        };
        Err(Error::input(cause))
    }
}
