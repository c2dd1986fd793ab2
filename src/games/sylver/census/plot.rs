//! The plot of a census of semigroups.

use super::{CensusOptions, GenusTotals};
use crate::Result;
use crate::report::plot::Chart;

impl CensusOptions {
    /// An SVG chart of the `genera` that this census gave: how the counts grow, and what share are P-positions.
    ///
    /// # Errors
    /// If it cannot be drawn.
    pub fn plot(&self, genera: &[GenusTotals]) -> Result<String> {
        let series = |figure: fn(&GenusTotals) -> Option<f64>| {
            genera.iter().filter_map(move |it| Some((f64::from(it.genus), figure(it)?)))
        };
        let bounds = Self { by: Vec::new(), ..self.clone() }.scope_in_words().to_string();
        let counts = Chart::new(&format!("Numerical semigroups{bounds}"), "genus", "count").log_y();
        let semigroups = series(|it| Some(it.semigroups as f64));
        if self.count_only {
            return counts.line("semigroups", semigroups).to_svg();
        }
        // Some genera have no P-position, which a line on this axis would hide.
        let counts = counts
            .points("P-positions", series(|it| Some(it.p_positions? as f64)))
            .line("semigroups", semigroups)
            .line("enders", series(|it| Some(it.irreducible? as f64)));
        let share = series(|it| Some(100.0 * it.p_positions? as f64 / it.semigroups.max(1) as f64));
        let shares = Chart::new("Sylver Coinage: positions that are lost", "genus", "per cent");
        Chart::stack(&[counts, shares.line("P-positions", share)])
    }
}
