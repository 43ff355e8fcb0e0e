//! What the page can ask for, and the changes that each command comes to.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::desk::{Desk, Draft};
use super::marking::{Marking, Request};
use crate::error::{Error, Result};
use crate::mark::hand::*;
use crate::model::{Remark, Score};

const MOST_EXTENSION_DAYS: u32 = 3660;

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Command {
    /// Something about one student's work.
    Student {
        id: String,
        request: Request,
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
    Override(PageOverride),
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

impl Command {
    /// `seen` has the ids of the marks that were on the marker's screen.
    pub fn carry_out(self, desk: &mut Desk, seen: &[String]) -> Result<Done> {
        let mut done = Done::default();
        let drafts = match self {
            Self::Student { id, request } => {
                Marking::new(desk, &desk.student(&id)?, seen).drafts(request)?
            }
            Self::Reword { id, text, cost } => vec![reword(desk, &id, &text, cost)?],
            Self::GroupRemark {
                group,
                remark,
                is_given,
            } => {
                vec![group_remark(desk, group, &remark, is_given)?]
            }
            Self::Override(entry) => vec![page_override(desk, entry)?],
            Self::Remove(id) => vec![Draft {
                says: Statement::Remove,
                replaces: vec![id],
            }],
            Self::Split(markers) => vec![split(desk, &markers)],
            Self::Undo => vec![undo(desk, &mut done)?],
        };
        desk.save(drafts)?;
        Ok(done)
    }
}

fn reword(desk: &Desk, id: &str, text: &str, cost: Score) -> Result<Draft> {
    let old = desk.remark(id)?;
    let remark = Remark {
        id: old.id.clone(),
        ..desk.new_remark(&old.criterion, text, cost)?
    };
    Ok(desk.wording(remark))
}

fn group_remark(desk: &Desk, group: String, remark: &str, is_given: bool) -> Result<Draft> {
    let remark = desk.remark(remark)?.clone();
    let given = desk.entries.hand.group_remarks.iter();
    let alike = given.filter(|it| it.says.group == group && it.says.remark.id == remark.id);
    Ok(Draft {
        replaces: alike.map(|change| change.id.clone()).collect(),
        says: match is_given {
            true => Statement::GroupRemark(GroupRemark { group, remark }),
            false => Statement::Remove,
        },
    })
}

fn page_override(desk: &Desk, mut entry: PageOverride) -> Result<Draft> {
    entry.reason = entry.reason.trim().to_owned();
    if let Some(problem) = problem_with(&entry, desk) {
        return Err(Error::input(problem));
    }
    // Adjustments add up. Of anything else, a student has one.
    let earlier = desk.entries.hand.overrides.iter().filter(|old| {
        let old = &old.says;
        subjects(old) == subjects(&entry)
            && (old.score.and(entry.score).is_some()
                || old.extension_days.and(entry.extension_days).is_some()
                || !old.files.is_empty() && !entry.files.is_empty())
    });
    Ok(Draft {
        replaces: earlier.map(|change| change.id.clone()).collect(),
        says: Statement::Override(entry),
    })
}

fn subjects(entry: &PageOverride) -> [&Option<String>; 3] {
    [&entry.student, &entry.team, &entry.group]
}

fn problem_with(entry: &PageOverride, desk: &Desk) -> Option<String> {
    let most = desk.state.scheme.ceiling().rounded();
    let is_personal = !entry.files.is_empty() || entry.extension_days.is_some();
    let mut rows = desk.roll.rows();
    let is_for_somebody = rows.any(|row| {
        let own = [&Some(row.id.clone()), &row.team, &row.group];
        let mut pairs = subjects(entry).into_iter().zip(own);
        pairs.any(|(wanted, own)| wanted.is_some() && wanted == own)
    });
    if !is_for_somebody || subjects(entry).into_iter().flatten().count() != 1 {
        Some("An override is for one student, team or group of this class.".to_owned())
    } else if is_personal && entry.group.is_some() {
        Some("Files and extensions are for one student or team.".to_owned())
    } else if is_personal == (entry.adjust.is_some() || entry.score.is_some())
        || entry.adjust.and(entry.score).is_some()
    {
        Some("An override does one thing.".to_owned())
    } else if entry
        .score
        .is_some_and(|score| !(Score(0)..=most).contains(&score))
    {
        Some(format!("A mark is from 0 to {most}."))
    } else if entry
        .adjust
        .is_some_and(|by| !(-most.0..=most.0).contains(&by.0))
    {
        Some(format!("A change is from -{most} to {most}."))
    } else if entry.extension_days > Some(MOST_EXTENSION_DAYS) {
        Some(format!(
            "An extension is at most {MOST_EXTENSION_DAYS} days."
        ))
    } else if entry.reason.is_empty() {
        Some("Give a reason. The student reads it.".to_owned())
    } else {
        None
    }
}

/// The unmarked are dealt first, so that what is left to do is shared evenly. A team stays
/// together.
fn split(desk: &Desk, markers: &[String]) -> Draft {
    let names = markers.iter().map(|name| name.trim());
    let markers = BTreeSet::from_iter(names.filter(|name| !name.is_empty()));
    let mut rows = Vec::from_iter(desk.roll.rows());
    rows.retain(|row| desk.entries.hand.work_of(&row.id) == row.id);
    rows.sort_by_key(|row| !row.is_unmarked);
    let mut shares = BTreeMap::<_, Vec<_>>::new();
    for (row, &marker) in rows.iter().zip(markers.iter().cycle()) {
        shares
            .entry(marker.to_owned())
            .or_default()
            .push(row.id.clone());
    }
    Statement::Split(shares).into()
}

fn undo(desk: &Desk, done: &mut Done) -> Result<Draft> {
    let log = Vec::from_iter(&desk.log);
    let step = last_step(&log, &desk.marker);
    let Some(last) = step.last() else {
        return Err(Error::input("You have nothing to undo."));
    };
    let ids = Vec::from_iter(step.iter().map(|change| change.id.clone()));
    let mut standing = standing(&log).into_iter();
    let overtaken = standing.find(|later| later.replaces.iter().any(|id| ids.contains(id)));
    done.message = Some(match overtaken {
        Some(later) => format!(
            "Undone, but {} has changed it since, which stands.",
            later.by
        ),
        None => format!("Undone: {}.", in_words(&last.says)),
    });
    let removed = log.iter().find(|old| last.replaces.contains(&old.id));
    let about = student_in(&last.says).or(removed.and_then(|old| student_in(&old.says)));
    done.student = about.cloned();
    Ok(Statement::Undo(ids).into())
}

fn student_in(statement: &Statement) -> Option<&String> {
    match statement {
        Statement::Mark(mark) => Some(&mark.student),
        Statement::Comment(note) => Some(&note.student),
        Statement::Settled(settled) => Some(&settled.student),
        Statement::Override(entry) => entry.student.as_ref(),
        _ => None,
    }
}

fn in_words(statement: &Statement) -> &'static str {
    match statement {
        Statement::Mark(_) => "a mark",
        Statement::Comment(_) => "a comment",
        Statement::Remark(_) => "an edit of a remark",
        Statement::GroupRemark(_) => "a remark to a group",
        Statement::Override(_) => "an override",
        Statement::Settled(_) => "settling a notice",
        Statement::Split(_) => "splitting the class",
        Statement::Remove | Statement::Undo(_) => "a removal",
    }
}
