//! How well profiles tell the winner.

/// The score of the profiles among some starts.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Mixing {
    pub(crate) profiles: u64,
    /// The profiles that both an `N` and a `P` start have.
    pub(crate) mixed: u64,
    /// The starts that are on the side of the majority with their profile.
    pub(crate) best_rule: u64,
}

impl Mixing {
    /// Scores starts, each given as its profile's number and whether it is `N`, by sorting them.
    pub(crate) fn of(starts: &mut [(u32, bool)]) -> Self {
        starts.sort_unstable();
        let mut score = Self::default();
        for alike in starts.chunk_by(|a, b| a.0 == b.0) {
            let losses = alike.partition_point(|&(_, wins)| !wins);
            score.profiles += 1;
            score.mixed += u64::from(0 < losses && losses < alike.len());
            score.best_rule += losses.max(alike.len() - losses) as u64;
        }
        score
    }
}
