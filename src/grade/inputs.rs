//! Reading a class for a rubric.

use std::path::{Path, PathBuf};

use itertools::Itertools;

use crate::error::{Result, bail};
use crate::intake::{self, Class, Picks, Sources, Submission};
use crate::mark::Entries;
use crate::model::{Digest, Entry, Member, joint_digest};
use crate::rubric::Rubric;
use crate::store::{EntryFiles, Options, all_entries, read_log};

/// Holds a folder for each lab that is graded without `--out`.
pub const DEFAULT_OUT: &str = "graded";

/// `out` and the tests may lie among the submissions, and are no part of them.
pub fn read_class(rubric: &Rubric, options: &Options, picks: &Picks, out: &Path) -> Result<Class> {
    if is_same_folder(out, &options.submissions) {
        bail!("--out is the folder of submissions, which is never written to. Give another.");
    }
    let all_labs = out.parent().filter(|parent| parent.ends_with(DEFAULT_OUT));
    let skipped = [Some(out), all_labs, options.tests.as_deref()];
    let skip: Vec<PathBuf> = (skipped.into_iter().flatten())
        .filter(|folder| !is_same_folder(folder, &options.submissions))
        .map(Path::to_owned)
        .collect();
    let mut class = intake::read(&intake::Request {
        path: &options.submissions,
        parts: &parts(rubric),
        picks,
        attempts: rubric.attempts,
        roster: options.roster.as_deref(),
        teams: options.teams.as_deref(),
        skip: &skip,
    })?;
    match &options.times {
        Some(times) if times.is_git() => intake::times_from_git(&mut class, &options.submissions)?,
        Some(sheet) => {
            let members = members(&class);
            intake::times_from_sheet(&mut class, &members, sheet)?;
        }
        None => {}
    }
    Ok(class)
}

/// The class with the files that the overrides choose. A spreadsheet names students in ways that
/// only the class explains, so one that chooses files takes a second reading.
pub fn read_chosen_class(
    rubric: &Rubric,
    options: &Options,
    out: &Path,
    known: &[Entry],
) -> Result<(Class, Picks)> {
    let files = entry_files(rubric, options, out, known);
    let log = read_log(out, &rubric.name)?;
    let picks_in = |class: Option<&[Member]>| -> Result<Picks> {
        let entries = all_entries(&files.overrides(class)?, &log, known);
        Ok(Picks::among(&Entries::new(&entries, &[], &[]).overrides))
    };
    let first = picks_in(None)?;
    let class = read_class(rubric, options, &first, out)?;
    match picks_in(Some(&members(&class)))? {
        picks if picks == first => Ok((class, picks)),
        picks => Ok((read_class(rubric, options, &picks, out)?, picks)),
    }
}

pub fn entry_files<'a>(
    rubric: &'a Rubric,
    options: &'a Options,
    folder: &'a Path,
    known: &'a [Entry],
) -> EntryFiles<'a> {
    EntryFiles {
        folder,
        options,
        lab: [&rubric.name, &rubric.title],
        ceiling: rubric.ceiling(),
        known,
    }
}

pub fn parts(rubric: &Rubric) -> Vec<intake::WantedPart> {
    let parts = rubric.programs().iter().map(|program| intake::WantedPart {
        name: program.name.clone(),
        wanted: program.wanted.clone(),
        provided: program.provided_names(),
        provided_digests: program
            .build
            .staff_files()
            .map(|it| Digest::of_bytes(&it.bytes))
            .collect(),
    });
    parts.collect()
}

pub fn members(class: &Class) -> Vec<Member> {
    let members = class.submissions.iter().map(|student| Member {
        id: student.id.clone(),
        name: student.name.clone(),
        lms: student.lms.clone(),
        team: student.team.clone(),
    });
    members.collect()
}

/// Changes with who handed in what. No student can know it beforehand, so it also seeds the hidden
/// cases.
pub fn class_digest(class: &Class) -> Digest {
    let students = class.submissions.iter();
    let sources = students.map(|student| (&student.id, source_digest(student)));
    Digest::of(&sources.collect_vec())
}

pub fn circumstances(class: &Class) -> Digest {
    let students = class.submissions.iter().map(|it| {
        let notices = it.attention.iter().map(|notice| &notice.id).collect_vec();
        (&it.team, it.handed_in, it.extended_to, notices, &it.uploads)
    });
    Digest::of(&(class_digest(class), students.collect_vec()))
}

fn source_digest(student: &Submission) -> Option<Digest> {
    let parts = student.works.iter();
    joint_digest(parts.map(|work| work.sources().map(Sources::digest)))
}

pub fn is_same_folder(one: &Path, other: &Path) -> bool {
    matches!((one.canonicalize(), other.canonicalize()), (Ok(one), Ok(other)) if one == other)
}
