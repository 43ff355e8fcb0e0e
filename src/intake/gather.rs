//! From the hand-ins that count for a student to their submission, with an account of the rest.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::attempts::Attempts;
use super::hand_in::{HandIn, Upload};
use super::names::listed;
use super::picks::{self, Picked};
use super::source::Sources;
use super::student::Student;
use super::submission::{Attempt, HandedInWork, Submission};
use super::work::Chooser;
use crate::model::{AttemptRule, Digest, HandedIn, IgnoredEntry, Notice, NoticeKind, folder_name};
use crate::table::Field;
use crate::text;

/// A record keeps so many bytes of the files that are not graded, and names the rest.
const MOST_OTHER_TEXT: usize = 2 << 20;
const NOT_ASKED_FOR: &str = "not a file that the lab asks for";

pub struct Gatherer<'a> {
    chooser: Chooser<'a>,
    rule: AttemptRule,
    hand_ins: &'a [HandIn<'a>],
    /// The paths that are graded for anyone.
    graded: BTreeSet<String>,
    /// By path, why an entry is not graded for someone whose it is.
    passed_over: BTreeMap<&'a str, IgnoredEntry>,
}

impl<'a> Gatherer<'a> {
    pub fn new(chooser: Chooser<'a>, rule: AttemptRule, hand_ins: &'a [HandIn<'a>]) -> Self {
        Self {
            chooser,
            rule,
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

    pub fn submission(&mut self, student: &Student, picks: &[String]) -> Submission {
        let counted: Vec<_> = student
            .counted
            .iter()
            .map(|&at| &self.hand_ins[at])
            .collect();
        if counted.iter().all(|hand_in| hand_in.lost.is_some()) {
            let mut attempt = self.without_uploads(student, &counted);
            let text = "An override picks a file, and there is no submission.";
            attempt
                .attention
                .extend(picks.first().map(|_| NoticeKind::ChosenFile.notice(text)));
            return self.assemble(student, attempt);
        }
        let uploads = pooled(&counted);
        let picked = picks
            .iter()
            .map(|pick| picks::find(pick, &uploads, self.chooser.parts))
            .collect::<Result<Vec<_>, _>>();
        // A choice that no longer fits concerns this student alone.
        let unfit = picked.as_ref().err().map(ToString::to_string);
        let picked = picked.unwrap_or_default();
        let attempts = Attempts::new(&uploads);
        let current = attempts.current(&picked);
        let mut earlier = Vec::new();
        if picked.is_empty() {
            for &time in attempts.with_code().range(..current) {
                let uploads = attempts.uploads(time, &[]);
                earlier.push(match self.rule {
                    AttemptRule::Best => self.choose(student, &uploads, &[]),
                    AttemptRule::Last => {
                        self.with_files(student, self.chooser.attempt(&uploads, &[]), &uploads)
                    }
                });
            }
        }
        let mut submission = self.choose(student, &attempts.uploads(current, &picked), &picked);
        if picked.is_empty() && (earlier.is_empty() || self.rule == AttemptRule::Last) {
            let wanted = &self.chooser.parts.whole;
            let doubts = attempts.attention(current, wanted);
            submission.attention.extend(doubts);
            if submission.works.iter().any(|it| it.sources().is_some()) {
                submission.attention.extend(disagreement(&counted));
            }
        }
        submission
            .attention
            .extend(unfit.map(|why| NoticeKind::ChosenFile.notice(why)));
        let texts = uploads.iter().filter_map(|it| it.entry.text());
        let digest = Digest::of(&texts.map(|it| it.digest).collect::<BTreeSet<_>>()).short();
        for attempt in earlier.iter_mut().chain([&mut submission]) {
            attempt.uploads = Some(digest.clone());
        }
        submission.earlier = earlier;

        let in_attempt: BTreeSet<_> = submission.code.paths().into_iter().collect();
        for upload in &uploads {
            let path = upload.entry.path.as_str();
            if !in_attempt.contains(path) {
                submission.other_code.0.extend(upload.as_handed_in());
            }
            let reason = match upload.entry.code() {
                Some(_) => "superseded by another attempt",
                None => NOT_ASKED_FOR,
            };
            if let Some(ignored) = upload.entry.ignored(reason) {
                self.passed_over.entry(path).or_insert(ignored);
            }
        }
        submission
    }

    fn without_uploads(&self, student: &Student, counted: &[&HandIn]) -> Attempt {
        let lost = counted.iter().find_map(|hand_in| hand_in.lost).map(|item| {
            let item = text::escape(item);
            format!("The download lists {item}, but does not hold it. Download again.")
        });
        let doubt = lost.or(student.doubt.clone());
        let work = doubt.map_or(HandedInWork::Absent, HandedInWork::Undecided);
        Attempt {
            works: vec![work; self.chooser.parts.each.len()],
            handed_in: HandedIn::Unknown,
            notes: Vec::new(),
            attention: Vec::new(),
        }
    }

    /// The submission that the `uploads` of one attempt make.
    fn choose(
        &mut self,
        student: &Student,
        uploads: &[&Upload<'a>],
        picked: &[Picked],
    ) -> Submission {
        let attempt = self.chooser.attempt(uploads, picked);
        let sources = attempt.works.iter().filter_map(HandedInWork::sources);
        self.graded.extend(sources.flat_map(Sources::paths));
        for upload in uploads {
            let reason = self.why_not_graded(upload, &attempt);
            if let Some(ignored) = upload.entry.ignored(reason) {
                self.passed_over.insert(&upload.entry.path, ignored);
            }
        }
        self.with_files(student, attempt, uploads)
    }

    fn with_files(&self, student: &Student, attempt: Attempt, uploads: &[&Upload]) -> Submission {
        let sources = attempt.works.iter().filter_map(HandedInWork::sources);
        let graded: BTreeSet<_> = sources.flat_map(Sources::paths).collect();
        let others = uploads.iter().filter(|it| !graded.contains(&it.entry.path));
        let mut room = MOST_OTHER_TEXT;
        let code = uploads.iter().filter_map(|upload| upload.as_handed_in());
        Submission {
            code: Sources(code.collect()),
            other_files: others
                .filter_map(|it| it.as_other_file(&mut room))
                .collect(),
            ..self.assemble(student, attempt)
        }
    }

    fn assemble(&self, student: &Student, attempt: Attempt) -> Submission {
        let mut person = student.person.clone();
        if let Some(number) = self.attachment(student) {
            person.set(Field::Attachment, &number.to_string());
        }
        let mut attention = attempt.attention;
        for &hand_in in &student.counted {
            attention.extend_from_slice(&self.hand_ins[hand_in].attention);
        }
        attention.extend_from_slice(&student.attention);
        Submission {
            name: person.called().to_owned(),
            id: person.id,
            team: student.team.clone(),
            lms: person.fields,
            works: attempt.works,
            handed_in: attempt.handed_in,
            extended_to: student.extended_to,
            notes: attempt.notes.into_iter().unique().collect(),
            attention: attention.into_iter().unique().collect(),
            code: Sources::default(),
            other_code: Sources::default(),
            other_files: Vec::new(),
            uploads: None,
            earlier: Vec::new(),
        }
    }

    fn why_not_graded(&self, upload: &Upload, attempt: &Attempt) -> &'static str {
        let parts = self.chooser.parts;
        let mut owners = parts.owners(&upload.own_path).into_iter();
        if upload.entry.code().is_none() {
            NOT_ASKED_FOR
        } else if parts.whole.is_provided(upload.name()) {
            "the lab supplies this file"
        } else if owners.any(|part| matches!(attempt.works[part], HandedInWork::Undecided(_))) {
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
fn disagreement(hand_ins: &[&HandIn]) -> Option<Notice> {
    let with_code = hand_ins
        .iter()
        .filter(|hand_in| !code_in(hand_in).is_empty());
    let versions: BTreeSet<_> = with_code.clone().map(|hand_in| code_in(hand_in)).collect();
    (versions.len() > 1).then(|| {
        let who = listed(with_code.map(|hand_in| hand_in.owner.called()));
        NoticeKind::Team
            .notice(format!(
                "Members of one team handed in different code, and it is graded once: {who}."
            ))
            .about("code")
    })
}

fn code_in(hand_in: &HandIn) -> BTreeSet<Digest> {
    let code = hand_in.uploads.iter().filter_map(|it| it.entry.code());
    code.map(|source| source.digest).collect()
}
