//! A decision on its way to the log, and what is written down with it.

use std::collections::BTreeMap;

use jiff::Timestamp;

use super::session::ReviewSession;
use crate::error::Result;
use crate::model::{Context, Decision, Entry};

pub struct Draft {
    pub says: Decision,
    /// The ids of the changes that it takes the place of.
    pub replaces: Vec<String>,
    /// Those of the overrides that it is meant to stand beside.
    pub knew: Vec<String>,
    /// The people and the work that it is about, if they are not those on the screen.
    about: Option<(BTreeMap<String, Option<String>>, Context)>,
}

impl Draft {
    pub fn new(says: Decision, replaces: impl IntoIterator<Item = String>) -> Self {
        Self {
            says,
            replaces: replaces.into_iter().collect(),
            knew: Vec::new(),
            about: None,
        }
    }

    /// Says again in other terms what `old` said, of the people and the work that its author saw.
    pub fn restating<T>(old: &Entry<T>, says: Decision) -> Self {
        let (mut saw, mut context) = (old.saw.clone(), old.context.clone());
        let stays = |id: &String| !old.released.contains(id);
        context.team.iter_mut().for_each(|team| team.retain(stays));
        saw.retain(|id, _| stays(id) || says.student() == Some(id));
        Self {
            about: Some((saw, context)),
            ..Self::new(says, [old.id.clone()])
        }
    }

    /// Takes these changes back for one team, or for everybody.
    pub fn removing(changes: impl IntoIterator<Item = String>, team: Option<Vec<String>>) -> Self {
        let context = Context {
            team,
            ..Context::default()
        };
        Self {
            about: Some((BTreeMap::new(), context)),
            ..Self::new(Decision::Remove, changes)
        }
    }

    pub fn into_entry(self, id: String, at: Timestamp, session: &ReviewSession) -> Result<Entry> {
        let (saw, context) = match self.about {
            Some(about) => about,
            None => as_things_stand(&self.says, session)?,
        };
        Ok(Entry {
            saw,
            context,
            knew: matches!(self.says, Decision::Override(_)).then_some(self.knew),
            replaces: self.replaces,
            ..Entry::new(id, at, &session.marker, self.says)
        })
    }
}

impl From<Decision> for Draft {
    fn from(says: Decision) -> Self {
        Self::new(says, [])
    }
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
