//! One marker's view of an output folder. The files are the truth: other markers and other commands
//! change them too, so the session looks at them again before each answer.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Instant, SystemTime};

use jiff::Timestamp;
use parking_lot::{Mutex, MutexGuard};

use super::guard::random_digits;
use super::student_list::StudentList;
use crate::error::{Error, Result};
use crate::grade::remembered_state;
use crate::mark::hand::ByHand;
use crate::mark::{Entries, mark};
use crate::model::{Decision, Digest, Entry, Marksheet, Record, TypedIn};
use crate::store::*;

pub struct SharedSession(Mutex<ReviewSession>);

pub struct ReviewSession {
    pub folder: PathBuf,
    pub marker: String,
    /// As it was last published.
    pub state: State,
    /// What stood then.
    pub published: Entries,
    from_files: Vec<Entry>,
    pub log: Vec<Entry>,
    /// As they are now, which may be ahead of the state's.
    pub entries: Entries,
    pub roll: StudentList,
    pub last_change: Instant,
    /// While it is set, files that are in flux are left alone, and not waited for.
    pub is_publishing: bool,
    pub publishing_failure: Option<String>,
    /// Why the overrides or a spreadsheet cannot be read. What they last said stands meanwhile.
    file_failure: Option<String>,
    writer: LogWriter,
    /// Starts the id of each change of this run.
    run: String,
    changes_made: usize,
    last_seen: FileStamps,
}

/// One student, as the page is about to show or change them.
pub struct OpenStudent {
    pub record: Record,
    pub sheet: Marksheet,
    /// The one that remarks and overrides go by.
    pub group: Option<String>,
}

/// A statement, and the ids of the changes that it takes the place of.
pub struct Draft {
    pub says: Decision,
    pub replaces: Vec<String>,
}

/// Enough about files to tell that one has changed.
#[derive(Default, PartialEq)]
struct FileStamps {
    published: Vec<Stamp>,
    entered: Vec<Stamp>,
    log: Vec<Stamp>,
}

type Stamp = (PathBuf, Option<(u64, SystemTime)>);

impl SharedSession {
    pub fn new(session: ReviewSession) -> Self {
        Self(Mutex::new(session))
    }

    pub fn lock(&self) -> MutexGuard<'_, ReviewSession> {
        self.0.lock()
    }
}

impl ReviewSession {
    pub fn open(folder: &Path, marker: &str) -> Result<Self> {
        let published = published_stamps(folder);
        let state = remembered_state(folder)?;
        let run = random_digits(8)?;
        let day = Timestamp::now().strftime("%Y-%m-%d");
        let plain_name: String = marker
            .chars()
            .filter(|c| c.is_alphanumeric())
            .take(30)
            .collect();
        let file_name = format!("{day}-{plain_name}-{run}");
        let mut session = Self {
            folder: folder.to_owned(),
            marker: marker.to_owned(),
            published: state.standing(),
            from_files: state
                .entries
                .iter()
                .filter(|it| it.typed_in != TypedIn::Page)
                .cloned()
                .collect(),
            log: Vec::new(),
            entries: Entries::default(),
            roll: StudentList::default(),
            last_change: Instant::now(),
            is_publishing: false,
            publishing_failure: None,
            file_failure: None,
            writer: LogWriter::new(folder, &state.scheme.name, &file_name),
            run,
            changes_made: 0,
            last_seen: FileStamps {
                published,
                ..FileStamps::default()
            },
            state,
        };
        session.catch_up()?;
        Ok(session)
    }

    /// Reads again whatever has changed on disk.
    pub fn catch_up(&mut self) -> Result<()> {
        // Another command may publish while this session waits for its turn to.
        let published = match self.is_publishing && Journal::is_pending(&self.folder) {
            true => self.last_seen.published.clone(),
            false => published_stamps(&self.folder),
        };
        let is_republished = published != self.last_seen.published;
        if is_republished {
            self.state = remembered_state(&self.folder)?;
            self.published = self.state.standing();
        }
        let now = FileStamps {
            published,
            entered: stamps(entry_paths(&self.folder, &self.state.options)),
            log: stamps(log_files(&self.folder)?),
        };
        if now == self.last_seen {
            return Ok(());
        }
        if now.log != self.last_seen.log {
            self.log = read_log(&self.folder, &self.state.scheme.name)?;
        }

        if is_republished || now.entered != self.last_seen.entered {
            let read = self.state.file_entries(&self.folder);
            self.file_failure = read.as_ref().err().map(Error::to_string);
            if let Ok(entries) = read {
                self.from_files = entries;
            }
        }
        let all = [&self.from_files[..], &self.log].concat();
        self.entries = self.state.fold(&with_known_dates(all, &self.state.entries));
        let marked = |id: &str| self.student(id).map(|student| student.sheet);
        self.roll = self.roll.updated(&self.state, &self.entries, marked)?;
        self.last_seen = now;
        Ok(())
    }

