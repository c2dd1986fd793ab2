//! Sums whose terms are boards and game values, and the moves that win them.

use std::sync::OnceLock;

use super::notation::{leading_term, parse_term};
use super::{Board, Evaluator, Move, Player};
use crate::Result;
use crate::values::{Expression, Spelling, Value, Values};

/// The options of `player` in `value`.
pub(super) fn options_of(values: &Values, value: Value, player: Player) -> Result<Vec<Value>> {
    if player == Player::Left { values.left_options(value) } else { values.right_options(value) }
}

/// An expression of [`Values::parse`], in which a board, `3x3` or `[..#|...]`, stands for its value.
///
/// ```
/// use lastmove::games::domineering::{Player, Sum};
/// use lastmove::run::Run;
/// use lastmove::values::{Spelling, Values};
///
/// let values = Values::new(&Run::new());
/// let sum = Sum::parse(&values, "1/2 + [..|.#] - 1/2")?;
/// assert_eq!(sum.value(), values.parse("*")?);
///
/// let moves = sum.winning_moves(Player::Left)?;
/// assert_eq!(moves[0].spell(&values, Spelling::Display)?, "2:1,1v=>0");
/// # Ok::<(), lastmove::Error>(())
/// ```
#[derive(Debug)]
pub struct Sum<'a> {
    values: &'a Values,
    expression: Expression<'a>,
    /// It is made for the first board, since most expressions have none.
    evaluator: OnceLock<Evaluator>,
    value: Value,
}

/// A first move that wins a [`Sum`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct WinningMove {
    /// The term that it is made in, counted from 0, with the brackets round any sums opened.
    pub term: usize,
    /// The domino, if the term is a board. On a negated board each player places the other's.
    pub domino: Option<Move>,
    /// What the term, with its sign, is then worth.
    pub option: Value,
    /// What the whole sum is then worth.
    pub leaves: Value,
}

impl<'a> Sum<'a> {
    /// Reads `text`, and finds its value in `values`, within the limits of that context's run.
    ///
    /// # Errors
    /// As for [`Values::parse`] and [`Evaluator::value`]. A fault in the text is found before any
    /// board is searched.
    pub fn parse(values: &'a Values, text: &'a str) -> Result<Self> {
        let expression = Expression::read(text, leading_term, values.run())?;
        let mut sum = Self { values, expression, evaluator: OnceLock::new(), value: Value::ZERO };
        sum.value = sum.expression.whole().value(values, |term| sum.term_value(term))?;
        Ok(sum)
    }

    /// Finds any fault in `text`, without working out a value.
    #[cfg(feature = "cli")]
    pub(crate) fn check(text: &str) -> Result<()> {
        Expression::read(text, leading_term, &crate::run::Run::new()).map(drop)
    }

    /// The value of the whole expression.
    pub fn value(&self) -> Value {
        self.value
    }

    /// Every move by which `player` wins, moving first, term by term.
    ///
    /// The moves in a board are its dominoes, and in any other term the options of its canonical form.
    ///
    /// # Errors
    /// If a limit of the run comes first, or a number overflows.
    pub fn winning_moves(&self, player: Player) -> Result<Vec<WinningMove>> {
        let values = self.values;
        let wins_second = |player, game| match player {
            Player::Left => values.le(Value::ZERO, game),
            Player::Right => values.le(game, Value::ZERO),
        };
        let (mut moves, mut memory) = (Vec::new(), values.run().reservation());
        if wins_second(player.opponent(), self.value)? {
            return Ok(moves);
        }
        let terms = self.expression.terms();
        memory.grow(size_of_val(&terms[..]) as u64)?;
        for (index, term) in terms.iter().enumerate() {
            let part = term.value(values, |term| self.term_value(term))?;
            let rest = values.difference(self.value, part)?;
            let options = match term.outside() {
                Some(board) => self.dominoes(&parse_term(board)?, player, term.is_negated)?,
                None => without_dominoes(options_of(values, part, player)?),
            };
            for (domino, option) in options {
                values.run().check()?;
                let leaves = values.sum(rest, option)?;
                if wins_second(player, leaves)? {
                    memory.make_room(&mut moves, 1)?;
                    moves.push(WinningMove { term: index, domino, option, leaves });
                }
            }
        }
        Ok(moves)
    }

    /// The moves of `player` on a board or its negative, each with the value that it leaves there.
    fn dominoes(&self, board: &Board, player: Player, is_negated: bool) -> Result<Vec<TermMove>> {
        let dominoes = board.moves(if is_negated { player.opponent() } else { player });
        let with_value = |domino: Move| {
            let value = self.board_value(&board.keeping(|cell| !domino.cells().contains(&cell)))?;
            Ok((Some(domino), if is_negated { self.values.negative(value)? } else { value }))
        };
        dominoes.map(with_value).collect()
    }

    fn term_value(&self, term: &str) -> Result<Value> {
        self.board_value(&parse_term(term)?)
    }

    fn board_value(&self, board: &Board) -> Result<Value> {
        self.values.run().check()?;
        self.evaluator.get_or_init(|| Evaluator::new(self.values)).value(board)
    }
}

/// The domino, if there is one, and the option that it leads to.
type TermMove = (Option<Move>, Value);

fn without_dominoes(options: Vec<Value>) -> Vec<TermMove> {
    options.into_iter().map(|option| (None, option)).collect()
}

impl WinningMove {
    /// The move as rows print it: the term from 1, the domino or else the option, and what the sum
    /// is then worth, as in `2:1,1v=>0`. `values` is the context of the sum.
    ///
    /// # Errors
    /// As for [`Values::spell`].
    pub fn spell(&self, values: &Values, spelling: Spelling) -> Result<String> {
        let mv = match self.domino {
            Some(domino) => domino.to_string(),
            None => values.spell(self.option, spelling)?,
        };
        Ok(format!("{}:{mv}=>{}", self.term + 1, values.spell(self.leaves, spelling)?))
    }
}
