//! From every change, in any order, to what stands of them.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::marks::{HandMarks, WorkMarks};
use super::remarks::known_remarks;
use crate::model::{Decision, Entry, ManualRule, Member};

pub fn fold(
    changes: &[Entry],
    standing: &[Entry],
    rules: &[ManualRule],
    class: &[Member],
) -> HandMarks {
    let mut hand = HandMarks {
        teams: teams(class),
        ..HandMarks::default()
    };
    for change in standing {
        file_away(change, &mut hand);
    }
    hand.remarks = known_remarks(changes, rules, &hand);
    hand.warnings = strays(&hand, rules, class);
    hand
}

fn teams(class: &[Member]) -> BTreeMap<String, Vec<String>> {
    let members = class
        .iter()
        .filter_map(|it| Some((it.team.as_ref()?, it.id.clone())));
    let teams = members.into_group_map().into_values();
    teams
        .flat_map(|team| team.clone().into_iter().map(move |id| (id, team.clone())))
        .collect()
}

fn file_away(change: &Entry, hand: &mut HandMarks) {
    // A team that has split up leaves a decision with each of its parts.
    let mut to_works = |add: &dyn Fn(&mut WorkMarks)| {
        let people = change.people(change.says.student());
        for work in people
            .map(|id| hand.work_of(id).to_owned())
            .unique()
            .collect_vec()
        {
            add(hand.works.entry(work).or_default());
        }
    };
    match change.says.clone() {
        Decision::Mark(mark) => to_works(&|it| it.marks.push(change.saying(mark.clone()))),
        Decision::Comment(note) => to_works(&|it| it.comments.push(change.saying(note.clone()))),
        Decision::Settled(seen) => to_works(&|it| it.settled.push(change.saying(seen.clone()))),
        Decision::Remark(wording) => hand.wordings.push(change.saying(wording)),
        Decision::GroupRemark(given) => hand.group_remarks.push(change.saying(given)),
        Decision::Split(shares) => {
            hand.markers.clear();
            for (marker, students) in shares {
                let share = students.into_iter().map(|id| (id, marker.clone()));
                hand.markers.extend(share);
            }
        }
        Decision::Override(_)
        | Decision::Sent(_)
        | Decision::PerhapsOverride { .. }
        | Decision::SlipDays(_)
        | Decision::Remove
        | Decision::Undo(_) => {}
    }
}

/// The log is never edited, so what no longer fits is kept, and counts again once it does.
fn strays(hand: &HandMarks, rules: &[ManualRule], class: &[Member]) -> Vec<String> {
    let ids: BTreeSet<_> = class.iter().map(|member| &member.id).collect();
    let mut first_places = BTreeMap::new();
    for (student, work) in &hand.works {
        let marks = work
            .marks
            .iter()
            .map(|it| (&it.place, Some(&it.says.criterion)));
        for (place, criterion) in marks.chain(work.comments.iter().map(|it| (&it.place, None))) {
            let stray = match criterion {
                _ if !ids.contains(student) => format!("\"{student}\", who is not in the class"),
                Some(name) if rules.iter().all(|rule| rule.name != *name) => {
                    format!("\"{name}\", which is not in the rubric")
                }
                _ => continue,
            };
            first_places.entry(stray).or_insert(place);
        }
    }
    let warnings = first_places.into_iter();
    warnings
        .map(|(stray, place)| {
            format!("Hand marks for {stray}, are kept and do not count ({place}).")
        })
        .collect()
}
