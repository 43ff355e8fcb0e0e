//! How a folder was last graded. With the records, it is all that marks and reports come from.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::entries::{EntryFiles, all_entries};
use super::layout::{PRIVATE, STATE};
use super::log::read_log;
use super::options::{Options, StoredPath};
use super::output::{OutputFolder, settle};
use super::records::RecordIndex;
use super::results::read_first_release;
use super::stored::{decode, encode, is_from_later_release};
use crate::error::{IoContext, Result};
use crate::intake::Picks;
use crate::mark::{Entries, Scheme};
use crate::model::{Digest, Entry, IntakeRecord, LabRecord, Member, PublishedMarks};

/// A new field needs `#[serde(default)]`.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct State {
    pub options: Options,
    pub rubric_digest: Digest,
    pub scheme: Scheme,
    /// As they were when the marks were published.
    pub entries: Vec<Entry>,
    pub marks: PublishedMarks,
    /// The choices of files that the records were made with.
    #[serde(default)]
    pub picks: Picks,
    /// One for each program that the lab asks for.
    pub labs: Vec<LabRecord>,
    pub class: ClassRecord,
    #[serde(rename = "roll")]
    pub index: RecordIndex,
    /// Whether an earlier release wrote it.
    #[serde(default, skip_serializing)]
    pub is_migrated: bool,
}

/// What intake said of the download as a whole.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ClassRecord {
    pub intake: IntakeRecord,
    pub warnings: Vec<String>,
    /// Changes with who handed in what, in any shard.
    pub digest: Digest,
    /// Changes also with the teams, the times and what the LMS says of the work.
    #[serde(default)]
    pub circumstances: Option<Digest>,
    /// In all shards, sorted by id.
    #[serde(default)]
    pub members: Vec<Member>,
}

#[derive(Serialize, Deserialize)]
struct Saved<S> {
    /// Where the folder was.
    folder: StoredPath,
    state: S,
}

impl State {
    pub fn path(folder: &Path) -> PathBuf {
        folder.join(PRIVATE).join(STATE)
    }

    /// `None` for a folder that is new, or was written before there were records.
    pub fn read(folder: &Path) -> Result<Option<Self>> {
        settle(folder)?;
        let path = Self::path(folder);
        let bytes = match fs::read(&path) {
            Err(error)
                if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                return Ok(None);
            }
            read => read.reading(&path)?,
        };
        let mut saved: Saved<Self> = decode(&bytes, &path, |saved| {
            let lab = saved["state"]["scheme"]["name"]
                .as_str()
                .unwrap_or_default();
            let log = read_log(folder, lab).unwrap_or_default();
            super::migrate::state(saved, log, read_first_release(folder).ok().as_ref());
        })?;
        if saved.state.is_migrated {
            saved.state.picks = Picks::among(&saved.state.standing().overrides);
        }
        let here = folder.canonicalize().reading(folder)?;
        if *saved.folder != here {
            saved.state.options.follow_move(&saved.folder, &here);
        }
        Ok(Some(saved.state))
    }

    /// As [`State::read`], for a run that can do without it: a damaged one is as good as none.
    pub fn read_if_sound(folder: &Path) -> Result<Option<Self>> {
        Self::read(folder).or_else(|error| match fs::read(Self::path(folder)) {
            Ok(bytes) if !is_from_later_release(&bytes) => Ok(None),
            _ => Err(error),
        })
    }

    /// The entries of the folder as they are now.
    pub fn current_entries(&self, folder: &Path) -> Result<Vec<Entry>> {
        let log = read_log(folder, &self.scheme.name)?;
        Ok(all_entries(
            &self.file_entries(folder)?,
            &log,
            &self.entries,
        ))
    }

    pub fn file_entries(&self, folder: &Path) -> Result<Vec<Entry>> {
        let files = EntryFiles {
            folder,
            options: &self.options,
            lab: [&self.scheme.name, &self.scheme.title],
            ceiling: self.scheme.ceiling(),
            known: &self.entries,
        };
        files.all(&self.scheme.manual, &self.class.members)
    }

    pub fn fold(&self, entries: &[Entry]) -> Entries {
        let class = &self.class.members;
        let mut standing = Entries::new(entries, &self.scheme.manual, class);
        standing.awaiting_files = Picks::among(&standing.overrides).differing(&self.picks, class);
        standing
    }

    /// What stood when the marks were published.
    pub fn standing(&self) -> Entries {
        self.fold(&self.entries)
    }

    pub fn stage(&self, output: &OutputFolder) -> Result<()> {
        let saved = Saved {
            folder: output.root.canonicalize().reading(&output.root)?.into(),
            state: self,
        };
        output.stage(&format!("{PRIVATE}/{STATE}"), &encode(&saved))
    }
}
