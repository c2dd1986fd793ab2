//! Checks a condition against the fields of its rows, and gives it their meanings.
//!
//! One pass over the code finds what each operand can be: a field, a constant, or the result of an
//! operator. A constant that is compared with a field is respelt as rows spell it, once, so that
//! most comparisons stay comparisons of text. Where that is not enough, the operator gets a
//! [`Relation`] from the field's kind.

use std::collections::BTreeMap;

use super::{Binary, Name, Op, Program, Unary, fraction};
use crate::report::kind::{Class, Relation};
use crate::report::{Fields, Kind};
use crate::{Error, Result};

/// The addresses of the operations that may give an operand: several after an `if`.
type Sources = Vec<usize>;

/// An operand that is no constant.
struct Variable {
    /// The field that it reads, if it is one.
    field: Option<Name>,
    kind: Kind,
}

impl Variable {
    fn title(&self) -> String {
        self.field.as_ref().map_or("this result".to_owned(), |name| format!("`{}`", name.word))
    }

    /// The error that says of the operand that it `fails` to do what is asked, and what it holds.
    fn refuse(&self, fails: &str) -> Error {
        self.refuse_because(fails, "")
    }

    fn refuse_because(&self, fails: &str, cause: &str) -> Error {
        let cause = if cause.is_empty() { String::new() } else { format!(" ({cause})") };
        let (title, holds) = (self.title(), &self.kind.description);
        let error = Error::input(format!("{title} {fails}: it holds {holds}{cause}"));
        self.field.iter().fold(error, |error, name| error.at_column(name.column))
    }
}

pub(super) struct Checker<'a> {
    fields: &'a Fields,
    pub(super) program: Program,
    /// By the address of its operator.
    pub(super) relations: BTreeMap<usize, Relation>,
    /// The kind of each sum, difference and negative that may be no number, by its address.
    pub(super) sums: BTreeMap<usize, Kind>,
    pub(super) has_respelt: bool,
}

impl<'a> Checker<'a> {
    pub(super) fn check(program: Program, fields: &'a Fields) -> Result<Self> {
        let (relations, sums) = Default::default();
        let mut checker = Self { fields, program, relations, sums, has_respelt: false };
        let mut stack: Vec<Sources> = Vec::new();
        for address in 0..checker.program.code.len() {
            let mut pop = || stack.pop().unwrap_or_default();
            let mut sources = vec![address];
            match checker.program.code[address] {
                Op::Then(_) | Op::Else(_) => continue,
                Op::Unary(Unary::Not) => checker.truth(&pop())?,
                Op::Unary(Unary::Length) => checker.conform(&pop(), None)?,
                Op::Unary(Unary::Negate) => checker.sum(address, [&[], &pop()])?,
                Op::Unary(_) => checker.number(&pop())?,
                Op::Binary(operator) => {
                    let right = pop();
                    checker.binary(address, operator, [&pop(), &right])?;
                }
                Op::Select => {
                    let mut branches = [pop(), pop()];
                    checker.truth(&pop())?;
                    branches.sort_by_key(Vec::len);
                    let [fewer, more] = branches;
                    sources = more;
                    sources.extend(fewer);
                }
                Op::Number(..) | Op::Text(_) | Op::Null | Op::Read(_) | Op::Call(_) => {}
            }
            stack.push(sources);
        }
        checker.truth(&stack.pop().unwrap_or_default())?;
        Ok(checker)
    }

    fn binary(&mut self, address: usize, operator: Binary, sides: [&[usize]; 2]) -> Result<()> {
        use Binary::{Add, And, AtLeast, AtMost, Equal, Greater, In, Less, Or, Subtract, Unequal};
        let relation = match operator {
            Or | And => return sides.into_iter().try_for_each(|side| self.truth(side)),
            Equal | Unequal => self.equality(sides)?,
            Less | AtMost | Greater | AtLeast => self.group(sides)?.and_then(|kind| kind.at_most),
            Add | Subtract => return self.sum(address, sides),
            In => self.membership(sides)?,
            _ => return sides.into_iter().try_for_each(|side| self.number(side)),
        };
        self.relations.extend(relation.map(|relation| (address, relation)));
        Ok(())
    }

