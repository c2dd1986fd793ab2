//! A dyadic number in a checkpoint: its numerator and its denominator.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::values::Dyadic;

pub(crate) fn serialize<S: Serializer>(number: &Dyadic, serializer: S) -> Result<S::Ok, S::Error> {
    (number.numerator(), number.denominator()).serialize(serializer)
}

pub(crate) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Dyadic, D::Error> {
    let (numerator, denominator) = Deserialize::deserialize(deserializer)?;
    Dyadic::new(numerator, denominator).map_err(Error::custom)
}
