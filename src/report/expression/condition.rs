//! Expressions over the fields of a row, in exact arithmetic.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::str::FromStr;

use num_traits::{Signed, Zero};
use smallvec::SmallVec;

use super::check::Checker;
use super::{Binary, Fraction, Name, Op, Program, Query, Unary, fraction};
use crate::report::kind::{Operation, Relation};
use crate::report::{Cell, Fields, Row};
use crate::{Error, Result};

/// A yes-or-no question about a row, such as `outcome == P and genus % 2 == 0`.
///
/// Arithmetic is exact, and text that spells a fraction is that fraction. Arithmetic on anything
/// else, and division by zero, give `null`, which is neither less nor greater than any number.
///
/// On its own a condition compares text as it is spelt. The censuses and studies of this crate know
/// what their fields hold, and there it compares values, boards, graphs and words by meaning.
///
/// ```
/// use lastmove::report::Row;
/// use lastmove::report::Condition;
///
/// let row = Row::new().with("outcome", "N").with("temperature", "5/4");
/// assert!(Condition::parse("outcome == N and 1 < temperature")?.holds(&row)?);
/// assert!(!Condition::parse("temperature >= 3/2")?.holds(&row)?);
/// # Ok::<(), lastmove::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Condition {
    program: Program,
    /// What the comparison at an address asks, if its fields say so.
    relations: BTreeMap<usize, Relation>,
    /// The subtraction for the sign at an address, if its operands may be no numbers.
    differences: BTreeMap<usize, Operation<String>>,
    has_respelt: bool,
}

