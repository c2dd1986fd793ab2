//! Games as bare trees, with every operation straight from its definition.

use std::collections::HashMap;

use lastmove::values::{Value, Values};

use crate::common::Random;

/// A game form: an index into [`Trees`].
pub type Tree = usize;

#[derive(Default)]
pub struct Trees {
    forms: Vec<[Vec<Tree>; 2]>,
    index: HashMap<[Vec<Tree>; 2], Tree>,
    order: HashMap<(Tree, Tree), bool>,
    sums: HashMap<(Tree, Tree), Tree>,
    expansions: HashMap<Value, Tree>,
}

impl Trees {
    pub fn game(&mut self, options: [Vec<Tree>; 2]) -> Tree {
        *self.index.entry(options.clone()).or_insert_with(|| {
            self.forms.push(options);
            self.forms.len() - 1
        })
    }

    /// Whether Left wins `h - g` moving second.
    pub fn le(&mut self, g: Tree, h: Tree) -> bool {
        if let Some(&known) = self.order.get(&(g, h)) {
            return known;
        }
        let answer = !self.forms[g][0].clone().into_iter().any(|left| self.le(h, left))
            && !self.forms[h][1].clone().into_iter().any(|right| self.le(right, g));
        self.order.insert((g, h), answer);
        answer
    }

    pub fn equal(&mut self, g: Tree, h: Tree) -> bool {
        self.le(g, h) && self.le(h, g)
    }

    pub fn sum(&mut self, g: Tree, h: Tree) -> Tree {
        if let Some(&known) = self.sums.get(&(g, h)) {
            return known;
        }
        let options = [0, 1].map(|side| {
            let in_g = self.forms[g][side].clone().into_iter().map(|option| (option, h));
            let in_h = self.forms[h][side].clone().into_iter().map(|option| (g, option));
            in_g.chain(in_h).map(|(g, h)| self.sum(g, h)).collect()
        });
        let sum = self.game(options);
        self.sums.insert((g, h), sum);
        sum
    }

    /// Whether no option of `g` is dominated or reversible.
    pub fn is_reduced(&mut self, g: Tree) -> bool {
        (0..2).all(|side| {
            let options = self.forms[g][side].clone();
            options.iter().enumerate().all(|(index, &option)| {
                let replies = self.forms[option][1 - side].clone();
                let mut no_better = |a, b| if side == 0 { self.le(a, b) } else { self.le(b, a) };
                (0..options.len()).all(|other| other == index || !no_better(option, options[other]))
                    && replies.into_iter().all(|reply| !no_better(reply, g))
            })
        })
    }

    /// The tree of the form that `values` claims to be canonical.
    pub fn expand(&mut self, values: &Values, g: Value) -> Tree {
        if let Some(&known) = self.expansions.get(&g) {
            return known;
        }
        let options = [values.left_options(g).unwrap(), values.right_options(g).unwrap()];
        let options = options.map(|list| list.iter().map(|&o| self.expand(values, o)).collect());
        let tree = self.game(options);
        self.expansions.insert(g, tree);
        tree
    }

    pub fn height(&self, g: Tree) -> u64 {
        let mut heights: Vec<u64> = Vec::new();
        for form in &self.forms[..=g] {
            heights.push(form.iter().flatten().map(|&o| heights[o] + 1).max().unwrap_or(0));
        }
        heights[g]
    }
}

/// Leaves for ordinary games, all-small games, games with rough stops, and games with large nimbers.
pub const ORDINARY: &[&str] =
    &["0", "0", "*", "1", "-1", "2", "-2", "1/2", "-3/4", "^", "v*", "1*2"];
pub const ALL_SMALL: &[&str] =
    &["0", "0", "*", "*2", "*3", "^", "v", "^*", "v*", "^^", "v3*", "^4"];
pub const ROUGH: &[&str] =
    &["0", "1/256", "1/512", "3/512*", "-1/256", "65", "66", "-70", "65^", "*"];
pub const LARGE: &[&str] =
    &["0", "*", "*17", "*18", "*20", "^*19", "v*17", "^18", "v17*", "1*18", "-1"];

/// The text of a random game of at most `depth` levels above `leaves`.
pub fn random_game(random: &mut Random, leaves: &[&str], depth: u32) -> String {
    if depth == 0 || random.below(8) == 0 {
        return leaves[random.below(leaves.len() as u64) as usize].to_owned();
    }
    let [left, right] = [(); 2].map(|()| {
        let options = (0..=random.below(3)).map(|_| random_game(random, leaves, depth - 1));
        options.collect::<Vec<_>>().join(",")
    });
    format!("{{{left}|{right}}}")
}
