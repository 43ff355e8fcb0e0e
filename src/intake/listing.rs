//! The list of all that is in a download, as it is being made.

use itertools::Itertools;

use super::limits::{Budget, INNER_ARCHIVE, MOST_SOURCE_BYTES, MOST_TEXT_BYTES, ReadStop};
use super::lms::{self, ItemRole};
use super::names;
use super::source::{Spool, SpooledFile};
use super::wanted::Wanted;
use crate::model::{IgnoredEntry, base_name};
use crate::text;

const MOST_PATH_BYTES: usize = 1024;
const MOST_NAME_BYTES: usize = 255;

/// A file or folder. The scan makes one for each, and the rest of intake reads nothing else.
#[derive(Debug, Clone)]
pub struct ListedFile {
    /// From the top of the download, with slashes. An archive counts as a folder.
    pub path: String,
    pub content: Content,
}

#[derive(Debug, Clone)]
pub enum Content {
    Folder,
    Code(SpooledFile),
    /// What an LMS says about the submissions.
    Metadata(SpooledFile),
    /// Other text: part of a project, or for a marker to read.
    Text(SpooledFile),
    /// A file that holds no code.
    Other,
    /// Nobody's work, for this reason.
    Ignored(&'static str),
    /// It may be or hold code, and cannot be read, for this reason.
    Unusable(String),
}

impl ListedFile {
    pub fn code(&self) -> Option<&SpooledFile> {
        match &self.content {
            Content::Code(source) => Some(source),
            _ => None,
        }
    }

    pub fn text(&self) -> Option<&SpooledFile> {
        match &self.content {
            Content::Code(text) | Content::Text(text) => Some(text),
            _ => None,
        }
    }

    pub fn may_be_code(&self) -> bool {
        matches!(self.content, Content::Code(_) | Content::Unusable(_))
    }

    /// The account of an entry that is not graded, for `reason` unless it has one of its own.
    pub fn ignored(&self, reason: &str) -> Option<IgnoredEntry> {
        let reason = match &self.content {
            Content::Folder => return None,
            Content::Metadata(_) => "the LMS's own record",
            Content::Ignored(reason) => reason,
            Content::Unusable(reason) => reason,
            Content::Code(_) | Content::Text(_) | Content::Other => reason,
        };
        Some(IgnoredEntry {
            path: self.path.clone(),
            reason: reason.to_owned(),
        })
    }
}

pub struct Listing<'a> {
    pub wanted: &'a Wanted,
    pub spool: Spool,
    pub budget: Budget,
    pub entries: Vec<ListedFile>,
}

impl<'a> Listing<'a> {
    pub fn new(wanted: &'a Wanted) -> Self {
        Self {
            wanted,
            spool: Spool::new(),
            budget: Budget::default(),
            entries: Vec::new(),
        }
    }

    pub fn add(&mut self, path: String, content: Content) {
        self.entries.push(ListedFile { path, content });
    }

    /// Adds a link, a pipe or a device, none of which is ever opened.
    pub fn add_special(&mut self, path: String) {
        const REASON: &str = "it is a link or a special file, and those are never followed";
        if self.may_hold_code(&path) {
            self.add(path, Content::Unusable(REASON.into()));
        } else {
            self.add(path, Content::Ignored(REASON));
        }
    }

    /// Adds a file, by `read` if its contents matter or it is small. What goes wrong is recorded against it.
    pub fn add_file(
        &mut self,
        path: String,
        size: u64,
        read: impl FnOnce(&mut Self, &str) -> Result<Content, ReadStop>,
    ) -> Result<(), ReadStop> {
        let is_needed = self.needs(&path);
        if !is_needed && (size > MOST_TEXT_BYTES || !self.budget.affords_extra(size)) {
            self.add(path, Content::Other);
            return Ok(());
        }
        let before = self.entries.len();
        let content = match read(self, &path) {
            Ok(content) => content,
            Err(ReadStop::Unusable(_)) if !is_needed => Content::Other,
            Err(ReadStop::Unusable(reason)) => Content::Unusable(reason),
            Err(ReadStop::OverLimit(reason)) if !self.budget.is_in_inner_archive() => {
                Content::Unusable(reason)
            }
            Err(stop) => return Err(stop),
        };
        if let Content::Unusable(_) = content {
            self.entries.truncate(before);
        }
        self.add(path, content);
        Ok(())
    }

    /// Accounts for clutter, and for a path that no file should have. Says whether it was either.
    pub fn passes_over(&mut self, path: &str) -> bool {
        if path.len() > MOST_PATH_BYTES || path.split('/').any(is_unsafe) {
            let reason = "its path is absolute, leads out of its folder, or is too long";
            let shown = text::shorten(path, MOST_PATH_BYTES);
            self.add(shown, Content::Unusable(reason.into()));
            return true;
        }
        let Some(depth) = path.split('/').position(names::is_clutter) else {
            return false;
        };
        let clutter = path.split('/').take(depth + 1).join("/");
        if self.entries.last().is_none_or(|last| last.path != clutter) {
            let reason = "left by an operating system or a tool";
            self.add(clutter, Content::Ignored(reason));
        }
        true
    }

    /// Whether the contents of a file matter to a mark.
    pub fn needs(&self, path: &str) -> bool {
        self.wanted.is_project() || self.may_hold_code(path)
    }

    fn may_hold_code(&self, path: &str) -> bool {
        let name = base_name(path);
        let may_hide_code = ["", "txt"].contains(&&*names::extension(name));
        self.wanted.is_code(name) || names::is_archive(name) || is_metadata(name) || may_hide_code
    }
}

fn is_unsafe(name: &str) -> bool {
    name.is_empty() || name == ".." || name.len() > MOST_NAME_BYTES || name.contains('\0')
}

pub fn is_metadata(name: &str) -> bool {
    matches!(
        lms::role_of(name),
        Some(ItemRole::Receipt | ItemRole::Index)
    )
}

/// The size beyond which a file is not read.
pub fn most_bytes(path: &str) -> u64 {
    if names::is_archive(path) || lms::role_of(base_name(path)) == Some(ItemRole::Index) {
        INNER_ARCHIVE.bytes
    } else {
        MOST_SOURCE_BYTES
    }
}
