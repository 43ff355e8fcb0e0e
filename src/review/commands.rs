//! What the page can ask for, and the changes that each command comes to.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde::Deserialize;

use super::draft::{Done, Draft};
use super::marking::{Marking, MarkingRequest};
use super::remarks::Edit;
use super::session::ReviewSession;
use super::{carry, overriding, undo};
use crate::error::Result;
use crate::model::{Decision, NoticeKind, Override, Score};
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
        text: Option<Edit<String>>,
        cost: Option<Edit<Score>>,
    },
    /// Gives a remark to a group, or takes it back.
    GroupRemark {
        group: String,
        remark: String,
        is_given: bool,
    },
    Override(Box<Override>),
    /// Moves the marks of a criterion that was renamed or rescaled to what the rubric has now.
    Carry {
        from: String,
        to: String,
        scale: bool,
    },
    /// Gives all who have one remark another in its place.
    CarryRemark {
        from: String,
        to: String,
    },
    /// Settles every notice of a kind.
    SettleAll(NoticeKind),
    /// Deals the students out among these markers.
    Split(Vec<String>),
    Undo,
    Redo,
}

impl PageCommand {
    /// `seen` has the ids of the entries and of the work that were on the marker's screen.
    pub fn carry_out(self, session: &mut ReviewSession, seen: &[String]) -> Result<Done> {
        let mut done = Done::default();
        let is_carry = matches!(self, Self::Carry { .. } | Self::CarryRemark { .. });
        let drafts = match self {
            Self::Student { id, request } => {
                Marking::new(session, &session.student(&id)?, seen).drafts(request)?
            }
            Self::Reword { id, text, cost } => session.reword(&id, text, cost)?,
            Self::GroupRemark {
                group,
                remark,
                is_given,
            } => session.give_to_group(group, &remark, is_given)?,
            Self::Override(entry) => vec![overriding::draft(session, *entry, seen, &mut done)?],
            Self::Carry { from, to, scale } => carry::criterion(session, &from, &to, scale)?,
            Self::CarryRemark { from, to } => carry::remark(session, &from, &to)?,
            Self::Split(markers) => vec![split(session, &markers)],
            Self::SettleAll(kind) => {
                let students = plural(session.settle_all(kind, &[])?.len(), "student");
                done.message = Some(format!("Settled for {students}."));
                return Ok(done);
            }
            Self::Undo => vec![undo::undo(session, &mut done)?],
            Self::Redo => vec![undo::redo(session, &mut done)?],
        };
        if is_carry {
            let moved = drafts.iter().filter(|it| !it.replaces.is_empty()).count();
            done.message = Some(format!("Carried over: {}.", plural(moved, "decision")));
        }
        session.save(drafts)?;
        Ok(done)
    }
}

/// The unmarked are dealt first, so that what is left to do is shared evenly. A team stays
/// together.
fn split(session: &ReviewSession, markers: &[String]) -> Draft {
    let names = markers
        .iter()
        .map(|name| name.trim())
        .filter(|name| !name.is_empty());
    let names = names.unique_by(|name| name.to_lowercase());
    let markers = names
        .sorted_by_key(|name| name.to_lowercase())
        .collect_vec();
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
