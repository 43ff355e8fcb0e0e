//! A decision on its way to the log, and what the page is told once it is there.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::model::{Context, Decision, Entry};

pub struct Draft {
    pub says: Decision,
    /// The ids of the changes that it takes the place of.
    pub replaces: Vec<String>,
    /// Those of the overrides that it is meant to stand beside.
    pub knew: Vec<String>,
    /// The people and the work that it is about, if they are not those on the screen.
    pub about: Option<(BTreeMap<String, Option<String>>, Context)>,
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
}

impl From<Decision> for Draft {
    fn from(says: Decision) -> Self {
        Self::new(says, [])
    }
}

/// What the page is told once a command's changes are on the disk.
#[derive(Default, Serialize)]
pub struct Done {
    pub message: Option<String>,
    /// The student to turn to.
    pub student: Option<String>,
}