/// What the evaluation stack holds.
#[derive(Clone, Debug)]
enum Operand<'a> {
    Null,
    Number(Fraction),
    Text(Cow<'a, str>),
    List(&'a [Cell]),
    /// A name that is no field. It may be compared with text, as in `outcome == P`.
    Word(&'a Name),
    /// It depends on a field that has not been computed.
    Unread,
}

/// Why an expression has no value for a row.
enum Fault<'a> {
    NoField(&'a Name),
    Overflow,
    NotYesOrNo(String),
    Operation(Box<Error>),
}

impl Condition {
    /// Reads a condition.
    ///
    /// # Errors
    /// If `text` is not one expression. The error names the column.
    pub fn parse(text: &str) -> Result<Self> {
        let program = Program::parse(text)?;
        if let Some(&column) = program.commas.first() {
            return Err(Error::input("a condition is one expression: join its parts with `and`")
                .at_column(column));
        }
        match program.names.iter().find(|name| name.is_called) {
            Some(name) => {
                Err(name.unknown("function", &["abs", "floor", "if", "length", "max", "min"]))
            }
            None => {
                let (relations, differences) = Default::default();
                Ok(Self { program, relations, differences, has_respelt: false })
            }
        }
    }

    /// The condition for rows of `fields`, which compares by what those mean.
    ///
    /// # Errors
    /// If it names a field that is not there, or compares one with what that can never hold.
    pub(crate) fn for_fields(&self, fields: &Fields) -> Result<Self> {
        let Checker { program, relations, sums, has_respelt, .. } =
            Checker::check(self.program.clone(), fields)?;
        let differences =
            sums.into_iter().filter_map(|(at, kind)| Some((at, kind.difference?))).collect();
        Ok(Self { program, relations, differences, has_respelt })
    }

    /// Whether comparing by spelling alone might choose other rows.
    pub(crate) fn depends_on_meaning(&self) -> bool {
        self.has_respelt || !self.relations.is_empty() || !self.differences.is_empty()
    }

    /// Whether the condition may read the field `name`. A field that it does not need not be computed.
    pub fn mentions(&self, name: &str) -> bool {
        self.program.names.iter().any(|known| known.word == name)
    }

    /// Each use of the field `name`.
    pub(crate) fn queries(&self, name: &str) -> impl Iterator<Item = Query> {
        let Program { code, names, .. } = &self.program;
        let reads = move |&at: &usize| matches!(code[at], Op::Read(it) if names[it].word == name);
        let query = |at| self.program.query(at, |operator| self.relations.contains_key(&operator));
        (0..code.len()).filter(reads).map(query)
    }

    /// Whether the condition is true of `row`: a number other than 0, a list with an item, or the outcome `N`.
    ///
    /// # Errors
    /// If it names a field that the row lacks (the error offers the nearest), if a number overflows
    /// 127 bits, or if text other than `N` or `P` stands where yes or no should.
    pub fn holds(&self, row: &Row) -> Result<bool> {
        let fields = row.fields().map(|(name, cell)| (name, Some(cell)));
        Ok(self.verdict(fields)? == Some(true))
    }

    /// Whether it holds of a row with these `fields`, or `None` if that turns on those without a cell.
    pub(crate) fn verdict<'a>(&'a self, fields: impl PartialRow<'a>) -> Result<Option<bool>> {
        self.evaluate(&|name| read(name, fields.clone())).map_err(|fault| match fault {
            Fault::NoField(name) => name.unknown("field", &Vec::from_iter(fields.map(|it| it.0))),
            Fault::Overflow => {
                Error::input("a number in the expression is past the limit of 127 bits")
            }
            Fault::NotYesOrNo(text) => {
                Error::input(format!("expected yes or no, and found the text `{text}`"))
            }
            Fault::Operation(error) => *error,
        })
    }

    fn evaluate<'a>(
        &'a self,
        read: &dyn Fn(&'a Name) -> Result<Operand<'a>, Fault<'a>>,
    ) -> Result<Option<bool>, Fault<'a>> {
        let mut stack = SmallVec::<[Operand; 4]>::new();
        for (address, op) in self.program.code.iter().enumerate() {
            if let Some((operands, value)) = with_unread(op, &stack)? {
                stack.truncate(stack.len() - operands);
                stack.push(value);
                continue;
            }
            let mut pop = || stack.pop().unwrap_or(Operand::Null);
            let value = match *op {
                Op::Number(number, _) => Operand::Number(number),
                Op::Text(ref text) => Operand::of_text(text.into()),
                Op::Null => Operand::Null,
                Op::Read(index) | Op::Call(index) => read(&self.program.names[index])?,
                Op::Unary(operator) => match self.differences.get(&address) {
                    Some(minus) => {
                        Operand::Number(Fraction::ZERO).sum(Binary::Subtract, &pop(), minus)?
                    }
                    None => pop().unary(operator)?,
                },
                Op::Binary(operator) => {
                    let right = pop();
                    match (self.relations.get(&address), self.differences.get(&address)) {
                        (Some(relation), _) => pop().related(operator, &right, relation)?,
                        (_, Some(minus)) => pop().sum(operator, &right, minus)?,
                        _ => pop().binary(operator, &right)?,
                    }
                }
                Op::Then(_) | Op::Else(_) => continue,
                Op::Select => {
                    let (otherwise, then) = (pop(), pop());
                    if pop().truth()? { then } else { otherwise }
                }
            };
            stack.push(value);
        }
        match stack.pop().unwrap_or(Operand::Null) {
            Operand::Unread => Ok(None),
            value => value.truth().map(Some),
        }
    }
}

/// The names of a row's fields, with the cells of those that are computed.
pub(crate) trait PartialRow<'a>:
    Iterator<Item = (&'a str, Option<&'a Cell>)> + Clone
{
}

impl<'a, I: Iterator<Item = (&'a str, Option<&'a Cell>)> + Clone> PartialRow<'a> for I {}

/// If `op` needs an operand that is unread: how many operands it has, and its value in Kleene's logic.
fn with_unread<'a>(
    op: &Op,
    stack: &[Operand<'a>],
) -> Result<Option<(usize, Operand<'a>)>, Fault<'a>> {
    use Operand::Unread;
    Ok(match (op, stack) {
        (&Op::Binary(operator), [.., Unread, other] | [.., other, Unread]) => {
            let is_logical =
                matches!(operator, Binary::And | Binary::Or) && !matches!(other, Unread);
            let decisive = operator == Binary::Or;
            let is_decided = is_logical && other.truth()? == decisive;
            Some((2, if is_decided { Operand::of_truth(decisive) } else { Unread }))
        }
        (Op::Unary(_), [.., Unread]) => Some((1, Unread)),
        (Op::Select, [.., Unread, _, _]) => Some((3, Unread)),
        _ => None,
    })
}

impl FromStr for Condition {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse(text)
    }
}

