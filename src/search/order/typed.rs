//! A typed order, which is an expression: a list of sort keys over features.

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::feature::{Feature, Heuristic, Source};
use super::history::{History, Precedent, Precedents};
use super::keys::{Filled, Inputs, SortKeys};
use super::{Choice, Measurable, MoveOrder};
use crate::game::Game;
use crate::report::expression::{Name, Program};
use crate::{Error, Result};

pub(crate) struct Typed<G: Game> {
    keys: SortKeys,
    /// What each name of the program stands for.
    sources: Vec<Source<G>>,
    /// This and the next are kept only if a feature reads them.
    history: Option<History>,
    precedents: Option<Precedents<G>>,
    seed: u64,
}

impl<G: Measurable> Typed<G> {
    pub(super) fn parse(text: &str) -> Result<Self> {
        let program = Program::parse(text)?;
        let features = Feature::all();
        let sources: Vec<_> =
            program.names().iter().map(|name| bind(name, &features)).collect::<Result<_>>()?;
        let learns = sources.iter().any(|source| matches!(source, Source::Learnt(_)));
        let compares = sources.iter().any(|source| matches!(source, Source::Likeness(_)));
        Ok(Self {
            keys: SortKeys::new(&program)?,
            sources,
            history: learns.then(History::default),
            precedents: compares.then(Precedents::new),
            seed: 0,
        })
    }

    pub(super) fn learns(&self) -> bool {
        self.history.is_some() || self.precedents.is_some()
    }

    /// A copy for one search, whose `random` follows `seed`.
    pub(crate) fn seeded(&self, seed: u64) -> Self {
        Self {
            keys: self.keys.clone(),
            sources: self.sources.clone(),
            history: self.history.clone(),
            precedents: self.precedents.as_ref().map(|_| Precedents::new()),
            seed,
        }
    }
}

fn bind<G: Game>(name: &Name, features: &[Feature<G>]) -> Result<Source<G>> {
    let Some(feature) = features.iter().find(|feature| feature.name == name.word) else {
        let builtin: &[&str] =
            if name.is_called { &["abs", "floor", "if", "max", "min"] } else { &[] };
        let known: Vec<&str> =
            features.iter().map(|feature| feature.name).chain(builtin.iter().copied()).collect();
        return Err(name.unknown("feature", &known));
    };
    if feature.is_function() != name.is_called {
        let needs = if name.is_called { "no argument" } else { "an argument in brackets" };
        return Err(Error::input(format!("`{}` takes {needs}", name.word)).at_column(name.column));
    }
    Ok(feature.source)
}

impl<G: Measurable> MoveOrder<G> for Typed<G> {
    fn sort(&mut self, choice: &mut Choice<G>) {
        let moves = choice.moves().len();
        let mut reader = FeatureReader {
            choice,
            sources: &self.sources,
            history: self.history.as_ref(),
            precedents: self.precedents.as_ref(),
            seed: self.seed,
        };
        self.keys.compute(moves, &mut reader);
        for column in self.keys.columns(moves) {
            choice.sort_by_index(|index| ordinal(column[index]));
        }
    }

    #[inline]
    fn learn(&mut self, choice: &Choice<G>, mv: G::Move, cut_off: bool) {
        if let Some(history) = &mut self.history {
            history.learn(choice.ply(), previous(choice), choice.game().move_number(mv), cut_off);
        }
        if let Some(precedents) = &mut self.precedents {
            precedents.learn(choice, mv, cut_off);
        }
    }
}

/// An integer that sorts as `key` does. An undefined key, such as 0/0, comes last.
#[inline]
fn ordinal(key: f64) -> i64 {
    let magnitude = key.abs().to_bits() as i64;
    if key.is_nan() {
        i64::MAX
    } else if key < 0.0 {
        -magnitude
    } else {
        magnitude
    }
}

fn previous<G: Measurable>(choice: &Choice<G>) -> Option<usize> {
    choice.previous().map(|mv| choice.game().move_number(mv))
}

