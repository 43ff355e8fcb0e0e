//! Dates and times in ISO's order, as people and programs write them.

use jiff::civil::{Date, DateTime};
use jiff::{Timestamp, ZonedDateTime};
use regex::regex;

use super::handed_in::HandedIn;

/// `2025-03-02 21:14`, with or without seconds and an offset or a zone.
pub fn iso_time(text: &str) -> Option<HandedIn> {
    let text = regex!(r"(?i)\s*(UTC|GMT)$").replace(text.trim(), "Z");
    let text = regex!(r"(:\d\d)\s+([-+\[Z])").replace(&text, "$1$2");
    let text = regex!(r"^(\d{4}-\d\d-\d\d)[T\s]+(\d:)").replace(&text, "${1}T0$2");
    if let Ok(time) = text.parse::<Timestamp>() {
        return Some(HandedIn::At(time));
    }
    if text.contains('[') {
        return Some(HandedIn::At(
            text.parse::<ZonedDateTime>().ok()?.timestamp(),
        ));
    }
    let time = text.parse::<DateTime>().ok().filter(|_| text.contains(':'));
    time.map(HandedIn::Local)
}

/// The same, or a date alone, all of which counts.
pub fn iso_deadline(text: &str) -> Option<HandedIn> {
    let last_minute = || Some(text.trim().parse::<Date>().ok()?.at(23, 59, 0, 0));
    iso_time(text).or_else(|| {
        last_minute()
            .filter(|_| !text.contains(':'))
            .map(HandedIn::Local)
    })
}