    /// When it returns, all of them are on the disk, as one step to undo.
    pub fn save(&mut self, drafts: Vec<Draft>) -> Result<()> {
        if drafts.is_empty() {
            return Ok(());
        }
        // Undo goes by time, so a step must not seem older than one that came before it.
        let own = self.log.iter().filter(|change| change.by == self.marker);
        let earliest = own.map(|change| change.at).max();
        let earliest = earliest.and_then(|last| last.checked_add(TICK).ok());
        let at = earliest.unwrap_or_default().max(Timestamp::now());
        let mut changes = Vec::new();
        for Draft { says, replaces } in drafts {
            self.changes_made += 1;
            changes.push(Entry {
                id: format!("{}-{}", self.run, self.changes_made),
                at,
                by: self.marker.clone(),
                saw: self.work_seen(&says)?,
                says,
                replaces,
                typed_in: TypedIn::Page,
                place: String::new(),
            });
        }
        self.writer.append(&changes)?;
        self.last_change = Instant::now();
        self.catch_up()
    }

    /// By student, the work that a decision is about. A choice of files changes that by itself.
    fn work_seen(&self, says: &Decision) -> Result<BTreeMap<String, Option<String>>> {
        let is_pick = matches!(says, Decision::Override(it) if !it.files.is_empty());
        let student = says
            .student()
            .filter(|_| !is_pick)
            .map(|id| self.student(id))
            .transpose()?;
        Ok(student
            .into_iter()
            .map(|it| (it.record.id, it.sheet.result.source_digest))
            .collect())
    }

    pub fn has(&self, id: &str) -> bool {
        self.state.index.contains_key(id)
    }

    pub fn student(&self, id: &str) -> Result<OpenStudent> {
        let unknown = || Error::input(format!("The class has no student \"{id}\"."));
        let &name = self.state.index.get(id).ok_or_else(unknown)?;
        let record = Records::of(&self.folder).read(name)?;

        let sheet = mark(&record, &self.state.scheme, &self.entries);
        Ok(OpenStudent {
            group: sheet.group.as_ref().map(ToString::to_string),
            record,
            sheet,
        })
    }

    pub fn by_hand<'a>(&'a self, student: &'a OpenStudent) -> ByHand<'a> {
        let rules = &self.state.scheme.manual;
        let group = student.group.as_deref();
        ByHand::new(&self.entries.hand, rules, &student.record.id, group)
    }

    /// It changes with the student's source, findings or cases.
    pub fn work_key(&self, student: &OpenStudent) -> String {
        let record = self.state.index.get(&student.record.id);
        Digest::of(&(record, self.state.rubric_digest)).short()
    }

    pub fn is_behind(&self) -> bool {
        self.entries.digest != self.published.digest
    }

    /// What is wrong with the folder as a whole.
    pub fn troubles(&self) -> Vec<&str> {
        let hand = &self.entries.hand;
        let disputes = hand.disputes.iter().filter(|it| it.work.is_none());
        let failure = self
            .file_failure
            .as_ref()
            .or(self.publishing_failure.as_ref());
        let troubles = failure.into_iter().chain(disputes.map(|it| &it.message));
        troubles.map(String::as_str).collect()
    }
}

const TICK: jiff::SignedDuration = jiff::SignedDuration::from_micros(1);

impl From<Decision> for Draft {
    fn from(says: Decision) -> Self {
        let replaces = Vec::new();
        Self { says, replaces }
    }
}

fn published_stamps(folder: &Path) -> Vec<Stamp> {
    stamps(vec![State::path(folder)])
}

fn stamps(paths: Vec<PathBuf>) -> Vec<Stamp> {
    let stamps = paths.into_iter().map(|path| {
        let stamp = fs::metadata(&path).and_then(|file| Ok((file.len(), file.modified()?)));
        (path, stamp.ok())
    });
    stamps.collect()
}
