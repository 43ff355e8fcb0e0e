//! What intake shows a vendor of a download, and what the vendor answers.

use std::collections::{BTreeMap, BTreeSet};

use regex::{Captures, Regex};

use crate::model::HandedIn;
use crate::table::{Field, folded, heading_key};

/// One level of a download.
pub struct Download<'a> {
    pub items: Vec<DownloadItem<'a>>,
    pub known: &'a Known,
}

/// A file or folder in a [`Download`].
pub struct DownloadItem<'a> {
    pub name: &'a str,
    pub holds_code: bool,
    /// The text of a receipt or an index, or why it cannot be read.
    pub text: Option<Result<String, String>>,
}

/// What a name alone says that a file or folder is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ItemRole {
    /// A student's, even if it looks like clutter.
    Work,
    /// The LMS's record of one submission.
    Receipt,
    /// Its record of them all, which can be large.
    Index,
}

/// The ids and teams that the TA's own files name. They settle how a doubtful name is read.
#[derive(Debug, Clone, Default)]
pub struct Known {
    ids: BTreeSet<String>,
    teams: BTreeSet<String>,
}

impl Known {
    pub fn add_id(&mut self, id: &str) {
        self.ids.insert(folded(id));
    }

    pub fn add_team(&mut self, team: &str) {
        self.teams.insert(heading_key(team));
    }

    pub fn has_id(&self, id: &str) -> bool {
        self.ids.contains(&folded(id))
    }

    pub fn has_id_or_team(&self, name: &str) -> bool {
        self.has_id(name) || self.teams.contains(&heading_key(name))
    }
}

/// Whose work an [`DownloadItem`] is.
#[derive(Debug, Clone, Default)]
pub struct Ownership {
    pub id: String,
    /// A student's or a team's. Empty where the download does not give it.
    pub name: String,
    pub fields: Vec<(Field, String)>,
    pub handed_in: HandedIn,
    /// The student's own name for the item; empty for a folder that is not of their making.
    pub own_name: String,
    /// What it may have been called before the LMS renamed it, the least changed first.
    pub earlier_names: Vec<String>,
    /// The LMS's number for the file. Of files with one name, the highest is the latest.
    pub upload: Option<u64>,
    /// The TA named the file, so the lab's rule on names does not apply.
    pub is_renamed: bool,
}

/// By the item's name. An item with several owners is a team's.
pub type Claims = BTreeMap<String, Vec<Ownership>>;

impl Download<'_> {
    /// A claim for each item whose name fits `pattern`, if those are at least half of the work.
    pub fn claims(
        &self,
        pattern: &Regex,
        claim: impl Fn(&Captures) -> Ownership,
    ) -> Option<Claims> {
        let mut claims = Claims::new();
        for item in &self.items {
            if let Some(found) = pattern.captures(item.name) {
                claims.insert(item.name.to_owned(), vec![claim(&found)]);
            }
        }
        let work = self.items.iter().filter(|item| item.holds_code).count();
        (!claims.is_empty() && claims.len() * 2 >= work).then_some(claims)
    }
}

/// Empty if the pattern's group took no part in the match.
pub fn captured(found: &Captures, group: &str) -> String {
    found.name(group).map_or("", |part| part.as_str()).into()
}

pub fn pattern(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is valid")
}
