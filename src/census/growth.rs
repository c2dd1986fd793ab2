//! How a census grows with its bound, which is what its estimates rest on.

/// The size of a census, or of a stage. Only `memory_bytes` has a unit: the others are to be compared
/// with those of the same census under another bound.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Size {
    /// What its time is proportional to.
    pub(crate) work: f64,
    /// Likewise its listing.
    pub(crate) rows: f64,
    /// Likewise the checkpoint of its totals.
    pub(crate) stored: f64,
    /// The peak of its tables.
    pub(crate) memory_bytes: f64,
}

impl std::ops::Mul<f64> for Size {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        let Self { work, rows, stored, memory_bytes } = self;
        let [work, rows, stored, memory_bytes] =
            [work, rows, stored, memory_bytes].map(|it| it * factor);
        Self { work, rows, stored, memory_bytes }
    }
}

/// The share that each stage has of all their `works`.
pub(crate) fn shares(works: impl IntoIterator<Item = f64>) -> std::vec::IntoIter<f64> {
    let mut works = Vec::from_iter(works);
    let whole: f64 = works.iter().sum();
    works.iter_mut().for_each(|work| *work /= whole);
    works.into_iter()
}
