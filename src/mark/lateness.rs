//! How late work is.

use jiff::{SignedDuration, Span, ZonedDateTime};

use crate::model::HandedIn;

/// The calendar days begun since the deadline, in its zone; zero within the grace period.
/// `None` where there is no time.
pub fn late_days(
    handed_in: &HandedIn,
    deadline: &ZonedDateTime,
    grace: SignedDuration,
) -> Option<u32> {
    let zone = deadline.time_zone().clone();
    let time = match *handed_in {
        HandedIn::Unknown | HandedIn::MarkedLate => return None,
        HandedIn::Local(time) => time.to_zoned_datetime(zone).ok()?,
        HandedIn::At(time) => time.to_zoned_datetime(zone),
    };
    // Whole seconds, so that all of 23:59:59 meets a deadline of 23:59:59.
    let is_after =
        |limit: &ZonedDateTime| time.timestamp().as_second() > limit.timestamp().as_second();
    if !is_after(&deadline.saturating_add(grace)) {
        return Some(0);
    }
    let dates_apart = (time.date() - deadline.date()).get_days();
    let has_begun_another = is_after(&deadline.saturating_add(Span::new().days(dates_apart)));
    u32::try_from(dates_apart + i32::from(has_begun_another)).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn days(deadline: &str, grace_minutes: i64, time: &str) -> Option<u32> {
        let handed_in = time
            .parse()
            .map_or_else(|_| HandedIn::Local(time.parse().unwrap()), HandedIn::At);
        late_days(
            &handed_in,
            &deadline.parse().unwrap(),
            SignedDuration::from_mins(grace_minutes),
        )
    }

    #[test]
    fn a_day_begins_one_second_after_the_deadline_or_its_grace() {
        for (grace, time, expected) in [
            (0, "2005-02-01T00:00", 0),
            (0, "2005-03-02T23:59:59.9", 0),
            (0, "2005-03-03T00:00", 1),
            (0, "2005-03-02T15:59:59Z", 0),
            (0, "2005-03-02T16:00:00Z", 1),
            (0, "2005-03-03T23:59:59", 1),
            (0, "2005-03-04T00:00", 2),
            (15, "2005-03-03T00:14:59", 0),
            (15, "2005-03-03T00:15", 1),
            (15, "2005-03-04T00:05", 2),
        ] {
            assert_eq!(
                days("2005-03-02T23:59:59[Asia/Singapore]", grace, time),
                Some(expected),
                "{time}"
            );
        }
    }

    #[test]
    fn a_day_on_which_the_clocks_change_is_one_day() {
        assert_eq!(
            days("2025-11-01T17:00[America/New_York]", 0, "2025-11-02T16:59"),
            Some(1)
        );
        assert_eq!(
            days("2025-03-08T17:00[America/New_York]", 0, "2025-03-09T17:01"),
            Some(2)
        );
    }

    #[test]
    fn no_time_is_guessed() {
        let deadline = "2005-03-02T23:59:59[UTC]".parse().unwrap();
        assert_eq!(
            late_days(&HandedIn::MarkedLate, &deadline, SignedDuration::ZERO),
            None
        );
    }
}
