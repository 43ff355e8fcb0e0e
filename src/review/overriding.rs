//! An override that is made in the page.

use itertools::Itertools;

use super::draft::{Done, Draft};
use super::session::ReviewSession;
use crate::error::{Result, bail};
use crate::mark::OverrideTopic;
use crate::model::{Decision, Override};

/// Adjustments add up. Of anything else a student has one, which this replaces.
pub fn draft(
    session: &ReviewSession,
    mut entry: Override,
    seen: &[String],
    done: &mut Done,
) -> Result<Draft> {
    entry.reason = entry.reason.trim().to_owned();
    if let Some(fault) = entry.fault(&session.state.scheme.ceiling()) {
        bail!("Not saved, since {}: {}.", fault.problem, fault.fix);
    }
    let is_for_somebody = session.roll.rows().any(|row| {
        let own = [&Some(row.id.clone()), &row.team, &row.group];
        let mut both = entry.subjects().into_iter().zip(own);
        both.any(|(wanted, own)| wanted.is_some() && wanted == own)
    });
    if !is_for_somebody {
        bail!("An override is for one student, team or group of this class.");
    }
    let speaks_alike = |old: &Override| {
        let mut topics = OverrideTopic::ALL.into_iter();
        old.subjects() == entry.subjects()
            && topics.any(|it| it.part_of(old).and(it.part_of(&entry)).is_some())
    };
    let earlier = session
        .entries
        .overrides
        .iter()
        .filter(|old| speaks_alike(&old.says))
        .collect_vec();
    for old in &earlier {
        let effects = old.says.effects().join(", ");
        if old.says == entry && entry.adjust.is_some() {
            bail!(
                "{} has already entered this: {effects}. To add another, give it a reason of its own.",
                old.by
            );
        } else if !seen.contains(&old.id) {
            bail!(
                "{} has just entered this here: {effects}. If you still mean yours, save it again.",
                old.by
            );
        }
    }
    let replaced = earlier
        .iter()
        .filter(|old| entry.adjust.is_none() && old.says.adjust.is_none());
    let words = replaced
        .clone()
        .map(|old| format!("{}'s ({})", old.by, old.says.effects().join(", ")))
        .join(" and ");
    done.message =
        (!words.is_empty()).then(|| format!("This replaces {words}. Press u to undo that."));
    let replaced = replaced.map(|old| old.id.clone()).collect_vec();
    let mut draft = Draft::new(Decision::Override(entry), replaced);
    draft.knew = earlier.iter().map(|old| old.id.clone()).collect();
    Ok(draft)
}
