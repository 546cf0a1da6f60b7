//! Deadlines, and the penalty for handing in after one.

use std::str::FromStr;

use jiff::{SignedDuration, Timestamp};

use super::download::Identity;
use crate::base::score::Score;

#[derive(Debug, Clone)]
pub(crate) struct Penalty {
    percent: Score,
    /// The penalty applies for each period that has begun. With `None`, it applies once.
    period: Option<SignedDuration>,
}

#[derive(Debug, Clone, Copy)]
pub(crate) enum Extension {
    Until(Timestamp),
    By(SignedDuration),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Lateness {
    OnTime,
    /// By how much, if that is known.
    Late(Option<SignedDuration>),
    Unknown,
}

impl FromStr for Penalty {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mistake = || format!("`{text}` is not a penalty; write 10%, 10%/day or 2%/hour");
        let (number, unit) = text.split_once('%').ok_or_else(mistake)?;
        let period = match unit.trim().to_lowercase().as_str() {
            "" => None,
            "/day" | "/d" => Some(SignedDuration::from_hours(24)),
            "/hour" | "/h" => Some(SignedDuration::from_hours(1)),
            _ => return Err(mistake()),
        };
        match number.parse() {
            Ok(percent) if percent <= Score::whole(100) => Ok(Self { percent, period }),
            _ => Err(mistake()),
        }
    }
}

impl Penalty {
    pub(super) fn has_period(&self) -> bool {
        self.period.is_some()
    }

    /// The percentage of the score that is lost. An unknown delay counts as one period.
    pub(super) fn percent_for(&self, delay: Option<SignedDuration>) -> Score {
        let periods = match (delay, self.period) {
            (Some(delay), Some(period)) => delay
                .as_secs()
                .unsigned_abs()
                .div_ceil(period.as_secs().unsigned_abs()),
            _ => 1,
        };
        (&self.percent * &Score::whole(periods as usize)).min(Score::whole(100))
    }
}

pub(super) fn of(
    identity: &Identity,
    deadline: Option<Timestamp>,
    extension: Option<Extension>,
) -> Lateness {
    let own_deadline = match extension {
        Some(Extension::Until(time)) => Some(time),
        Some(Extension::By(more)) => deadline.and_then(|deadline| deadline.checked_add(more).ok()),
        None => deadline,
    };
    match (identity.time.zip(own_deadline), identity.is_late) {
        (Some((time, deadline)), _) if time > deadline => {
            Lateness::Late(Some(time.duration_since(deadline)))
        }
        (Some(_), _) | (None, Some(false)) => Lateness::OnTime,
        // Nothing shows that the extension was exceeded.
        (None, Some(true)) if extension.is_some() => Lateness::OnTime,
        (None, Some(true)) => Lateness::Late(None),
        (None, None) => Lateness::Unknown,
    }
}
