//! Reading the code of a class, from a download or from an output folder.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::model::{Author, LeftOut, SourceText, WrongOutput};
use crate::error::{Result, bail};
use crate::intake::{self, Picks, Sources};
use crate::mark::counted_attempt;
use crate::model::{
    AttemptRule, CaseOutcome, Clearance, Digest, Exhibit, FileKind, IgnoredEntry, NamedFile,
    Record, Verdict, Work,
};
use crate::store::{RESULTS, Records, State, read_first_release};
use crate::text;

/// A larger source is generated or is data, and would outweigh the rest of the class.
const MOST_KB: usize = 512;

/// The students of one class, and an account of what is not compared.
#[derive(Default)]
pub struct Authors {
    pub all: Vec<Author>,
    pub left_out: Vec<LeftOut>,
}

/// How to find the students in a download.
pub struct DownloadOptions<'a> {
    pub parts: &'a [intake::WantedPart],
    pub roster: Option<&'a Path>,
    pub teams: Option<&'a Path>,
    pub skip: &'a [PathBuf],
}

/// `None` if the path is no output folder.
pub fn state_of(path: &Path) -> Result<Option<State>> {
    let state = State::read(path)?;
    if state.is_none() && path.join(RESULTS).is_file() && read_first_release(path).is_ok() {
        let shown = path.display();
        bail!(
            "{shown} was graded by an earlier labgrade, which kept no sources there. Run \
             `labgrade grade RUBRIC SUBMISSIONS --out {shown}` once more, or give the submissions \
             in its place: `labgrade similar SUBMISSIONS --out DIR`."
        );
    }
    Ok(state)
}

impl Authors {
    pub fn of_download(path: &Path, download: &DownloadOptions) -> Result<Self> {
        let download = intake::read(&intake::Request {
            path,
            parts: download.parts,
            picks: &Picks::default(),
            attempts: AttemptRule::default(),
            roster: download.roster,
            teams: download.teams,
            skip: download.skip,
        })?;
        let mut class = Self::default();
        let mut all_read = HashSet::new();
        for submission in download.submissions {
            let mut read: HashSet<_> = submission.code.paths().into_iter().collect();
            let files = class.listings(&submission.code)?;
            let mut other_attempts = Vec::new();
            for code in submission
                .earlier
                .iter()
                .map(|it| &it.code)
                .chain([&submission.other_code])
            {
                let files = code.load()?.into_iter().zip(code.paths());
                let unread = files.filter(|(_, path)| !read.contains(path)).collect_vec();
                other_attempts.push(
                    unread
                        .iter()
                        .filter_map(|(file, path)| class.listing(file, path))
                        .collect(),
                );
                read.extend(unread.into_iter().map(|(_, path)| path));
            }
            all_read.extend(read);
            class.all.push(Author {
                other_attempts,
                id: submission.id,
                name: submission.name,
                team: submission.team,
                files,
                ..Author::default()
            });
        }
        class.leave_out(
            download
                .record
                .ignored
                .iter()
                .filter(|entry| !all_read.contains(&entry.path)),
        );
        Ok(class)
    }

    pub fn of_records(folder: &Path, state: &State) -> Result<Self> {
        let records = Records::of(folder);
        let (mut class, entries) = (Self::default(), state.standing());
        let mut read = HashSet::new();
        for &name in state.index.values() {
            let whole = records.read(name)?;
            let record = counted_attempt(&whole, &state.scheme, &entries).into_owned();
            let mut other_attempts = Vec::new();
            for attempt in whole.attempts() {
                read.extend(attempt.files().flat_map(|it| it.paths.clone()));
                other_attempts.push(class.graded_files(attempt));
                let others = attempt
                    .other_files
                    .iter()
                    .filter_map(|it| Some((it.text.as_ref()?, &it.path)));
                let code = others
                    .filter(|(file, _)| FileKind::of(&file.name) != FileKind::Other)
                    .collect_vec();
                other_attempts.push(
                    code.iter()
                        .filter_map(|(file, path)| class.listing(file, path))
                        .collect(),
                );
                read.extend(code.into_iter().map(|(_, path)| path.clone()));
            }
            for part in record
                .parts
                .iter()
                .filter(|_| other_attempts.iter().all(Vec::is_empty))
            {
                if let Work::Undecided(why) = &part.work {
                    class.left_out.push(LeftOut {
                        what: record.id.clone(),
                        reason: why.clone(),
                    });
                }
            }
            let files = class.graded_files(&record);
            other_attempts.retain(|other| *other != files && !other.is_empty());
            class.all.push(Author {
                wrong_outputs: wrong_outputs(&record),
                id: record.id,
                name: record.name,
                team: record.team,
                earlier: None,
                files,
                other_attempts,
            });
        }
        class.leave_out(
            state
                .class
                .intake
                .ignored
                .iter()
                .filter(|it| !read.contains(&it.path)),
        );
        Ok(class)
    }

