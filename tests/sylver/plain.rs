//! The rules and a search with no shortcut, on lists of gaps.

use std::collections::HashMap;

/// The gaps up to `bound` of the sums of `generators`.
pub fn gaps(generators: &[u32], bound: u32) -> Vec<u32> {
    let mut member = vec![true];
    for n in 1..=bound {
        member.push(generators.iter().any(|&g| g <= n && member[(n - g) as usize]));
    }
    (1..=bound).filter(|&n| !member[n as usize]).collect()
}

pub fn play(gaps: &[u32], x: u32) -> Vec<u32> {
    let stays = |&gap: &u32| (0..=gap / x).all(|k| gaps.binary_search(&(gap - k * x)).is_ok());
    gaps.iter().copied().filter(stays).collect()
}

#[derive(Default)]
pub struct Plain(HashMap<Vec<u32>, bool>);

impl Plain {
    pub fn wins(&mut self, gaps: Vec<u32>) -> bool {
        if let Some(&known) = self.0.get(&gaps) {
            return known;
        }
        let wins = gaps[1..].iter().any(|&x| !self.wins(play(&gaps, x)));
        self.0.insert(gaps, wins);
        wins
    }

    pub fn winning_moves(&mut self, gaps: &[u32]) -> Vec<u32> {
        gaps[1..].iter().copied().filter(|&x| !self.wins(play(gaps, x))).collect()
    }
}
