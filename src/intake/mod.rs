//! From a folder or a download to a list of students and their files.
//!
//! `scan` lists every entry, `layout` says whose each is, `student` and `program` choose what is
//! graded, and `roster` adds those who handed in nothing.

mod archive;
mod gradescope;
mod layout;
mod lms;
mod names;
mod program;
mod roster;
mod scan;
mod source;
mod student;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::model::{HandedIn, IgnoredEntry, IntakeRecord};
use crate::table::{Table, folded};
use crate::text;
use layout::{Finder, Layout};
use names::{Wanted, listed};
use scan::{Content, Entry, Scanner};
pub use source::Sources;
use student::{Owned, Student};

pub struct Request<'a> {
    /// A folder or an archive.
    pub path: &'a Path,
    /// The names or patterns of the files to hand in.
    pub wanted: &'a [String],
    /// The names of files that the TA supplies. A student's copy of one is ignored.
    pub provided: &'a [String],
    /// By id, the files that the TA chose or accepted: each a path as reported, or the end of one.
    pub picks: &'a BTreeMap<String, Vec<String>>,
    pub roster: Option<&'a Path>,
    /// What is not part of the download though it may lie in it, such as the output folder.
    pub skip: &'a [PathBuf],
}

#[derive(Debug)]
pub struct Class {
    /// Sorted by id, which is unique.
    pub submissions: Vec<Submission>,
    pub record: IntakeRecord,
    pub warnings: Vec<String>,
}

#[derive(Debug, Clone)]
pub struct Submission {
    pub id: String,
    /// The id, where no name is known.
    pub name: String,
    /// Other ids, for gradebooks.
    pub lms: BTreeMap<String, String>,
    pub work: Work,
    pub handed_in: HandedIn,
    /// For the student.
    pub notes: Vec<String>,
    /// For the TA.
    pub attention: Vec<String>,
}

#[derive(Debug, Clone)]
pub enum Work {
    Found(Sources),
    /// It scores nothing, but is graded to show what it would have scored. A note names the file.
    Misnamed(Sources),
    /// A note says what was there.
    Missing,
    /// On the roster only.
    Absent,
    /// Why it cannot be graded, and what the TA can do.
    Undecided(String),
}

impl Work {
    pub fn sources(&self) -> Option<&Sources> {
        match self {
            Self::Found(sources) | Self::Misnamed(sources) => Some(sources),
            _ => None,
        }
    }
}

impl Submission {
    fn new(id: &str, work: Work) -> Self {
        let (id, name, lms) = (id.to_owned(), id.to_owned(), BTreeMap::new());
        Self {
            id,
            name,
            lms,
            work,
            handed_in: HandedIn::Unknown,
            notes: Vec::new(),
            attention: Vec::new(),
        }
    }

    fn identify(&mut self, claim: &lms::Claim) {
        self.lms.extend(
            claim
                .fields
                .iter()
                .map(|(field, value)| (field.key().into(), value.clone())),
        );
        if !claim.name.is_empty() {
            self.name.clone_from(&claim.name);
        }
    }
}

impl Entry {
    /// The account of an entry that is not graded, for `reason` unless it has one of its own.
    fn ignored(&self, reason: &str) -> Option<IgnoredEntry> {
        let reason = match &self.content {
            Content::Folder => return None,
            Content::Metadata(_) => "the LMS's own record",
            Content::Ignored(reason) => reason,
            Content::Unusable(reason) => reason,
            Content::Code(_) | Content::Other => reason,
        };
        Some(IgnoredEntry {
            path: self.path.clone(),
            reason: reason.to_owned(),
        })
    }
}

pub fn read(request: &Request) -> Result<Class> {
    let wanted = Wanted::new(request.wanted, request.provided)?;
    let roster = request.roster.map(Table::read).transpose()?;
    let mut scanner = Scanner::new(&wanted);
    scanner.download(request.path, request.skip)?;
    let entries = scanner.entries;

    let on_roster = roster
        .iter()
        .flat_map(|roster| &roster.people)
        .flat_map(|person| person.fields.values());
    let known: BTreeSet<_> = on_roster
        .chain(request.picks.keys())
        .map(|id| folded(id))
        .collect();
    let download = scan::disk_name(request.path);
    let download = names::without_archive_extension(&download);
    let is_known = &|id: &str| known.contains(&folded(id));
    let layout = Finder {
        entries: &entries,
        wanted: &wanted,
        download,
        is_known,
    }
    .find()?;
    let (students, mut ignored) = share_out(&entries, &layout, &wanted);
    if students.is_empty() {
        return Err(no_submissions(request.path, &wanted, &ignored));
    }
    if let Some(id) = request
        .picks
        .keys()
        .find(|id| !students.contains_key(id.as_str()))
    {
        let id = text::escape(id);
        return Err(Error::input(format!(
            "the overrides pick a file for {id}, who has no submission"
        )));
    }
    let mut warnings = unowned_code(&entries, &ignored);
    let submission = |student: &Student| {
        student.submission(
            request.picks.get(student.id).map_or(&[], Vec::as_slice),
            &mut ignored,
        )
    };
    let mut submissions = students
        .values()
        .map(submission)
        .collect::<Result<Vec<_>>>()?;
    submissions.extend(listed_but_lost(&layout, &students));
    if let Some(roster) = &roster {
        roster::apply(roster, &mut submissions, &mut warnings)?;
    }
    submissions.sort_by(|a, b| a.id.cmp(&b.id));
    warnings.extend(
        lookalikes(&submissions)
            .into_iter()
            .chain(untimed(&submissions)),
    );
    ignored.sort_by(|a, b| a.path.cmp(&b.path));
    ignored.dedup();
    Ok(Class {
        submissions,
        record: IntakeRecord {
            layout: layout.describe(),
            ignored,
        },
        warnings,
    })
}