fn read<'a>(name: &'a Name, fields: impl PartialRow<'a>) -> Result<Operand<'a>, Fault<'a>> {
    match fields.clone().find(|&(field, _)| field == name.word) {
        Some((_, cell)) => cell.map_or(Ok(Operand::Unread), Operand::of_cell),
        None if name.resembles(fields.map(|(field, _)| field)) => Err(Fault::NoField(name)),
        None => Ok(Operand::Word(name)),
    }
}

impl<'a> Operand<'a> {
    fn of_text(text: Cow<'a, str>) -> Self {
        fraction::parse(&text).map_or(Self::Text(text), Self::Number)
    }

    fn of_truth(truth: bool) -> Self {
        Self::Number(Fraction::from_integer(truth.into()))
    }

    fn of_cell(cell: &'a Cell) -> Result<Self, Fault<'a>> {
        Ok(match cell {
            Cell::Null => Self::Null,
            Cell::Bool(truth) => Self::of_truth(*truth),
            Cell::Count(count) => Self::Number(Fraction::from_integer((*count).into())),
            Cell::Integer(integer) => Self::Number(Fraction::from_integer((*integer).into())),
            Cell::BigCount(digits) => Self::Number(fraction::parse(digits).ok_or(Fault::Overflow)?),
            Cell::Ratio(number) => fraction::of_rounded(*number).map_or(Self::Null, Self::Number),
            Cell::Seconds(number) => {
                fraction::parse(&format!("{number:.12}")).map_or(Self::Null, Self::Number)
            }
            Cell::Text(text) | Cell::Label(text) => Self::of_text(text.into()),
            Cell::List(items) => Self::List(items),
        })
    }

    fn truth(&self) -> Result<bool, Fault<'a>> {
        match *self {
            Self::Null | Self::Unread => Ok(false),
            Self::Number(number) => Ok(!number.is_zero()),
            Self::List(items) => Ok(!items.is_empty()),
            Self::Text(ref text) if text == "N" || text == "P" => Ok(text == "N"),
            Self::Text(ref text) => Err(Fault::NotYesOrNo(text.to_string())),
            Self::Word(name) => {
                Self::Text(name.word.as_str().into()).truth().map_err(|_| Fault::NoField(name))
            }
        }
    }