    fn equality(&mut self, [left, right]: [&[usize]; 2]) -> Result<Option<Relation>> {
        self.prefer_word(right, self.variable(left).as_ref());
        self.prefer_word(left, self.variable(right).as_ref());
        let (first, second) = (self.variable(left), self.variable(right));
        self.conform(left, second.as_ref())?;
        self.conform(right, first.as_ref())?;
        Ok(match (first, second) {
            (Some(first), Some(second)) if first.kind.class != second.kind.class => None,
            (first, second) => first.into_iter().chain(second).find_map(|side| side.kind.equals),
        })
    }

    fn sum(&mut self, address: usize, sides: [&[usize]; 2]) -> Result<()> {
        let kind = self.group(sides)?;
        self.sums.extend(kind.map(|kind| (address, kind)));
        Ok(())
    }

    /// Requires operands that can be ordered and added, and gives their kind unless they are numbers.
    fn group(&mut self, sides: [&[usize]; 2]) -> Result<Option<Kind>> {
        let mut variables = sides.into_iter().filter_map(|side| self.variable(side));
        let ordered = variables.find(|variable| variable.kind.at_most.is_some());
        for &address in sides.into_iter().flatten() {
            if ordered.is_some() && self.text(address).is_some() {
                self.conform(&[address], ordered.as_ref())?;
            }
            if ordered.is_none() || self.text(address).is_none() {
                self.number(&[address])?;
            }
        }
        Ok(ordered.map(|variable| variable.kind))
    }

    fn membership(&mut self, [part, whole]: [&[usize]; 2]) -> Result<Option<Relation>> {
        let Some(mut container) = self.variable(whole) else {
            self.conform(whole, None)?;
            return match (self.variable(part), whole) {
                (Some(member), &[list]) if member.kind.class != Class::Label => {
                    self.choice(&member, &self.constant(list).unwrap_or_default()).map(Some)
                }
                _ => self.conform(part, None).map(|()| None),
            };
        };
        container.kind = match container.kind.part.take() {
            Some(part) => *part,
            None if container.kind.class == Class::Number && container.kind.at_most.is_none() => {
                return Err(container.refuse("is no list or text for `in` to look in"));
            }
            None => Kind::label(),
        };
        self.prefer_word(part, Some(&container));
        self.conform(part, Some(&container)).map(|()| None)
    }

    /// Whether `member` is one of the items that `list` spells, as in `outcome in 'L R'` or `'LR'`.
    /// A member that is a list itself may also be the whole of `list`.
    fn choice(&self, member: &Variable, list: &str) -> Result<Relation> {
        let kind = &member.kind;
        let letters = || list.chars().map(|letter| kind.respell(&letter.to_string())).collect();
        let choices = kind.respell_each(list).or_else(|error| match kind.class {
            Class::Word => letters(),
            _ => Err(error),
        });
        let choices: Result<Vec<String>> = match (kind.class, choices, kind.respell(list)) {
            (Class::List, Ok(each), Ok(whole)) => Ok([each, vec![whole]].concat()),
            // Bare items are more likely the parts of one list, so its fault is the one to tell.
            (Class::List, Err(_), Err(error)) if !list.contains(['{', '[', '(']) => Err(error),
            (_, choices, _) => choices,
        };
        let choices = choices.map_err(|error| never(member, list, error))?;
        let equals = kind.equals.clone();
        Ok(Relation::new(move |text, _| match &equals {
            None => Ok(choices.iter().any(|choice| choice == text)),
            Some(equals) => choices
                .iter()
                .try_fold(false, |found, choice| Ok(found || equals.of(text, choice)?)),
        }))
    }

    fn truth(&mut self, sources: &[usize]) -> Result<()> {
        sources.iter().try_for_each(|&address| self.conform(&[address], None))
    }

    /// Requires an operand of arithmetic.
    fn number(&mut self, sources: &[usize]) -> Result<()> {
        for &address in sources {
            if let Some(name) = self.word(address) {
                return Err(self.unknown(name));
            } else if let Some(text) = self.text(address) {
                let number = Kind::number().respell(&text);
                let number = number.map_err(|_| Error::input(format!("`{text}` is no number")))?;
                self.replace(address, &text, number);
            } else if let Some(variable) = self.variable(&[address])
                && !matches!(variable.kind.class, Class::Number | Class::Label)
            {
                return Err(variable.refuse("is no number"));
            }
        }
        Ok(())
    }

