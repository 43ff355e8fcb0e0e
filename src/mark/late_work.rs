//! What one student's lateness costs, after their extensions and slip days.

use jiff::Span;

use super::entries::Entries;
use super::lateness;
use super::overrides::Overrides;
use super::tally::Tally;
use crate::model::*;
use crate::rubric::LateRules;
use crate::text::plural;

pub fn charge_lateness(
    record: &Record,
    rules: &LateRules,
    overrides: &Overrides,
    entries: &Entries,
    sheet: &mut Marksheet,
    tally: &mut Tally,
) {
    if record.handed_in == HandedIn::MarkedLate {
        let text = "The download marks this as late but gives no time, so nothing was taken off.";
        sheet
            .result
            .notices
            .push(NoticeKind::LateWithoutTime.notice(text));
    }
    let is_irrelevant = rules.deadline.is_none() && record.handed_in != HandedIn::MarkedLate;
    if is_irrelevant || overrides.sets_score() {
        sheet
            .result
            .notices
            .retain(|it| it.kind != NoticeKind::LateWithoutTime);
    }
    let Some(deadline) = &rules.deadline else {
        return;
    };

    let mut new_dates = overrides
        .extensions()
        .filter_map(|it| it.deadline.as_deref());
    let too_early = new_dates
        .find(|date| iso_deadline(date).is_some_and(|it| lateness::is_before(it, deadline)));
    let extended = overrides.extensions().map(|it| {
        let by_days = deadline.saturating_add(Span::new().days(it.extension().unwrap_or(0)));
        lateness::extended(
            by_days,
            it.deadline
                .as_deref()
                .and_then(iso_deadline)
                .unwrap_or_default(),
        )
    });
    let deadline = extended.fold(deadline.clone(), Ord::max);
    let deadline = lateness::extended(deadline, record.extended_to);
    let days = lateness::late_days(&record.handed_in, &deadline, rules.grace).unwrap_or(0);
    sheet.result.late_days = days;
    if days > 0 {
        let times = lateness::both_times(record.handed_in, &deadline);
        sheet.report.notes.extend(times);
        sheet.result.notices.extend(too_early.map(|date| {
            let text = format!("Is late, and has an extension until {date}, which is before the deadline. Correct the date.");
            NoticeKind::EarlyExtension.notice(text).about(date)
        }));
    }
    let days = days - spend_slip_days(record, entries, rules, sheet);
    let has_earned = match sheet.result.status {
        Status::Graded => true,
        Status::NotGraded => false,
        _ => !tally.total.is_zero(),
    };
    if let Some(penalty) = lateness::penalty(days, rules, &tally.total).filter(|_| has_earned) {
        tally.change("Lateness", &-penalty.cost, &penalty.reason);
    }
}

/// Gives how many of the late days they pay for.
fn spend_slip_days(
    record: &Record,
    entries: &Entries,
    rules: &LateRules,
    sheet: &mut Marksheet,
) -> u32 {
    let Some(all) = &entries.slip_days else {
        return 0;
    };
    let (then, late) = (
        all.get(&record.id).copied().unwrap_or_default(),
        sheet.result.late_days,
    );
    if late > then.late && rules.has_price() {
        let text = "Is later than when slip days were last worked out, and may have some left. Run `labgrade term` again.";
        sheet
            .result
            .notices
            .push(NoticeKind::SlipDays.notice(text).about(&late.to_string()));
    }
    let spent = then.spent.min(late);
    if spent > 0 {
        sheet.result.slip_days = Some(spent);
        let (spent, late) = (
            plural(spent as usize, "slip day"),
            plural(late as usize, "day"),
        );
        sheet.report.notes.push(format!(
            "You were {late} late, and have used {spent} on this lab."
        ));
    }
    spent
}
