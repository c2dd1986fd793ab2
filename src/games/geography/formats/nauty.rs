//! graph6, sparse6 and digraph6, the one-line formats that nauty's `formats.txt` defines.
//!
//! Each byte is 63 plus six bits, high bit first. A line holds a prefix (none, `:` or `&`), the
//! number of vertices, and then the edges.

use std::fmt::{self, Write};
use std::str::FromStr;

use super::Format;
use crate::games::geography::graph::{Graph, check_vertex_count, push_edge};
use crate::{Error, Result};

const HEADERS: [&str; 3] = [">>graph6<<", ">>sparse6<<", ">>digraph6<<"];

/// The most vertices for which graph6 is written. Past it, sparse6 keeps the text short.
const MOST_IN_A_MATRIX: usize = 100;

/// Reads graph6, sparse6 or digraph6, with or without a header such as `>>graph6<<`.
impl FromStr for Graph {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = text.trim();
        let (format, body) = split_prefix(text);
        if body.starts_with(';') {
            return Err(Error::input(
                "incremental sparse6 (`;`) is not read: convert it with `copyg -s`",
            ));
        }
        if let Some((at, stray)) = body.char_indices().find(|(_, c)| !('?'..='~').contains(c)) {
            let cause = format!(
                "{stray:?} cannot occur in {format}, which uses the characters from `?` to `~`"
            );
            return Err(Error::input(cause).at_column(text.len() - body.len() + at + 1));
        }
        let (vertices, data) = split_count(body.as_bytes())?;
        let edges = match format {
            Format::Sparse6 => sparse_edges(vertices, data)?,
            _ => matrix_edges(format, vertices, data)?,
        };
        Ok(Self::assemble(format == Format::Digraph6, vertices, edges))
    }
}

/// Writes graph6 for a simple graph of up to 100 vertices, digraph6 for a directed one, and otherwise sparse6.
///
/// Labels are left out, and so are the repeats of an arc, which digraph6 cannot hold.
impl fmt::Display for Graph {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let n = self.vertex_count();
        let joined =
            |a: usize, b: usize| self.steps(a).binary_search_by_key(&b, |step| step.to()).is_ok();
        let mut out = SixBitWriter { out: f, group: 0, filled: 0 };
        if self.is_directed() {
            out.begin("&", n)?;
            (0..n).try_for_each(|a| (0..n).try_for_each(|b| out.bit(joined(a, b))))?;
        } else if n <= MOST_IN_A_MATRIX && self.is_simple() {
            out.begin("", n)?;
            (0..n).try_for_each(|b| (0..b).try_for_each(|a| out.bit(joined(a, b))))?;
        } else {
            return out.sparse(self);
        }
        out.number(0, out.padding())
    }
}

impl Graph {
    /// The graph as it displays, if that is short and loses no edge. It names the graph in a row.
    pub(crate) fn short_text(&self) -> Option<String> {
        let repeats_arc =
            |vertex| self.steps(vertex).windows(2).any(|pair| pair[0].to() == pair[1].to());
        let is_short = self.vertex_count() <= MOST_IN_A_MATRIX && self.edge_count() <= 5000;
        (is_short && !(self.is_directed() && (0..self.vertex_count()).any(repeats_arc)))
            .then(|| self.to_string())
    }
}

/// The format that a line's prefix announces, and what follows the prefix.
pub(super) fn split_prefix(line: &str) -> (Format, &str) {
    let line = HEADERS.iter().find_map(|header| line.strip_prefix(header)).unwrap_or(line);
    match line.as_bytes().first() {
        Some(b':') => (Format::Sparse6, &line[1..]),
        Some(b'&') => (Format::Digraph6, &line[1..]),
        _ => (Format::Graph6, line),
    }
}

/// Whether `text` is a graph, or begins with a header that promises one.
pub(super) fn is_graph(text: &str) -> bool {
    HEADERS.iter().any(|header| text.starts_with(header)) || text.parse::<Graph>().is_ok()
}

/// Whether a line is a header with no graph after it, which is how nauty writes an empty list.
pub(super) fn is_bare_header(line: &str) -> bool {
    HEADERS.contains(&line)
}

/// Splits off the number of vertices: one byte, or `~` and three, or `~~` and six.
fn split_count(body: &[u8]) -> Result<(usize, &[u8])> {
    let (rest, length) = match body {
        [b'~', b'~', rest @ ..] => (rest, 6),
        [b'~', rest @ ..] => (rest, 3),
        _ => (body, 1),
    };
    let (digits, data) = rest
        .split_at_checked(length)
        .ok_or_else(|| Error::input("the line ends before its number of vertices does"))?;
    let vertices = digits.iter().fold(0, |count, &byte| count << 6 | u64::from(byte - 63));
    check_vertex_count(vertices)?;
    Ok((vertices as usize, data))
}

