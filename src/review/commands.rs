//! What the page can ask for, and the changes that each command comes to.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::marking::{Marking, MarkingRequest};
use super::session::{Draft, ReviewSession};
use crate::error::{Result, bail};
use crate::mark::hand::*;
use crate::model::{Decision, GroupRemark, NoticeKind, Override, Remark, Score, TypedIn};
use crate::text::plural;

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum PageCommand {
    /// Something about one student's work.
    Student {
        id: String,
        request: MarkingRequest,
    },
    /// New words or a new cost for a remark, for everyone who has it.
    Reword {
        id: String,
        text: String,
        cost: Score,
    },
    /// Gives a remark to a group, or takes it back.
    GroupRemark {
        group: String,
        remark: String,
        is_given: bool,
    },
    Override(Override),
    /// Settles every notice of a kind.
    SettleAll(NoticeKind),
    /// Takes back a comment or an override.
    Remove(String),
    /// Deals the students out among these markers.
    Split(Vec<String>),
    Undo,
}

/// What the page is told once a command's changes are on the disk.
#[derive(Default, Serialize)]
pub struct Done {
    message: Option<String>,
    /// The student to turn to.
    pub student: Option<String>,
}

impl PageCommand {
    /// `seen` has the ids of the marks that were on the marker's screen.
    pub fn carry_out(self, session: &mut ReviewSession, seen: &[String]) -> Result<Done> {
        let mut done = Done::default();
        let drafts = match self {
            Self::Student { id, request } => {
                Marking::new(session, &session.student(&id)?, seen).drafts(request)?
            }
            Self::Reword { id, text, cost } => vec![reword(session, &id, &text, cost)?],
            Self::GroupRemark {
                group,
                remark,
                is_given,
            } => {
                vec![group_remark(session, group, &remark, is_given)?]
            }
            Self::Override(entry) => vec![page_override(session, entry)?],
            Self::Remove(id) => vec![Draft {
                says: Decision::Remove,
                replaces: vec![id],
            }],
            Self::Split(markers) => vec![split(session, &markers)],
            Self::SettleAll(kind) => {
                let students = plural(session.settle_all(kind, &[])?.len(), "student");
                done.message = Some(format!("Settled for {students}."));
                return Ok(done);
            }
            Self::Undo => vec![undo(session, &mut done)?],
        };
        session.save(drafts)?;
        Ok(done)
    }
}

fn reword(session: &ReviewSession, id: &str, text: &str, cost: Score) -> Result<Draft> {
    let old = session.remark(id)?;
    let remark = Remark {
        id: old.id.clone(),
        ..session.new_remark(&old.criterion, text, cost)?
    };
    Ok(session.wording(remark))
}

fn group_remark(
    session: &ReviewSession,
    group: String,
    remark: &str,
    is_given: bool,
) -> Result<Draft> {
    let remark = session.remark(remark)?.clone();
    let given = session.entries.hand.group_remarks.iter();
    let alike = given.filter(|it| it.says.group == group && it.says.remark.id == remark.id);
    Ok(Draft {
        replaces: alike.map(|change| change.id.clone()).collect(),
        says: match is_given {
            true => Decision::GroupRemark(GroupRemark { group, remark }),
            false => Decision::Remove,
        },
    })
}

fn page_override(session: &ReviewSession, mut entry: Override) -> Result<Draft> {
    entry.reason = entry.reason.trim().to_owned();
    if let Some(fault) = entry.fault(&session.state.scheme.ceiling()) {
        bail!("Not saved, since {}: {}.", fault.problem, fault.fix);
    }
    let is_for_somebody = session.roll.rows().any(|row| {
        let own = [&Some(row.id.clone()), &row.team, &row.group];
        entry
            .subjects()
            .into_iter()
            .zip(own)
            .any(|(wanted, own)| wanted.is_some() && wanted == own)
    });
    if !is_for_somebody {
        bail!("An override is for one student, team or group of this class.");
    }
    // Adjustments add up. Of anything else, a student has one.
    let earlier = session
        .entries
        .overrides
        .iter()
        .filter(|old| old.typed_in == TypedIn::Page)
        .filter(|old| {
            let old = &old.says;
            old.subjects() == entry.subjects()
                && (old.score.is_some() && entry.score.is_some()
                    || old.extension_days.and(entry.extension_days).is_some()
                    || !old.files.is_empty() && !entry.files.is_empty())
        });
    Ok(Draft {
        replaces: earlier.map(|change| change.id.clone()).collect(),
        says: Decision::Override(entry),
    })
}

/// The unmarked are dealt first, so that what is left to do is shared evenly. A team stays
/// together.
fn split(session: &ReviewSession, markers: &[String]) -> Draft {
    let names = markers.iter().map(|name| name.trim());
    let markers: BTreeSet<_> = names.filter(|name| !name.is_empty()).collect();
    let mut rows: Vec<_> = session.roll.rows().collect();
    rows.retain(|row| session.entries.hand.work_of(&row.id) == row.id);
    rows.sort_by_key(|row| !row.is_unmarked);
    let mut shares = BTreeMap::<_, Vec<_>>::new();
    for (row, &marker) in rows.iter().zip(markers.iter().cycle()) {
        shares
            .entry(marker.to_owned())
            .or_default()
            .push(row.id.clone());
    }
    Decision::Split(shares).into()
}

fn undo(session: &ReviewSession, done: &mut Done) -> Result<Draft> {
    let log = &session.log;
    let step = last_step(log, &session.marker);
    let Some(last) = step.last() else {
        bail!("You have nothing to undo.");
    };
    let ids: Vec<_> = step.iter().map(|change| change.id.clone()).collect();
    let mut standing = standing(log).into_iter();
    let overtaken = standing.find(|later| later.replaces.iter().any(|id| ids.contains(id)));
    done.message = Some(match overtaken {
        Some(later) => format!(
            "Undone, but {} has changed it since, which stands.",
            later.by
        ),
        None => format!("Undone: {}.", in_words(&last.says)),
    });
    let removed = log.iter().find(|old| last.replaces.contains(&old.id));
    let about = last
        .says
        .student()
        .or(removed.and_then(|old| old.says.student()));
    done.student = about.cloned();
    Ok(Decision::Undo(ids).into())
}

fn in_words(statement: &Decision) -> &'static str {
    match statement {
        Decision::Mark(_) => "a mark",
        Decision::Comment(_) => "a comment",
        Decision::Remark(_) => "an edit of a remark",
        Decision::GroupRemark(_) => "a remark to a group",
        Decision::Override(_) => "an override",
        Decision::Settled(_) => "settling a notice",
        Decision::Split(_) => "splitting the class",
        Decision::Remove | Decision::Undo(_) => "a removal",
    }
}
