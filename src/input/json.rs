//! JSON Lines, as `--format json` writes them: one object a line, with a position in one field.

use serde_json::{Map, Value};

use crate::{Error, Result};

/// The text of the first of the fields `names`, if `line` starts as a JSON object does.
///
/// A list of numbers comes with spaces between them, as in CSV.
pub(crate) fn json_field(line: &str, names: &[&str]) -> Option<Result<String>> {
    let is_object = line.strip_prefix('{')?.trim_start().starts_with('"');
    is_object.then(|| field(line, names))
}

fn field(line: &str, names: &[&str]) -> Result<String> {
    let object: Map<String, Value> = serde_json::from_str(line).map_err(|error| {
        Error::input("this JSON is not one whole object on a line, as `jq -c` writes it")
            .at_column(line.char_indices().take_while(|&(at, _)| at < error.column()).count())
    })?;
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
