//! How late work is, and what that costs.

use jiff::tz::TimeZone;
use jiff::{SignedDuration, Span, ZonedDateTime};

use crate::model::{HandedIn, Points};
use crate::rubric::LateRules;
use crate::text::plural;

pub struct Penalty {
    pub cost: Points,
    pub reason: String,
}

/// `None` where the rules take nothing off.
pub fn penalty(days: u32, rules: &LateRules, earned: &Points) -> Option<Penalty> {
    let late = plural(days as usize, "day");
    if let Some(last) = rules.zero_after_days.filter(|&last| days > last) {
        let limit = match last {
            0 => "the deadline".to_owned(),
            _ => plural(last as usize, "day"),
        };
        return Some(Penalty {
            cost: earned.clone(),
            reason: format!("{late} late. After {limit}, work gets no marks."),
        });
    }
    let mut per_day = rules.points_per_day.clone();
    let mut rates: Vec<_> = (!per_day.is_zero())
        .then(|| per_day.to_string())
        .into_iter()
        .collect();
    if let Some(percent) = rules.percent_per_day.as_ref().filter(|it| !it.is_zero()) {
        per_day = per_day + earned.clone() * percent.clone() / Points::whole(100);
        rates.push(format!("{percent}% of the {earned} earned"));
    }
    let mut penalty = Penalty {
        cost: per_day * Points::whole(days.into()),
        reason: format!("{late} late, at {} a day.", rates.join(" and ")),
    };
    if let Some(percent) = &rules.max_percent {
        let most = earned.clone() * percent.clone() / Points::whole(100);
        if penalty.cost > most {
            penalty.cost = most;
            penalty.reason += &format!(" Lateness takes at most {percent}%.");
        }
    }
    (days > 0 && !rates.is_empty()).then_some(penalty)
}

const CLOCK: &str = "%Y-%m-%d at %H:%M:%S";

/// The calendar days begun since the deadline, in its zone; zero within the grace period.
/// `None` where there is no time.
pub fn late_days(
    handed_in: &HandedIn,
    deadline: &ZonedDateTime,
    grace: SignedDuration,
) -> Option<u32> {
    let time = in_zone(*handed_in, deadline.time_zone())?;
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

/// The later of the two. An LMS gives an extension to the minute, all of which counts.
pub fn extended(deadline: ZonedDateTime, extension: HandedIn) -> ZonedDateTime {
    let extension = in_zone(extension, deadline.time_zone());
    let ends = extension.map(|start| {
        start.saturating_add(SignedDuration::from_secs(59 - i64::from(start.second())))
    });
    ends.into_iter().fold(deadline, Ord::max)
}

fn in_zone(handed_in: HandedIn, zone: &TimeZone) -> Option<ZonedDateTime> {
    match handed_in {
        HandedIn::Unknown | HandedIn::MarkedLate => None,
        HandedIn::Local(time) => time.to_zoned_datetime(zone.clone()).ok(),
        HandedIn::At(time) => Some(time.to_zoned_datetime(zone.clone())),
    }
}

/// Whether it is on an earlier day.
pub fn is_before(time: HandedIn, deadline: &ZonedDateTime) -> bool {
    in_zone(time, deadline.time_zone()).is_some_and(|it| it.date() < deadline.date())
}

/// "2025-03-02 at 21:14:05", by the clock of the deadline's zone if there is one.
pub fn in_words(handed_in: HandedIn, deadline: Option<&ZonedDateTime>) -> Option<String> {
    let time = match (handed_in, deadline) {
        (HandedIn::Local(time), _) => time.strftime(CLOCK),
        (HandedIn::At(time), None) => return Some(format!("{} UTC", time.strftime(CLOCK))),
        (_, deadline) => in_zone(handed_in, deadline?.time_zone())?.strftime(CLOCK),
    };
    Some(time.to_string())
}

/// What a student needs to check that the work was late.
pub fn both_times(handed_in: HandedIn, deadline: &ZonedDateTime) -> Option<String> {
    Some(format!(
        "Handed in on {}; due on {} ({}).",
        in_words(handed_in, Some(deadline))?,
        deadline.strftime(CLOCK),
        deadline.strftime("%Q")
    ))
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
