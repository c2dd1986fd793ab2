//! The little language of `--order`, `--where` and `--predict`.
//!
//! One parser turns text into a postfix [`Program`], and two evaluators run it. A [`Condition`]
//! reads the fields of a row, in exact arithmetic, and a move order computes sort keys. Nothing
//! recurses: deep nesting costs heap, not stack.

mod check;
mod condition;
pub(crate) mod fraction;
mod parse;
mod query;

pub use condition::Condition;
use fraction::Fraction;
pub(crate) use query::Query;

use crate::Error;

/// One or more expressions, separated by commas. Running `code` leaves a value for each.
#[derive(Clone, Debug, Default)]
pub(crate) struct Program {
    pub(crate) code: Vec<Op>,
    pub(crate) names: Vec<Name>,
    /// Where the commas between the expressions are.
    pub(crate) commas: Vec<usize>,
}

/// An identifier: a field of a row in a condition, or a feature of a move in an order.
#[derive(Clone, Debug)]
pub(crate) struct Name {
    pub(crate) word: String,
    /// Whether an argument in brackets follows it.
    pub(crate) is_called: bool,
    /// Where it first occurs.
    pub(crate) column: usize,
}

#[derive(Clone, Debug)]
pub(crate) enum Op {
    /// A number, exactly for a condition and rounded for an order.
    Number(Fraction, f64),
    Text(String),
    Null,
    /// Pushes what a name stands for.
    Read(usize),
    /// Applies a name to the top value.
    Call(usize),
    Unary(Unary),
    Binary(Binary),
    /// Follows the condition of an `if`; holds the address of its `Else`.
    Then(usize),
    /// Follows the first branch of an `if`; holds the address of its `Select`.
    Else(usize),
    /// Replaces a condition and two branches with one of the branches.
    Select,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unary {
    Negate,
    Not,
    Abs,
    Floor,
    Length,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Binary {
    Or,
    And,
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    In,
    Add,
    Subtract,
    Multiply,
    Divide,
    Modulo,
    Min,
    Max,
}

impl Op {
    fn number(exact: Fraction) -> Self {
        Self::Number(exact, fraction::rounded(exact))
    }
}

impl Name {
    /// Whether it is one slip away from one of the `known` names.
    fn resembles<'a>(&self, known: impl IntoIterator<Item = &'a str>) -> bool {
        let is_near = |name| strsim::osa_distance(name, &self.word) == 1;
        self.word.len() > 3 && known.into_iter().any(is_near)
    }

    /// The error for a name that is none of the `known` ones, which are of this `kind`.
    pub(crate) fn unknown(&self, kind: &str, known: &[&str]) -> Error {
        unknown_name(kind, &self.word, known).at_column(self.column)
    }
}

/// The error for a `word` that is none of the `known` names, which are of this `kind`.
pub(crate) fn unknown_name(kind: &str, word: &str, known: &[&str]) -> Error {
    let advice = nearest(word, known).map_or_else(
        || format!("the choices are {}", known.join(", ")),
        |name| format!("did you mean `{name}`?"),
    );
    Error::input(format!("unknown {kind} `{word}`: {advice}"))
}

/// The known name that `word` is most like, if it is at all like one.
pub(crate) fn nearest<'a>(word: &str, known: &[&'a str]) -> Option<&'a str> {
    let word: String = word.chars().take(64).collect::<String>().to_lowercase();
    let likeness = |name: &str| {
        strsim::normalized_damerau_levenshtein(&word, name) + strsim::jaro_winkler(&word, name)
    };
    known
        .iter()
        .copied()
        .filter(|name| likeness(name) > 1.0)
        .max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
}
