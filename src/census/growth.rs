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

/// The share that each stage has of all their `works`.
pub(crate) fn shares(works: impl IntoIterator<Item = f64>) -> std::vec::IntoIter<f64> {
    let mut works = Vec::from_iter(works);
    let whole: f64 = works.iter().sum();
    works.iter_mut().for_each(|work| *work /= whole);
    works.into_iter()
}
