//! Sizes and times as people type them.

use std::time::Duration;

/// Splits `1.5 GiB` into its number and its unit, in lower case.
fn split(text: &str) -> Option<(f64, String)> {
    let text = text.trim();
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let number = number.trim().parse().ok().filter(|number: &f64| *number >= 0.0)?;
    Some((number, unit.to_lowercase()))
}

/// Reads `4GiB` or `4G` as a power of 1,024, `4GB` as a power of 1,000, and a bare number as bytes.
pub(super) fn parse_bytes(text: &str) -> Result<u64, String> {
    let read = || {
        let (number, unit) = split(text)?;
        let power = ["k", "m", "g", "t"].iter().position(|prefix| unit.starts_with(prefix));
        let scale = match (power, unit.get(1..)) {
            (Some(power), Some("" | "i" | "ib")) => 1024_f64.powi(power as i32 + 1),
            (Some(power), Some("b")) => 1000_f64.powi(power as i32 + 1),
            _ if unit.is_empty() || unit == "b" => 1.0,
            _ => return None,
        };
        Some((number * scale) as u64)
    };
    match read() {
        Some(bytes) if bytes >= 1 << 16 => Ok(bytes),
        Some(bytes) => Err(format!("{bytes} bytes is too little; give a unit, as in 512MiB")),
        None => Err("expected a size such as 512MiB or 4GiB".to_owned()),
    }
}

/// Reads `500ms`, `90s`, `5m`, `1.5h` or `2d`, and a bare number as seconds.
pub(super) fn parse_duration(text: &str) -> Result<Duration, String> {
    let read = || {
        let (number, unit) = split(text)?;
        let seconds = match unit.as_str() {
            "ms" => 0.001,
            "" | "s" | "sec" | "second" | "seconds" => 1.0,
            "m" | "min" | "minute" | "minutes" => 60.0,
            "h" | "hour" | "hours" => 3600.0,
            "d" | "day" | "days" => 86400.0,
            _ => return None,
        };
        Duration::try_from_secs_f64(number * seconds).ok()
    };
    read().ok_or_else(|| "expected a time such as 500ms, 90s, 5m or 2h".to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_are_binary_unless_spelt_as_decimal() {
        for (text, bytes) in [("4GiB", 4 << 30), ("1.5 m", 3 << 19), ("2MB", 2_000_000)] {
            assert_eq!(parse_bytes(text), Ok(bytes));
        }
        for text in ["", "4", "-1G", "4GiBs", "lots", "4é"] {
            assert!(parse_bytes(text).is_err(), "{text}");
        }
    }

    #[test]
    fn times_take_a_unit_or_are_seconds() {
        for (text, millis) in [("90s", 90_000), ("0.5", 500), ("2m", 120_000), ("20ms", 20)] {
            assert_eq!(parse_duration(text), Ok(Duration::from_millis(millis)));
        }
        for text in ["", "-1s", "soon", "99999999999999999999999d"] {
            assert!(parse_duration(text).is_err(), "{text}");
        }
    }
}
