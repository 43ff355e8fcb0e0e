//! What stands of all that the TA has decided. The output folder gathers the entries, and `mark`
//! applies them.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::disputes::disputed_overrides;
use super::hand::{HandMarks, fold, standing};
use crate::error::nearest;
use crate::model::*;

#[derive(Debug, Clone, Default)]
pub struct Entries {
    /// In the order that they were read.
    pub overrides: Vec<Entry<Override>>,
    /// The overrides that name nobody or no lab for sure, each with the student whom it is likeliest to be for.
    pub strays: Vec<(String, Notice)>,
    /// The overrides that credit a case to everyone, which are not among the others.
    pub credits: Vec<Entry<Override>>,
    /// By student, the id of the last export, and the mark that it sent.
    pub sent: BTreeMap<String, (String, SentMark)>,
    /// `None` unless the lab is in a term that has slip days.
    pub slip_days: Option<BTreeMap<String, SlipDays>>,
    /// Those among the overrides.
    pub disputes: Vec<Dispute>,
    /// The students whose choice of files has yet to be graded.
    pub awaiting_files: BTreeSet<String>,
    pub hand: HandMarks,
    /// Changes whenever a mark or a report could. Sending them out changes neither.
    pub digest: Option<Digest>,
}

impl Entries {
    pub fn new(all: &[Entry], rules: &[ManualRule], class: &[Member]) -> Self {
        let standing = standing(all);
        let overrides = standing.iter().filter_map(|entry| match &entry.says {
            Decision::Override(says) => Some(entry.saying(says.clone())),
            _ => None,
        });
        let (credits, overrides): (Vec<_>, Vec<_>) =
            overrides.partition(|it| it.says.case.is_some());
        let (mut sent, mut slip_days) = (BTreeMap::new(), None);
        for entry in &standing {
            match &entry.says {
                Decision::Sent(marks) => sent.extend(
                    marks
                        .iter()
                        .map(|(id, mark)| (id.clone(), (entry.id.clone(), mark.clone()))),
                ),
                Decision::SlipDays(days) => slip_days = Some(days.clone()),
                _ => {}
            }
        }
        let content = (standing
            .iter()
            .filter(|it| !matches!(it.says, Decision::Sent(_))))
        .map(|it| (&it.id, &it.by, &it.says, &it.released));
        Self {
            strays: (overrides.iter().filter_map(|it| stray(it, class)))
                .chain(
                    standing
                        .iter()
                        .flat_map(|it| perhaps_for_this_lab(it, class)),
                )
                .collect(),
            disputes: disputed_overrides(&overrides),
            awaiting_files: BTreeSet::new(),
            overrides,
            credits,
            sent,
            slip_days,
            hand: fold(all, &standing, rules, class),
            digest: Some(Digest::of(&content.collect_vec())),
        }
    }
}

/// The one whom an unknown id is likeliest to mean.
pub fn meant_student<'c>(id: &str, class: &'c [Member]) -> Option<&'c str> {
    let known_as = class
        .iter()
        .find(|it| it.name == id || it.lms.values().any(|other| other == id));
    known_as
        .map(|it| it.id.as_str())
        .or_else(|| nearest(id, class.iter().map(|it| it.id.as_str())))
}

fn stray(entry: &Entry<Override>, class: &[Member]) -> Option<(String, Notice)> {
    let id = entry
        .says
        .student
        .as_ref()
        .filter(|&id| class.iter().all(|it| it.id != *id))?;
    let effect = entry.says.effects().next()?;
    let text = format!(
        "An override for \"{id}\", which is no student's id, may be meant for them: {effect}."
    );
    let notice = NoticeKind::StrayOverride.notice(text).about(&entry.id);
    Some((meant_student(id, class)?.to_owned(), notice))
}

fn perhaps_for_this_lab(entry: &Entry, class: &[Member]) -> Vec<(String, Notice)> {
    let Decision::PerhapsOverride { lab, says } = &entry.says else {
        return Vec::new();
    };
    let Some(effect) = says.effects().next() else {
        return Vec::new();
    };
    let text = format!(
        "The row at {} is for \"{lab}\", which may mean this lab: {effect}. Correct that cell, or \
         settle this if the row is for another lab.",
        entry.place
    );
    let notice = NoticeKind::StrayOverride.notice(text).about(&entry.id);
    let concerned = class.iter().filter(|it| match (&says.student, &says.team) {
        (Some(id), _) => it.id == *id,
        (_, Some(_)) => it.team == says.team,
        _ => true,
    });
    concerned
        .map(|it| (it.id.clone(), notice.clone()))
        .collect()
}
