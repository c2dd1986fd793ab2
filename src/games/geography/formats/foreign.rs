//! Formats that are not read, known by their first lines so that each is refused by its own name.

use super::adjacency_list::{order_in_heading, split_at_colon};
use super::{is_digits, is_gap, nauty, number, words};
use crate::input::{DELIMITERS, Line, split_line};
use crate::{Error, Result};

/// The refusal of a format, with the way to one that is read.
fn refusal(name: &str, way_out: &str) -> Error {
    Error::input(format!("this is {name}, which is not read: {way_out}"))
}

/// The way out for a format that networkx reads with `function`.
fn by_networkx(function: &str) -> String {
    format!("convert it to an edge list, as with networkx's `{function}` and `write_edgelist`")
}

const EXPORT: &str = "export the graph as an edge list or in graph6";
const ONE_A_LINE: &str = "write each edge on a line of its own, with nothing round the list, or \
                          export the graph in graph6";

/// Refuses a file whose first `lines` are in the syntax of another format or of a program.
pub(super) fn check_syntax(lines: &[&Line]) -> Result<()> {
    let is_c_comment =
        |line: &&&Line| ["//", "/*", "* ", "*/"].iter().any(|mark| line.text.starts_with(mark));
    let lines = Vec::from_iter(lines.iter().skip_while(is_c_comment));
    let Some(first) = lines.first() else { return Ok(()) };
    let starts = lines.iter().flat_map(|line| line.text.chars().take(400).chain(['\n']));
    let text = starts.collect::<String>().to_lowercase();
    let is_listg = order_in_heading(&first.text).is_some()
        && lines.get(1).is_some_and(|line| split_at_colon(&line.text).is_none());
    let refused = if is_listg {
        Some(refusal(
            "a listing of edges or a matrix by nauty's `listg` or `showg`",
            "give the graph6 that it came from, or list that without options",
        ))
    } else {
        by_keyword(&text).or_else(|| by_brackets(&text))
    };
    refused.map_or(Ok(()), |error| Err(error.at_line(first.number)))
}

/// Formats that start with a keyword. `text` is in lower case.
fn by_keyword(text: &str) -> Option<Error> {
    let first = text.lines().next()?;
    let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| text.starts_with(prefix));
    let has_line = |prefix: &str| text.lines().any(|line| line.starts_with(prefix));
    let tight = text.replace(char::is_whitespace, "");
    // What stands between `graph` and `{` in DOT is at most a name.
    let is_dot = starts(&["graph", "digraph", "strict "])
        && text.split_once('{').is_some_and(|(head, rest)| {
            let is_attributes = rest.starts_with(['\'', '}']);
            !is_attributes
                && !head.contains(['(', '[', '<', ','])
                && head.trim().lines().count() == 1
        });
    let is_gml = starts(&["graph", "creator", "version"])
        && ["node[", "directed", "multigraph", "comment", "label", "name", "id"]
            .iter()
            .any(|key| tight.contains(&format!("graph[{key}")));
    let (name, way_out) = if starts(&["<?xml", "<!--", "<!doctype", "<graphml", "<gexf", "<html"]) {
        if text.contains("<graphml") {
            ("GraphML", by_networkx("read_graphml"))
        } else if text.contains("<gexf") {
            ("GEXF", by_networkx("read_gexf"))
        } else {
            ("XML or HTML", EXPORT.into())
        }
    } else if is_dot {
        ("Graphviz's DOT", "keep only its lines such as `1 -- 2;`, which are an edge list".into())
    } else if is_gml {
        ("GML", by_networkx("read_gml"))
    } else if starts(&["*vertices", "*network"]) {
        ("Pajek's format", by_networkx("read_pajek"))
    } else if starts(&["leda.graph"]) {
        ("LEDA's format", by_networkx("read_leda"))
    } else if starts(&[">>planar_code", ">>multi_code", ">>edge_code"]) {
        ("one of plantri's binary codes", "ask for graph6, as with `plantri -g`".into())
    } else if starts(&["t # "]) && has_line("v ") {
        ("gSpan's format", "keep only the two ends of each `e` line, for one graph".into())
    } else if starts(&["nodedef>"]) {
        ("GDF", "keep only the lines under `edgedef>`, below a header `source,target`".into())
    } else if starts(&["(tlp "]) {
        ("Tulip's TLP", EXPORT.into())
    } else if tight.starts_with("dln=") || (first == "dl" && tight.contains("format=")) {
        ("UCINET's DL", EXPORT.into())
    } else if starts(&["*node data", "*tie data"]) {
        ("Netdraw's VNA", EXPORT.into())
    } else if starts(&["name"]) && has_line("dimension") && first.contains(':') {
        ("TSPLIB's format", "keep only the lines of edges, which are an edge list".into())
    } else if starts(&["flowchart ", "graph td\n", "graph tb\n", "graph lr\n"]) {
        ("Mermaid", "keep only its lines such as `a --> b`, which are an edge list".into())
    } else if starts(&["igraph "]) && text.contains("\n+ ") {
        ("igraph's summary of a graph", "save the graph with `write_graph`, as an edge list".into())
    } else if tight.starts_with("n=") && words(first).any(|word| word == "g") {
        ("dreadnaut's format", "convert it to graph6 with nauty's `dretog`".into())
    } else if starts(&["---\n", "!!python"]) && text.contains(':') {
        ("YAML", EXPORT.into())
    } else {
        return None;
    };
    Some(refusal(name, &way_out))
}

