//! Moves that are played before a position is solved.

use super::Solvable;
use crate::{Error, Result};

/// The most bytes of a move that a message repeats.
const QUOTED_BYTES: usize = 40;

/// A position whose game reads moves as its rows print them, for [`After`].
pub trait Playable: Solvable {
    /// Whether one move may hold spaces. If not, they part a text into several moves.
    const MOVES_HOLD_SPACES: bool = false;

    /// Makes `question` the one that follows `mv`, as by passing the turn.
    ///
    /// # Errors
    /// If `mv` is wrong in every position: misspelt, or out of turn.
    fn pass_turn(question: &mut Self::Question, mv: &str) -> Result<()>;

    /// The position that `moves` leave, where `question` is the one before them.
    ///
    /// # Errors
    /// At the first move that is illegal, without taking another.
    fn after<'a>(
        &self,
        question: &Self::Question,
        moves: impl Iterator<Item = &'a str>,
    ) -> Result<Self>;
}

/// Moves to play first, in one position or in each of a batch.
///
/// What they leave is a position like any other, with its own row, certificate and plot.
///
/// ```
/// use lastmove::census::Plan;
/// use lastmove::games::domineering::{Board, Player};
/// use lastmove::run::Run;
/// use lastmove::solve::{After, Options, solve};
///
/// let mut options = Options::<Board>::default();
/// let after = After::<Board>::read(["1,1v"], &mut options.question)?;
/// let board = after.play("2x3".parse()?)?;
/// assert_eq!((board.name(), options.question.first), ("#..|#..".into(), Some(Player::Right)));
///
/// options.line = true;
/// let solution = solve(&board, &options, &Plan::new(), &Run::new())?;
/// assert_eq!(solution.play.map(|play| play.len()), Some(1));
/// # Ok::<(), lastmove::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct After<P: Playable> {
    moves: Vec<String>,
    /// The question before the moves.
    question: P::Question,
}

impl<P: Playable> After<P> {
    /// Reads the moves in `texts`, and makes `question` the one that follows them.
    ///
    /// # Errors
    /// If a move is misspelt or out of turn. The error names it, and `question` stays as it was.
    pub fn read(
        texts: impl IntoIterator<Item: AsRef<str>>,
        question: &mut P::Question,
    ) -> Result<Self> {
        let (mut moves, mut later) = (Vec::new(), question.clone());
        for text in texts {
            let words = text.as_ref().split(|c: char| c.is_whitespace() && !P::MOVES_HOLD_SPACES);
            for mv in words.map(str::trim).filter(|word| !word.is_empty()) {
                P::pass_turn(&mut later, mv).map_err(|error| in_move(error, moves.len(), mv))?;
                moves.push(mv.to_owned());
            }
        }
        Ok(Self { moves, question: std::mem::replace(question, later) })
    }

    /// The position that the moves leave of `position`.
    ///
    /// # Errors
    /// If a move is illegal. The error names it.
    pub fn play(&self, position: P) -> Result<P> {
        if self.moves.is_empty() {
            return Ok(position);
        }
        let mut latest = None;
        let moves = self.moves.iter().enumerate().map(|taken| latest.insert(taken).1.as_str());
        let played = position.after(&self.question, moves);
        played.map_err(|error| match latest {
            Some((index, mv)) => in_move(error, index, mv),
            None => error,
        })
    }
}

/// Names the move in the cause, which leaves the place to the position's file and line.
fn in_move(error: Error, index: usize, mv: &str) -> Error {
    let Error::Input { cause, .. } = error else { return error };
    let (start, rest) = mv.split_at(mv.floor_char_boundary(QUOTED_BYTES));
    let ellipsis = if rest.is_empty() { "" } else { "…" };
    Error::input(format!("move {}, `{start}{ellipsis}`: {cause}", index + 1))
}