/// Reads the features of one position.
struct FeatureReader<'a, 'n, G: Game> {
    choice: &'a mut Choice<'n, G>,
    sources: &'a [Source<G>],
    history: Option<&'a History>,
    precedents: Option<&'a Precedents<G>>,
    seed: u64,
}

impl<G: Measurable> Inputs for FeatureReader<'_, '_, G> {
    fn read(&mut self, name: usize, column: &mut [f64]) -> Filled {
        match self.sources[name] {
            Source::Position(read) => {
                column[0] = read(self.choice) as f64;
                return Filled::Shared;
            }
            Source::Move(read) => fill(column, self.choice.moves(), |&mv| read(self.choice, mv)),
            Source::Child(read) => {
                self.choice.scan();
                fill(column, self.choice.children(), |child| read(self.choice, child));
            }
            Source::Likeness(likeness) => self.compare(likeness, column),
            Source::Index => fill(column, 0.., |index| index),
            Source::Random => self.random(column),
            Source::Survivors => self.survivors(column),
            Source::Learnt(heuristic) => self.recall(heuristic, column),
            Source::Function(_) => unreachable!("`bind` admits a function only where it is called"),
        }
        Filled::PerMove
    }

    fn call(&mut self, name: usize, arguments: &mut [f64]) {
        if let Source::Function(apply) = self.sources[name] {
            for argument in arguments {
                *argument = apply(self.choice, *argument as i64) as f64;
            }
        }
    }
}

impl<G: Measurable> FeatureReader<'_, '_, G> {
    /// Hashes the ply and the legal moves, so that every search meets the same order at the same place.
    fn random(&self, column: &mut [f64]) {
        let hash = |mv, seed| {
            xxh3_64_with_seed(&(self.choice.game().move_number(mv) as u64).to_le_bytes(), seed)
        };
        let place = self
            .choice
            .moves()
            .iter()
            .fold(self.choice.ply() as u64, |sum, &mv| sum.wrapping_add(hash(mv, self.seed)));
        for (cell, &mv) in column.iter_mut().zip(self.choice.moves()) {
            *cell = (hash(mv, place) >> 11) as f64 / (1_u64 << 53) as f64;
        }
    }

    fn survivors(&mut self, column: &mut [f64]) {
        let game = self.choice.game();
        fill(column, 0.., |index: usize| {
            let child = self.choice.scan()[index].clone();
            game.moves(&child)
                .filter(|&reply| !game.is_struck(&self.choice.play(&child, reply)))
                .count() as i64
        });
    }

    fn compare(&self, likeness: fn(&G::Position, &Precedent<G>) -> i64, column: &mut [f64]) {
        let Some(precedents) = self.precedents else { return };
        fill(column, self.choice.moves(), |&mv| {
            let cases = precedents.of(self.choice.game().move_number(mv));
            cases.map(|case| likeness(self.choice.position(), case)).max().unwrap_or(0)
        });
    }

    fn recall(&self, heuristic: Heuristic, column: &mut [f64]) {
        let Some(history) = self.history else { return };
        let moves = self.choice.moves().iter().map(|&mv| self.choice.game().move_number(mv));
        let previous = previous(self.choice);
        let favourite = match heuristic {
            Heuristic::History => return fill(column, moves, |mv| history.of(mv).cut_offs as i64),
            Heuristic::Failures => return fill(column, moves, |mv| history.of(mv).failures as i64),
            Heuristic::Mate => {
                return fill(column, moves, |mv| {
                    (previous.is_some() && history.of(mv).countermove == previous).into()
                });
            }
            Heuristic::Killer => history.killer(self.choice.ply()),
            Heuristic::Countermove => {
                previous.and_then(|previous| history.of(previous).countermove)
            }
        };
        fill(column, moves, |mv| (Some(mv) == favourite).into());
    }
}

#[inline]
fn fill<T>(
    column: &mut [f64],
    items: impl IntoIterator<Item = T>,
    mut feature: impl FnMut(T) -> i64,
) {
    column.iter_mut().zip(items).for_each(|(cell, item)| *cell = feature(item) as f64);
}
