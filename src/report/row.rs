//! One result: named cells in order, and perhaps a picture.

use std::borrow::Cow;

use super::Cell;

/// One result: named cells, in the order of their columns.
///
/// The rows of one stream should have the same fields, with [`Cell::Null`] where one does not apply.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Row {
    fields: Vec<(Cow<'static, str>, Cell)>,
    picture: Option<String>,
}

impl Row {
    /// A row with no fields.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a field at the end.
    #[must_use]
    pub fn with(mut self, name: impl Into<Cow<'static, str>>, cell: impl Into<Cell>) -> Self {
        self.push(name, cell);
        self
    }

    /// Adds a field at the end.
    pub fn push(&mut self, name: impl Into<Cow<'static, str>>, cell: impl Into<Cell>) {
        self.push_cell(name.into(), cell.into());
    }

    /// Rows are built in hundreds of places, which share this one copy.
    #[inline(never)]
    fn push_cell(&mut self, name: Cow<'static, str>, cell: Cell) {
        if self.fields.is_empty() {
            self.fields.reserve(10);
        }
        self.fields.push((name, cell));
    }

    /// Adds the fields of `other` at the end.
    #[must_use]
    pub fn followed_by(mut self, other: Self) -> Self {
        self.fields.extend(other.fields);
        self.picture = self.picture.or(other.picture);
        self
    }

    /// Takes off the last field, if it is called `name`, as a row of its own.
    #[cfg(feature = "cli")]
    pub(crate) fn take_last(&mut self, name: &str) -> Self {
        let last = self.fields.pop_if(|(last, _)| last == name);
        Self { fields: Vec::from_iter(last), picture: None }
    }

    /// Attaches lines of text that the table format prints under the row, and the others leave out.
    #[must_use]
    pub fn with_picture(mut self, picture: impl Into<String>) -> Self {
        self.picture = Some(picture.into());
        self
    }

    /// The cell of the field called `name`.
    pub fn get(&self, name: &str) -> Option<&Cell> {
        self.fields().find(|&(field, _)| field == name).map(|(_, cell)| cell)
    }

    /// The names and cells, in order.
    pub fn fields(&self) -> impl ExactSizeIterator<Item = (&str, &Cell)> + Clone {
        self.fields.iter().map(|(name, cell)| (name.as_ref(), cell))
    }

    /// The names, in order.
    pub fn names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.fields().map(|(name, _)| name)
    }

    /// The fields with these `names`, in that order. One that it lacks is null.
    pub(super) fn selected(&self, names: &[String]) -> Self {
        let field =
            |name: &String| (name.clone().into(), self.get(name).cloned().unwrap_or(Cell::Null));
        Self { fields: names.iter().map(field).collect(), picture: None }
    }

    pub(crate) fn heap_bytes(&self) -> usize {
        let cells: usize = self.fields.iter().map(|(name, cell)| name.len() + cell.bytes()).sum();
        let slots = self.fields.capacity() * size_of::<(Cow<str>, Cell)>();
        slots + cells + self.picture.as_ref().map_or(0, String::capacity)
    }

    pub(crate) fn into_fields(self) -> impl Iterator<Item = (Cow<'static, str>, Cell)> {
        self.fields.into_iter()
    }

    pub(crate) fn picture(&self) -> Option<&str> {
        self.picture.as_deref()
    }
}
