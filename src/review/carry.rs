//! Carrying marks and remarks over to a rubric that has changed under them.

use itertools::Itertools;

use super::draft::Draft;
use super::session::ReviewSession;
use crate::error::Result;
use crate::model::*;

/// Each mark keeps its number, or with `scale` its share of the criterion's points. Remarks then
/// come off at the costs that they have there.
pub fn criterion(session: &ReviewSession, from: &str, to: &str, scale: bool) -> Result<Vec<Draft>> {
    let (hand, rule) = (&session.entries.hand, session.rule(to)?);
    let mut drafts = Vec::new();
    let old_remarks = hand
        .remarks
        .iter()
        .map(|it| &it.remark)
        .filter(|it| it.criterion == from);
    let moved = old_remarks
        .map(|old| (&old.id, counterpart(old, rule, session)))
        .collect_vec();
    let unknown = moved
        .iter()
        .filter(|(_, new)| hand.remark(&new.id) != Some(new));
    drafts.extend(unknown.map(|(_, new)| session.wording(new.clone())));
    let new_of = |id: &String| Some(moved.iter().find(|(old, _)| *old == id)?.1.clone());

    let due = marks(session)
        .filter(|it| it.says.criterion == from && (from != to || it.says.out_of != rule.points));
    for entry in due {
        let old = &entry.says;
        let mut points = Points::from(old.points.unwrap_or(old.out_of));
        if scale && old.out_of != Score(0) {
            points = points * rule.points.into() / old.out_of.into();
        }
        let remarks = old.remarks.iter().filter_map(|given| {
            Some(GivenRemark {
                remark: new_of(&given.remark.id)?,
                line: given.line.clone(),
            })
        });
        let remarks = remarks.collect_vec();
        let mark = Mark {
            student: old.student.clone(),
            criterion: rule.name.clone(),
            points: Some(points.rounded()),
            out_of: rule.points,
            spared: old
                .spared
                .iter()
                .filter_map(|id| Some(new_of(id)?.id))
                .collect(),
            remarks,
        };
        drafts.push(Draft::restating(entry, Decision::Mark(mark)));
    }
    drafts.extend(to_groups(session, |id| new_of(id).filter(|_| from != to)));
    Ok(drafts)
}

pub fn remark(session: &ReviewSession, from: &str, to: &str) -> Result<Vec<Draft>> {
    let new = session.remark(to)?;
    if session.remark(from)?.criterion != new.criterion || from == to {
        crate::error::bail!("Choose another remark of the same criterion.");
    }
    let mut drafts = to_groups(session, |id| (id == from).then(|| new.clone()));
    for entry in marks(session) {
        let mut mark = entry.says.clone();
        let given = mark.remarks.iter_mut().filter(|it| it.remark.id == from);
        given.for_each(|it| it.remark = new.clone());
        mark.spared
            .iter_mut()
            .filter(|id| *id == from)
            .for_each(|id| id.clone_from(&new.id));
        mark.remarks = mark
            .remarks
            .into_iter()
            .unique_by(|it| it.remark.id.clone())
            .collect();
        if mark != entry.says {
            drafts.push(Draft::restating(entry, Decision::Mark(mark)));
        }
    }
    Ok(drafts)
}

fn marks(session: &ReviewSession) -> impl Iterator<Item = &Entry<Mark>> {
    let works = session.entries.hand.works.values();
    works.flat_map(|work| &work.marks).unique_by(|it| &it.id)
}

fn to_groups(session: &ReviewSession, new_of: impl Fn(&String) -> Option<Remark>) -> Vec<Draft> {
    let drafts = session
        .entries
        .hand
        .group_remarks
        .iter()
        .filter_map(|entry| {
            let given = GroupRemark {
                group: entry.says.group.clone(),
                remark: new_of(&entry.says.remark.id)?,
            };
            Some(Draft::restating(entry, Decision::GroupRemark(given)))
        });
    drafts.collect()
}

/// The remark of `rule` that has, or once had, the same words. Otherwise a new one.
fn counterpart(old: &Remark, rule: &ManualRule, session: &ReviewSession) -> Remark {
    let known = session.entries.hand.remarks.iter().map(|it| &it.remark);
    let same = known.filter(|it| it.criterion == rule.name).find(|it| {
        it.id == old.id
            || it.text == old.text
            || Remark::new(&old.criterion, &it.text, it.cost).id == old.id
    });
    // What a marker made of it in the page goes with it.
    let is_edited = session
        .entries
        .hand
        .wordings
        .iter()
        .any(|it| it.says.remark.id == old.id);
    let new = Remark::new(&rule.name, &old.text, old.cost);
    match same {
        Some(same) if is_edited => Remark {
            id: same.id.clone(),
            ..new
        },
        same => same.cloned().unwrap_or(new),
    }
}
