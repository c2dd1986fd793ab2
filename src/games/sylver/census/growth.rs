//! How the censuses grow. These are fits to measured runs, and serve only for estimates.

use super::CensusOptions;
use super::branch::least_genus;
use crate::census::Size;

/// What the time to count one Frobenius number to `max_genus` is proportional to.
pub(super) fn counting_work(frobenius: u32, max_genus: u32) -> f64 {
    let families = 1.16_f64.powi(frobenius as i32) * if frobenius % 2 == 1 { 1.6 } else { 1.0 };
    // A family's branches are bounded by its open numbers, and by the gaps that it may add.
    let by_numbers = 0.02 * 1.1_f64.powi(frobenius as i32);
    let by_gaps = 1.4_f64.powi((max_genus - least_genus(frobenius)) as i32);
    families / (1.0 / by_numbers + 1.0 / by_gaps)
}

/// About how many semigroups of the census have this genus.
fn semigroups(genus: u32, options: &CensusOptions) -> f64 {
    let share = options.max_frobenius.map_or(1.0, |most| {
        // With a small multiplicity, the same Frobenius number allows fewer gaps.
        let is_thin = options.max_multiplicity.is_some_and(|multiplicity| multiplicity <= most / 8);
        share_up_to(if is_thin { most - most / 10 } else { most }, genus)
    });
    share * semigroups_of_multiplicity(genus, options.max_multiplicity)
}

/// About what share of a genus has a Frobenius number up to `most`. Of the semigroups with F < 2m,
/// C(k, genus − k) have m = k + 1, and their F is taken to be 2k.
fn share_up_to(most: u32, genus: u32) -> f64 {
    let (mut within, mut all, mut binomial) = (0.0, 0.0, 1.0);
    for k in genus.div_ceil(2)..=genus {
        within += if k <= (most / 2).max(1) { binomial } else { 0.0 };
        all += binomial;
        let [k, g] = [k, genus].map(f64::from);
        binomial *= (k + 1.0) * (g - k) / ((2.0 * k - g + 1.0) * (2.0 * k - g + 2.0));
    }
    within / all
}

fn semigroups_of_multiplicity(genus: u32, most: Option<u32>) -> f64 {
    let genus = f64::from(genus);
    let all = 3.0 * 1.62_f64.powf(genus);
    let Some(most) = most else { return all };
    // Kunz coordinates share the gaps among the residues, nearly evenly.
    let ways = (1..most.min(genus as u32) - 1).map(|k| 0.4 * (genus + f64::from(k)) / f64::from(k));
    1.0 / (1.0 / all + 1.0 / ways.product::<f64>())
}

/// The size of the stage of one genus, with the memory that its P-positions take.
pub(super) fn size_of_genus(genus: u32, options: &CensusOptions) -> Size {
    let rows = semigroups(genus.max(2), options);
    let (length, is_bounded) =
        (f64::from(genus), options.max_multiplicity.is_some_and(|most| most < genus / 2));
    let (cost, lost, bytes) = match is_bounded {
        // A P-position tries every move, on sets of as many words.
        true => (length * (length / 32.0 + 1.0) / 64.0, 0.035, length / 2.0),
        // From genus 32 the sets take two words, and the layers leave the cache.
        false => (
            (length / 8.0 - 3.0).max(1.0),
            [0.035, 0.11][genus as usize % 2],
            (length / 3.0).max(12.0),
        ),
    };
    let stored = if options.count_only { 0.0 } else { rows * lost };
    Size { work: rows * cost, rows, stored, memory_bytes: stored * bytes }
}

#[cfg(feature = "cli")]
impl CensusOptions {
    /// The census with the tighter of its bounds lowered. That is by 2, since odd and even ones differ.
    pub(crate) fn smaller(&self) -> Option<Self> {
        let lowered = |bound: u32| (bound > 2).then(|| bound - 2);
        Some(match self.max_frobenius.filter(|&most| most <= self.last_genus() * 3 / 2) {
            Some(most) => Self { max_frobenius: Some(lowered(most)?), ..self.clone() },
            None => Self { max_genus: lowered(self.last_genus())?, ..self.clone() },
        })
    }

    /// The size of a census that visits its semigroups.
    pub(crate) fn size(&self) -> Size {
        let mut whole = Size::default();
        for genus in 1..=self.last_genus() {
            let Size { work, rows, stored, memory_bytes } = size_of_genus(genus, self);
            (whole.work, whole.rows) = (whole.work + work, whole.rows + rows);
            if genus < self.last_genus() {
                whole.stored += stored;
                // The last layer is made while the list of its positions is held too.
                whole.memory_bytes +=
                    memory_bytes * if genus + 1 < self.last_genus() { 1.0 } else { 1.7 };
            }
        }
        whole
    }
}