    /// Makes an operand fit the `other` that it is compared with. With no other, the only words
    /// that mean anything are the outcomes that stand for yes and no.
    fn conform(&mut self, sources: &[usize], other: Option<&Variable>) -> Result<()> {
        for &address in sources {
            let Some(text) = self.constant(address) else {
                if let Some((other, this)) = other.zip(self.variable(&[address]))
                    && !other.kind.meets(&this.kind)
                {
                    let (this, holds) = (this.title(), &this.kind.description);
                    return Err(other.refuse(&format!("is never {this}, which holds {holds}")));
                }
                continue;
            };
            let misspelt = self.word(address).filter(|name| name.resembles(self.fields.names()));
            let respelt = match (other, self.word(address)) {
                (None, None) => continue,
                (None, Some(name)) => {
                    Kind::words(["N", "P"]).respell(&text).map_err(|_| self.unknown(name))?
                }
                (Some(other), _) => match (other.kind.respell(&text), misspelt) {
                    (Err(_), Some(name)) => return Err(self.unknown(name)),
                    (_, Some(name)) if other.kind.class == Class::Label => {
                        return Err(self.unknown(name));
                    }
                    (respelt, _) => respelt.map_err(|error| never(other, &text, error))?,
                },
            };
            self.replace(address, &text, respelt);
        }
        Ok(())
    }

    /// Reads the name of a field as a word if `other` can hold that word, as in `order == first`.
    fn prefer_word(&mut self, sources: &[usize], other: Option<&Variable>) {
        let Some(other) = other.filter(|other| other.kind.class == Class::Word) else { return };
        for &address in sources {
            if let Some(Variable { field: Some(name), .. }) = self.variable(&[address])
                && other.field.as_ref().is_some_and(|field| field.word != name.word)
                && other.kind.respell(&name.word).is_ok()
            {
                self.program.code[address] = Op::Text(name.word);
                self.has_respelt = true;
            }
        }
    }

    fn replace(&mut self, address: usize, text: &str, respelt: String) {
        let is_same_number = fraction::parse(text).is_some_and(|old| old.to_string() == respelt);
        self.has_respelt |= text != respelt && !is_same_number;
        self.program.code[address] = Op::Text(respelt);
    }

    /// The first of `sources` that is no constant.
    fn variable(&self, sources: &[usize]) -> Option<Variable> {
        use Binary::{Add, Divide, Max, Min, Modulo, Multiply, Subtract};
        let result = |kind| Some(Variable { field: None, kind });
        sources.iter().find_map(|&address| match self.program.code[address] {
            Op::Read(index) => {
                let name = &self.program.names[index];
                let kind = self.fields.kind(&name.word)?.clone();
                Some(Variable { field: Some(name.clone()), kind })
            }
            _ if self.sums.contains_key(&address) => result(self.sums[&address].clone()),
            Op::Unary(Unary::Not) => result(Kind::yes_or_no()),
            Op::Unary(_) | Op::Binary(Add | Subtract | Multiply | Divide | Modulo | Min | Max) => {
                result(Kind::number())
            }
            Op::Binary(_) => result(Kind::yes_or_no()),
            _ => None,
        })
    }

    /// A name that is no field.
    fn word(&self, address: usize) -> Option<&Name> {
        let Op::Read(index) = self.program.code[address] else { return None };
        Some(&self.program.names[index]).filter(|name| self.fields.kind(&name.word).is_none())
    }

    /// A word, or text in quotes.
    fn text(&self, address: usize) -> Option<String> {
        match &self.program.code[address] {
            Op::Text(text) => Some(text.clone()),
            _ => self.word(address).map(|name| name.word.clone()),
        }
    }

    fn constant(&self, address: usize) -> Option<String> {
        match self.program.code[address] {
            Op::Number(number, _) => Some(number.to_string()),
            _ => self.text(address),
        }
    }

    fn unknown(&self, name: &Name) -> Error {
        name.unknown("field", &self.fields.names())
    }
}

/// The error for a `text` that the kind of `variable` refused with `error`.
fn never(variable: &Variable, text: &str, error: Error) -> Error {
    match error {
        Error::Input { cause, .. } => {
            variable.refuse_because(&format!("is never `{text}`"), &cause)
        }
        error => error,
    }
}
