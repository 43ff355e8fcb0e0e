//! The overrides for one student: their order, and what they do.

use std::collections::HashMap;

use itertools::Itertools;

use super::changes::Present;
use super::entries::Entries;
use super::tally::Tally;
use crate::model::*;

/// The oldest first, so that the newest has the last word.
pub struct Overrides<'a> {
    entries: Vec<&'a Entry<Override>>,
    /// The entries that they are about do nothing meanwhile.
    pub disputes: Vec<&'a Dispute>,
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
            .filter(|it| it.applies_to(&record.id, record.team.as_deref(), group))
            .collect_vec();
        let mut disputes = entries.disputes.iter().collect_vec();
        disputes.retain(|dispute| own.iter().any(|it| dispute.has_side(&it.id)));
        let own =
            (own.into_iter()).filter(|entry| !disputes.iter().any(|it| it.has_side(&entry.id)));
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
            disputes,
            cut_short: HashMap::new(),
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &'a Entry<Override>> + Clone {
        self.entries.iter().copied()
    }

    pub fn sets_score(&self) -> bool {
        self.iter().any(|entry| entry.says.score.is_some())
    }

    /// Whether that is the last word on the mark.
    pub fn excuses(&self) -> bool {
        let last = self
            .entries
            .iter()
            .rfind(|it| it.says.excused || it.says.score.is_some());
        last.is_some_and(|it| it.says.excused)
    }

    /// The student's last extension and their team's last, of which the longer counts.
    pub fn extensions(&self) -> impl Iterator<Item = &'a Override> {
        let all = self.iter().map(|it| &it.says).filter(|it| it.extends());
        all.map(|it| (it.team.is_some(), it))
            .collect::<HashMap<_, _>>()
            .into_values()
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
    pub fn write_on(
        &self,
        now: &Present,
        full_marks: Score,
        result: &mut StudentResult,
    ) -> Vec<String> {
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
            // An extension expects a resubmission, and a choice of files changes the work by itself.
            let saw = entry.written_for(&result.id);
            let saw = saw.filter(|_| !says.extends() && says.files.is_empty());
            let written_for = saw.unwrap_or(&result.source_digest).clone();
            result
                .notices
                .extend(doubts(entry, &written_for, now, full_marks));
            let changes = says.effects().map(|effect| (effect, says.reason.clone()));
            for (effect, reason) in
                changes.chain(says.comment.clone().map(|it| ("comment".to_owned(), it)))
            {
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

/// What has changed under an override.
fn doubts(
    entry: &Entry<Override>,
    seen: &Option<String>,
    now: &Present,
    full_marks: Score,
) -> Vec<Notice> {
    let says = &entry.says;
    let what = match says.effects().join(", ") {
        none if none.is_empty() => format!("comment ({})", says.comment.iter().join("")),
        effects => format!("{effects} ({})", says.reason),
    };
    let since = &format!("this override was written: {what}");
    let work = now
        .other_work(entry, seen, since)
        .filter(|_| !says.extends() && !says.excused);
    let people = match (&says.group, &says.team) {
        (Some(group), _) if work.is_none() => now.other_group(entry, group, since),
        (None, Some(_)) => now.other_team(entry, &format!("{since}.")),
        _ => None,
    };
    let scale = entry
        .context
        .out_of
        .filter(|&then| then != full_marks && says.changes_mark() && !says.excused);
    let scale = scale.map(|then| {
        let text = format!("The lab is out of {full_marks}, and was out of {then} when {since}");
        NoticeKind::Rescaled
            .notice(text)
            .about(&format!("{}/{full_marks}", entry.id))
    });
    let all = [work.map(|it| it.about(&entry.id)), people, scale]
        .into_iter()
        .flatten();
    all.map(|notice| Notice {
        holds_mark: notice.holds_mark && says.effects().next().is_some(),
        ..notice
    })
    .collect()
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
        Status::Graded | Status::CompileError | Status::MissingFile | Status::Excused => false,
    }
}
