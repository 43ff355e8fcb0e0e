//! The files that the TA chose or accepted in an override.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::hand_in::Upload;
use super::names::{self, listed};
use super::parts::Parts;
use super::student::Student;
use crate::error::{Error, Result};
use crate::model::{Entry, Member, Override};
use crate::text;

/// Each is a path as reported, or the end of one. `PART: PATH` says which part it is for.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Picks {
    pub by_student: BTreeMap<String, Vec<String>>,
    pub by_team: BTreeMap<String, Vec<String>>,
}

impl Picks {
    pub fn among(overrides: &[Entry<Override>]) -> Self {
        let mut picks = Self::default();
        let overrides = overrides
            .iter()
            .sorted_by_key(|entry| entry.at)
            .map(|entry| &entry.says);
        for entry in overrides.filter(|it| !it.files.is_empty()) {
            if let Some(id) = &entry.student {
                picks.by_student.insert(id.clone(), entry.files.clone());
            } else if let Some(team) = &entry.team {
                picks.by_team.insert(team.clone(), entry.files.clone());
            }
        }
        picks
    }

    /// A team has one program, so a member who has no pick takes the team's, or else a teammate's.
    pub(super) fn of(&self, student: &Student, class: &[Student]) -> &[String] {
        let own = self.by_student.get(&student.person.id);
        let shared = student.team.as_ref().and_then(|team| {
            let mut picks = self.by_student.iter();
            let teammates = picks.find(|(id, _)| team_of(id, class) == Some(team));
            self.by_team.get(team).or(teammates.map(|(_, picks)| picks))
        });
        own.or(shared).map_or(&[], Vec::as_slice)
    }

    /// The students for whom `other` chooses differently.
    pub fn differing(&self, other: &Self, class: &[Member]) -> BTreeSet<String> {
        let is_changed = |it: &&Member| {
            self.by_student.get(&it.id) != other.by_student.get(&it.id)
                || it
                    .team
                    .iter()
                    .any(|team| self.by_team.get(team) != other.by_team.get(team))
        };
        let changed = class.iter().filter(is_changed).collect_vec();
        let shares_work = |it: &&Member| {
            changed
                .iter()
                .any(|one| one.id == it.id || one.team.is_some() && one.team == it.team)
        };
        class
            .iter()
            .filter(shares_work)
            .map(|it| it.id.clone())
            .collect()
    }
}

/// `class` is sorted by id.
fn team_of<'a>(id: &str, class: &'a [Student]) -> Option<&'a String> {
    let at = class.binary_search_by(|student| student.person.id.as_str().cmp(id));
    class[at.ok()?].team.as_ref()
}

/// A pick, found among a student's files.
pub struct Picked<'a> {
    pub upload: &'a Upload<'a>,
    /// The parts that it is for.
    pub parts: Vec<usize>,
}

pub fn find<'a>(pick: &str, uploads: &'a [Upload], parts: &Parts) -> Result<Picked<'a>> {
    let (part, path) = pick
        .split_once(':')
        .and_then(|(part, path)| Some((parts.named(part)?, path.trim())))
        .unzip();
    let path = names::composed(path.unwrap_or(pick).trim_start_matches("./"));
    let files: Vec<_> = uploads
        .iter()
        .filter(|it| it.entry.code().is_some())
        .collect();
    let fitting = best_fits(&files, &path);
    // `risk.c` means the one at the top of the student's work, if the others are in folders.
    let upload = fitting.iter().exactly_one().ok().or(fitting
        .iter()
        .filter(|it| it.own_path == path)
        .exactly_one()
        .ok());
    let problem = match upload {
        Some(&upload) => {
            let mut owners = part.map_or_else(|| parts.owners(&upload.own_path), |part| vec![part]);
            if owners.is_empty() {
                let served = files
                    .iter()
                    .flat_map(|it| parts.owners(&it.own_path))
                    .collect_vec();
                let lacking = (0..parts.each.len()).filter(|part| !served.contains(part));
                owners.extend(lacking.exactly_one().ok());
            }
            let parts = owners;
            if !parts.is_empty() {
                return Ok(Picked { upload, parts });
            }
            "could be for any part. Write it as \"PART: FILE\".".to_owned()
        }
        None if fitting.is_empty() => {
            format!(
                "is not a source file that they handed in. {}",
                choices(&files)
            )
        }
        None => format!("fits several files. {}", choices(&files)),
    };
    Err(Error::input(format!(
        "An override picks `{}`, which {problem}",
        text::escape(&path)
    )))
}

/// How a pick fits a path, the surest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Whole,
    AfterFolder,
    /// As in `leeann_3143_501_lab.c`.
    AfterPrefix,
}

fn fit(upload: &Upload, pick: &str) -> Option<Fit> {
    let path = names::composed(&upload.entry.path);
    match path.strip_suffix(pick)?.chars().last() {
        None => Some(Fit::Whole),
        Some('/') => Some(Fit::AfterFolder),
        Some('_' | ' ') => Some(Fit::AfterPrefix),
        Some(_) => None,
    }
}

fn best_fits<'a>(files: &[&'a Upload<'a>], pick: &str) -> Vec<&'a Upload<'a>> {
    let best = files.iter().filter_map(|file| fit(file, pick)).min();
    let fitting = files
        .iter()
        .filter(|it| best.is_some() && fit(it, pick) == best);
    fitting.copied().collect()
}

fn choices(files: &[&Upload]) -> String {
    if files.is_empty() {
        return "There is none to choose.".to_owned();
    }
    format!(
        "Choose from: {}",
        listed(files.iter().map(|it| &it.entry.path))
    )
}
