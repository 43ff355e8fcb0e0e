//! Which of a student's attempts counts, where the rubric takes the best.

use std::borrow::Cow;

use itertools::Itertools;

use super::lateness;
use super::scheme::Scheme;
use crate::model::{Points, Record, Status};
use crate::text::plural;

/// An attempt, with its mark after lateness. It has none while a part of it is not graded.
struct Marked<'a> {
    record: &'a Record,
    points: Option<Points>,
}

/// The attempt that `earns` most, and of equals the last, with a note that says which it is.
/// An attempt without a mark could be the best, so it is taken unless another has every mark.
pub fn best<'a>(
    record: &'a Record,
    scheme: &Scheme,
    earns: impl Fn(&Record) -> Points,
) -> Cow<'a, Record> {
    if record.earlier.is_empty() {
        return Cow::Borrowed(record);
    }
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
    Cow::Owned(counted)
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
