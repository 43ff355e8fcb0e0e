//! The overrides for one student: their order, and what they do.

use std::collections::HashMap;

use itertools::Itertools;

use super::entries::Entries;
use super::tally::Tally;
use crate::model::*;

/// The oldest first, so that the newest has the last word.
pub struct Overrides<'a> {
    entries: Vec<&'a Entry<Override>>,
    /// By id, the change that an entry made, where a bound cut it short.
    cut_short: HashMap<&'a str, Score>,
}

impl<'a> Overrides<'a> {
    /// Those of one file keep the order in which they are written.
    pub fn of(entries: &'a Entries, record: &Record, group: Option<&str>) -> Self {
        let mut latest = HashMap::new();
        let own = entries
            .overrides
            .iter()
            .filter(|it| it.says.applies_to(record, group));
        let timed = own.map(|entry| {
            let at = latest
                .entry((entry.typed_in, &entry.by))
                .or_insert(entry.at);
            *at = entry.at.max(*at);
            (*at, entry)
        });
        let in_order = timed.sorted_by_key(|(at, _)| *at);
        Self {
            entries: in_order.map(|(_, entry)| entry).collect(),
            cut_short: HashMap::new(),
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &'a Entry<Override>> + Clone {
        self.entries.iter().copied()
    }

    pub fn sets_score(&self) -> bool {
        self.iter().any(|entry| entry.says.score.is_some())
    }

    /// The longer of the student's last and their team's last, in days.
    pub fn extension(&self) -> u32 {
        let all = self
            .iter()
            .filter_map(|it| Some((it.says.team.is_some(), it.says.extension()?)));
        all.collect::<HashMap<_, _>>()
            .into_values()
            .max()
            .unwrap_or(0)
    }

    /// Applies those that are `chosen`. One of them may give a mark to work that gave none.
    pub fn apply(
        &mut self,
        chosen: fn(&Override) -> bool,
        result: &mut StudentResult,
        tally: &mut Tally,
    ) {
        let chosen = self.entries.iter().filter(|entry| chosen(&entry.says));
        if chosen
            .clone()
            .any(|entry| supplies_mark(&entry.says, result.status))
        {
            result.status = Status::Graded;
            result.group = None;
        }
        for entry in chosen.filter(|_| result.status != Status::NotGraded) {
            if let Some(made) = change_mark(&entry.says, tally) {
                self.cut_short.insert(&entry.id, made.rounded());
            }
        }
    }

    /// Lists them in the result, and gives what the student is told apart from changes of marks.
    pub fn write_on(&self, result: &mut StudentResult) -> Vec<String> {
        let mut notes = Vec::new();
        for entry in self.iter() {
            let says = &entry.says;
            let granted = says
                .concessions()
                .map(|effect| format!("{effect}. {}", says.reason));
            notes.extend(
                says.comment
                    .iter()
                    .cloned()
                    .chain(granted)
                    .map(|it| format!("From the TA: {it}")),
            );
            // An extension expects a resubmission.
            let saw = entry
                .written_for(&result.id)
                .filter(|_| says.extension_days.is_none());
            let written_for = saw.unwrap_or(&result.source_digest).clone();
            let changes = says.effects().map(|effect| (effect, says.reason.clone()));
            for (effect, reason) in
                changes.chain(says.comment.clone().map(|it| ("comment".to_owned(), it)))
            {
                if written_for != result.source_digest {
                    let text = format!(
                        "Has resubmitted since this override was written: {effect} ({reason})"
                    );
                    result.notices.push(Notice {
                        holds_mark: says.effects().next().is_some(),
                        ..NoticeKind::Resubmitted.notice(text).about(&entry.id)
                    });
                }
                let is_change = says.effects().last().as_ref() == Some(&effect);
                result.overrides.push(AppliedOverride {
                    applied: self
                        .cut_short
                        .get(&*entry.id)
                        .copied()
                        .filter(|_| is_change),
                    effect,
                    reason,
                    written_for: written_for.clone(),
                });
            }
        }
        notes
    }
}

/// Gives the change that was made, if that is less than was asked.
fn change_mark(says: &Override, tally: &mut Tally) -> Option<Points> {
    let change = match (&says.adjust, &says.score) {
        (Some(adjust), _) => adjust.clone(),
        (None, Some(score)) => score.clone() - tally.total.clone(),
        (None, None) => return None,
    };
    let mut reason = says.reason.clone();
    let cut_short = Some(tally.room_for(&change)).filter(|made| *made != change);
    if cut_short.is_some() {
        let bound = match change < Points::zero() {
            true => "below 0".to_owned(),
            false => format!("above {}", tally.ceiling),
        };
        reason += &format!(
            " (The change was {}, but a mark cannot go {bound}.)",
            change.signed()
        );
    }
    tally.change("Changed by the TA", &change, &reason);
    cut_short
}

fn supplies_mark(says: &Override, status: Status) -> bool {
    match status {
        Status::NotGraded => says.score.is_some(),
        Status::NoSubmission => says.score.is_some() || says.adjust > Some(Points::zero()),
        Status::Graded | Status::CompileError | Status::MissingFile => false,
    }
}