    fn graded_files(&mut self, attempt: &Record) -> Vec<SourceText> {
        let mut files = Vec::new();
        for (program, part) in attempt.files().zip(1..) {
            // A folder keeps each part's files together.
            let folder = match attempt.parts.len() {
                1 => String::new(),
                _ => format!("part {part}/"),
            };
            for (file, path) in program.sources.iter().zip(&program.paths) {
                files.extend(self.listing(file, path).map(|it| SourceText {
                    name: format!("{folder}{}", it.name),
                    ..it
                }));
            }
        }
        files
    }

    /// Adds an earlier class, whose name then stands before its ids and paths.
    pub fn add_earlier(&mut self, class: Self, name: &str) {
        for author in class.all {
            self.all.push(Author {
                earlier: Some(name.to_owned()),
                ..author
            });
        }
        for entry in class.left_out {
            self.left_out.push(LeftOut {
                what: format!("{name}/{}", entry.what),
                ..entry
            });
        }
    }

    pub fn listings(&mut self, code: &Sources) -> Result<Vec<SourceText>> {
        let files = code.load()?;
        Ok(files
            .iter()
            .zip(code.paths())
            .filter_map(|(file, path)| self.listing(file, &path))
            .collect())
    }

    pub fn listing(&mut self, file: &NamedFile, path: &str) -> Option<SourceText> {
        let reason = match text::decode(&file.bytes) {
            None => "it is not text".to_owned(),
            Some(_) if file.bytes.len() > MOST_KB << 10 => {
                format!("it is larger than the limit of {MOST_KB} KB")
            }
            Some(decoded) => {
                return Some(SourceText {
                    name: file.name.clone(),
                    text: decoded.text,
                });
            }
        };
        self.left_out.push(LeftOut {
            what: path.to_owned(),
            reason,
        });
        None
    }

    fn leave_out<'a>(&mut self, entries: impl Iterator<Item = &'a IgnoredEntry>) {
        for entry in entries {
            self.left_out.push(LeftOut {
                what: entry.path.clone(),
                reason: entry.reason.clone(),
            });
        }
    }
}

fn wrong_outputs(record: &Record) -> Vec<WrongOutput> {
    let examinations = record
        .parts
        .iter()
        .filter_map(|part| part.examination.as_ref());
    examinations
        .flat_map(|examination| &examination.cases)
        .filter_map(wrong_output)
        .collect()
}

/// Printing nothing, crashing and slips of format are too easy to have in common.
fn wrong_output(case: &CaseOutcome) -> Option<WrongOutput> {
    let Exhibit::Run(run) = case.exhibit.as_ref()?.open(Clearance::STAFF) else {
        return None;
    };
    let printed = &run
        .mismatches
        .first()
        .filter(|_| case.verdict == Verdict::WrongAnswer)?
        .actual;
    let excerpt = case
        .example
        .as_ref()?
        .open(Clearance::STAFF)
        .actual
        .clone()?;
    (!printed.trim_ascii().is_empty()).then(|| WrongOutput {
        case: case.label.name.clone(),
        // An earlier year's case of this name may have had another input.
        digest: Digest::of(&(&run.input, printed)),
        excerpt,
    })
}