/// The same choice among the files, folders or archives that a student names: one submission.
pub fn read_own(paths: &[PathBuf], wanted: &[String], provided: &[String]) -> Result<Class> {
    let wanted = Wanted::new(wanted, provided)?;
    let mut scanner = Scanner::new(&wanted);
    for path in paths {
        // A path keeps its folders only where they tell it from another.
        let is_shared = paths
            .iter()
            .filter(|other| other.file_name() == path.file_name())
            .count()
            > 1;
        let parts = path
            .iter()
            .map(|part| scan::lossless(part.as_encoded_bytes()));
        let parts: Vec<_> = parts
            .filter(|part| part != "/" && !names::is_clutter(part))
            .collect();
        let name = parts[if is_shared {
            0
        } else {
            parts.len().saturating_sub(1)
        }..]
            .join("/");
        scanner.named(path, if name.is_empty() { "work" } else { &name })?;
    }
    let claim = lms::Claim::default();
    let owned = scanner
        .entries
        .iter()
        .map(|entry| Owned::new(entry, &claim, &entry.path, &wanted))
        .collect();
    let mut record = IntakeRecord {
        layout: "one student's files".into(),
        ignored: Vec::new(),
    };
    let student = Student {
        id: "you",
        owned,
        wanted: &wanted,
        how_to_choose: "Hand in only one.",
    };
    let submission = student.submission(&[], &mut record.ignored)?;
    Ok(Class {
        submissions: vec![submission],
        record,
        warnings: Vec::new(),
    })
}

/// Each student's entries by id, and an account of those that are nobody's.
fn share_out<'a>(
    entries: &'a [Entry],
    layout: &'a Layout,
    wanted: &'a Wanted,
) -> (BTreeMap<&'a str, Student<'a>>, Vec<IgnoredEntry>) {
    let (mut students, mut unowned) = (BTreeMap::new(), Vec::new());
    for entry in entries {
        let path = entry.path.strip_prefix(&layout.root).unwrap_or_default();
        let (item, within) = path.split_once('/').unwrap_or((path, ""));
        let Some(claims) = layout.claims.get(item) else {
            unowned.extend(entry.ignored("no student's work"));
            continue;
        };
        let how_to_choose = "Pick one with `file` in the overrides file.";
        for claim in claims {
            let student = students.entry(&*claim.id).or_insert(Student {
                id: &claim.id,
                owned: Vec::new(),
                wanted,
                how_to_choose,
            });
            student.owned.push(Owned::new(entry, claim, within, wanted));
        }
    }
    (students, unowned)
}

/// Those who the LMS's own record says handed in work that is not in the download.
fn listed_but_lost(layout: &Layout, students: &BTreeMap<&str, Student>) -> Vec<Submission> {
    let claims = layout
        .claims
        .iter()
        .flat_map(|(item, claims)| claims.iter().map(move |claim| (item, claim)));
    let lost = claims
        .filter(|(_, claim)| !students.contains_key(&*claim.id))
        .map(|(item, claim)| {
            let why = format!(
                "The download lists {}, but does not hold it. Download again.",
                text::escape(item)
            );
            let mut submission = Submission::new(&claim.id, Work::Undecided(why));
            submission.identify(claim);
            (&claim.id, submission)
        });
    lost.collect::<BTreeMap<_, _>>().into_values().collect()
}

fn no_submissions(path: &Path, wanted: &Wanted, ignored: &[IgnoredEntry]) -> Error {
    let found = listed(ignored.iter().map(|entry| &*entry.path));
    let found = if found.is_empty() {
        String::new()
    } else {
        format!(", only {found}")
    };
    Error::input(format!(
        "{} holds no submissions{found}. Give an LMS's download, or a folder with one STUDENT/{} for each \
         student. For one student's files, use `labgrade check`.",
        path.display(),
        wanted.describe(),
    ))
}

fn unowned_code(entries: &[Entry], unowned: &[IgnoredEntry]) -> Vec<String> {
    let unowned: BTreeSet<_> = unowned.iter().map(|entry| &entry.path).collect();
    let code = entries
        .iter()
        .filter(|entry| matches!(entry.content, Content::Code(_) | Content::Unusable(_)));
    let paths = listed(
        code.filter(|entry| unowned.contains(&entry.path))
            .map(|entry| &*entry.path),
    );
    (!paths.is_empty())
        .then(|| format!("Not graded, as no student is named: {paths}."))
        .into_iter()
        .collect()
}

/// Warns of work that has no time where the rest has one, since it can never be late.
fn untimed(submissions: &[Submission]) -> Option<String> {
    let work = submissions
        .iter()
        .filter(|submission| submission.work.sources().is_some());
    let (timed, untimed): (Vec<_>, Vec<_>) =
        work.partition(|submission| submission.handed_in > HandedIn::MarkedLate);
    let ids = listed(untimed.iter().map(|submission| &*submission.id));
    (!timed.is_empty() && !untimed.is_empty())
        .then(|| format!("No time of submission could be read for {ids}."))
}

/// Warns of ids that people, and some file systems, take for one.
fn lookalikes(submissions: &[Submission]) -> Vec<String> {
    let mut alike: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for submission in submissions {
        alike
            .entry(folded(&submission.id))
            .or_default()
            .push(&*submission.id);
    }
    let warn = |ids| {
        format!(
            "These ids differ only in letter case or Unicode form, and were graded as different students: {}. \
             On macOS or Windows their reports would share a folder.",
            listed(ids)
        )
    };
    alike
        .into_values()
        .filter(|ids| ids.len() > 1)
        .map(warn)
        .collect()
}
