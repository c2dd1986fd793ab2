//! What a field can hold, and when two texts mean the same there.

use std::fmt::{self, Display};
use std::panic::{AssertUnwindSafe, RefUnwindSafe};
use std::sync::Arc;

use super::expression::fraction;
use super::{FieldType, Scalar};
use crate::{Error, Result};

/// What a field can hold. Numbers, words and lists are here, and each game adds its notations.
#[derive(Clone)]
pub(crate) struct Kind {
    /// Completes "it holds …".
    pub(super) description: String,
    pub(super) class: Class,
    /// Its type in a typed format.
    pub(super) holds: FieldType,
    respell: Arc<Respell>,
    /// What `in` can find in it, if that is not any stretch of text.
    pub(super) part: Option<Box<Kind>>,
    /// Equality, if rows may spell one thing in several ways.
    pub(super) equals: Option<Relation>,
    /// Its order, if that is not just the order of numbers.
    pub(super) at_most: Option<Relation>,
    /// Its subtraction, if that is not just that of numbers.
    pub(super) difference: Option<Operation<String>>,
}

/// Kinds of one class can be compared with each other.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Class {
    Number,
    Word,
    Notation,
    List,
    /// A user's own text, which may spell anything.
    Label,
}

type Respell = dyn Fn(&str) -> Result<String> + Send + Sync;
type Function<T> = dyn Fn(&str, &str) -> Result<T> + Send + Sync + RefUnwindSafe;

/// A function of two texts.
#[derive(Clone)]
pub(super) struct Operation<T>(Arc<Function<T>>);

pub(super) type Relation = Operation<bool>;

impl<T> Operation<T> {
    pub(super) fn new(function: impl Fn(&str, &str) -> Result<T> + Send + Sync + 'static) -> Self {
        // It changes nothing but its caches.
        let function = AssertUnwindSafe(function);
        Self(Arc::new(move |left, right| (*function)(left, right)))
    }

    pub(super) fn of(&self, left: &str, right: &str) -> Result<T> {
        self.0(left, right)
    }
}

impl<T> fmt::Debug for Operation<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Operation")
    }
}

impl Kind {
    /// A notation. `respell` turns any text of a thing into the one that rows use, or says why the
    /// text means nothing.
    pub(crate) fn notation(
        description: impl Into<String>,
        respell: impl Fn(&str) -> Result<String> + Send + Sync + 'static,
    ) -> Self {
        let (description, respell) = (description.into(), Arc::new(respell));
        Self {
            description,
            class: Class::Notation,
            holds: FieldType { scalar: Scalar::Text, is_list: false },
            respell,
            part: None,
            equals: None,
            at_most: None,
            difference: None,
        }
    }

    /// A notation whose description says all that is wrong with a text that `respell` refuses.
    pub(crate) fn simple(
        description: impl Into<String>,
        respell: impl Fn(&str) -> Option<String> + Send + Sync + 'static,
    ) -> Self {
        Self::notation(description, move |text| respell(text).ok_or_else(|| Error::input("")))
    }

    fn of_class(self, class: Class) -> Self {
        Self { class, ..self }
    }

    pub(crate) fn held_as(self, scalar: Scalar) -> Self {
        Self { holds: FieldType { scalar, is_list: false }, ..self }
    }

    /// Whole numbers, unless it is [held as](Self::held_as) others.
    pub(crate) fn number() -> Self {
        let respell = |text: &str| Some(fraction::parse(&text.replace('−', "-"))?.to_string());
        Self::simple("a number", respell).of_class(Class::Number).held_as(Scalar::Integer)
    }

    /// Quotients, which rows hold rounded: `0.3333333333333333` is `1/3`.
    pub(crate) fn ratio() -> Self {
        let respell = |text: &str| {
            let exact = fraction::parse(text)?;
            Some(fraction::of_rounded(fraction::rounded(exact)).unwrap_or(exact).to_string())
        };
        Self::simple("a number", respell).of_class(Class::Number).held_as(Scalar::Float)
    }

    pub(crate) fn yes_or_no() -> Self {
        let respell = |text: &str| match &*text.to_lowercase() {
            "true" | "yes" | "1" => Some("1".to_owned()),
            "false" | "no" | "0" => Some("0".to_owned()),
            _ => None,
        };
        Self::simple("true or false", respell).of_class(Class::Number).held_as(Scalar::YesOrNo)
    }

    /// A user's own text, which is compared as it is.
    pub(crate) fn label() -> Self {
        Self::notation("text", |text| Ok(text.to_owned())).of_class(Class::Label)
    }

    /// One of `words`. Letter case and spaces are free, `-` is `_`, and the parts of a word that
    /// `+` joins may come in any order.
    pub(crate) fn words(words: impl IntoIterator<Item: Display>) -> Self {
        Self::one_of(words.into_iter().map(|word| word.to_string()).collect())
    }

