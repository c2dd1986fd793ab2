//! From text to tokens, and from those to postfix code by Dijkstra's shunting yard.

use ahash::AHashMap;

use super::{Binary, Fraction, Name, Op, Program, Unary, fraction};
use crate::{Error, Result};

const MAX_BYTES: usize = 1 << 20;
const MAX_NESTING: usize = 10_000;

/// How tightly an operator binds, loosest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Precedence {
    Or,
    And,
    Not,
    Comparison,
    Sum,
    Product,
    Sign,
}

impl Precedence {
    fn of(operator: Binary) -> Self {
        match operator {
            Binary::Or => Self::Or,
            Binary::And => Self::And,
            Binary::Add | Binary::Subtract => Self::Sum,
            Binary::Multiply | Binary::Divide | Binary::Modulo => Self::Product,
            _ => Self::Comparison,
        }
    }
}

/// What the operator stack holds until the end of an operand.
enum StackItem<'a> {
    Operator(Op, Precedence),
    Bracket(Bracket<'a>),
}

struct Bracket<'a> {
    function: Option<&'a str>,
    column: usize,
    /// The length of the code at each comma inside.
    commas: Vec<usize>,
}

struct ShuntingYard<'a> {
    tokens: Tokens<'a>,
    program: Program,
    stack: Vec<StackItem<'a>>,
    nesting: usize,
    /// Where each word, called or not, is in the program's names.
    indices: AHashMap<(&'a str, bool), usize>,
}

impl Program {
    /// Parses a list of expressions. An error names its column.
    pub(crate) fn parse(text: &str) -> Result<Self> {
        if text.len() > MAX_BYTES {
            return Err(Error::input("the expression is longer than the limit of 1 MB"));
        }
        let mut parser = ShuntingYard {
            tokens: Tokens::new(text),
            program: Self::default(),
            stack: Vec::new(),
            nesting: 0,
            indices: AHashMap::new(),
        };
        loop {
            parser.operand()?;
            if !parser.operator()? {
                return Ok(parser.program);
            }
        }
    }
}

impl<'a> ShuntingYard<'a> {
    /// Reads a value, with the signs and opening brackets before it.
    fn operand(&mut self) -> Result<()> {
        let value = loop {
            let (token, column) = self.tokens.next()?;
            match token {
                Token::Infix(Binary::Add) => {}
                Token::Infix(Binary::Subtract) => self.prefix(Unary::Negate, Precedence::Sign),
                Token::Not => self.prefix(Unary::Not, Precedence::Not),
                Token::Open => self.open(None, column)?,
                Token::Word(word) if self.tokens.opens() => self.open(Some(word), column)?,
                Token::Word("true") => break Op::number(Fraction::ONE),
                Token::Word("false") => break Op::number(Fraction::ZERO),
                Token::Word("null") => break Op::Null,
                Token::Word(word) => break Op::Read(self.index(word, false, column)),
                Token::Number(number) => break Op::number(number),
                Token::Text(text) => break Op::Text(text.to_owned()),
                Token::End => {
                    return Err(fault(
                        "the expression ends where a number or a name should be",
                        column,
                    ));
                }
                _ => return Err(fault("expected a number, a name or text in quotes", column)),
            }
        };
        self.program.code.push(value);
        Ok(())
    }

    fn prefix(&mut self, operator: Unary, precedence: Precedence) {
        self.stack.push(StackItem::Operator(Op::Unary(operator), precedence));
    }

    /// Reads what follows a value, and says whether another value must come.
    fn operator(&mut self) -> Result<bool> {
        loop {
            let (token, column) = self.tokens.next()?;
            match token {
                Token::Infix(operator) => {
                    let precedence = Precedence::of(operator);
                    if self.pop_operators(precedence) == Some(Precedence::Comparison)
                        && precedence == Precedence::Comparison
                    {
                        return Err(fault(
                            "comparisons do not chain: join them with `and`",
                            column,
                        ));
                    }
                    self.stack.push(StackItem::Operator(Op::Binary(operator), precedence));
                    return Ok(true);
                }
                Token::Comma => return self.comma(column).map(|()| true),
                Token::Close => self.close(column)?,
                Token::End => {
                    self.pop_operators(Precedence::Or);
                    return match self.stack.last() {
                        Some(StackItem::Bracket(bracket)) => {
                            Err(fault("this bracket is never closed", bracket.column))
                        }
                        _ => Ok(false),
                    };
                }
                _ => return Err(fault("expected an operator or a comma", column)),
            }
        }
    }

