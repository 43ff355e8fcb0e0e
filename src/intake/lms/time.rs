//! Times that an LMS wrote for people to read.

use std::sync::LazyLock;

use jiff::civil::DateTime;
use regex::Regex;

use super::download::{captured, pattern};
use crate::model::HandedIn;

/// A file's name cannot hold a colon, which is then dropped or made an underscore.
static SPELT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?ix)
        (?: \b(?<day_first>[0-9]{1,2})\.?\s+(?<month_last>[a-z]{3})[a-z]*\.?
          | \b(?<month_first>[a-z]{3})[a-z]*\.?\s+(?<day_last>[0-9]{1,2}) )
        ,?\s+(?<year>[0-9]{4})
        ,?\s+(?<hour>[0-9]{1,2}?)[:_.]?(?<minute>[0-9]{2})(?::[0-9]{2})?
        (?:\s*(?<half>[ap])\.?m|\b)",
    )
});

/// `Sunday, 2 March 2025, 9:14 PM` or `Mar 2, 2025 2114`. The month has to be an English one, and
/// in words: `02/03/2025` could be either of two days.
pub fn spelt(text: &str) -> HandedIn {
    let Some(found) = SPELT.captures(text) else {
        return HandedIn::Unknown;
    };
    let day = captured(&found, "day_first") + &captured(&found, "day_last");
    let month = captured(&found, "month_first") + &captured(&found, "month_last");
    let time = format!(
        "{day} {month} {} {}:{}",
        &found["year"], &found["hour"], &found["minute"]
    );
    let read = match found.name("half") {
        Some(half) => DateTime::strptime("%d %b %Y %I:%M%p", format!("{time}{}m", half.as_str())),
        None => DateTime::strptime("%d %b %Y %H:%M", time),
    };
    read.map_or(HandedIn::Unknown, HandedIn::Local)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_is_read_or_left_unknown() {
        for (text, expected) in [
            ("Mar 2, 2025 914 PM", "2025-03-02T21:14"),
            ("Mar 2, 2025 914 PM.zip", "2025-03-02T21:14"),
            ("Mar 12, 2025 1205 AM", "2025-03-12T00:05"),
            ("Sept 2, 2025 12_05\u{202f}p.m.", "2025-09-02T12:05"),
            ("2 March, 2025 2114", "2025-03-02T21:14"),
            ("Sunday, 2 March 2025, 9:14 PM", "2025-03-02T21:14"),
            ("Sunday, March 2, 2025, 09:14", "2025-03-02T09:14"),
        ] {
            assert_eq!(spelt(text), HandedIn::Local(expected.parse().unwrap()));
        }
        for text in [
            "2 mrt 2025 2114",
            "02/03/2025 21:14",
            "31 June 2025, 9:14",
            "-",
        ] {
            assert_eq!(spelt(text), HandedIn::Unknown, "{text}");
        }
    }
}
