//! Entries that disagree, wherever they were typed.

use itertools::Itertools;
use serde::Serialize;

use super::entry::Entry;
use super::notice::{Notice, NoticeKind};

/// Those whom it is about have no mark until a marker has the last word.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Dispute {
    /// Such as "style", or "the extension".
    pub topic: String,
    pub sides: Vec<Side>,
    /// Whether they may all be meant, as two equal adjustments may.
    pub can_add_up: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Side {
    /// The entry's id.
    pub change: String,
    pub by: String,
    /// What it says.
    pub words: String,
    /// Who said it and where.
    origin: String,
}

impl Dispute {
    pub fn new<'a, T: 'a>(
        topic: String,
        entries: impl IntoIterator<Item = &'a Entry<T>>,
        in_words: impl Fn(&T) -> String,
    ) -> Self {
        let sides = entries.into_iter().map(|entry| Side {
            change: entry.id.clone(),
            by: entry.by.clone(),
            words: in_words(&entry.says),
            origin: entry.origin(),
        });
        Self {
            topic,
            sides: sides.collect(),
            can_add_up: false,
        }
    }

    pub fn has_side(&self, change: &str) -> bool {
        self.sides.iter().any(|side| side.change == change)
    }

    pub fn notice(&self) -> Notice {
        let mut sides = (self.sides.iter()).map(|it| format!("{} ({})", it.words, it.origin));
        let text = match self.can_add_up {
            true => format!(
                "One change may have been entered twice: {}.",
                sides.join(", and ")
            ),
            false => format!(
                "Markers disagree on {}: {}.",
                self.topic,
                sides.join(", but also ")
            ),
        };
        NoticeKind::Dispute.notice(text).about(&self.topic)
    }
}
