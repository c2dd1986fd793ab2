//! The graph that is left once the token has made some moves.

use bitvec::vec::BitVec;

use super::{Graph, Question, Rule};
use crate::solve::Playable;
use crate::{Error, Result};

/// A move is the label of the vertex that it reaches, which becomes the start.
///
/// The graph keeps its vertices. It loses each edge that is crossed or, under the vertex rule, the
/// edges of each vertex that the token leaves.
impl Playable for Graph {
    const MOVES_HOLD_SPACES: bool = true;

    fn pass_turn(question: &mut Question, mv: &str) -> Result<()> {
        mv.clone_into(question.start.as_mut().ok_or_else(no_start)?);
        Ok(())
    }

    fn after<'a>(
        &self,
        Question { rule, start }: &Question,
        moves: impl Iterator<Item = &'a str>,
    ) -> Result<Self> {
        let mut token = self.start_called(start.as_ref().ok_or_else(no_start)?)?;
        let mut used: BitVec = BitVec::repeat(false, rule.items(self));
        if *rule == Rule::Vertex {
            used.set(token, true);
        }
        for label in moves {
            // The neighbours come first, since a look through all the labels is slow.
            let near = self.neighbours(token).find(|&to| self.label(to) == label);
            let to = near.map_or_else(|| self.start_called(label), Ok)?;
            let mut steps = self.steps(token).iter().filter(|step| step.to() == to);
            let step = steps.find(|&&step| !used[rule.item(step)]);
            used.set(rule.item(*step.ok_or_else(|| illegal(self, *rule, token, to))?), true);
            token = to;
        }
        let is_behind = |vertex: usize| vertex != token && used[vertex];
        Ok(self.keeping_edges(|edge, (a, b)| match rule {
            Rule::Edge => !used[edge],
            Rule::Vertex => !is_behind(a) && !is_behind(b),
        }))
    }
}

pub(super) fn no_start() -> Error {
    Error::input("the token needs a start before it can move")
}

/// Says why the token cannot go from one vertex to another.
fn illegal(graph: &Graph, rule: Rule, from: usize, to: usize) -> Error {
    let edge = if graph.is_directed() { "arc" } else { "edge" };
    let way = format!("{edge} from `{}` to `{}`", graph.label(from), graph.label(to));
    Error::input(match rule {
        _ if graph.neighbours(from).all(|neighbour| neighbour != to) => {
            format!("there is no {way}")
        }
        Rule::Edge => format!("every {way} is used up"),
        Rule::Vertex => "the token has already entered that vertex".to_owned(),
    })
}
