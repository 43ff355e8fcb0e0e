//! The step in which a run's files take the place of the earlier ones. It is written down before it
//! starts and can be done twice, so whoever opens the folder next can finish it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::layout::{PRIVATE, is_report};
use super::stored::{damaged, decode, encode};
use crate::error::{IoContext, Result};
use crate::model::Digest;

/// Paths are relative to the output folder.
#[derive(Default, Serialize, Deserialize)]
pub struct Journal {
    /// The number of each staged file and where it goes, in order.
    pub moves: Vec<(usize, String)>,
    /// The earlier run's files that have no successor, each with its [`fingerprint`].
    pub removals: BTreeMap<String, String>,
}

/// Tells a file as it was written from one that has been edited.
pub fn fingerprint(bytes: &[u8]) -> String {
    Digest::of_bytes(bytes).short()
}

pub fn staging(root: &Path) -> PathBuf {
    root.join(PRIVATE).join("staging")
}

fn journal_file(root: &Path) -> PathBuf {
    root.join(PRIVATE).join("journal")
}

impl Journal {
    pub fn is_pending(root: &Path) -> bool {
        journal_file(root).exists()
    }

    /// Finishes the step that an earlier command was stopped in, if there is one.
    pub fn finish_pending(root: &Path) -> Result<()> {
        if !Self::is_pending(root) {
            return Ok(());
        }
        tracing::debug!("finishing the publishing that was interrupted");
        let path = journal_file(root);
        let journal: Self = decode(&fs::read(&path).reading(&path)?, &path, |_| ())?;
        let targets = journal.moves.iter().map(|(_, target)| target);
        if !targets
            .chain(journal.removals.keys())
            .all(|target| is_within(target))
        {
            return Err(damaged(&path, "it names a file outside the folder"));
        }
        journal.carry_out(root)
    }

    /// Until the journal is in place nothing has changed, and from then on everything will.
    pub fn commit(&self, root: &Path) -> Result<()> {
        // All that needs room on the disk comes first.
        let targets = self.moves.iter().map(|(_, target)| Path::new(target));
        for folder in targets.filter_map(Path::parent).collect::<BTreeSet<_>>() {
            let folder = root.join(folder);
            fs::create_dir_all(&folder).writing(&folder)?;
        }
        let path = journal_file(root);
        self.write(&staging(root).join("journal"), &path)
            .writing(&path)?;
        self.carry_out(root)
    }

    fn write(&self, draft: &Path, path: &Path) -> io::Result<()> {
        File::create(draft)?.write_all(&encode(self))?;
        fs::rename(draft, path)
    }

    fn carry_out(&self, root: &Path) -> Result<()> {
        let staging = staging(root);
        // Renaming over a file makes ext4 write the new one out at once, which takes ten times as
        // long. So the reports, which are many, go first; nor does an old one then outlast a change
        // of what students may see.
        for (number, target) in &self.moves {
            if is_report(target) && staging.join(number.to_string()).exists() {
                let _ = fs::remove_file(root.join(target));
            }
        }
        for (number, target) in &self.moves {
            let target = root.join(target);
            move_unless_moved(&staging.join(number.to_string()), &target).writing(&target)?;
        }
        for (relative, ours) in &self.removals {
            let path = root.join(relative);
            // A file that someone has edited since is no longer ours to remove.
            if fs::read(&path).is_ok_and(|bytes| fingerprint(&bytes) == *ours) {
                fs::remove_file(&path).writing(&path)?;
                // Only an empty folder can be removed.
                let folders = path.ancestors().skip(1);
                let _ = (folders.take(relative.matches('/').count())).try_for_each(fs::remove_dir);
            }
        }
        let path = journal_file(root);
        fs::remove_file(&path).writing(&path)
    }
}

fn move_unless_moved(staged: &Path, target: &Path) -> io::Result<()> {
    match fs::rename(staged, target) {
        Err(error) if error.kind() == ErrorKind::NotFound && staged.exists() => {
            target.parent().map_or(Ok(()), fs::create_dir_all)?;
            fs::rename(staged, target)
        }
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        moved => moved,
    }
}

pub fn is_within(relative: &str) -> bool {
    let mut steps = Path::new(relative).components();
    steps.all(|step| matches!(step, Component::Normal(_)))
}
