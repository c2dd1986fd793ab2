//! Values as fields of rows: a condition compares and adds them as games, however they are spelt.

use std::sync::{Arc, Mutex};

use super::{Dyadic, Spelling, Values};
use crate::Result;
use crate::report::Kind;
use crate::report::expression::fraction;
use crate::run::{Run, lock};

/// A context serves for the next comparison too, until it has taken this much.
const KEPT_BYTES: u64 = 1 << 20;

/// The kind of a field of canonical forms in `spelling`.
pub(crate) fn value_kind(run: &Run, spelling: Spelling) -> Kind {
    let scratch = Arc::new(Scratch { run: run.clone(), kept: Mutex::default() });
    let [reading, ordering, subtracting] = [(); 3].map(|()| Arc::clone(&scratch));
    let respell =
        move |text: &str| reading.with(|values| values.spell(values.parse(text)?, spelling));
    let difference = move |g: &str, h: &str| {
        subtracting.with(|values| {
            values.spell(values.difference(values.parse(g)?, values.parse(h)?)?, spelling)
        })
    };
    Kind::notation("a game value, such as '{1|-1}'", respell)
        .with_arithmetic(move |g, h| ordering.with(|values| at_most(values, g, h)), difference)
}

fn at_most(values: &Values, g: &str, h: &str) -> Result<bool> {
    let exact = |stop: Dyadic| fraction::parse(&stop.to_string());
    // A fraction such as 1/3 is no game. It is never a stop, so the stops tell.
    let is_no_game = |text: &str| text.parse::<Dyadic>().is_err();
    Ok(match (fraction::parse(g), fraction::parse(h)) {
        (Some(x), Some(y)) => x <= y,
        (x @ Some(_), None) if is_no_game(g) => x < exact(values.stops(values.parse(h)?).1),
        (None, y @ Some(_)) if is_no_game(h) => exact(values.stops(values.parse(g)?).0) < y,
        _ => values.le(values.parse(g)?, values.parse(h)?)?,
    })
}

/// Contexts for work whose values need not outlive it.
struct Scratch {
    run: Run,
    kept: Mutex<Option<Values>>,
}

impl Scratch {
    fn with<T>(&self, work: impl FnOnce(&Values) -> Result<T>) -> Result<T> {
        let mut kept = lock(&self.kept);
        let values = kept.take().unwrap_or_else(|| Values::new(&self.run));
        let result = work(&values);
        *kept = (values.memory_bytes() < KEPT_BYTES).then_some(values);
        result
    }
}
