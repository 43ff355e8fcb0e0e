//! How a folder was last graded. With the records, it is all that marks and reports come from.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::layout::PRIVATE;
use super::options::{Options, Place};
use super::output::{OutputFolder, settle};
use super::records::Roll;
use super::stored::{decode, encode, is_from_later_release};
use crate::error::{IoContext, Result};
use crate::mark::hand::Change;
use crate::mark::{Entries, FromFiles, Scheme};
use crate::model::{Digest, IntakeRecord, LabRecord, Member};

const FILE_NAME: &str = "state";

/// A new field needs `#[serde(default)]`.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct State {
    pub options: Options,
    pub rubric_digest: Digest,
    pub scheme: Scheme,
    /// As they were when the marks were published.
    pub entries: Entries,
    /// One for each program that the lab asks for.
    pub labs: Vec<LabRecord>,
    pub class: ClassRecord,
    pub roll: Roll,
}

/// What intake said of the download as a whole.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ClassRecord {
    pub intake: IntakeRecord,
    pub warnings: Vec<String>,
    /// Of who handed in what, in all shards.
    pub digest: Digest,
    /// In all shards, sorted by id.
    #[serde(default)]
    pub members: Vec<Member>,
}

#[derive(Serialize, Deserialize)]
struct Saved<S> {
    /// Where the folder was.
    folder: Place,
    state: S,
}

impl State {
    pub fn path(folder: &Path) -> PathBuf {
        folder.join(PRIVATE).join(FILE_NAME)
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
        let mut saved: Saved<Self> = decode(&bytes, &path)?;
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

    pub fn entries_with(&self, from_files: FromFiles, log: &[Change]) -> Entries {
        Entries::new(from_files, log, &self.scheme.manual, &self.class.members)
    }

    pub fn stage(&self, output: &OutputFolder) -> Result<()> {
        let saved = Saved {
            folder: output.root.canonicalize().reading(&output.root)?.into(),
            state: self,
        };
        output.stage(&format!("{PRIVATE}/{FILE_NAME}"), &encode(&saved))
    }
}
