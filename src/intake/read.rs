//! The two ways in: a class's download, and one student's own files.

use std::path::{Path, PathBuf};

use super::enrolment::enrol;
use super::gather::Gatherer;
use super::hand_in::{self, HandIn, Upload};
use super::layout::Finder;
use super::lists::Lists;
use super::lms::Ownership;
use super::names::{self, listed};
use super::parts::Parts;
use super::picks::Picks;
use super::student::Student;
use super::submission::{Class, Submission};
use super::wanted::Wanted;
use super::wanted::WantedPart;
use super::work::Chooser;
use super::{doubts, scan, warnings};
use crate::error::{Error, Result};
use crate::model::{AttemptRule, IgnoredEntry, IntakeRecord};

pub struct Request<'a> {
    /// A folder or an archive.
    pub path: &'a Path,
    pub parts: &'a [WantedPart],
    pub picks: &'a Picks,
    pub attempts: AttemptRule,
    pub roster: Option<&'a Path>,
    pub teams: Option<&'a Path>,
    /// What is not part of the download though it may lie in it, such as the output folder.
    pub skip: &'a [PathBuf],
}

pub fn read(request: &Request) -> Result<Class> {
    let parts = Parts::new(request.parts)?;
    let picks = request.picks;
    let lists = Lists::read(request.roster, request.teams)?;
    let listed = lists.known()?;
    let mut known = listed.clone();
    picks.by_student.keys().for_each(|id| known.add_id(id));

    let entries = scan::download(request.path, request.skip, &parts)?;
    let download = names::disk_name(request.path);
    let finder = Finder {
        entries: &entries,
        parts: &parts,
        download: names::without_archive_extension(&download),
        listed: &listed,
        known: &known,
    };
    let level = finder.find()?;
    let mut ignored = Vec::new();
    let mut hand_ins = hand_in::share_out(&entries, &level, &parts.whole, &mut ignored);
    if hand_ins.iter().all(|hand_in| hand_in.uploads.is_empty()) {
        return Err(no_submissions(request.path, &parts.whole, &ignored));
    }
    tracing::debug!("{}: {} hand-ins", level.layout(), hand_ins.len());

    let unowned = warnings::unowned_code(&entries, &ignored);
    let mut warnings = Vec::new();
    if !unowned.is_empty() {
        warnings.push(format!(
            "Not graded, as no student is named: {}.",
            names::listed(&unowned)
        ));
    }
    let students = enrol(&lists, &mut hand_ins, level.vendor, &mut warnings)?;
    let chooser = Chooser {
        parts: &parts,
        how_to_choose: "Pick one in the marking page, or with `file` in the overrides file.",
    };
    let mut gatherer = Gatherer::new(chooser, request.attempts, &hand_ins);
    let mut submissions = students
        .iter()
        .map(|student| gatherer.submission(student, picks.of(student, &students)))
        .collect::<Vec<_>>();
    warnings.extend(warnings::lookalikes(&submissions));
    doubts::note_untimed(&mut submissions, level.vendor);
    doubts::note_lookalikes(&mut submissions, &unowned);
    ignored.extend(gatherer.ignored());
    ignored.sort_by(|a, b| a.path.cmp(&b.path));
    ignored.dedup();
    Ok(Class {
        submissions,
        record: IntakeRecord {
            layout: level.layout(),
            ignored,
        },
        warnings,
    })
}

/// The same choice among the files, folders or archives that a student names.
pub fn read_own(paths: &[PathBuf], parts: &[WantedPart]) -> Result<Submission> {
    let parts = Parts::new(parts)?;
    let entries = scan::own_files(paths, &parts)?;
    let claim = Ownership::default();
    let mut hand_in = HandIn::default();
    hand_in.owner.id = "you".to_owned();
    for entry in &entries {
        let upload = Upload::new(entry, &claim, &entry.path, &parts.whole);
        hand_in.uploads.push(upload);
    }
    let student = Student::with_hand_in(&hand_in.owner, 0);
    let chooser = Chooser {
        parts: &parts,
        how_to_choose: "Hand in only one.",
    };
    Ok(Gatherer::new(chooser, AttemptRule::Last, &[hand_in]).submission(&student, &[]))
}

fn no_submissions(path: &Path, wanted: &Wanted, ignored: &[IgnoredEntry]) -> Error {
    let mut found = listed(ignored.iter().map(|entry| &entry.path));
    if !found.is_empty() {
        found.insert_str(0, ", only ");
    }
    Error::input(format!(
        "{} holds no submissions{found}. Give an LMS's download, or a folder with one STUDENT/{} \
         for each student. For one student's files, use `labgrade check`.",
        path.display(),
        wanted.describe(),
    ))
}