    fn one_of(words: Arc<[String]>) -> Self {
        let description = match &*words {
            [others @ .., last] if !others.is_empty() => format!("{} or {last}", others.join(", ")),
            words => format!("only {}", words.concat()),
        };
        let known = Arc::clone(&words);
        let stretch = Self::simple(&description, move |text| {
            let exact = known.iter().any(|word| word.contains(text)).then_some(text);
            let in_any_case = known.iter().find_map(|word| {
                let start = word.to_ascii_lowercase().find(&text.to_ascii_lowercase())?;
                word.get(start..start + text.len())
            });
            exact.or(in_any_case).map(str::to_owned)
        });
        let word = Self::simple(description, move |text| {
            let exact = words.iter().find(|&word| word == text);
            exact.or_else(|| words.iter().find(|word| folded(word) == folded(text))).cloned()
        });
        word.of_class(Class::Word).with_part(stretch.of_class(Class::Word))
    }

    /// A string of capitals from `alphabet`, in either case.
    pub(crate) fn letters(alphabet: &'static str) -> Self {
        let letters = Self::simple(format!("a string of the letters {alphabet}"), |text| {
            Some(text.to_uppercase()).filter(|text| text.chars().all(|c| alphabet.contains(c)))
        });
        let letters = letters.of_class(Class::Word);
        letters.clone().with_part(letters)
    }

    fn with_part(self, part: Self) -> Self {
        Self { part: Some(Box::new(part)), ..self }
    }

    /// A list whose order matters.
    pub(crate) fn sequence(item: Self) -> Self {
        Self::list(item, |_| {})
    }

    /// A list of numbers in any order. Rows have them ascending.
    pub(crate) fn set_of_numbers() -> Self {
        Self::list(Self::number(), |items| items.sort_by_key(|item| fraction::parse(item)))
    }

    /// A list in any order.
    pub(crate) fn set(item: Self) -> Self {
        Self::list(item, <[String]>::sort).with_many_spellings()
    }

    fn list(item: Self, arrange: fn(&mut [String])) -> Self {
        let part = item.clone();
        let list = Self::notation(format!("a list, each {}", item.description), move |text| {
            let mut items = item.respell_each(text)?;
            arrange(&mut items);
            Ok(items.join(" "))
        });
        list.listing(part)
    }

    /// For a notation that rows hold as a list of `item`.
    pub(crate) fn listing(self, item: Self) -> Self {
        let holds = FieldType { is_list: true, ..item.holds };
        Self { holds, ..self }.of_class(Class::List).with_part(item)
    }

    /// For a field in which rows too spell one thing in several ways.
    pub(crate) fn with_many_spellings(self) -> Self {
        let respell = Arc::clone(&self.respell);
        self.with_equality(move |left, right| Ok(respell(left)? == respell(right)?))
    }

    /// For things that have no canonical spelling.
    pub(crate) fn with_equality(
        self,
        equals: impl Fn(&str, &str) -> Result<bool> + Send + Sync + 'static,
    ) -> Self {
        Self { equals: Some(Relation::new(equals)), ..self }
    }

    /// For a partially ordered group that includes the numbers.
    pub(crate) fn with_arithmetic(
        self,
        at_most: impl Fn(&str, &str) -> Result<bool> + Send + Sync + 'static,
        difference: impl Fn(&str, &str) -> Result<String> + Send + Sync + 'static,
    ) -> Self {
        let (at_most, difference) = (Operation::new(at_most), Operation::new(difference));
        Self { class: Class::Number, at_most: Some(at_most), difference: Some(difference), ..self }
    }

    /// `text` as rows spell it.
    pub(crate) fn respell(&self, text: &str) -> Result<String> {
        (self.respell)(if self.class == Class::Label { text } else { text.trim() })
    }

    /// The items of a list of this kind as rows spell them.
    pub(super) fn respell_each(&self, list: &str) -> Result<Vec<String>> {
        let list = list.trim();
        let inside = |(open, close)| list.strip_prefix(open)?.strip_suffix(close);
        let respell = |list| items(list).map(|item| self.respell(item)).collect::<Result<Vec<_>>>();
        respell(list).or_else(|error| match [('[', ']'), ('{', '}')].into_iter().find_map(inside) {
            Some(inside) => respell(inside),
            None => self.respell(list).map(|only| vec![only]).map_err(|_| error),
        })
    }

    /// Whether a field of this kind can ever equal one of `other`.
    pub(super) fn meets(&self, other: &Self) -> bool {
        let is_open = |class| matches!(class, Class::Label | Class::List);
        self.class == other.class || is_open(self.class) || is_open(other.class)
    }
}

/// What stands between the spaces and commas of `list` that are outside brackets.
fn items(list: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0_usize;
    let separates = move |c: char| {
        depth += usize::from("({[".contains(c));
        depth = depth.saturating_sub(")}]".contains(c).into());
        depth == 0 && (c == ',' || c.is_whitespace())
    };
    list.split(separates).filter(|item| !item.is_empty())
}

fn folded(word: &str) -> Vec<String> {
    let word = word.to_lowercase().replace(char::is_whitespace, "").replace('_', "-");
    let mut parts: Vec<String> = word.split('+').map(str::to_owned).collect();
    parts.sort_unstable();
    parts
}
