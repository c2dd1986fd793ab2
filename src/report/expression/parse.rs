//! From tokens to postfix code, by Dijkstra's shunting yard.

use ahash::AHashMap;

use super::fraction::Fraction;
use super::program::{Binary, Name, Op, Program, Unary};
use super::token::{Token, Tokens};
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
        let tokens = Tokens::new(text);
        let mut parser = ShuntingYard {
            tokens,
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
                Token::Infix(Binary::Subtract) => {
                    self.stack
                        .push(StackItem::Operator(Op::Unary(Unary::Negate), Precedence::Sign));
                }
                Token::Not => {
                    self.stack.push(StackItem::Operator(Op::Unary(Unary::Not), Precedence::Not))
                }
                Token::Open => self.open(None, column)?,
                Token::Word(word) if self.tokens.opens() => self.open(Some(word), column)?,
                Token::Word("true") => break Op::Number(Fraction::integer(1)),
                Token::Word("false") => break Op::Number(Fraction::integer(0)),
                Token::Word("null") => break Op::Null,
                Token::Word(word) => break Op::Read(self.index(word, false, column)),
                Token::Number(number) => break Op::Number(number),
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
