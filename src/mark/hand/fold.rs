//! From every change, in any order, to what stands of them.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::marks::{Dispute, HandMarks, WorkMarks};
use crate::model::{Decision, Entry, ManualRule, Mark, Member, Remark};

pub fn fold(
    changes: &[Entry],
    standing: &[&Entry],
    rules: &[ManualRule],
    class: &[Member],
) -> HandMarks {
    let mut hand = HandMarks {
        first_members: first_members(class),

        ..HandMarks::default()
    };
    for change in standing {
        file_away(change, &mut hand);
    }
    hand.remarks = current_remarks(changes, rules, &hand);
    hand.disputes = disputed_costs(&hand);
    hand.disputes.extend(disputed_marks(&hand, rules));
    hand.warnings = strays(&hand, rules, class);
    hand
}

fn first_members(class: &[Member]) -> BTreeMap<String, String> {
    let mut by_team = BTreeMap::new();
    let in_teams = class.iter().filter_map(|member| {
        let first = *by_team.entry(member.team.as_ref()?).or_insert(&member.id);
        Some((member.id.clone(), first.clone()))
    });
    in_teams.collect()
}

fn file_away(change: &Entry, hand: &mut HandMarks) {
    match change.says.clone() {
        Decision::Mark(mark) => work(hand, &mark.student).marks.push(change.saying(mark)),
        Decision::Comment(note) => work(hand, &note.student).comments.push(change.saying(note)),
        Decision::Settled(settled) => work(hand, &settled.student)
            .settled
            .push(change.saying(settled)),
        Decision::Remark(wording) => hand.wordings.push(change.saying(wording)),
        Decision::GroupRemark(given) => hand.group_remarks.push(change.saying(given)),

        Decision::Split(shares) => {
            hand.markers.clear();
            for (marker, students) in shares {
                let share = students.into_iter().map(|id| (id, marker.clone()));
                hand.markers.extend(share);
            }
        }
        Decision::Override(_) | Decision::Remove | Decision::Undo(_) => {}
    }
}

fn work<'a>(hand: &'a mut HandMarks, student: &str) -> &'a mut WorkMarks {
    let key = hand.work_of(student).to_owned();
    hand.works.entry(key).or_default()
}

fn current_remarks(changes: &[Entry], rules: &[ManualRule], hand: &HandMarks) -> Vec<Remark> {
    let mut remarks: Vec<_> = rules.iter().flat_map(|rule| rule.remarks.clone()).collect();
    let in_rubric = remarks.clone();
    for wording in &hand.wordings {
        let mut edited = wording.says.remark.clone();
        let written = in_rubric.iter().find(|remark| remark.id == edited.id);
        if let Some(written) = written.filter(|it| Some(it.cost) != wording.says.in_rubric) {
            edited.cost = written.cost;
        }
        match remarks.iter_mut().find(|remark| remark.id == edited.id) {
            Some(remark) => *remark = edited,
            None => remarks.push(edited),
        }
    }
    // An edit must not move a remark to another key.
    remarks[in_rubric.len()..].sort_by_cached_key(|remark| first_written(remark, changes));

    // A student keeps a remark that the rubric no longer has.
    let marks = hand.works.values().flat_map(|work| &work.marks);
    let to_students = marks.flat_map(|mark| mark.says.remarks.iter().map(|given| &given.remark));
    for given in to_students.chain(hand.group_remarks.iter().map(|given| &given.says.remark)) {
        if remarks.iter().all(|remark| remark.id != given.id) {
            remarks.push(given.clone());
        }
    }
    remarks.retain(|remark| rules.iter().any(|rule| rule.name == remark.criterion));
    remarks
}

fn first_written(remark: &Remark, changes: &[Entry]) -> Option<jiff::Timestamp> {
    let times = changes.iter().filter_map(|change| match &change.says {
        Decision::Remark(wording) if wording.remark.id == remark.id => Some(change.at),
        _ => None,
    });
    times.min()
}

fn disputed_costs(hand: &HandMarks) -> Vec<Dispute> {
    let disputes = hand.remarks.iter().filter_map(|remark| {
        let mut wordings: Vec<_> = hand.wordings.iter().collect();
        wordings.retain(|wording| wording.says.remark.id == remark.id);
        let costs: BTreeSet<_> = wordings.iter().map(|it| it.says.remark.cost).collect();
        let mut sides =
            (wordings.iter()).map(|it| format!("{} ({})", it.says.remark.cost, it.origin()));
        (costs.len() > 1).then(|| Dispute {
            work: None,
            about: remark.id.clone(),
            message: format!(
                "The remark \"{}\" costs {}.",
                remark.text,
                sides.join(", but also ")
            ),
        })
    });
    disputes.collect()
}

fn disputed_marks(hand: &HandMarks, rules: &[ManualRule]) -> Vec<Dispute> {
    let mut disputes = Vec::new();
    for (id, work) in &hand.works {
        for rule in rules {
            let mut marks: Vec<_> = work.marks.iter().collect();
            marks.retain(|mark| mark.says.criterion == rule.name);
            if marks.len() > 1 && !agree(&marks, rule, hand) {
                let mut sides = marks.iter().map(|mark| side(mark, rule, hand));
                let sides = sides.join(", but also ");
                disputes.push(Dispute {
                    work: Some(id.clone()),
                    about: rule.name.clone(),
                    message: format!("For {}, {sides}.", rule.name),
                });
            }
        }
    }
    disputes
}

/// Marks agree if one of them can stand for all: the same points, and no remark lost.
fn agree(marks: &[&Entry<Mark>], rule: &ManualRule, hand: &HandMarks) -> bool {
    let marks = marks.iter().map(|mark| &mark.says);
    let points = marks.clone().map(|mark| hand.points_of(mark, rule.points));
    let with_remarks = marks.filter(|mark| !mark.remarks.is_empty());
    let remarks = with_remarks.map(|mark| {
        mark.remarks
            .iter()
            .map(|it| &it.remark.id)
            .collect::<BTreeSet<_>>()
    });
    points.collect::<BTreeSet<_>>().len() == 1 && remarks.collect::<BTreeSet<_>>().len() <= 1
}

fn side(mark: &Entry<Mark>, rule: &ManualRule, hand: &HandMarks) -> String {
    let remarks = mark.says.remarks.iter();
    let remarks = remarks.map(|given| format!(" with \"{}\"", given.remark.text));
    format!(
        "{} has {}{} ({})",
        mark.says.student,
        hand.points_of(&mark.says, rule.points),
        remarks.collect::<String>(),
        mark.origin()
    )
}

/// The log is never edited, so what no longer fits is kept, and counts again once it does.
fn strays(hand: &HandMarks, rules: &[ManualRule], class: &[Member]) -> Vec<String> {
    let ids: BTreeSet<_> = class.iter().map(|member| &member.id).collect();
    let mut first_places = BTreeMap::new();
    for mark in hand.works.values().flat_map(|work| &work.marks) {
        let Mark {
            student, criterion, ..
        } = &mark.says;
        let stray = if !ids.contains(student) {
            format!("\"{student}\", who is not in the class")
        } else if rules.iter().all(|rule| rule.name != *criterion) {
            format!("\"{criterion}\", which is not in the rubric")
        } else {
            continue;
        };
        first_places.entry(stray).or_insert(&mark.place);
    }
    let warnings = first_places.into_iter();
    warnings
        .map(|(stray, place)| format!("Hand marks for {stray}, count for nothing ({place})."))
        .collect()
}
