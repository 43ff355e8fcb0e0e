//! One marker's view of an output folder. The files are the truth: other markers and other commands
//! change them too, so the session looks at them again before each answer.

use std::collections::VecDeque;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::{Instant, SystemTime};

use itertools::Itertools;
use jiff::Timestamp;
use parking_lot::{Mutex, MutexGuard};

use super::guard::random_digits;
use super::student_list::StudentList;
use crate::error::{Error, Result};
use crate::grade::remembered_state;
use crate::mark::hand::ByHand;
use crate::mark::{Entries, mark};
use crate::model::{Digest, Entry, Marksheet, Override, Record};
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
    log: Vec<Entry>,
    /// Those of the files and of the log, whether or not they stand.
    pub history: Vec<Entry>,
    /// As they are now, which may be ahead of the state's.
    pub entries: Entries,
    pub roll: StudentList,
    pub last_change: Instant,
    /// While it is set, files that are in flux are left alone, and not waited for.
    pub is_publishing: bool,
    pub publishing_failure: Option<String>,
    /// Why the files that were chosen have not been graded.
    pub picks_failure: Option<String>,
    /// Why the overrides or a spreadsheet cannot be read. What they last said stands meanwhile.
    pub file_failure: Option<String>,
    pub writer: LogWriter,
    /// Starts the id of each change of this run.
    pub run: String,
    pub changes_made: usize,
    last_seen: FileStamps,
    /// The page's ids for the last requests that were carried out.
    carried_out: VecDeque<String>,
}

/// One student, as the page is about to show or change them.
pub struct OpenStudent {
    pub record: Record,
    pub sheet: Marksheet,
    /// The one that remarks and overrides go by.
    pub group: Option<String>,
}

/// Enough about files to tell that one has changed.
#[derive(Default, PartialEq)]
struct FileStamps {
    published: Vec<Stamp>,
    entered: Vec<Stamp>,
    log: Vec<Stamp>,
}

type Stamp = (PathBuf, Option<(u64, SystemTime)>);

impl OpenStudent {
    /// It changes with what there is to read. The page sends it back with each change.
    pub fn work_seen(&self) -> String {
        Digest::of(&(&self.sheet.result.source_digest, &self.record.uploads)).short()
    }
}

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
                .filter(|it| !it.is_logged())
                .cloned()
                .collect(),
            log: Vec::new(),
            history: Vec::new(),
            carried_out: VecDeque::new(),
            entries: Entries::default(),
            roll: StudentList::default(),
            last_change: Instant::now(),
            is_publishing: false,
            publishing_failure: None,
            picks_failure: None,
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
        self.history = all_entries(&self.from_files, &self.log, &self.state.entries);
        self.entries = self.state.fold(&self.history);
        let marked = |id: &str| self.student(id).map(|student| student.sheet);
        self.roll = self
            .roll
            .updated(&self.state, &self.entries, &self.marker, marked)?;
        self.last_seen = now;
        Ok(())
    }

    pub fn has_carried_out(&self, request: &String) -> bool {
        self.carried_out.contains(request)
    }

    pub fn note_carried_out(&mut self, request: String) {
        self.carried_out.push_front(request);
        self.carried_out.truncate(REQUESTS_KEPT);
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

    /// Those that stand for the student, whether or not they are disputed.
    pub fn overrides_of<'a>(
        &'a self,
        student: &'a OpenStudent,
    ) -> impl Iterator<Item = &'a Entry<Override>> {
        let OpenStudent { record, group, .. } = student;
        let all = self.entries.overrides.iter();
        all.filter(|it| it.applies_to(&record.id, record.team.as_deref(), group.as_deref()))
    }

    /// It changes with the student's source, findings or cases.
    pub fn work_key(&self, student: &OpenStudent) -> String {
        let record = self.state.index.get(&student.record.id);
        Digest::of(&(
            record,
            self.state.rubric_digest,
            &student.sheet.result.files,
        ))
        .short()
    }

    pub fn is_behind(&self) -> bool {
        self.entries.digest != self.published.digest
    }

    /// What is wrong with the folder as a whole.
    pub fn troubles(&self) -> Vec<&str> {
        let failures = self
            .file_failure
            .iter()
            .chain(&self.publishing_failure)
            .chain(&self.picks_failure);
        failures.map(String::as_str).unique().collect()
    }
}

const REQUESTS_KEPT: usize = 256;

fn published_stamps(folder: &Path) -> Vec<Stamp> {
    stamps(vec![State::path(folder)])
}

fn stamps(paths: Vec<PathBuf>) -> Vec<Stamp> {
    let stamps = paths.into_iter().map(|path| {
        // NFS answers `stat` from its cache, but asks the server when a file is opened.
        let found = File::open(&path).and_then(|file| file.metadata());
        let stamp = found.and_then(|file| Ok((file.len(), file.modified()?)));
        (path, stamp.ok())
    });
    stamps.collect()
}
