//! All that the TA has said about students. The output folder reads it, and `mark` applies it.

use serde::{Deserialize, Serialize};

use super::hand::{Change, HandMarks, fold};
use crate::model::{Digest, ManualRule, Member};
use crate::rubric::Overrides;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Entries {
    /// The file's, and then those of the review page.
    pub overrides: Overrides,
    #[serde(default)]
    pub hand: HandMarks,
    /// Kept for a folder that is copied to another machine without these files.
    #[serde(default)]
    pub from_files: FromFiles,
}

/// What the TA wrote in an editor or a spreadsheet.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct FromFiles {
    pub overrides: Overrides,
    pub spreadsheets: Vec<Change>,
}

impl Entries {
    pub fn new(
        from_files: FromFiles,
        log: &[Change],
        rules: &[ManualRule],
        class: &[Member],
    ) -> Self {
        let changes = Vec::from_iter(from_files.spreadsheets.iter().chain(log));
        let hand = fold(&changes, rules, class);
        let mut overrides = from_files.overrides.clone();
        let from_page = hand.overrides.iter().map(|entry| entry.says.as_override());
        overrides.entries.extend(from_page);
        Self {
            overrides,
            hand,
            from_files,
        }
    }

    /// Changes whenever a mark or a report could.
    pub fn digest(&self) -> Digest {
        Digest::of(&(self.overrides.digest, self.hand.digest))
    }
}

impl FromFiles {
    /// `None` without any.
    pub fn digest(&self) -> Option<Digest> {
        let cells = Vec::from_iter(self.spreadsheets.iter().map(|change| &change.id));
        match cells.is_empty() {
            true => self.overrides.digest,
            false => Some(Digest::of(&(self.overrides.digest, cells))),
        }
    }
}
