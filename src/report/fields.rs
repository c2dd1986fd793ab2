//! The fields of a stream of rows, known before its first row.

use std::borrow::Cow;

use super::{Cell, Kind, Row, Scalar, Sink};

/// The name and the kind of each field, in order. They give a header where there is no row, their
/// types to a typed format, and their meanings to a [`Condition`](super::Condition).
#[derive(Clone, Default)]
pub(crate) struct Fields(Vec<Field>);

#[derive(Clone)]
struct Field {
    name: Cow<'static, str>,
    kind: Kind,
    is_shared: bool,
}

impl Fields {
    pub(crate) fn new() -> Self {
        Self::default()
    }

    /// Adds fields of one kind at the end.
    pub(crate) fn with(self, names: &[&'static str], kind: Kind) -> Self {
        names.iter().fold(self, |fields, &name| fields.with_one(name.into(), kind.clone()))
    }

    pub(crate) fn with_one(mut self, name: Cow<'static, str>, kind: Kind) -> Self {
        self.0.push(Field { name, kind, is_shared: false });
        self
    }

    /// Adds fields of whole numbers at the end.
    pub(crate) fn numbers(self, names: &[&'static str]) -> Self {
        self.with(names, Kind::number())
    }

    /// Adds fields of other numbers at the end.
    pub(crate) fn numbers_as(self, scalar: Scalar, names: &[&'static str]) -> Self {
        self.with(names, Kind::number().held_as(scalar))
    }

    /// Adds the fields of `counters`, which hold numbers or lists of them, at the end.
    pub(crate) fn numbers_of(self, counters: Row) -> Self {
        counters.into_fields().fold(self, |fields, (name, cell)| {
            let number = Kind::number().held_as(Scalar::of(&cell).unwrap_or(Scalar::Integer));
            let is_list = matches!(cell, Cell::List(_));
            fields.with_one(name, if is_list { Kind::sequence(number) } else { number })
        })
    }

    /// Adds fields of text at the end, which no condition reads.
    #[cfg(feature = "cli")]
    pub(crate) fn texts(self, names: &[&'static str]) -> Self {
        self.with(names, Kind::label())
    }

    /// Adds the fields of `names` if they are `wanted`.
    pub(crate) fn with_if(self, wanted: bool, names: &[&'static str], kind: Kind) -> Self {
        if wanted { self.with(names, kind) } else { self }
    }

    pub(crate) fn followed_by(mut self, other: Self) -> Self {
        self.0.extend(other.0);
        self
    }

    /// Says that the objects of one class in a listing agree in the fields of these `names`.
    pub(crate) fn shared(mut self, names: &[&str]) -> Self {
        self.0.iter_mut().for_each(|field| field.is_shared = names.contains(&&*field.name));
        self
    }

    pub(crate) fn names(&self) -> Vec<&str> {
        self.0.iter().map(|field| &*field.name).collect()
    }

    /// The name of each field, and whether the objects of a class share it.
    pub(crate) fn sharing(&self) -> impl Iterator<Item = (&str, bool)> {
        self.0.iter().map(|field| (&*field.name, field.is_shared))
    }

    pub(super) fn kind(&self, name: &str) -> Option<&Kind> {
        self.0.iter().find(|field| field.name == name).map(|field| &field.kind)
    }

    /// Tells `sink` the type of each.
    pub(crate) fn declare_to(&self, sink: &mut dyn Sink) {
        self.0.iter().for_each(|field| sink.declare(&field.name, field.kind.holds));
    }
}
