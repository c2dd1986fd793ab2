//! From the text of an expression to a program in postfix order.
//!
//! ```text
//! sum     = term { "+" term | "-" term | "+-" switch }
//! term    = "+" term | "-" term | "+-" switch | "(" sum ")" | braces | outside | compact
//! switch  = "(" list ")" | "{" list "}" | term
//! braces  = "{" [list] bars [list] { bars [list] } "}"
//! list    = sum { "," sum }
//! compact = [number] [arrows] [star] | [number] ("Tiny" | "Miny") "(" sum ")"
//! ```
//!
//! What an `outside` term looks like is for the caller's [`Recogniser`] to say.

use super::scanner::{EMPTY, END, Scanner, error_at, read_number, saturating_count, starts_number};
use super::{Instruction, Operation, Recogniser};
use crate::values::nus::{self, Nus};
use crate::values::side::Side;
use crate::{Error, Result};

/// The most brackets that may be open at once.
const MOST_DEPTH: u32 = 10_000;

/// The stack that one more bracket may need, and what is added when less is left.
const RED_ZONE_BYTES: usize = 64 << 10;
const STACK_SEGMENT_BYTES: usize = 1 << 20;

const LOOPY: [&str; 9] = ["on", "off", "over", "under", "dud", "pass", "upon", "oof", "hot"];

pub(super) fn parse(text: &str, recognise: Recogniser) -> Result<Vec<Instruction>> {
    let mut parser =
        Parser { scanner: Scanner::new(text), recognise, program: Vec::new(), depth: 0 };
    parser.sum()?;
    if parser.scanner.peek() == END { Ok(parser.program) } else { Err(parser.unexpected()) }
}

struct Parser<'t> {
    scanner: Scanner<'t>,
    recognise: Recogniser,
    program: Vec<Instruction>,
    depth: u32,
}

