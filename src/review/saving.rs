//! Writing decisions to the log, each with the people and the work that it is about.

use std::collections::{BTreeMap, HashSet};
use std::time::Instant;

use itertools::Itertools;
use jiff::Timestamp;

use super::draft::Draft;
use super::session::ReviewSession;
use crate::error::Result;
use crate::mark::hand::is_same_marker;
use crate::model::{Context, Decision, Entry};

const TICK: jiff::SignedDuration = jiff::SignedDuration::from_micros(1);

impl ReviewSession {
    /// When it returns, all of them are on the disk, as one step to undo.
    pub fn save(&mut self, drafts: Vec<Draft>) -> Result<()> {
        if drafts.is_empty() {
            return Ok(());
        }
        // Undo and overrides go by time, so a step must not seem older than one that came before it.
        let met = drafts
            .iter()
            .flat_map(|it| it.replaces.iter().chain(&it.knew));
        let met: HashSet<_> = met.collect();
        let before = self
            .history
            .iter()
            .filter(|it| is_same_marker(&it.by, &self.marker) || met.contains(&it.id));
        let earliest = before
            .map(|it| it.at)
            .max()
            .and_then(|last| last.checked_add(TICK).ok());
        let at = earliest.unwrap_or_default().max(Timestamp::now());
        let ids = (self.changes_made + 1..).map(|number| format!("{}-{number:06}", self.run));
        let changes: Vec<_> = drafts
            .into_iter()
            .zip(ids)
            .map(|(draft, id)| entry_of(draft, id, at, self))
            .try_collect()?;
        self.changes_made += changes.len();
        self.writer.append(&changes)?;
        self.last_change = Instant::now();
        // The changes are safe, whatever else is wrong with the folder. The next answer says what.
        if let Err(error) = self.catch_up() {
            self.file_failure = Some(error.to_string());
        }
        Ok(())
    }
}

fn entry_of(draft: Draft, id: String, at: Timestamp, session: &ReviewSession) -> Result<Entry> {
    let (saw, context) = match draft.about {
        Some(about) => about,
        None => as_things_stand(&draft.says, session)?,
    };
    Ok(Entry {
        saw,
        context,
        knew: matches!(draft.says, Decision::Override(_)).then_some(draft.knew),
        replaces: draft.replaces,
        ..Entry::new(id, at, &session.marker, draft.says)
    })
}

fn as_things_stand(
    says: &Decision,
    session: &ReviewSession,
) -> Result<(BTreeMap<String, Option<String>>, Context)> {
    let (mut saw, mut context) = (BTreeMap::new(), Context::default());
    let mut team = None;
    if let Decision::Override(says) = says {
        context.out_of = Some(session.state.scheme.full_marks().rounded());
        team = says.team.as_ref();
    }
    let group = says.group();
    for row in session.roll.rows() {
        let is_named =
            says.student() == Some(&row.id) || team.is_some() && row.team.as_ref() == team;
        if is_named || group.is_some() && row.group.as_ref() == group {
            let student = session.student(&row.id)?;
            saw.insert(row.id.clone(), student.sheet.result.source_digest);
            if is_named {
                context.team = Some(session.entries.hand.team_of(&row.id));
                context.uploads = student.record.uploads;
            }
        }
    }
    Ok((saw, context))
}
