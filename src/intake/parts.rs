//! The programs that one hand-in holds, and which of them a file is for.

use super::names;
use super::wanted::{Wanted, WantedPart};
use crate::error::Result;
use crate::model::base_name;
use crate::table::heading_key;

/// A part is known by its index.
pub struct Parts {
    /// Each as [`heading_key`] gives it. A plain lab's one part has no name to go by.
    keys: Vec<String>,
    pub each: Vec<Wanted>,
    /// What any of them asks for.
    pub whole: Wanted,
}

impl Parts {
    pub fn new(parts: &[WantedPart]) -> Result<Self> {
        let each = parts.iter().map(|part| Wanted::new(part.clone()));
        let wanted = parts.iter().flat_map(|part| part.wanted.clone());
        let provided = parts.iter().flat_map(|part| part.provided.clone());
        Ok(Self {
            keys: match parts {
                [_] => Vec::new(),
                _ => parts.iter().map(|part| heading_key(&part.name)).collect(),
            },
            each: each.collect::<Result<_>>()?,
            whole: Wanted::new(WantedPart {
                wanted: wanted.collect(),
                provided: provided.collect(),
                ..Default::default()
            })?,
        })
    }

    /// The part that a folder or an archive is named after.
    pub fn named(&self, name: &str) -> Option<usize> {
        let key = heading_key(names::without_archive_extension(name));
        self.keys.iter().position(|part| *part == key)
    }

    /// The part of the innermost folder around `path` that is named after one, or else of the file.
    pub fn home(&self, path: &str) -> Option<usize> {
        let folders = names::folder(path).rsplit_terminator('/');
        let mut steps = folders.chain([names::stem(base_name(path))]);
        steps.find_map(|step| self.named(step))
    }

    /// The parts that the file at `path`, within a student's work, is for. Empty if nothing tells.
    pub fn owners(&self, path: &str) -> Vec<usize> {
        if self.each.len() == 1 {
            return vec![0];
        }
        let name = base_name(path);
        let named = self.those(|wanted| wanted.is_named(name));
        if let Some(home) = self.home(path) {
            let wanted = &self.each[home];
            // A student may keep all of the lab in the folder of its first part.
            let is_lodger = named.len() == 1 && !wanted.matches(name) && !wanted.is_provided(name);
            return if is_lodger { named } else { vec![home] };
        }
        let root = names::root(name);
        [
            named,
            self.those(|wanted| wanted.is_provided(name)),
            self.those(|wanted| wanted.matches(name)),
            self.those(|wanted| wanted.names.iter().any(|it| names::root(it) == root)),
        ]
        .into_iter()
        .find(|owners| !owners.is_empty())
        .unwrap_or_default()
    }

    fn those(&self, test: impl Fn(&Wanted) -> bool) -> Vec<usize> {
        let all = 0..self.each.len();
        all.filter(|&part| test(&self.each[part])).collect()
    }
}
