//! The vertices of a file that calls them by labels.
//!
//! Labels are names, never indices. The vertices are put in order at the end: those whose labels
//! are integers ascending, and then the others as they first appeared.

use std::borrow::Cow;

use ahash::AHashMap;
use unicode_normalization::UnicodeNormalization;

use super::{ReadOptions, number};
use crate::games::geography::Graph;
use crate::games::geography::graph::check_vertex_count;
use crate::{Error, Result};

/// The vertex of each label, numbered in the order of reading.
#[derive(Default)]
pub(super) struct Labels {
    /// Keyed by Unicode's composed form (NFC), so that `é` is one letter however it is encoded.
    vertices: AHashMap<Box<str>, u32>,
    /// How a label was typed, if never in that form.
    typed: AHashMap<u32, Box<str>>,
}

fn composed(label: &str) -> Cow<'_, str> {
    if label.is_ascii() { label.into() } else { label.nfc().collect() }
}

impl Labels {
    /// The vertex of `label`, which is added if it is new.
    pub(super) fn add(&mut self, label: &str) -> Result<u32> {
        let key = composed(label);
        if let Some(&known) = self.vertices.get(&*key) {
            if !self.typed.is_empty() && key == label {
                self.typed.remove(&known);
            }
            return Ok(known);
        }
        let vertex = self.vertices.len() as u32;
        check_vertex_count(u64::from(vertex) + 1)?;
        if key != label {
            self.typed.insert(vertex, label.into());
        }
        self.vertices.insert(key.into(), vertex);
        Ok(vertex)
    }

    pub(super) fn vertex(&self, label: &str) -> Option<u32> {
        self.vertices.get(&*composed(label)).copied()
    }

    /// The label of `vertex`, for a message. It takes linear time.
    pub(super) fn of(&self, vertex: u32) -> &str {
        self.iter().find(|&(_, known)| known == vertex).map_or("", |(label, _)| label)
    }

    pub(super) fn count(&self) -> usize {
        self.vertices.len()
    }

    /// Each label with its vertex, in no fixed order.
    pub(super) fn iter(&self) -> impl Iterator<Item = (&str, u32)> {
        self.vertices.iter().map(|(label, &vertex)| (&**label, vertex))
    }

    /// The graph with these edges. The vertices of `earliest` count as the first to have appeared.
    pub(super) fn into_graph(
        self,
        mut edges: Vec<[u32; 2]>,
        earliest: &[u32],
        options: ReadOptions,
    ) -> Result<Graph> {
        let Self { vertices, mut typed } = self;
        let mut vertices: Vec<(Box<str>, u32)> = vertices.into_iter().collect();
        vertices.sort_by_cached_key(|(label, vertex)| {
            let rank = earliest.iter().position(|early| early == vertex);
            (integer(label).unwrap_or(i128::MAX), rank.unwrap_or(usize::MAX), *vertex)
        });
        check_spellings(&vertices)?;
        let mut renumbered = vec![0; vertices.len()];
        for (new, &(_, old)) in vertices.iter().enumerate() {
            renumbered[old as usize] = new as u32;
        }
        for vertex in edges.as_flattened_mut() {
            *vertex = renumbered[*vertex as usize];
        }
        let labels = vertices.into_iter().map(|(key, old)| typed.remove(&old).unwrap_or(key));
        let labels = labels.collect();
        let graph = Graph::assemble(options.directed, renumbered.len(), edges).labelled(labels);
        Ok(options.apply_repeats(graph))
    }
}

/// Refuses sorted labels among which one number is spelt in two ways, such as `2` and `2.0`.
/// Strings of digits such as `01` and `1` are distinct names.
fn check_spellings(vertices: &[(Box<str>, u32)]) -> Result<()> {
    let is_digits = |label: &str| label.parse::<i128>().is_ok();
    let mut neighbours = vertices.windows(2).map(|pair| (&*pair[0].0, &*pair[1].0));
    let clash = neighbours.find(|&(a, b)| {
        is_digits(a) != is_digits(b) && integer(a).is_some() && integer(a) == integer(b)
    });
    clash.map_or(Ok(()), |(a, b)| {
        Err(Error::input(format!(
            "`{a}` and `{b}` may be one vertex or two: spell them alike, or rename one"
        )))
    })
}

/// The integer that a label spells, also as a spreadsheet or numpy may: `−3`, `3.0` or `3e+00`.
pub(super) fn integer(label: &str) -> Option<i128> {
    label.parse().ok().or_else(|| {
        let number = label.contains(['.', '+', '\u{2212}']).then(|| number(label))??;
        (number.fract() == 0.0 && number.abs() < 1e15).then_some(number as i128)
    })
}
