//! Taking back a marker's own last step, and taking that back.

use itertools::Itertools;

use super::draft::{Done, Draft};
use super::session::ReviewSession;
use crate::error::{Result, bail};
use crate::mark::hand::{last_step, last_undo, standing};
use crate::model::{Decision, Entry};

pub fn undo(session: &ReviewSession, done: &mut Done) -> Result<Draft> {
    let step = last_step(&session.history, &session.marker);
    let Some(last) = step.last() else {
        bail!("You have nothing to undo.");
    };
    let ids = step.iter().map(|change| change.id.clone()).collect_vec();
    let mut standing = standing(&session.history).into_iter();
    let overtaken = standing.find(|later| later.replaces.iter().any(|id| ids.contains(id)));
    done.message = Some(match overtaken {
        Some(later) => format!(
            "Undone, but {} has changed it since, which stands.",
            later.by
        ),
        None => format!("Undone: {}. Press y to redo it.", step_in_words(&step)),
    });
    done.student = student_of(last, session);
    Ok(Decision::Undo(ids).into())
}

pub fn redo(session: &ReviewSession, done: &mut Done) -> Result<Draft> {
    let Some((undo, step)) = last_undo(&session.history, &session.marker) else {
        bail!("You have nothing to redo.");
    };
    if let Some(last) = step.last() {
        done.message = Some(format!("Redone: {}.", step_in_words(&step)));
        done.student = student_of(last, session);
    }
    Ok(Decision::Undo(vec![undo.id.clone()]).into())
}

fn student_of(change: &Entry, session: &ReviewSession) -> Option<String> {
    let mut replaced = session
        .history
        .iter()
        .filter(|old| change.replaces.contains(&old.id));
    change
        .says
        .student()
        .or_else(|| replaced.find_map(|old| old.says.student()))
        .cloned()
}

fn step_in_words(step: &[&Entry]) -> String {
    let kinds = step.iter().map(|it| in_words(&it.says)).dedup_with_count();
    kinds
        .map(|(count, kind)| {
            if count > 1 {
                format!("{kind} and {} more", count - 1)
            } else {
                kind.to_owned()
            }
        })
        .join(", ")
}

fn in_words(statement: &Decision) -> &'static str {
    match statement {
        Decision::Mark(_) => "a mark",
        Decision::Comment(_) => "a comment",
        Decision::Remark(_) => "an edit of a remark",
        Decision::GroupRemark(_) => "a remark to a group",
        Decision::Override(it) if !it.files.is_empty() => "a choice of files",
        Decision::Override(_) => "an override",
        Decision::Settled(_) => "settling a notice",
        Decision::Split(_) => "splitting the class",
        Decision::PerhapsOverride { .. } => "a row of a list",
        Decision::Sent(_) | Decision::SlipDays(_) => "a command",
        Decision::Remove | Decision::Undo(_) => "a removal",
    }
}
