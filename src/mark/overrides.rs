//! Applying the TA's overrides to one student, and keeping track of the work that each was for.

use super::tally::Tally;
use crate::model::{AppliedOverride, Points, StudentResult};
use crate::rubric::Override;
use crate::text::plural;

pub fn apply(entry: &Override, tally: &mut Tally) {
    let change = match (&entry.adjust, &entry.score) {
        (Some(adjust), _) => adjust.clone(),
        (None, Some(score)) => score.clone() - tally.total.clone(),
        (None, None) => return,
    };
    let mut reason = entry.reason.clone();
    if tally.room_for(&change) != change {
        let bound = match change < Points::zero() {
            true => "below 0".to_owned(),
            false => format!("above {}", tally.ceiling),
        };
        reason += &format!(
            " (The change was {}, but a mark cannot go {bound}.)",
            signed(&change)
        );
    }
    tally.change("Changed by the TA", &change, &reason);
}

/// What the student is told, apart from a change of marks, which has a line among the items.
pub fn notes(entry: &Override) -> impl Iterator<Item = String> {
    let comment = entry.comment.iter().cloned();
    let granted = concessions(entry).map(|effect| format!("{effect}. {}", entry.reason));
    comment
        .chain(granted)
        .map(|note| format!("From the TA: {note}"))
}

/// The entry as `results.json` lists it. `earlier` is the student's result from the run before.
pub fn listed(
    entry: &Override,
    source: Option<&String>,
    earlier: Option<&StudentResult>,
) -> Vec<AppliedOverride> {
    let adjustment = entry
        .adjust
        .iter()
        .map(|by| format!("{} marks", signed(by)));
    let score = entry.score.iter().map(|to| format!("mark set to {to}"));
    let changes = concessions(entry).chain(adjustment).chain(score);
    let comment = entry.comment.clone();
    changes
        .map(|effect| (effect, entry.reason.clone()))
        .chain(comment.map(|comment| ("comment".to_owned(), comment)))
        .map(|(effect, reason)| AppliedOverride {
            written_for: written_for(entry, &effect, &reason, source, earlier).cloned(),
            effect,
            reason,
        })
        .collect()
}

/// The digest of the source that the TA had in front of them.
fn written_for<'a>(
    entry: &Override,
    effect: &str,
    reason: &str,
    source: Option<&'a String>,
    earlier: Option<&'a StudentResult>,
) -> Option<&'a String> {
    let Some(earlier) = earlier else {
        return source;
    };
    let mut alike = earlier.overrides.iter().filter(|old| old.effect == effect);
    let is_new = alike.clone().next().is_none();
    // An extension expects a resubmission, and choosing a file changes the source by itself.
    if entry.extension_days.is_some()
        || (is_new && (!entry.files.is_empty() || entry.group.is_some()))
    {
        return source;
    }
    match alike.find(|old| old.reason == reason) {
        Some(old) => old.written_for.as_ref(),
        None => earlier.source_digest.as_ref().or(source),
    }
}

/// What an override grants, apart from marks.
fn concessions(entry: &Override) -> impl Iterator<Item = String> {
    let accepted =
        (!entry.files.is_empty()).then(|| format!("accepted {}", entry.files.join(", ")));
    let extension = entry
        .extension_days
        .map(|days| format!("an extension of {}", plural(days as usize, "day")));
    accepted.into_iter().chain(extension)
}

fn signed(points: &Points) -> String {
    let sign = if *points < Points::zero() { "" } else { "+" };
    format!("{sign}{points}")
}
