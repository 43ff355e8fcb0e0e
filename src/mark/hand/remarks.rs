//! The remarks that markers can give, as they read now.

use itertools::Itertools;

use super::marks::{HandMarks, KnownRemark};
use crate::model::{Decision, Dispute, Entry, ManualRule, Remark, RemarkEdit};

/// `changes` include those that were undone: a remark keeps its key and its first wording for as
/// long as anybody has it.
pub fn known_remarks(
    changes: &[Entry],
    rules: &[ManualRule],
    hand: &HandMarks,
) -> Vec<KnownRemark> {
    let in_rubric = rules.iter().flat_map(|rule| &rule.remarks).collect_vec();
    let written = changes.iter().filter_map(|change| match &change.says {
        Decision::Remark(edit) if edit.in_rubric.is_none() => Some((change, &edit.remark)),
        _ => None,
    });
    let written = written.sorted_by_key(|(change, _)| (change.at, &change.id));
    let marks = hand.works.values().flat_map(|work| &work.marks);
    let to_students = marks.flat_map(|mark| mark.says.remarks.iter().map(|given| &given.remark));
    let to_groups = hand.group_remarks.iter().map(|given| &given.says.remark);
    let given = to_students
        .chain(to_groups)
        .unique_by(|it| &it.id)
        .collect_vec();

    let own = written.map(|(_, remark)| remark).collect_vec();
    let offered = in_rubric
        .iter()
        .chain(&own)
        .filter(|remark| rules.iter().any(|rule| rule.name == remark.criterion));
    let keyed = offered.unique_by(|it| &it.id).zip((0..).map(Some));
    let all = keyed.chain(own.iter().chain(&given).map(|remark| (remark, None)));
    let known = all.unique_by(|(it, _)| &it.id).filter_map(|(&first, key)| {
        let mut edits = hand.wordings.iter().collect_vec();
        edits.retain(|edit| edit.says.remark.id == first.id);
        let written = in_rubric.iter().find(|it| it.id == first.id).copied();
        let is_given = given.iter().any(|it| it.id == first.id);
        (written.is_some() || is_given || !edits.is_empty()).then(|| {
            let reads = |edit: &RemarkEdit| as_it_reads(edit, written);
            let remark = edits.last().map_or(first.clone(), |edit| reads(&edit.says));
            let agree = edits.iter().map(|edit| reads(&edit.says)).all_equal();
            let topic = format!("the remark \"{}\"", first.text);
            let in_words = |edit: &RemarkEdit| {
                let Remark { text, cost, .. } = reads(edit);
                format!("\"{text}\" costs {cost}")
            };
            KnownRemark {
                remark,
                key,
                dispute: (!agree).then(|| Dispute::new(topic, edits, in_words)),
            }
        })
    });
    known.collect()
}

/// If the rubric's cost has changed since the edit, that one counts.
fn as_it_reads(edit: &RemarkEdit, in_rubric: Option<&Remark>) -> Remark {
    let changed = in_rubric.filter(|it| Some(it.cost) != edit.in_rubric);
    Remark {
        cost: changed.unwrap_or(&edit.remark).cost,
        ..edit.remark.clone()
    }
}