/// JSON, and what programs print or take as code. `text` is in lower case.
fn by_brackets(text: &str) -> Option<Error> {
    let first = text.lines().next()?;
    let tight = text.replace(char::is_whitespace, "");
    let is_open = |c| matches!(c, '[' | '{' | '(');
    // An assignment, as in `edges = [`, is passed over.
    let value = match first.split_once('=') {
        Some((name, _)) if !name.contains(is_open) => tight.split_once('=')?.1,
        _ => &tight,
    };
    let after_key =
        |text: &str| Some(text.strip_prefix('{')?.split_once([':', ',', '}'])?.0.len() + 1);
    let object = value.trim_start_matches('[');
    let is_object = after_key(object).is_some_and(|at| object[at..].starts_with(':'));
    let calls =
        |names: &[&str]| names.iter().any(|name| value.trim_start_matches('"').starts_with(name));
    let is_mathematica = calls(&["graph[{", "undirectededge[", "directededge["])
        || (value.starts_with('{')
            && ["directededge", "->"].iter().any(|mark| first.contains(mark)));
    // Labels that are tuples, as in `(0, 1);(0, 2)`, are not nested.
    let is_nested = value.starts_with(is_open) && value[1..].starts_with(is_open);
    let (name, way_out) = if is_object && object.starts_with("{\"") {
        ("JSON without a graph6 string called `graph` on each line", EXPORT)
    } else if is_object {
        ("a Python dictionary", "write each vertex on a line of its own, as `1: 2 3`")
    } else if is_mathematica {
        ("Mathematica's notation", "save the graph with `Export[\"graph.g6\", g]`")
    } else if first.starts_with("[,1]") {
        ("a matrix as R prints it", "save the edges with `write.csv`")
    } else if calls(&[
        "graph(",
        "digraph(",
        "graph<",
        "rec(",
        "edgeview(",
        "outedgeview(",
        "array(",
    ]) {
        ("code or output of GAP, Sage, Magma or Python", ONE_A_LINE)
    } else if is_nested {
        ("a nested list, as in JSON, Python, GAP or Mathematica", ONE_A_LINE)
    } else {
        return None;
    };
    Some(refusal(name, way_out))
}

/// Refuses `lines` that begin an adjacency matrix, perhaps with the names of its rows and columns.
pub(super) fn check_matrix(lines: &[&Line]) -> Result<()> {
    /// Wider rows are no edges anyway, so their first entries are enough to name the format.
    const MOST_COLUMNS: usize = 64;

    let entries = |line: &&Line| -> Vec<Option<f64>> {
        if line.text.bytes().all(|byte| matches!(byte, b'0' | b'1')) {
            return line
                .text
                .bytes()
                .take(MOST_COLUMNS)
                .map(|bit| Some((bit - b'0').into()))
                .collect();
        }
        let row = line.text.trim_matches(['[', ']', '{', '}', '(', ')', ',']);
        words(row).take(MOST_COLUMNS).map(number).collect()
    };
    let grid = Vec::from_iter(lines.iter().map(entries));
    let is_matrix = |(above, before): (usize, usize)| {
        let rows =
            Vec::from_iter(grid.iter().skip(above).map(|row| row.get(before..).unwrap_or(&[])));
        let (height, width) = (rows.len(), rows.first().map_or(0, |row| row.len()));
        let is_full = |row: &&[Option<f64>]| row.len() == width && row.iter().all(Option::is_some);
        if height.min(width) < 3 || !rows.iter().all(is_full) {
            return false;
        }
        let is_binary = rows.concat().iter().all(|&entry| entry == Some(0.0) || entry == Some(1.0));
        let is_symmetric = || (0..height).all(|a| (0..a).all(|b| rows[a][b] == rows[b][a]));
        let is_hollow = || (0..height).all(|a| rows[a][a] == Some(0.0));
        is_binary || (height <= width && (is_symmetric() || is_hollow()))
    };
    if [(0, 0), (1, 0), (0, 1), (1, 1)].into_iter().any(is_matrix) || is_labelled_matrix(lines) {
        let cause = "this may be an adjacency matrix, which is not read: convert it to graph6 with \
                     nauty's `amtog`, or list its edges. If these lines are edges, say \
                     `--input-format edge-list`";
        return Err(Error::input(cause).at_line(lines[0].number));
    }
    Ok(())
}

