//! From the hand-ins that count for a student to their submission, with an account of the rest.

use std::collections::{BTreeMap, BTreeSet};

use super::attempts::Attempts;
use super::hand_in::{HandIn, Upload};
use super::names::listed;
use super::picks::{self, Picked};
use super::student::Student;
use super::submission::{Attempt, Submission, Work};
use super::work::Chooser;
use crate::error::Result;
use crate::model::{Digest, HandedIn, IgnoredEntry, folder_name};
use crate::table::Field;
use crate::text;

pub struct Gatherer<'a> {
    chooser: Chooser<'a>,
    hand_ins: &'a [HandIn<'a>],
    /// The paths that are graded for anyone.
    graded: BTreeSet<String>,
    /// By path, why an entry is not graded for someone whose it is.
    passed_over: BTreeMap<&'a str, IgnoredEntry>,
}

impl<'a> Gatherer<'a> {
    pub fn new(chooser: Chooser<'a>, hand_ins: &'a [HandIn<'a>]) -> Self {
        Self {
            chooser,
            hand_ins,
            graded: BTreeSet::new(),
            passed_over: BTreeMap::new(),
        }
    }

    /// The entries that have an owner, and are graded for nobody.
    pub fn ignored(self) -> impl Iterator<Item = IgnoredEntry> {
        let entries = self.passed_over.into_values();
        entries.filter(move |entry| !self.graded.contains(&entry.path))
    }

    pub fn submission(&mut self, student: &Student, picks: &[String]) -> Result<Submission> {
        let counted = Vec::from_iter(student.counted.iter().map(|&at| &self.hand_ins[at]));
        let uploads = pooled(&counted);
        let mut attention = Vec::from_iter(counted.iter().flat_map(|it| it.attention.clone()));
        let mut person = student.person.clone();
        let attempt = if counted.iter().all(|hand_in| hand_in.lost.is_some()) {
            self.without_uploads(student, &counted)
        } else {
            let picked = picks
                .iter()
                .map(|pick| picks::find(pick, &uploads, self.chooser.parts, &person.id))
                .collect::<Result<Vec<_>>>()?;
            self.choose(&uploads, &picked, &mut attention)
        };
        if picks.is_empty() && attempt.works.iter().any(|work| work.sources().is_some()) {
            attention.extend(disagreement(&counted));
        }
        attention.extend(student.attention.iter().cloned());
        if let Some(number) = self.attachment(student) {
            person.set(Field::Attachment, &number.to_string());
        }
        Ok(Submission {
            name: person.called().to_owned(),
            id: person.id,
            lms: person.fields,
            team: student.team.clone(),
            works: attempt.works,
            handed_in: attempt.handed_in,
            notes: without_repeats(attempt.notes),
            attention: without_repeats(attention),
        })
    }

    fn without_uploads(&self, student: &Student, counted: &[&HandIn]) -> Attempt {
        let lost = counted.iter().find_map(|hand_in| hand_in.lost).map(|item| {
            let item = text::escape(item);
            format!("The download lists {item}, but does not hold it. Download again.")
        });
        let work = lost
            .or(student.doubt.clone())
            .map_or(Work::Absent, Work::Undecided);
        Attempt {
            works: vec![work; self.chooser.parts.each.len()],
            handed_in: HandedIn::Unknown,
            notes: Vec::new(),
        }
    }

    fn choose(
        &mut self,
        uploads: &[Upload<'a>],
        picked: &[Picked],
        attention: &mut Vec<String>,
    ) -> Attempt {
        let attempts = Attempts::new(uploads);
        let time = attempts.current(picked);
        if picked.is_empty() {
            attention.extend(attempts.attention(time, &self.chooser.parts.whole));
        }
        let current = attempts.uploads(time, picked);
        let attempt = self.chooser.attempt(&current, picked, attention);

        let sources = attempt.works.iter().filter_map(Work::sources);
        self.graded
            .extend(sources.flat_map(|sources| sources.paths()));
        let current: BTreeSet<_> = current.iter().map(|upload| &upload.entry.path).collect();
        for upload in uploads {
            let path = &upload.entry.path;
            let reason = self.why_not_graded(upload, current.contains(path), &attempt);
            let ignored = upload.entry.ignored(reason);
            self.passed_over
                .extend(ignored.map(|it| (path.as_str(), it)));
        }
        attempt
    }

    fn why_not_graded(&self, upload: &Upload, is_current: bool, attempt: &Attempt) -> &'static str {
        const NOT_ASKED_FOR: &str = "not a file that the lab asks for";
        let parts = self.chooser.parts;
        let mut owners = parts.owners(&upload.own_path).into_iter();
        if upload.entry.code().is_none() {
            NOT_ASKED_FOR
        } else if !is_current {
            "superseded by another attempt"
        } else if parts.whole.is_provided(upload.name()) {
            "the lab supplies this file"
        } else if owners.any(|part| matches!(attempt.works[part], Work::Undecided(_))) {
            "the TA has yet to choose"
        } else if parts.whole.matches(upload.name()) {
            "a copy, or not part of the program that was graded"
        } else {
            NOT_ASKED_FOR
        }
    }

    /// The LMS's number for a file that it has as this student's, and a graded one if there is any.
    fn attachment(&self, student: &Student) -> Option<u64> {
        let uploads = student
            .own
            .iter()
            .flat_map(|&at| &self.hand_ins[at].uploads);
        let numbered = uploads.filter(|upload| upload.claim.upload.is_some());
        let best =
            numbered.max_by_key(|it| (self.graded.contains(&it.entry.path), it.claim.upload));
        best?.claim.upload
    }
}

/// The uploads of all of a team's hand-ins, each once. Copies then count as one, the last attempt
/// wins, and the TA chooses between different files, all as for one student.
fn pooled<'a>(hand_ins: &[&HandIn<'a>]) -> Vec<Upload<'a>> {
    let mut seen = BTreeSet::new();
    let mut pooled = Vec::new();
    for hand_in in hand_ins {
        for upload in &hand_in.uploads {
            if hand_ins.len() == 1 {
                pooled.push(upload.clone());
            } else if seen.insert(&upload.entry.path) {
                pooled.push(Upload {
                    shelf: format!("{}/", folder_name(&hand_in.owner.id)),
                    ..upload.clone()
                });
            }
        }
    }
    pooled
}

/// Says so if members of a team handed in different code.
fn disagreement(hand_ins: &[&HandIn]) -> Option<String> {
    let with_code = hand_ins
        .iter()
        .filter(|hand_in| !code_in(hand_in).is_empty());
    let versions: BTreeSet<_> = with_code.clone().map(|hand_in| code_in(hand_in)).collect();
    (versions.len() > 1).then(|| {
        let who = listed(with_code.map(|hand_in| hand_in.owner.called()));
        format!("Members of one team handed in different code, and it is graded once: {who}.")
    })
}

fn code_in(hand_in: &HandIn) -> BTreeSet<Digest> {
    let code = hand_in.uploads.iter().filter_map(|it| it.entry.code());
    code.map(|source| source.digest).collect()
}

fn without_repeats(mut sentences: Vec<String>) -> Vec<String> {
    let mut seen = BTreeSet::new();
    sentences.retain(|sentence| seen.insert(sentence.clone()));
    sentences
}