    /// Emits the stacked operators of at least this precedence, and returns that of the last.
    fn pop_operators(&mut self, least: Precedence) -> Option<Precedence> {
        let is_due = |item: &mut StackItem| matches!(item, StackItem::Operator(_, precedence) if *precedence >= least);
        let mut last = None;
        while let Some(StackItem::Operator(op, precedence)) = self.stack.pop_if(is_due) {
            self.program.code.push(op);
            last = Some(precedence);
        }
        last
    }

    fn open(&mut self, function: Option<&'a str>, column: usize) -> Result<()> {
        self.nesting += 1;
        if self.nesting > MAX_NESTING {
            return Err(fault("the expression is nested deeper than the limit of 10,000", column));
        }
        self.stack.push(StackItem::Bracket(Bracket { function, column, commas: Vec::new() }));
        Ok(())
    }

    fn comma(&mut self, column: usize) -> Result<()> {
        self.pop_operators(Precedence::Or);
        match self.stack.last_mut() {
            Some(StackItem::Bracket(Bracket { function: None, .. })) => {
                return Err(fault(
                    "a comma separates sort keys or a function's arguments, and these brackets hold neither",
                    column,
                ));
            }
            Some(StackItem::Bracket(bracket)) => {
                bracket.commas.push(self.program.code.len());
                match (bracket.function, bracket.commas.len()) {
                    // Holds the place of a jump, which `close` fills in.
                    (Some("if"), _) => self.program.code.push(Op::Null),
                    (Some("min"), 2..) => self.program.code.push(Op::Binary(Binary::Min)),
                    (Some("max"), 2..) => self.program.code.push(Op::Binary(Binary::Max)),
                    _ => {}
                }
            }
            _ => self.program.commas.push(column),
        }
        Ok(())
    }

    fn close(&mut self, column: usize) -> Result<()> {
        self.pop_operators(Precedence::Or);
        let Some(StackItem::Bracket(Bracket { function, column, commas })) = self.stack.pop()
        else {
            return Err(fault("this bracket was never opened", column));
        };
        self.nesting -= 1;
        let Some(function) = function else { return Ok(()) };
        let op = match (function, &commas[..]) {
            ("abs", []) => Op::Unary(Unary::Abs),
            ("floor", []) => Op::Unary(Unary::Floor),
            ("length", []) => Op::Unary(Unary::Length),
            ("min", [_, ..]) => Op::Binary(Binary::Min),
            ("max", [_, ..]) => Op::Binary(Binary::Max),
            ("if", &[then, otherwise]) => {
                self.program.code[then] = Op::Then(otherwise);
                self.program.code[otherwise] = Op::Else(self.program.code.len());
                Op::Select
            }
            ("min" | "max", _) => {
                return Err(fault(format!("`{function}` takes two arguments or more"), column));
            }
            ("if", _) => return Err(fault("`if` takes a condition and two values", column)),
            (_, []) => Op::Call(self.index(function, true, column)),
            _ => {
                return Err(fault(
                    format!("only `if`, `min` and `max` take several arguments, not `{function}`"),
                    column,
                ));
            }
        };
        self.program.code.push(op);
        Ok(())
    }

    fn index(&mut self, word: &'a str, is_called: bool, column: usize) -> usize {
        let names = &mut self.program.names;
        *self.indices.entry((word, is_called)).or_insert_with(|| {
            names.push(Name { word: word.to_owned(), is_called, column });
            names.len() - 1
        })
    }
}

