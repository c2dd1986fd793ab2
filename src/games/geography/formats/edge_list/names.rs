//! What the names in a header say: which columns hold the ends of an edge, and how surely.

/// Names of an arc's tail, and of its head.
const TAILS: [&str; 4] = ["source", "from", "src", "origin"];
const HEADS: [&str; 8] = ["target", "to", "dst", "dest", "destination", "tgt", "trg", "sink"];

/// Names of an edge's ends that are taken in the order of their columns. Vertices have them too.
const ENDS: [(&str, &str); 10] = [
    ("u", "v"),
    ("i", "j"),
    ("tail", "head"),
    ("start", "end"),
    ("parent", "child"),
    ("sender", "receiver"),
    ("first", "second"),
    ("left", "right"),
    ("row", "col"),
    ("row", "column"),
];

/// What may go before or after the name of an end, as in `source_id`.
const AFFIXES: [&str; 7] = ["", "id", "node", "vertex", "nodeid", "name", "label"];

/// Names of a column that numbers the rows. pandas and R leave it without one.
const INDEXES: [&str; 10] =
    ["", "id", "index", "idx", "no", "nr", "row", "edge", "edgeid", "unnamed0"];

/// Names of columns that hold something other than vertices.
const DATA: &str = "weight w cost length distance dist km capacity value count label type kind key \
                    color colour relation interaction time timestamp date year degree order size \
                    vertices nodes edges graph winners outcome states seconds genus generators";

/// What shows that a line is a header.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Evidence {
    /// It has `source` and `target`, or `from` and `to`.
    Certain,
    /// It has names such as `src` and `dst`, or a column of indices or of data.
    Likely,
    /// It has names such as `node1` and `node2`, whose stem has this many bytes.
    Numbered(usize),
    /// It has names such as `u` and `v`.
    Slight,
    /// It is words.
    None,
    /// It has the names of a table that is no edge list, or that lacks a column.
    OtherTable,
}

/// A column's name, in lower case and without punctuation.
pub(super) fn name(field: &str) -> String {
    field.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

fn is_data(name: &str) -> bool {
    DATA.split(' ').any(|data| data == name)
}

pub(super) fn is_no_end(name: &str) -> bool {
    is_data(name) || INDEXES.contains(&name)
}

/// The columns of `source` and `target`, or of `from` and `to`.
pub(super) fn certain_ends(fields: &[String]) -> Option<[usize; 2]> {
    let column = |name: &str| fields.iter().position(|field| field.eq_ignore_ascii_case(name));
    [("source", "target"), ("from", "to")]
        .iter()
        .find_map(|(tail, head)| Some([column(tail)?, column(head)?]))
}

/// The columns of the two ends, if the first two names that are no index and no data make a pair.
pub(super) fn likely_ends(names: &[String]) -> Option<([usize; 2], Evidence)> {
    let is_row_and_column = |column: usize| {
        names[column] == "row" && names.get(column + 1).is_some_and(|next| next.starts_with("col"))
    };
    let mut candidates =
        (0..names.len()).filter(|&at| !is_no_end(&names[at]) || is_row_and_column(at));
    let [first, second] = [candidates.next()?, candidates.next()?];
    let others = Vec::from_iter(candidates.map(|column| &*names[column]));
    let (a, b) = (&*names[first], &*names[second]);
    let is_pair = |a: &str, b: &str, (tail, head): (&str, &str)| {
        let affixes = [
            (a.strip_prefix(tail), b.strip_prefix(head)),
            (a.strip_suffix(tail), b.strip_suffix(head)),
        ];
        affixes.iter().any(|(a, b)| a == b && a.is_some_and(|affix| AFFIXES.contains(&affix)))
    };
    let stem = [("1", "2"), ("0", "1"), ("a", "b")].iter().find_map(|(one, two)| {
        a.strip_suffix(one).filter(|&stem| b.strip_suffix(two) == Some(stem))
    });
    // In `V1,V2,V3,V4` and `a,b,c,d` nothing singles out the first two.
    let stem = stem.filter(|stem| !others.iter().any(|other| other.starts_with(stem)));
    let is_arc =
        |a, b| TAILS.iter().any(|&tail| HEADS.iter().any(|&head| is_pair(a, b, (tail, head))));
    let evidence = if is_arc(a, b) {
        Evidence::Likely
    } else if is_arc(b, a) {
        return Some(([second, first], Evidence::Likely));
    } else if ENDS.iter().any(|&pair| is_pair(a, b, pair) || is_pair(b, a, pair)) {
        Evidence::Slight
    } else {
        match stem?.len() {
            length if length >= 4 || (length > 0 && a.ends_with(['0', '1'])) => {
                Evidence::Numbered(length)
            }
            _ => Evidence::Slight,
        }
    };
    let is_table = others.is_empty() && names.len() > 2;
    Some(([first, second], if is_table { Evidence::Likely } else { evidence }))
}

/// What a header shows whose names make no pair. `is_delimited` unless spaces part them, as in a title.
pub(super) fn unknown_ends(names: &[String], is_delimited: bool) -> (Option<[usize; 2]>, Evidence) {
    let first = usize::from(names[0].is_empty());
    let is_half = |name: &str| TAILS.contains(&name) || HEADS.contains(&name);
    let is_telling = |name: &String| name.len() > 1 && (is_data(name) || is_half(name));
    let is_other = match &names[first..] {
        [_] => first == 1,
        [index, _, last] if INDEXES.contains(&&**index) && !is_data(last) => {
            is_delimited || index == "id"
        }
        [a, b, ..] if is_delimited => is_telling(a) || is_telling(b),
        all => all.iter().all(|name| is_telling(name) && name != "graph"),
    };
    let further = names.get(first + 2..).unwrap_or_default();
    let has_data = !further.is_empty() && further.iter().all(|name| is_data(name));
    if is_other {
        (None, Evidence::OtherTable)
    } else if has_data && is_delimited {
        (Some([first, first + 1]), Evidence::Likely)
    } else {
        ((first == 1 && further.len() < 2).then_some([1, 2]), Evidence::None)
    }
}