    fn number(&self) -> Result<Option<Fraction>, Fault<'a>> {
        match *self {
            Self::Number(number) => Ok(Some(number)),
            Self::Word(name) => Err(Fault::NoField(name)),
            _ => Ok(None),
        }
    }

    /// The text of a value that is not a number. A list reads as it does in CSV.
    fn text(&self) -> Option<Cow<'a, str>> {
        match *self {
            Self::Text(ref text) => Some(text.clone()),
            Self::Word(name) => Some(name.word.as_str().into()),
            Self::List(items) => {
                Some(items.iter().map(Cell::for_people).collect::<Vec<_>>().join(" ").into())
            }
            Self::Null | Self::Number(_) | Self::Unread => None,
        }
    }

    /// The text of a number too.
    fn spelling(&self) -> Option<Cow<'a, str>> {
        match self {
            Self::Number(number) => Some(number.to_string().into()),
            _ => self.text(),
        }
    }

    fn unary(&self, operator: Unary) -> Result<Self, Fault<'a>> {
        let count = |count: usize| Some(Fraction::from_integer(count as i128));
        let number = match (operator, self) {
            (Unary::Not, _) => return Ok(Self::of_truth(!self.truth()?)),
            (Unary::Length, Self::List(items)) => count(items.len()),
            (Unary::Length, Self::Text(text)) => count(text.chars().count()),
            (Unary::Length, _) => self.number().map(|_| None)?,
            (Unary::Negate, _) => self.number()?.map(|number| -number),
            (Unary::Abs, _) => self.number()?.map(|number| number.abs()),
            (Unary::Floor, _) => self.number()?.map(fraction::floor),
        };
        Ok(number.map_or(Self::Null, Self::Number))
    }

    fn binary(&self, operator: Binary, right: &Self) -> Result<Self, Fault<'a>> {
        let numbers = || Ok(self.number()?.zip(right.number()?));
        let arithmetic = |operation: fn(Fraction, Fraction) -> Option<Fraction>| {
            let Some((a, b)) = numbers()? else { return Ok(Self::Null) };
            operation(a, b).map(Self::Number).ok_or(Fault::Overflow)
        };
        Ok(match operator {
            Binary::Or => Self::of_truth(self.truth()? | right.truth()?),
            Binary::And => Self::of_truth(self.truth()? & right.truth()?),
            Binary::Equal => Self::of_truth(self.equals(right)?),
            Binary::Unequal => Self::of_truth(!self.equals(right)?),
            Binary::In => Self::of_truth(right.holds(self)?),
            Binary::Less => Self::of_truth(numbers()?.is_some_and(|(a, b)| a < b)),
            Binary::AtMost => Self::of_truth(numbers()?.is_some_and(|(a, b)| a <= b)),
            Binary::Greater => Self::of_truth(numbers()?.is_some_and(|(a, b)| a > b)),
            Binary::AtLeast => Self::of_truth(numbers()?.is_some_and(|(a, b)| a >= b)),
            Binary::Add => arithmetic(fraction::sum)?,
            Binary::Subtract => arithmetic(|a, b| fraction::sum(a, -b))?,
            Binary::Multiply => arithmetic(fraction::product)?,
            Binary::Divide | Binary::Modulo if numbers()?.is_some_and(|(_, b)| b.is_zero()) => {
                Self::Null
            }
            Binary::Divide => arithmetic(|a, b| fraction::product(a, b.recip()))?,
            Binary::Modulo => arithmetic(fraction::modulo)?,
            Binary::Min => arithmetic(|a, b| Some(a.min(b)))?,
            Binary::Max => arithmetic(|a, b| Some(a.max(b)))?,
        })
    }

    /// Compares by `relation`, which is the operator itself, equality for `!=`, and "at most" for
    /// the four operators of order.
    fn related(
        &self,
        operator: Binary,
        right: &Self,
        relation: &Relation,
    ) -> Result<Self, Fault<'a>> {
        let Some((a, b)) = self.spelling().zip(right.spelling()) else {
            return self.binary(operator, right);
        };
        let holds = |a, b| relation.of(a, b).map_err(|error| Fault::Operation(error.into()));
        Ok(Self::of_truth(match operator {
            Binary::Unequal => !holds(&a, &b)?,
            Binary::AtLeast => holds(&b, &a)?,
            Binary::Less => holds(&a, &b)? && !holds(&b, &a)?,
            Binary::Greater => holds(&b, &a)? && !holds(&a, &b)?,
            _ => holds(&a, &b)?,
        }))
    }

    /// Adds or subtracts, by `minus` unless both are numbers.
    fn sum(
        &self,
        operator: Binary,
        right: &Self,
        minus: &Operation<String>,
    ) -> Result<Self, Fault<'a>> {
        let are_numbers = matches!((self, right), (Self::Number(_), Self::Number(_)));
        let Some((a, b)) = self.spelling().zip(right.spelling()).filter(|_| !are_numbers) else {
            return self.binary(operator, right);
        };
        let result = match operator {
            Binary::Subtract => minus.of(&a, &b),
            _ => minus.of("0", &b).and_then(|negative| minus.of(&a, &negative)),
        };
        result
            .map(|text| Self::of_text(text.into()))
            .map_err(|error| Fault::Operation(error.into()))
    }

    fn equals(&self, other: &Self) -> Result<bool, Fault<'a>> {
        match (self, other) {
            (Self::Word(name), Self::Word(_) | Self::Number(_))
            | (Self::Number(_), Self::Word(name)) => Err(Fault::NoField(name)),
            (Self::Number(left), Self::Number(right)) => Ok(left == right),
            (Self::List([item]), number @ Self::Number(_))
            | (number @ Self::Number(_), Self::List([item])) => Self::of_cell(item)?.equals(number),
            (Self::Null, Self::Null) => Ok(true),
            _ => Ok(self.text().is_some_and(|text| Some(text) == other.text())),
        }
    }

    /// Whether a list has `part` as an item, or text has it as a substring.
    fn holds(&self, part: &Self) -> Result<bool, Fault<'a>> {
        match *self {
            Self::List(items) => items
                .iter()
                .try_fold(false, |found, item| Ok(found | Self::of_cell(item)?.equals(part)?)),
            Self::Word(name) => Err(Fault::NoField(name)),
            _ => Ok(self
                .spelling()
                .zip(part.spelling())
                .is_some_and(|(text, part)| text.contains(&*part))),
        }
    }
}
