//! Times and sizes as people write them.

use std::time::Duration;

pub(crate) const KIB: u64 = 1 << 10;
pub(crate) const MIB: u64 = 1 << 20;
pub(crate) const GIB: u64 = 1 << 30;

const SIZE_UNITS: [(u64, &str); 3] = [(GIB, "GiB"), (MIB, "MiB"), (KIB, "KiB")];
const LONGEST: Duration = Duration::from_secs(7 * 24 * 3600);
const LARGEST: u64 = 1024 * GIB;

/// Reads `500ms`, `1.5s`, `2m` or `1h`.
pub(crate) fn parse_time(text: &str) -> Result<Duration, String> {
    match quantity(text, micros_in).map(Duration::from_micros) {
        Some(time) if !time.is_zero() && time <= LONGEST => Ok(time),
        Some(_) => Err(format!("`{text}` must be more than 0 and at most a week")),
        None => Err(format!(
            "`{text}` is not a time; write a number and a unit, such as 500ms or 1.5s"
        )),
    }
}

/// Reads `64MiB`. Contest statements say MB and mean MiB, so `MB` and `M` are binary too.
pub(crate) fn parse_size(text: &str) -> Result<u64, String> {
    match quantity(text, bytes_in) {
        Some(size @ 1..=LARGEST) => Ok(size),
        Some(_) => Err(format!("`{text}` must be more than 0 and at most 1024GiB")),
        None => Err(format!(
            "`{text}` is not a size; write a number and a unit, such as 256MiB"
        )),
    }
}

fn micros_in(unit: &str) -> Option<u64> {
    match unit {
        "ms" => Some(1_000),
        "s" | "sec" | "second" | "seconds" => Some(1_000_000),
        "m" | "min" => Some(60_000_000),
        "h" => Some(3_600_000_000),
        _ => None,
    }
}

fn bytes_in(unit: &str) -> Option<u64> {
    match unit {
        "b" => Some(1),
        "k" | "kb" | "kib" => Some(KIB),
        "m" | "mb" | "mib" => Some(MIB),
        "g" | "gb" | "gib" => Some(GIB),
        _ => None,
    }
}

/// Reads a number and a unit. `scale_of` gives the size of each unit that is allowed.
fn quantity(text: &str, scale_of: fn(&str) -> Option<u64>) -> Option<u64> {
    let text = text.trim().to_ascii_lowercase();
    let unit_start = text.find(|c: char| !c.is_ascii_digit() && c != '.')?;
    let (number, unit) = text.split_at(unit_start);
    let number: f64 = number.parse().ok()?;
    let scale = scale_of(unit.trim())?;
    Some((number * scale as f64).round() as u64)
}

/// The shortest text that [`parse_time`] reads back as `time`.
pub(crate) fn show_time(time: Duration) -> String {
    let micros = time.as_micros() as f64;
    if micros >= 1e6 {
        format!("{}s", micros / 1e6)
    } else {
        format!("{}ms", micros / 1e3)
    }
}

/// The shortest text that [`parse_size`] reads back as `bytes`.
pub(crate) fn show_size(bytes: u64) -> String {
    for (unit, name) in SIZE_UNITS {
        if bytes > 0 && bytes.is_multiple_of(unit) {
            return format!("{}{name}", bytes / unit);
        }
    }
    format!("{bytes}B")
}

/// A measured size, rounded for reading.
pub(crate) fn show_rounded_size(bytes: u64) -> String {
    for (unit, name) in SIZE_UNITS {
        if bytes >= unit {
            return format!("{:.1} {name}", bytes as f64 / unit as f64);
        }
    }
    format!("{bytes} B")
}

/// `1 test`, `2 tests`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_what_people_type() {
        assert_eq!(parse_time("1.5 S"), Ok(Duration::from_millis(1500)));
        assert_eq!(parse_time("500ms"), Ok(Duration::from_millis(500)));
        assert_eq!(parse_size("256 MB"), Ok(256 * MIB));
        assert_eq!(parse_size("0.5GiB"), Ok(512 * MIB));
    }

    #[test]
    fn refuses_what_is_ambiguous_or_absurd() {
        for text in [
            "1",
            "",
            "s",
            "-1s",
            "0s",
            "1e9s",
            "1,5s",
            "99999999999999999999999h",
        ] {
            assert!(parse_time(text).is_err(), "{text}");
        }
        for text in ["256", "0MiB", "9999GiB", "1 MiB 2"] {
            assert!(parse_size(text).is_err(), "{text}");
        }
    }

    #[test]
    fn shown_values_read_back() {
        for micros in [1, 1_500, 250_000, 1_200_000, 61_000_000] {
            let time = Duration::from_micros(micros);
            assert_eq!(parse_time(&show_time(time)), Ok(time));
        }
        for bytes in [1, 1025, 64 * KIB, 1536 * MIB] {
            assert_eq!(parse_size(&show_size(bytes)), Ok(bytes));
        }
    }
}
