//! The part of a certificate that is about positions with gcd above 1.

use ahash::AHashSet;

use super::node::{InfiniteNode, largest_missing_multiple};
use super::pairing::Pairing;
use super::search::InfiniteSearch;
use super::shape::{self, Seed};
use crate::Result;
use crate::games::sylver::Position;
use crate::games::sylver::certificate::{FiniteProver, Word, write_word};
use crate::run::{BudgetedMap, Run};
use crate::solve::Text;
use crate::solve::certificate::{Listed, contradiction};

/// A listed position that waits for its line.
enum Lost {
    /// It has gcd 1, and the search proves it.
    Searched(Position),
    /// It has gcd 1, and the recurrence proves it from this start.
    Recurrent(Position, u32),
    Infinite(Position),
}

struct InfiniteProver<'a> {
    nodes: &'a [InfiniteNode],
    indices: &'a BudgetedMap<Position, usize>,
    prover: &'a mut dyn FiniteProver,
    text: &'a mut Text,
    /// It has no keys for the positions that `prover` lists.
    listed: Listed<Option<Position>>,
    stack: Vec<Lost>,
}

/// Writes all that follows the outcome of the node `root`, which is decided.
pub(super) fn write(
    search: &mut InfiniteSearch,
    root: usize,
    run: &Run,
    text: &mut Text,
) -> Result<()> {
    let InfiniteSearch { endgames, nodes, indices, .. } = search;
    endgames.solver(0).ok_or_else(contradiction)?.prove(run, &mut |prover| {
        let (listed, stack) = (Listed::new(run), Vec::new());
        InfiniteProver { nodes, indices, prover, text, listed, stack }.write(&nodes[root], run)
    })
}

impl<'a> InfiniteProver<'a> {
    fn write(&mut self, root: &InfiniteNode, run: &Run) -> Result<()> {
        if root.wins.is_empty() {
            self.text.lost(true);
            self.stack.push(Lost::Infinite(root.position.clone()));
        } else {
            self.write_won(&root.position)?;
        }
        self.text.end_line()?;
        // Searched positions that lie together on the stack are proved together.
        let mut searched = Vec::new();
        loop {
            run.check().and_then(|()| self.listed.end_round())?;
            let lost = self.stack.pop();
            if !matches!(lost, Some(Lost::Searched(_))) {
                searched.reverse();
                self.prover.write_lost(&std::mem::take(&mut searched), self.text)?;
            }
            match lost {
                None => return Ok(()),
                Some(Lost::Searched(position)) => searched.push(position),
                Some(Lost::Recurrent(position, start)) => {
                    self.text.word("shapes");
                    self.write_seed(&position, [start].as_slice())?;
                    self.text.end_line()?;
                }
                Some(Lost::Infinite(position)) => {
                    self.write_infinite(&position)?;
                    self.text.end_line()?;
                }
            }
        }
    }

    fn node(&self, position: &Position) -> Result<&'a InfiniteNode> {
        self.indices.get(position).map(|&index| &self.nodes[index]).ok_or_else(contradiction)
    }

    /// Writes the word for a position of gcd 1.
    fn write_finite(&mut self, position: &Position) -> Result<Word> {
        let mut word = write_word(self.prover, position, self.text)?;
        word.new.take().into_iter().for_each(|new| self.stack.push(Lost::Searched(new)));
        Ok(word)
    }

    /// Writes the word for a won position. Returns the winning move, if the word names one.
    fn write_won(&mut self, position: &Position) -> Result<Option<u32>> {
        if position.gcd() == 1 {
            return Ok(self.write_finite(position)?.reply);
        }
        let win = self.node(position)?.wins.first().ok_or_else(contradiction)?;
        let (left, bytes) = (win.left.clone(), 32 * win.left.multiplicity() as usize);
        let (is_new, lost) = match (left.gcd(), win.start) {
            (1, None) => (self.prover.list(&left), Lost::Searched(left)),
            (1, Some(start)) => {
                (self.listed.insert(Some(left.clone()), bytes), Lost::Recurrent(left, start))
            }
            _ => (self.listed.insert(Some(left.clone()), bytes), Lost::Infinite(left)),
        };
        self.text.reply(win.mv, is_new);
        if is_new {
            self.stack.push(lost);
        }
        Ok(Some(win.mv))
    }

    fn write_infinite(&mut self, position: &Position) -> Result<()> {
        if position.generators().len() == 1 {
            self.text.word("hutchings");
            return Ok(());
        }
        let (node, gcd) = (self.node(position)?, position.gcd());
        let last = largest_missing_multiple(position) as u32;
        let multiples = (gcd..=last).step_by(gcd as usize);
        if let Some(Pairing { period, start, pairs }) = &node.pairing {
            self.text.word("pairing");
            [period, start]
                .into_iter()
                .chain(pairs.as_flattened())
                .for_each(|&n| self.text.number(n));
            Ok(())
        } else if let (Some(start), Some(repeat)) = (node.start, node.repeat) {
            self.text.word("periodicity");
            self.write_seed(position, &[start, repeat.first, repeat.again])?;
            self.write_moves(position, multiples)
        } else {
            self.text.word("quiet-end");
            self.write_moves(position, multiples)?;
            let gaps =
                (2..=last / gcd).filter(|&mv| node.is_coprime(mv) && !node.leaves_quiet_ender(mv));
            self.write_moves(position, gaps)
        }
    }

    /// Writes a word for each of `numbers` that is a move, and was no reply to an earlier one.
    fn write_moves(
        &mut self,
        position: &Position,
        numbers: impl Iterator<Item = u32>,
    ) -> Result<()> {
        let mut replies = AHashSet::new();
        for mv in numbers.filter(|&number| !position.contains(number)) {
            if !replies.contains(&mv) {
                replies.extend(self.write_won(&position.play(mv)?)?);
            }
        }
        Ok(())
    }

    /// Writes `numbers`, of which the first is the start, then the outcomes below the start.
    fn write_seed(&mut self, position: &Position, numbers: &[u32]) -> Result<()> {
        numbers.iter().for_each(|&number| self.text.number(number));
        let evens = shape::even_gaps(position).ok_or_else(contradiction)?;
        let is_lost = |shape: shape::Shape, odd| Ok(self.write_finite(&shape.at(odd)?)?.is_lost);
        Seed::gather(evens, numbers[0], usize::MAX, is_lost).map(drop)
    }
}
