//! One marker's view of an output folder. The files are the truth: other markers and other commands
//! change them too, so the desk looks at them again before each answer.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Instant, SystemTime};

use jiff::Timestamp;

use super::guard::random_digits;
use super::roll::Roll;
use crate::error::{Error, Result};
use crate::grade::remembered_state;
use crate::mark::hand::{ByHand, Change, Statement};
use crate::mark::{Entries, mark};
use crate::model::{Digest, Marksheet, Record, Results};
use crate::rubric::Overrides;
use crate::store::*;

pub struct SharedDesk(Mutex<Desk>);

pub struct Desk {
    pub folder: PathBuf,
    pub marker: String,
    /// As it was last published.
    pub state: State,
    results: Results,
    pub log: Vec<Change>,
    /// As they are now, which may be ahead of the state's.
    pub entries: Entries,
    pub roll: Roll,
    pub last_change: Instant,
    /// While it is set, the published files are in flux, and are left alone.
    pub is_publishing: bool,
    pub publishing_failure: Option<String>,
    /// Why the overrides or a spreadsheet cannot be read. What they last said stands meanwhile.
    file_failure: Option<String>,
    writer: LogWriter,
    /// Starts the id of each change of this run.
    run: String,
    changes_made: usize,
    last_seen: Stamps,
}

/// One student, as the page is about to show or change them.
pub struct Student {
    pub record: Record,
    pub sheet: Marksheet,
    /// The one that remarks and overrides go by.
    pub group: Option<String>,
}

/// A statement, and the ids of the changes that it takes the place of.
pub struct Draft {
    pub says: Statement,
    pub replaces: Vec<String>,
}

/// Enough about files to tell that one has changed.
#[derive(Default, PartialEq)]
struct Stamps {
    published: Vec<Stamp>,
    entered: Vec<Stamp>,
    log: Vec<Stamp>,
}

type Stamp = (PathBuf, Option<(u64, SystemTime)>);

impl SharedDesk {
    pub fn new(desk: Desk) -> Self {
        Self(Mutex::new(desk))
    }

    pub fn lock(&self) -> MutexGuard<'_, Desk> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Desk {
    pub fn open(folder: &Path, marker: &str) -> Result<Self> {
        let published = published_stamps(folder);
        let state = remembered_state(folder)?;
        let run = random_digits(8)?;
        let day = Timestamp::now().strftime("%Y-%m-%d");
        let plain_name = String::from_iter(marker.chars().filter(|c| c.is_alphanumeric()).take(30));
        let file_name = format!("{day}-{plain_name}-{run}");
        let mut desk = Self {
            folder: folder.to_owned(),
            marker: marker.to_owned(),
            results: read_results(folder)?,
            log: Vec::new(),
            entries: state.entries.clone(),
            roll: Roll::default(),
            last_change: Instant::now(),
            is_publishing: false,
            publishing_failure: None,
            file_failure: None,
            writer: LogWriter::new(folder, &state.scheme.name, &file_name),
            run,
            changes_made: 0,
            last_seen: Stamps {
                published,
                ..Stamps::default()
            },
            state,
        };
        desk.catch_up()?;
        Ok(desk)
    }

    /// Reads again whatever has changed on disk.
    pub fn catch_up(&mut self) -> Result<()> {
        let published = match self.is_publishing {
            true => self.last_seen.published.clone(),
            false => published_stamps(&self.folder),
        };
        let is_republished = published != self.last_seen.published;
        if is_republished {
            self.state = remembered_state(&self.folder)?;
            self.results = read_results(&self.folder)?;
        }
        let now = Stamps {
            published,
            entered: stamps(self.entered_files()),
            log: stamps(log_files(&self.folder)?),
        };
        if now == self.last_seen {
            return Ok(());
        }
        if now.log != self.last_seen.log {
            self.log = read_log(&self.folder, &self.state.scheme.name)?;
        }
        let mut from_files = self.entries.from_files.clone();
        if is_republished || now.entered != self.last_seen.entered {
            let read = current_files(&self.state, &self.folder);
            self.file_failure = read.as_ref().err().map(Error::to_string);
            from_files = read.unwrap_or(from_files);
        }
        self.entries = self.state.entries_with(from_files, &self.log);
        let marked = |id: &str| self.student(id).map(|student| student.sheet);
        self.roll = self.roll.updated(&self.state, &self.entries, marked)?;
        self.last_seen = now;
        Ok(())
    }

    fn entered_files(&self) -> Vec<PathBuf> {
        let options = &self.state.options;
        let named = options.overrides.iter().chain(&options.marks);
        let own = self.folder.join(Overrides::FILE_NAME);
        named
            .map(|place| place.to_path_buf())
            .chain([own])
            .collect()
    }

    /// When it returns, all of them are on the disk, as one step to undo.
    pub fn save(&mut self, drafts: Vec<Draft>) -> Result<()> {
        if drafts.is_empty() {
            return Ok(());
        }
        // Undo goes by time, so a step must not seem older than one that came before it.
        let own = self.log.iter().filter(|change| change.by == self.marker);
        let earliest = own.filter_map(|change| change.at).max();
        let earliest = earliest.and_then(|last| last.checked_add(TICK).ok());
        let at = earliest.max(Some(Timestamp::now()));
        let mut changes = Vec::new();
        for Draft { says, replaces } in drafts {
            self.changes_made += 1;
            changes.push(Change {
                id: format!("{}-{}", self.run, self.changes_made),
                at,
                by: self.marker.clone(),
                says,
                replaces,
                place: String::new(),
            });
        }
        self.writer.append(&changes)?;
        self.last_change = Instant::now();
        self.catch_up()
    }

    pub fn has(&self, id: &str) -> bool {
        self.state.roll.contains_key(id)
    }

    pub fn student(&self, id: &str) -> Result<Student> {
        let unknown = || Error::input(format!("The class has no student \"{id}\"."));
        let &name = self.state.roll.get(id).ok_or_else(unknown)?;
        let record = Records::of(&self.folder).read(name)?;
        let earlier = self.results.student(id);
        let sheet = mark(&record, &self.state.scheme, &self.entries, earlier);
        Ok(Student {
            group: sheet.group.as_ref().map(ToString::to_string),
            record,
            sheet,
        })
    }

    pub fn by_hand<'a>(&'a self, student: &'a Student) -> ByHand<'a> {
        let rules = &self.state.scheme.manual;
        let group = student.group.as_deref();
        ByHand::new(&self.entries.hand, rules, &student.record.id, group)
    }

    /// It changes with the student's source, findings or cases.
    pub fn work_key(&self, student: &Student) -> String {
        let record = self.state.roll.get(&student.record.id);
        Digest::of(&(record, self.state.rubric_digest)).short()
    }

    pub fn is_behind(&self) -> bool {
        self.entries.digest() != self.state.entries.digest()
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

impl From<Statement> for Draft {
    fn from(says: Statement) -> Self {
        let replaces = Vec::new();
        Self { says, replaces }
    }
}

fn published_stamps(folder: &Path) -> Vec<Stamp> {
    stamps(vec![State::path(folder), folder.join(RESULTS)])
}

fn stamps(paths: Vec<PathBuf>) -> Vec<Stamp> {
    let stamps = paths.into_iter().map(|path| {
        let stamp = fs::metadata(&path).and_then(|file| Ok((file.len(), file.modified()?)));
        (path, stamp.ok())
    });
    stamps.collect()
}
