//! Reading a class for a rubric.

use std::path::{Path, PathBuf};

use itertools::Itertools;

use crate::error::{Result, bail};
use crate::intake::{self, Class, Picks, Sources, Submission};
use crate::mark::Entries;
use crate::model::{Digest, Entry, Member, Override, joint_digest};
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
    intake::read(&intake::Request {
        path: &options.submissions,
        parts: &parts(rubric),
        picks,
        attempts: rubric.attempts,
        roster: options.roster.as_deref(),
        teams: options.teams.as_deref(),
        skip: &skip,
    })
}

/// The overrides that stand, before there is a class to check the other entries against.
pub fn read_overrides(
    rubric: &Rubric,
    options: &Options,
    out: &Path,
    known: &[Entry],
) -> Result<Vec<Entry<Override>>> {
    let files = EntryFiles {
        folder: out,
        options,
        ceiling: rubric.ceiling(),
        known,
    };
    let entries = all_entries(&files.overrides()?, &read_log(out, &rubric.name)?, known);
    Ok(Entries::new(&entries, &[], &[]).overrides)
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