impl Parser<'_> {
    fn emit(&mut self, operation: Operation, column: u32) {
        self.program.push(Instruction { operation, column });
    }

    /// Reads a sum, and the spaces after it.
    fn sum(&mut self) -> Result<()> {
        self.term()?;
        loop {
            self.scanner.skip_spaces();
            let column = self.scanner.column();
            let is_difference = self.scanner.take(b"-");
            if !is_difference && self.scanner.peek() != b'+' {
                return Ok(());
            }
            // A `+` or `+-` means the same before the term as between the two.
            self.term()?;
            if is_difference {
                self.emit(Operation::Negate, column);
            }
            self.emit(Operation::Add, column);
        }
    }

    /// Reads a term. Its signs are gathered in a loop, so any number of them costs no stack.
    fn term(&mut self) -> Result<()> {
        let mut signs: Vec<Instruction> = Vec::new();
        let mut last = None;
        loop {
            self.scanner.skip_spaces();
            let column = self.scanner.column();
            last = match self.scanner.peek() {
                b'+' if self.scanner.take(b"+-") => Some(Operation::Switch { options: 1 }),
                b'+' if self.scanner.take(b"+") => None,
                b'-' if self.scanner.take(b"-") => Some(Operation::Negate),
                _ => break,
            };
            signs.extend(last.map(|operation| Instruction { operation, column }));
        }
        let is_switch = matches!(last, Some(Operation::Switch { .. }));
        let options = match self.scanner.peek() {
            b'(' if is_switch => self.bracketed(b')', Self::list)?,
            b'(' => self.bracketed(b')', Self::sum).map(|()| 1)?,
            b'{' => self.bracketed(b'}', |parser| parser.braces(is_switch))?,
            _ if self.outside()? => 1,
            symbol => {
                let is_negative = matches!(last, Some(Operation::Negate)) && starts_number(symbol);
                signs.truncate(signs.len() - usize::from(is_negative));
                self.compact(is_negative).map(|()| 1)?
            }
        };
        if let Some(sign) = signs.last_mut().filter(|_| is_switch) {
            sign.operation = Operation::Switch { options };
        }
        self.program.extend(signs.into_iter().rev());
        Ok(())
    }

    /// Reads an outside term, if one comes next.
    fn outside(&mut self) -> Result<bool> {
        let (column, (text, start)) = (self.scanner.column(), self.scanner.text_ahead());
        let term = (self.recognise)(text).map_err(|error| error.starting_at(column as usize))?;
        if let Some(term) = term {
            self.scanner.pass(term);
            self.emit(Operation::Outside { start, end: start + term.len() }, column);
        }
        Ok(term.is_some())
    }

    /// Reads the opening bracket that comes next, then `inside`, then `close`.
    fn bracketed<T>(
        &mut self,
        close: u8,
        inside: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        if self.depth == MOST_DEPTH {
            return Err(self.scanner.error("brackets are nested deeper than the limit of 10,000"));
        }
        let (open, column) = (char::from(self.scanner.peek()), self.scanner.column());
        self.scanner.advance(1);
        self.depth += 1;
        let read = stacker::maybe_grow(RED_ZONE_BYTES, STACK_SEGMENT_BYTES, || inside(self))?;
        self.depth -= 1;
        match self.scanner.peek() {
            END => Err(error_at(column, format!("unbalanced bracket: `{open}` is never closed"))),
            _ if self.scanner.take(&[close]) => Ok(read),
            _ => Err(self.unexpected()),
        }
    }

    fn list(&mut self) -> Result<u32> {
        let mut length = 0;
        while length == 0 || self.scanner.take(b",") {
            self.sum()?;
            length += 1;
        }
        Ok(length)
    }

    fn optional_list(&mut self) -> Result<u32> {
        self.scanner.skip_spaces();
        if self.scanner.take(&[EMPTY]) || matches!(self.scanner.peek(), b'|' | b'}' | END) {
            self.scanner.skip_spaces();
            return Ok(0);
        }
        self.list()
    }

    /// Reads what stands between braces, and counts the values that it leaves: one game, or the
    /// list of a switch. Bars are operators, and a shorter run binds tighter.
    fn braces(&mut self, is_switch: bool) -> Result<u32> {
        let column = self.scanner.column() - 1;
        let mut options = self.optional_list()?;
        if self.scanner.peek() == b'}' {
            return match (is_switch, options) {
                (true, 1..) => Ok(options),
                (true, 0) => Err(self.missing_value()),
                _ => Err(self.scanner.error("missing bar: braces hold options, as in `{1|0}`")),
            };
        }
        // The runs that wait for their right side, ever shorter, each with its left options.
        let mut waiting: Vec<(usize, u32)> = Vec::new();
        loop {
            let bars_column = self.scanner.column();
            let bars = self.scanner.take_while(|&symbol| symbol == b'|').len();
            while let Some((run, left)) = waiting.pop_if(|(run, _)| *run <= bars || bars == 0) {
                if run == bars {
                    let cause = "ambiguous bars: the longest run must be unique, as in `{2||1|0}`";
                    return Err(error_at(bars_column, cause));
                }
                self.emit(Operation::Game { left, right: options }, column);
                options = 1;
            }
            if bars == 0 {
                return Ok(1);
            }
            waiting.push((bars, options));
            options = self.optional_list()?;
        }
    }

    fn compact(&mut self, is_negative: bool) -> Result<()> {
        let column = self.scanner.column();
        let mut nus = Nus::default();
        if starts_number(self.scanner.peek()) {
            let number =
                read_number(&mut self.scanner).map_err(|error| error.at_column(column as usize))?;
            nus.number = if is_negative { -number } else { number };
        }
        let has_tree = match self.scanner.name().as_deref() {
            Some(name @ ("tiny" | "miny")) => self.tiny(name == "miny").map(|()| true)?,
            Some(_) => return Err(self.unexpected()),
            None => self.infinitesimal(&mut nus)?,
        };
        if self.scanner.column() == column {
            return Err(self.missing_value());
        }
        self.emit(Operation::Closed(nus), column);
        if has_tree {
            self.emit(Operation::Attach, column);
        }
        Ok(())
    }

    fn tiny(&mut self, is_miny: bool) -> Result<()> {
        let column = self.scanner.column();
        self.scanner.advance("tiny".len());
        self.scanner.skip_spaces();
        if self.scanner.peek() != b'(' {
            return Err(self.scanner.error("missing value: expected `(`, as in `Tiny(2)`"));
        }
        self.bracketed(b')', Self::sum)?;
        self.emit(Operation::Tiny, column);
        if is_miny {
            self.emit(Operation::Negate, column);
        }
        Ok(())
    }

    /// Reads any arrows and star into `nus`, and says whether it emitted an uptimal besides.
    fn infinitesimal(&mut self, nus: &mut Nus) -> Result<bool> {
        let (arrow, column) = (self.scanner.peek(), self.scanner.column());
        let side = if arrow == b'^' { Side::Left } else { Side::Right };
        let arrows = self.scanner.take_while(|&next| next == arrow && b"^v".contains(&next)).len();
        let is_uptimal = arrows == 1 && matches!(self.scanner.peek(), b'[' | b'<');
        if is_uptimal {
            let uptimal = self.uptimal()?;
            self.emit(uptimal, column);
            if side == Side::Right {
                self.emit(Operation::Negate, column);
            }
        } else {
            let counted = if arrows == 1 { self.count()? } else { None };
            nus.ups = side.view(counted.map_or(arrows as i64, i64::from));
        }
        if self.scanner.take(b"*") {
            nus.star = self.count()?.unwrap_or(1);
        }
        Ok(is_uptimal)
    }

    /// Reads `[n]` or `<n>`.
    fn uptimal(&mut self) -> Result<Operation> {
        let (is_sum, column) = (self.scanner.peek() == b'[', self.scanner.column());
        self.scanner.advance(1);
        self.scanner.skip_spaces();
        if self.scanner.name().is_some_and(|name| LOOPY.contains(&&*name)) {
            return Err(self.unexpected());
        }
        let index = self.count()?;
        self.scanner.skip_spaces();
        match index {
            Some(index @ 1..) if is_sum && self.scanner.take(b"]") => Ok(Operation::UpSum(index)),
            Some(index @ 1..) if !is_sum && self.scanner.take(b">") => {
                Ok(Operation::UpPower(index))
            }
            _ => Err(error_at(column, "bad uptimal index: write `^[n]` or `^<n>`, with n from 1")),
        }
    }

    /// Reads a count of ups, or a nimber, if digits come next.
    fn count(&mut self) -> Result<Option<u32>> {
        let column = self.scanner.column() as usize;
        let digits = self.scanner.take_while(u8::is_ascii_digit);
        match u32::try_from(saturating_count(digits)) {
            Ok(count @ ..=nus::LIMIT) => Ok((!digits.is_empty()).then_some(count)),
            _ => Err(nus::too_many().at_column(column)),
        }
    }

    /// The error for a place where a value should start.
    fn missing_value(&self) -> Error {
        match self.scanner.peek() {
            END => self.scanner.error("missing value"),
            b'|' if self.depth == 0 => self.unexpected(),
            b',' | b'|' | b')' | b'}' => {
                self.scanner.error(format!("missing value before `{}`", self.scanner.written(1)))
            }
            _ => self.unexpected(),
        }
    }

    /// The error for a symbol that cannot come next.
    fn unexpected(&self) -> Error {
        let (symbol, written) = (self.scanner.peek(), self.scanner.written(1));
        let name = self.scanner.name();
        let word = self.scanner.written(name.as_ref().map_or(0, |name| name.len().min(40)));
        let missing_operator = format!("missing operator: expected `+` or `-` before `{written}`");
        self.scanner.error(match (name.as_deref(), symbol) {
            (Some("tiny" | "miny"), _) | (None, b'^' | b'v' | b'*' | b'(' | b'{') => {
                missing_operator
            }
            (Some(name), _) if LOOPY.contains(&name) => {
                format!("`{word}` is a loopy game, and only short games have a value here")
            }
            (Some(_), _) => format!("unknown name `{word}`"),
            (None, _) if starts_number(symbol) => missing_operator,
            (None, b')' | b'}') => format!("unbalanced bracket: `{written}` has no partner"),
            (None, b'|') => "bar outside braces".to_owned(),
            (None, b',') => "comma outside braces".to_owned(),
            (None, _) => format!("unexpected character `{written}`"),
        })
    }
}