fn fault(cause: impl Into<String>, column: usize) -> Error {
    Error::input(cause).at_column(column)
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Token<'a> {
    Number(Fraction),
    Word(&'a str),
    Text(&'a str),
    /// An operator that stands between two values. A minus may also stand before one.
    Infix(Binary),
    Not,
    Open,
    Close,
    Comma,
    End,
}

/// Longer signs come before their prefixes.
const SIGNS: &[(&[&str], Token)] = &[
    (&["||"], Token::Infix(Binary::Or)),
    (&["&&"], Token::Infix(Binary::And)),
    (&["==", "="], Token::Infix(Binary::Equal)),
    (&["!=", "≠"], Token::Infix(Binary::Unequal)),
    (&["<=", "≤"], Token::Infix(Binary::AtMost)),
    (&[">=", "≥"], Token::Infix(Binary::AtLeast)),
    (&["<"], Token::Infix(Binary::Less)),
    (&[">"], Token::Infix(Binary::Greater)),
    (&["+"], Token::Infix(Binary::Add)),
    (&["-", "−"], Token::Infix(Binary::Subtract)),
    (&["*", "×"], Token::Infix(Binary::Multiply)),
    (&["/"], Token::Infix(Binary::Divide)),
    (&["%"], Token::Infix(Binary::Modulo)),
    (&["!"], Token::Not),
    (&["("], Token::Open),
    (&[")"], Token::Close),
    (&[","], Token::Comma),
];

/// The part of an expression that is still to be read.
struct Tokens<'a> {
    rest: &'a str,
    column: usize,
}

impl<'a> Tokens<'a> {
    fn new(text: &'a str) -> Self {
        Self { rest: text, column: 1 }
    }

    /// The next token and its column.
    fn next(&mut self) -> Result<(Token<'a>, usize)> {
        self.take_while(char::is_whitespace);
        let column = self.column;
        self.token()
            .map(|token| (token, column))
            .map_err(|cause| Error::input(cause).at_column(column))
    }

    /// Takes an opening bracket if one comes next.
    fn opens(&mut self) -> bool {
        self.take_while(char::is_whitespace);
        self.rest.starts_with('(') && !self.take(1).is_empty()
    }

    fn token(&mut self) -> Result<Token<'a>, String> {
        let Some(first) = self.rest.chars().next() else { return Ok(Token::End) };
        if first.is_ascii_digit() {
            // A size such as 2x3 needs no quotes.
            let after = self.rest.trim_start_matches(|c: char| c.is_ascii_digit()).as_bytes();
            if matches!(after, [b'x', b'0'..=b'9', ..]) {
                return Ok(Token::Text(self.take_while(|c| c.is_ascii_digit() || c == 'x')));
            }
            let digits = self.take_while(|c| c.is_ascii_digit() || c == '.');
            return fraction::parse(digits)
                .map(Token::Number)
                .ok_or("expected a number of at most 38 digits".into());
        }
        if first.is_ascii_alphabetic() || first == '_' {
            return Ok(match self.take_while(|c| c.is_ascii_alphanumeric() || c == '_') {
                "or" | "OR" => Token::Infix(Binary::Or),
                "and" | "AND" => Token::Infix(Binary::And),
                "in" | "IN" => Token::Infix(Binary::In),
                "not" | "NOT" => Token::Not,
                word => Token::Word(word),
            });
        }
        if first == '"' || first == '\'' {
            let length = self.rest[1..].find(first).ok_or("this quote is never closed")?;
            return Ok(Token::Text(&self.take(length + 2)[1..=length]));
        }
        for &(spellings, token) in SIGNS {
            if let Some(sign) = spellings.iter().find(|&sign| self.rest.starts_with(sign)) {
                self.take(sign.len());
                return Ok(token);
            }
        }
        Err(format!(
            "unexpected character {first:?}: text, such as a game value or a board, goes in quotes"
        ))
    }

    fn take_while(&mut self, belongs: impl Fn(char) -> bool) -> &'a str {
        self.take(self.rest.find(|c| !belongs(c)).unwrap_or(self.rest.len()))
    }

    fn take(&mut self, bytes: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(bytes);
        self.rest = rest;
        self.column += taken.chars().count();
        taken
    }
}