/// Whether `lines` are a square of numbers whose rows have the names of its columns.
fn is_labelled_matrix(lines: &[&Line]) -> bool {
    let Some((header, rows)) = lines.split_first().filter(|_| lines.len() > 2) else {
        return false;
    };
    let is_matrix = |delimiter: char| {
        let fields = |line: &Line| {
            let fields = split_line(&line.text, delimiter).unwrap_or_default().into_iter();
            Vec::from_iter(fields.filter(|field| !field.is_empty()).map(String::from))
        };
        // The corner may have a name of its own.
        let header = fields(header);
        let Some(corner @ 0..=1) = header.len().checked_sub(rows.len()) else { return false };
        header[corner..].iter().zip(rows).enumerate().all(|(at, (name, row))| {
            let row = fields(row);
            // pandas numbers the rows and columns of a list of edges too.
            row.len() == rows.len() + 1
                && row[0] == *name
                && row[1..].iter().all(|entry| number(entry).is_some())
                && (!is_digits(name) || number(&row[at + 1]) == Some(0.0))
        })
    };
    DELIMITERS.into_iter().chain([' ']).any(is_matrix)
}

/// Whether a row starts with two short words of one length and case, as `CA,NV` and `Bo,Al` do.
fn starts_with_two_codes(row: &[String]) -> bool {
    let is_code = |word: &str| word.len() <= 4 && word.bytes().all(|b| b.is_ascii_alphabetic());
    let case = |word: &str| Vec::from_iter(word.bytes().map(|byte| byte.is_ascii_uppercase()));
    matches!(row, [a, b, ..] if is_code(a) && is_code(b) && case(a) == case(b))
}

/// Refuses `lines` that are a table with a column of graphs which no header names.
///
/// Short labels such as `Bo` and `Cy` are graph6 too, but labels come again, or stand beside
/// others like them.
pub(super) fn check_unnamed_graphs(lines: &[&Line]) -> Result<()> {
    let split = |line: &&Line| Vec::from_iter(words(&line.text).take(64).map(str::to_owned));
    let table = Vec::from_iter(lines.iter().filter(|line| line.text.contains(is_gap)).map(split));
    let is_graph = |field: &String| {
        nauty::is_graph(field)
            && table.iter().flatten().filter(|other| *other == field).count() == 1
    };
    // The first line may be a header. One short word beside another word shows nothing.
    let rows = match &table[..] {
        [only]
            if only
                .iter()
                .any(|field| is_digits(field) || (field.len() > 4 && is_graph(field))) =>
        {
            &table[..]
        }
        [first, _] if first.iter().any(is_graph) => &table[..],
        [_, second] if second.iter().any(|field| is_digits(field)) => &table[1..],
        [_, _, _, ..] => &table[1..],
        _ => return Ok(()),
    };
    let holds_graphs =
        |&column: &usize| rows.iter().all(|row| row.get(column).is_some_and(is_graph));
    let ends = if rows.iter().all(|row| starts_with_two_codes(row)) { 2 } else { 0 };
    match (ends..rows[0].len()).find(holds_graphs) {
        Some(column) => Err(Error::input(format!(
            "`{}` may be a graph, in a table that does not say so: call its column `graph6` in a header, \
             with commas or tabs between the columns. If it is a label, say `--input-format edge-list`",
            String::from_iter(rows[0][column].chars().take(40))
        ))
        .at_line(lines[lines.len() - rows.len()].number)),
        None => Ok(()),
    }
}
