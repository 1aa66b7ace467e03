//! Dates and times, as a teacher writes them in TOML.

use jiff::Timestamp;
use jiff::civil::{Date, DateTime, Time};
use jiff::tz::{AmbiguousOffset, TimeZone};
use toml::{Spanned, Value};

use crate::base::{Error, Result};
use crate::problem::native::document::Document;

/// What a date without a time stands for.
#[derive(Clone, Copy)]
pub(super) enum DayEdge {
    Start,
    End,
}

/// Reads a TOML date or time, or the same in quotes.
pub(super) fn read(
    value: &Spanned<Value>,
    edge: DayEdge,
    zone: &TimeZone,
    document: &Document,
) -> Result<Timestamp> {
    let text = match value.get_ref() {
        Value::Datetime(datetime) => datetime.to_string(),
        Value::String(text) => text.clone(),
        _ => String::new(),
    };
    parse(&text, edge, zone).map_err(|error| {
        error.in_file(&document.path).at(document.text.as_bytes(), value.span().start)
    })
}

/// Reads a deadline as `course.toml` would: a date alone is the end of that day.
pub(crate) fn parse_deadline(text: &str, zone: &TimeZone) -> Result<Timestamp> {
    parse(text, DayEdge::End, zone)
}

/// A time without an offset is in `zone`.
fn parse(text: &str, edge: DayEdge, zone: &TimeZone) -> Result<Timestamp> {
    let text = text.trim();
    let unclear = || {
        Error::usage("this is not a date and time")
            .fix("write year-month-day and the time, like 2027-02-08T23:59:00")
    };
    if let Ok(exact) = text.parse() {
        return Ok(exact);
    }
    let local = if text.contains(['T', 't', ' ']) {
        text.parse::<DateTime>()
    } else {
        text.parse::<Date>().map(|date| match edge {
            DayEdge::Start => date.to_datetime(Time::MIN),
            DayEdge::End => date.to_datetime(Time::MAX),
        })
    };
    let zoned = zone.to_ambiguous_timestamp(local.map_err(|_| unclear())?);
    if text.contains(':') && matches!(zoned.offset(), AmbiguousOffset::Gap { .. }) {
        return Err(Error::usage("the clocks go forward then, so that day has no such time")
            .fix("choose a time an hour earlier or later"));
    }
    // Of a time that the clocks show twice, the second is the kinder deadline.
    zoned.later().map_err(|_| unclear())
}