fn bits(data: &[u8]) -> impl Iterator<Item = bool> {
    data.iter().flat_map(|&byte| (0..6).rev().map(move |place| (byte - 63) >> place & 1 == 1))
}

/// Reads the upper triangle by columns (graph6) or the whole matrix by rows (digraph6).
fn matrix_edges(format: Format, vertices: usize, data: &[u8]) -> Result<Vec<[u32; 2]>> {
    let directed = format == Format::Digraph6;
    let n = vertices as u64;
    let cells = if directed { n * n } else { n * n.saturating_sub(1) / 2 };
    let (needed, found) = (cells.div_ceil(6), data.len() as u64);
    if needed != found {
        let fault = if found < needed { "is cut short" } else { "is too long" };
        return Err(Error::input(format!(
            "the line {fault}: {format} on {vertices} vertices has {needed} characters of edges, not {found}"
        )));
    }
    let mut bits = bits(data);
    let mut edges = Vec::new();
    for major in 0..vertices {
        for minor in 0..if directed { vertices } else { major } {
            if bits.next() == Some(true) {
                let (a, b) = if directed { (major, minor) } else { (minor, major) };
                push_edge(&mut edges, a, b)?;
            }
        }
    }
    if bits.any(|bit| bit) {
        return Err(Error::input(format!(
            "the last character holds an edge that {vertices} vertices cannot have"
        )));
    }
    Ok(edges)
}

/// The bits that sparse6 spends on a vertex.
fn vertex_width(vertices: usize) -> u32 {
    usize::BITS - vertices.saturating_sub(1).leading_zeros()
}

fn sparse_edges(vertices: usize, data: &[u8]) -> Result<Vec<[u32; 2]>> {
    let width = vertex_width(vertices);
    let mut bits = bits(data);
    let mut pair = || {
        let advance = bits.next()?;
        let other =
            (0..width).try_fold(0, |number, _| Some(number << 1 | usize::from(bits.next()?)))?;
        Some((advance, other))
    };
    let (mut edges, mut current) = (Vec::new(), 0);
    let mut unread_bits = 6 * data.len();
    while let Some((advance, other)) = pair() {
        current += usize::from(advance);
        if current.max(other) >= vertices {
            // Only padding names a vertex past the last, and it fills at most one character.
            if unread_bits > 6 {
                return Err(Error::input(
                    "bytes follow the end of the graph: put each graph on a line of its own",
                ));
            }
            break;
        } else if other > current {
            current = other;
        } else {
            push_edge(&mut edges, other, current)?;
        }
        unread_bits -= 1 + width as usize;
    }
    Ok(edges)
}

/// Packs bits into characters.
struct SixBitWriter<W> {
    out: W,
    group: u8,
    filled: u32,
}

impl<W: Write> SixBitWriter<W> {
    fn bit(&mut self, bit: bool) -> fmt::Result {
        self.group = self.group << 1 | u8::from(bit);
        self.filled = (self.filled + 1) % 6;
        if self.filled == 0 {
            self.out.write_char(char::from(63 + std::mem::take(&mut self.group)))
        } else {
            Ok(())
        }
    }

    fn number(&mut self, number: usize, width: u32) -> fmt::Result {
        (0..width).rev().try_for_each(|place| self.bit((number as u64) >> place & 1 == 1))
    }

    /// The bits that the last character lacks.
    fn padding(&self) -> u32 {
        (6 - self.filled) % 6
    }

    fn begin(&mut self, prefix: &str, vertices: usize) -> fmt::Result {
        let (escape, width) = match vertices {
            0..=62 => ("", 6),
            63..=258_047 => ("~", 18),
            _ => ("~~", 36),
        };
        write!(self.out, "{prefix}{escape}")?;
        self.number(vertices, width)
    }

    fn sparse(&mut self, graph: &Graph) -> fmt::Result {
        let n = graph.vertex_count();
        let width = vertex_width(n);
        self.begin(":", n)?;
        let mut current = 0;
        for high in 0..n {
            for low in graph.neighbours(high).take_while(|&low| low <= high) {
                if high > current + 1 {
                    self.bit(true)?;
                    self.number(high, width)?;
                }
                self.bit(high == current + 1)?;
                self.number(low, width)?;
                current = high;
            }
        }
        // Here a padding of ones alone would read as a loop at the last vertex.
        if n.is_power_of_two() && current + 2 == n && self.padding() > width {
            self.bit(false)?;
        }
        self.number(usize::MAX, self.padding())
    }
}
