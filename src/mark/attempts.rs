//! Which of a student's attempts counts, and when it was handed in.

use std::borrow::Cow;

use itertools::Itertools;

use super::lateness;
use super::scheme::Scheme;
use crate::model::{AttemptRule, HandedIn, Notice, NoticeKind, Points, Record, Status};
use crate::rubric::Rubric;
use crate::text::plural;

/// An attempt, with its mark after lateness. It has none while a part of it is not graded.
struct Marked<'a> {
    record: &'a Record,
    points: Option<Points>,
}

pub struct Earnings {
    /// After lateness.
    pub points: Points,
    pub is_late: bool,
}

pub fn counted<'a>(
    record: &'a Record,
    scheme: &Scheme,
    earns: impl Fn(&Record) -> Earnings,
) -> Cow<'a, Record> {
    match scheme.attempts {
        _ if record.earlier.is_empty() => Cow::Borrowed(record),
        AttemptRule::Best => Cow::Owned(best(record, scheme, |it| earns(it).points)),
        AttemptRule::Last => Cow::Owned(last(record)),
    }
}

/// Whether the earlier attempts have to be examined. Extensions are left out, so that granting one
/// never needs a compiler.
pub fn may_prefer_earlier(rubric: &Rubric, record: &Record) -> bool {
    let deadline = rubric.late.deadline.as_ref();
    let days =
        deadline.and_then(|it| lateness::late_days(&record.handed_in, it, rubric.late.grace));
    rubric.attempts == AttemptRule::Best || days > Some(0)
}

/// It is as early as the first attempt with the same work, whoever of a team handed that in.
fn last(record: &Record) -> Record {
    let mut same = record
        .earlier
        .iter()
        .filter(|it| it.source_digest() == record.source_digest());
    let first = same.find(|it| it.source_digest().is_some() && it.handed_in > HandedIn::MarkedLate);
    Record {
        handed_in: first.unwrap_or(record).handed_in,
        earlier: Vec::new(),
        ..record.clone()
    }
}

/// Where the last attempt counts and is late, a notice of an earlier one that earns more.
pub fn worse_than_earlier(
    record: &Record,
    scheme: &Scheme,
    earns: impl Fn(&Record) -> Earnings,
) -> Option<Notice> {
    if scheme.attempts == AttemptRule::Best || record.earlier.is_empty() {
        return None;
    }
    let counted = Some(earns(&last(record))).filter(|it| it.is_late && is_graded(record))?;
    let earlier = record.earlier.iter().filter(|it| is_graded(it));
    let (points, better) = earlier
        .map(|it| (earns(it).points, it))
        .max_by(|a, b| a.0.cmp(&b.0))?;
    let path = better.files().flat_map(|files| &files.paths).next()?;
    (points > counted.points).then(|| {
        NoticeKind::WorseAttempt.notice(format!(
        "The last attempt is late, and earns {}. An earlier one earns {points}: to count it, give \
         {path} as the file of an override.",
        counted.points
    ))
    })
}

/// The attempt that `earns` most, and of equals the last, with a note that says which it is.
/// An attempt without a mark could be the best, so it is taken unless another has every mark.
fn best(record: &Record, scheme: &Scheme, earns: impl Fn(&Record) -> Points) -> Record {
    let oldest_first = record.earlier.iter().chain([record]);
    let attempts: Vec<_> = oldest_first
        .map(|record| Marked {
            record,
            points: is_graded(record).then(|| earns(record)),
        })
        .collect();
    let places = 0..attempts.len();
    let mut place = (places.clone().max_by_key(|&it| &attempts[it].points)).unwrap_or_default();
    if attempts[place].points < Some(scheme.ceiling()) {
        let open = places.rev().find(|&it| attempts[it].points.is_none());
        place = open.unwrap_or(place);
    }
    let mut counted = attempts[place].record.clone();
    counted.earlier.clear();
    counted.notes.insert(0, note(&attempts, place, scheme));
    counted
}

fn is_graded(record: &Record) -> bool {
    let mut parts = record.parts.iter();
    parts.all(|part| part.status() != Status::NotGraded)
}

fn note(attempts: &[Marked], counted: usize, scheme: &Scheme) -> String {
    let mut marks = attempts.iter().map(|attempt| match &attempt.points {
        Some(points) => points.to_string(),
        None => "no mark yet".to_owned(),
    });
    let deadline = scheme.late.deadline.as_ref();
    let time = lateness::in_words(attempts[counted].record.handed_in, deadline);
    format!(
        "The best of your {} counts. This report is on attempt {}{}. In order, and after any \
         lateness, they earn: {}.",
        plural(attempts.len(), "attempt"),
        counted + 1,
        time.map_or(String::new(), |time| format!(", handed in on {time}")),
        marks.join(", ")
    )
}
