//! The built-in ways to compare an output with its answer, and their names.

use std::fmt;
use std::str::FromStr;

use super::spacing::Spacing;

#[derive(Debug, Clone, PartialEq, Default)]
pub(crate) enum Comparison {
    /// Ignores blanks at line ends, CR before LF, and blank lines at the end.
    #[default]
    Lines,
    /// Ignores the kind and amount of white space.
    Tokens,
    Exact,
    /// As `Tokens`, with this absolute or relative error allowed in numbers.
    Float(f64),
    /// Kattis's default output validator.
    Kattis(KattisFlags),
    /// One of other judges' rules for white space.
    Spacing(Spacing),
}

#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub(crate) struct KattisFlags {
    pub case_sensitive: bool,
    pub space_change_sensitive: bool,
    pub absolute_tolerance: Option<f64>,
    pub relative_tolerance: Option<f64>,
}

impl Comparison {
    /// The same comparison with white space ignored, unless it already is.
    pub(super) fn without_spacing(&self) -> Option<Self> {
        match self {
            Self::Lines | Self::Exact | Self::Spacing(_) => Some(Self::Tokens),
            Self::Kattis(flags) if flags.space_change_sensitive => {
                Some(Self::Kattis(KattisFlags {
                    space_change_sensitive: false,
                    ..*flags
                }))
            }
            Self::Tokens | Self::Float(_) | Self::Kattis(_) => None,
        }
    }

    /// Whether blanks at line ends and the last line feed count.
    pub(super) fn checks_line_ends(&self) -> bool {
        match self {
            Self::Exact => true,
            Self::Spacing(rule) => rule.counts_every_blank(),
            Self::Kattis(flags) => flags.space_change_sensitive,
            Self::Lines | Self::Tokens | Self::Float(_) => false,
        }
    }
}

impl FromStr for Comparison {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let lower = text.trim().to_ascii_lowercase();
        let (name, argument) = match lower.split_once(':') {
            Some((name, argument)) => (name.trim(), Some(argument.trim())),
            None => (lower.as_str(), None),
        };
        match (name, argument) {
            ("lines", None) => Ok(Self::Lines),
            ("tokens", None) => Ok(Self::Tokens),
            ("exact", None) => Ok(Self::Exact),
            ("words", None) => Ok(Self::Spacing(Spacing::Words)),
            ("strict", None) => Ok(Self::Spacing(Spacing::Strict)),
            ("lemon-lines", None) => Ok(Self::Spacing(Spacing::LemonLines)),
            ("diff", Some(_)) => {
                // The letter case of diff's flags matters.
                let (_, flags) = text.split_once(':').unwrap_or_default();
                let rule = Spacing::of_diff(flags).map(Self::Spacing);
                rule.ok_or_else(|| format!("`{text}` is not supported; use -b, -w, -bB or -wB"))
            }
            ("float", None | Some("")) => {
                Err("`float` needs a tolerance; for example, write float:1e-6".to_owned())
            }
            ("float", Some(error)) => tolerance(error).map(Self::Float),
            ("kattis", flags) => flags.unwrap_or("").parse().map(Self::Kattis),
            _ => Err(format!(
                "`{text}` is not a comparison; use lines, tokens, exact, float:1e-6 or kattis"
            )),
        }
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Lines => f.write_str("lines"),
            Self::Tokens => f.write_str("tokens"),
            Self::Exact => f.write_str("exact"),
            Self::Spacing(rule) => rule.fmt(f),
            Self::Float(error) => write!(f, "float:{error:e}"),
            Self::Kattis(flags) if *flags == KattisFlags::default() => f.write_str("kattis"),
            Self::Kattis(flags) => write!(f, "kattis:{flags}"),
        }
    }
}

/// Reads the validator's arguments. As in the validator, a later tolerance replaces an earlier one.
impl FromStr for KattisFlags {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut flags = Self::default();
        let mut words = text.split_whitespace();
        while let Some(flag) = words.next() {
            match &*flag.to_ascii_lowercase() {
                "case_sensitive" => flags.case_sensitive = true,
                "space_change_sensitive" => flags.space_change_sensitive = true,
                "float_absolute_tolerance" => {
                    flags.absolute_tolerance = Some(tolerance_after(flag, words.next())?);
                }
                "float_relative_tolerance" => {
                    flags.relative_tolerance = Some(tolerance_after(flag, words.next())?);
                }
                "float_tolerance" => {
                    flags.absolute_tolerance = Some(tolerance_after(flag, words.next())?);
                    flags.relative_tolerance = flags.absolute_tolerance;
                }
                _ => {
                    return Err(format!(
                        "`{flag}` is not a flag of Kattis's default validator; use case_sensitive, \
                         space_change_sensitive, float_tolerance, float_absolute_tolerance or \
                         float_relative_tolerance"
                    ));
                }
            }
        }
        Ok(flags)
    }
}

/// The validator's own arguments, with spaces between.
impl fmt::Display for KattisFlags {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut words = Vec::new();
        if self.case_sensitive {
            words.push("case_sensitive".to_owned());
        }
        if self.space_change_sensitive {
            words.push("space_change_sensitive".to_owned());
        }
        if self.absolute_tolerance == self.relative_tolerance {
            if let Some(error) = self.absolute_tolerance {
                words.push(format!("float_tolerance {error:e}"));
            }
        } else {
            if let Some(error) = self.absolute_tolerance {
                words.push(format!("float_absolute_tolerance {error:e}"));
            }
            if let Some(error) = self.relative_tolerance {
                words.push(format!("float_relative_tolerance {error:e}"));
            }
        }
        f.write_str(&words.join(" "))
    }
}

fn tolerance_after(flag: &str, word: Option<&str>) -> Result<f64, String> {
    match word {
        Some(word) => tolerance(word),
        None => Err(format!("`{flag}` needs a number after it, such as 1e-6")),
    }
}

fn tolerance(text: &str) -> Result<f64, String> {
    match text.parse::<f64>() {
        Ok(error) if error.is_finite() && error.is_sign_positive() => Ok(error),
        _ => Err(format!(
            "`{text}` is not a tolerance; write a number that is not negative, such as 1e-6"
        )),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_read_back() {
        for name in [
            "lines",
            "tokens",
            "exact",
            "float:1e-6",
            "float:2.5e-3",
            "kattis",
            "kattis:case_sensitive space_change_sensitive float_tolerance 1e-9",
            "kattis:float_absolute_tolerance 5e-1 float_relative_tolerance 1e-2",
        ] {
            assert_eq!(name.parse::<Comparison>().unwrap().to_string(), name);
            let upper: Comparison = name.to_uppercase().parse().unwrap();
            assert_eq!(upper.to_string(), name);
        }
        assert_eq!(" Float: 0.000001 ".parse(), Ok(Comparison::Float(1e-6)));
    }

    #[test]
    fn bad_names_say_what_to_write() {
        for (name, hint) in [
            ("diff", "use lines, tokens"),
            ("lines:1", "use lines, tokens"),
            ("float", "float:1e-6"),
            ("float:-1", "not negative"),
            ("float:nan", "not negative"),
            ("kattis:float_tolerance", "needs a number"),
            ("kattis:ignore_case", "use case_sensitive"),
        ] {
            let error = name.parse::<Comparison>().unwrap_err();
            assert!(error.contains(hint), "{name}: {error}");
        }
    }
}
