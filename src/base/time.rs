//! Dates and moments as people write them.

use jiff::ZonedDateTime;
use jiff::civil::{Date, Time};
use jiff::fmt::temporal::Pieces;
use jiff::tz::TimeZone;

pub(crate) fn parse_date(text: &str) -> Result<Date, String> {
    Date::strptime("%Y-%m-%d", text)
        .map_err(|_| format!("`{text}` is not a date; write one such as 2027-03-14"))
}

/// Reads `2027-03-14 10:00`, which is in this machine's time zone unless it ends in an offset, `Z`
/// or `UTC`. A date alone means the end of that day.
pub(crate) fn parse_moment(text: &str) -> Result<ZonedDateTime, String> {
    let mistake = || {
        format!(
            "`{text}` is not a time; write one such as 2027-03-14T23:59 or 2027-03-14T23:59+08:00"
        )
    };
    let compact = text
        .trim()
        .replace(" UTC", "Z")
        .replace(" +", "+")
        .replace(" -", "-");
    let pieces = Pieces::parse(&compact).map_err(|_| mistake())?;
    let zone = match pieces.to_numeric_offset() {
        Some(offset) => TimeZone::fixed(offset),
        None => TimeZone::system(),
    };
    let time = pieces.time().unwrap_or(Time::constant(23, 59, 59, 0));
    let moment = pieces.date().to_datetime(time).to_zoned_datetime(zone);
    moment.map_err(|_| mistake())
}
