//! The regions that a reading leaves over, drawn.

use super::{MixedClass, ReadingTotals};
use crate::Result;
use crate::games::domineering::gallery::{Exhibit, Gallery};

impl ReadingTotals {
    fn gallery(&self) -> Gallery {
        let title = match self.smallest_mixed.first() {
            Some(class) => format!("The first regions that {} confuses, of {} cells", self.reading, class.cells),
            None => format!("No two values are confused by {}", self.reading),
        };
        let exhibits = |class: &MixedClass| class.regions.iter().map(|(grid, value)| Exhibit::new(grid, value)).collect();
        Gallery { title, sets: self.smallest_mixed.iter().map(exhibits).collect() }
    }

    pub(super) fn picture(&self) -> String {
        self.gallery().to_text()
    }

    /// An SVG picture of [`Self::smallest_mixed`], a class to a line, with each region's value.
    ///
    /// # Errors
    /// If it cannot be drawn.
    pub fn plot(&self) -> Result<String> {
        self.gallery().to_svg()
    }
}
