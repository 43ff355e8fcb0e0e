//! One level of a download.

use std::collections::BTreeMap;

use super::listing::{Content, ListedFile};
use super::{lms, names};
use crate::error::Result;
use crate::model::FileKind;

/// A file or folder at one level, with all that is in it.
pub struct FolderItem<'a> {
    pub name: &'a str,
    /// At least one.
    entries: Vec<&'a ListedFile>,
    pub is_folder: bool,
}

/// The items directly in `root`, which is empty or ends with a slash.
pub fn items_in<'a>(entries: &'a [ListedFile], root: &str) -> Vec<FolderItem<'a>> {
    let mut items: BTreeMap<&str, FolderItem> = BTreeMap::new();
    for entry in entries {
        let Some(path) = entry.path.strip_prefix(root) else {
            continue;
        };
        let name = path.split('/').next().unwrap_or(path);
        let item = items.entry(name).or_insert_with(|| FolderItem {
            name,
            entries: Vec::new(),
            is_folder: false,
        });
        item.is_folder |= name != path || matches!(entry.content, Content::Folder);
        item.entries.push(entry);
    }
    let items = items.into_values();
    items.filter(|item| !names::is_clutter(item.name)).collect()
}

impl<'a> FolderItem<'a> {
    pub fn holds_code(&self) -> bool {
        self.entries.iter().any(|entry| entry.may_be_code())
    }

    /// Whether it can be all of one student's work.
    pub fn may_be_student(&self) -> bool {
        let is_our_output =
            self.holds("/results.json") && self.holds("/grades.csv") && !self.holds_code();
        let is_work =
            self.is_folder || self.holds_code() && FileKind::of(self.name) != FileKind::Header;
        is_work && !is_our_output && !["", ".."].contains(&self.name)
    }

    /// Whether it is a folder with code in it, or a file with a `main`.
    pub fn is_program(&self) -> bool {
        let code = self.entries[0].code();
        self.is_folder && self.holds_code() || code.is_some_and(|code| code.outline.defines_main)
    }

    fn holds(&self, file: &str) -> bool {
        self.entries.iter().any(|entry| entry.path.ends_with(file))
    }

    pub fn for_vendors(&self) -> Result<lms::DownloadItem<'a>> {
        let text = match &self.entries[0].content {
            _ if self.is_folder => None,
            Content::Metadata(source) => Some(Ok(String::from_utf8_lossy(&source.load()?).into())),
            Content::Unusable(reason) => Some(Err(reason.clone())),
            _ => None,
        };
        Ok(lms::DownloadItem {
            name: self.name,
            holds_code: self.holds_code(),
            text,
        })
    }
}
