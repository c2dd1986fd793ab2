//! JSON Lines, as `--format json` writes them: one object a line, with a position in one field.

use serde_json::{Map, Value};

use crate::{Error, Result};

/// The text of the first of the fields `names`, if `line` starts as a JSON object does.
///
/// A list of numbers comes with spaces between them, as in CSV.
pub(crate) fn json_field(line: &str, names: &[&str]) -> Option<Result<String>> {
    is_object(line).then(|| field(line, names))
}

/// The text in the field `name`, likewise. Null is the empty text.
pub(super) fn json_text(line: &str, name: &str) -> Option<Result<String>> {
    is_object(line).then(|| {
        match object(line)?.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)) {
            Some((_, Value::String(text))) => Ok(text.clone()),
            Some((_, Value::Null)) => Ok(String::new()),
            _ => Err(Error::input(format!("this JSON object has no text in a field `{name}`"))),
        }
    })
}

fn is_object(line: &str) -> bool {
    line.strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with('"'))
}

fn object(line: &str) -> Result<Map<String, Value>> {
    serde_json::from_str(line).map_err(|error| {
        Error::input("this JSON is not one whole object on a line, as `jq -c` writes it")
            .at_column(line.char_indices().take_while(|&(at, _)| at < error.column()).count())
    })
}

fn field(line: &str, names: &[&str]) -> Result<String> {
    let object = object(line)?;
    let names = || names.iter().chain(&["position"]);
    let named = |name: &&str| object.iter().find(|(key, _)| key.eq_ignore_ascii_case(name));
    match names().find_map(named) {
        Some((_, Value::String(text))) => Ok(text.clone()),
        // Any other number may have been rounded.
        Some((_, Value::Number(number))) if !number.is_f64() => Ok(number.to_string()),
        Some((_, Value::Array(items))) if items.iter().all(Value::is_u64) => {
            Ok(Vec::from_iter(items.iter().map(Value::to_string)).join(" "))
        }
        Some((key, _)) => Err(Error::input(format!("the JSON field `{key}` holds no position"))),
        None => {
            let name = names().next().unwrap_or(&"position");
            Err(Error::input(format!("this JSON object has no field `{name}`: give one that name")))
        }
    }
}
