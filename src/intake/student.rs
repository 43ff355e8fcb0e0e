//! From all that one student handed in to what is graded, with an account of the rest.

use std::collections::{BTreeMap, BTreeSet};

use encoding_rs::UTF_8;

use super::lms::{self, Claim};
use super::names::{self, Wanted, listed};
use super::program::{self, Choice, File};
use super::scan::{Content, Entry};
use super::{Submission, Work};
use crate::error::{Error, Result};
use crate::model::{HandedIn, IgnoredEntry};
use crate::table::Field;
use crate::text;

/// An entry of the download that belongs to a student.
pub struct Owned<'a> {
    entry: &'a Entry,
    claim: &'a Claim,
    /// Its path as the student had it.
    own_path: String,
}

impl<'a> Owned<'a> {
    /// `within` is the entry's path below the file or folder that `claim` is about.
    pub fn new(entry: &'a Entry, claim: &'a Claim, within: &str, wanted: &Wanted) -> Self {
        let mut own_name = claim.own_name.clone();
        if claim.upload.is_some() && !wanted.is_named(&own_name) {
            let original = lms::before_canvas_renamed(&own_name);
            // A pattern such as `part-*.c` may ask for the suffix.
            if wanted.matches(&original) || !wanted.matches(&own_name) {
                own_name = original;
            }
        }
        let own_path = names::composed(format!("{own_name}/{within}").trim_matches('/'));
        Self {
            entry,
            claim,
            own_path,
        }
    }

    fn file(&self) -> Option<File<'a>> {
        let Content::Code(source) = &self.entry.content else {
            return None;
        };
        let (folder, name) = (
            names::folder(&self.own_path).into(),
            names::base(&self.own_path).into(),
        );
        Some(File {
            path: &self.entry.path,
            folder,
            name,
            source,
            is_accepted: self.claim.is_renamed,
        })
    }

    fn fault(&self) -> Option<String> {
        let Content::Unusable(reason) = &self.entry.content else {
            return None;
        };
        Some(format!("{}: {reason}", text::escape(&self.entry.path)))
    }

    /// The name of the file or archive that was uploaded.
    fn upload_name(&self) -> &str {
        self.own_path.split('/').next().unwrap_or_default()
    }

    /// When the attempt that it is part of was made. Without a time, there is one attempt.
    fn attempt(&self) -> HandedIn {
        Some(self.claim.handed_in)
            .filter(|time| *time != HandedIn::MarkedLate)
            .unwrap_or_default()
    }
}

pub struct Student<'a> {
    pub id: &'a str,
    pub owned: Vec<Owned<'a>>,
    pub wanted: &'a Wanted<'a>,
    /// What the reader can do when more than one file could be meant.
    pub how_to_choose: &'static str,
}

impl<'a> Student<'a> {
    pub fn submission(
        &self,
        picks: &[String],
        ignored: &mut Vec<IgnoredEntry>,
    ) -> Result<Submission> {
        let mut submission = Submission::new(self.id, Work::Missing);
        self.owned
            .iter()
            .for_each(|owned| submission.identify(owned.claim));
        let picked = picks
            .iter()
            .map(|pick| self.picked(pick))
            .collect::<Result<Vec<_>>>()?;
        let current = self.current(&picked, &mut submission.attention);
        self.decide(&current, &picked, &mut submission);

        let graded: BTreeSet<_> = submission
            .work
            .sources()
            .map(|sources| sources.paths())
            .into_iter()
            .flatten()
            .collect();
        let counted = current
            .iter()
            .filter(|owned| graded.is_empty() || graded.contains(&owned.entry.path));
        submission.handed_in = counted
            .map(|owned| owned.claim.handed_in)
            .max()
            .unwrap_or_default();
        let attachment = self
            .owned
            .iter()
            .filter_map(|owned| Some((graded.contains(&owned.entry.path), owned.claim.upload?)))
            .max();
        submission.lms.extend(
            attachment.map(|(_, number)| (Field::Attachment.key().into(), number.to_string())),
        );
        let current: BTreeSet<_> = current.iter().map(|owned| &owned.entry.path).collect();
        for Owned {
            entry, own_path, ..
        } in self
            .owned
            .iter()
            .filter(|owned| !graded.contains(&owned.entry.path))
        {
            let name = names::base(own_path);
            let reason = match &entry.content {
                Content::Code(_) if !current.contains(&entry.path) => {
                    "superseded by another attempt"
                }
                Content::Code(_) if self.wanted.is_provided(name) => "the lab supplies this file",
                Content::Code(_) if matches!(submission.work, Work::Undecided(_)) => {
                    "the TA has yet to choose"
                }
                Content::Code(_) if self.wanted.matches(name) => {
                    "a copy, or not part of the program that was graded"
                }
                _ => "not a file that the lab asks for",
            };
            ignored.extend(entry.ignored(reason));
        }
        Ok(submission)
    }

    /// The file whose path is `pick`, or else the only one whose path ends with it.
    fn picked(&self, pick: &str) -> Result<&Owned<'a>> {
        let files = || {
            self.owned
                .iter()
                .filter(|owned| matches!(owned.entry.content, Content::Code(_)))
        };
        let pick = names::composed(pick.trim_start_matches("./"));
        let path = |owned: &Owned| names::composed(&owned.entry.path);
        let ends = |path: &str| {
            path.strip_suffix(&pick)
                .is_some_and(|start| start.ends_with(['/', '_', ' ']))
        };
        let signs: [&dyn Fn(&Owned) -> bool; 3] = [
            &|owned| path(owned) == pick,
            &|owned| path(owned).ends_with(&format!("/{pick}")),
            &|owned| ends(&path(owned)),
        ];
        let mut found = signs
            .iter()
            .map(|sign| files().filter(|owned| sign(owned)).collect::<Vec<_>>());
        let found = found.find(|found| !found.is_empty()).unwrap_or_default();
        // `risk.c` means the one at the top of the student's work, if the others are in folders.
        let own: Vec<_> = found
            .iter()
            .filter(|owned| owned.own_path == pick)
            .collect();
        if let ([only], _) | (_, &[only]) = (&found[..], &own[..]) {
            return Ok(only);
        }
        let (id, pick) = (text::escape(self.id), text::escape(&pick));
        let problem = if found.is_empty() {
            "is not a source file that they handed in"
        } else {
            "fits several files"
        };
        let choices = listed(files().map(|owned| &*owned.entry.path));
        let choices = if choices.is_empty() {
            "There is none to choose.".into()
        } else {
            format!("Choose from: {choices}")
        };
        Err(Error::input(format!(
            "the overrides pick `{pick}` for {id}, which {problem}. {choices}"
        )))
    }

    /// The entries of the attempt that counts: the one picked from, or else the last with code in it.
    fn current<'b>(
        &'b self,
        picked: &[&'b Owned<'a>],
        attention: &mut Vec<String>,
    ) -> Vec<&'b Owned<'a>> {
        let work: Vec<_> = self
            .owned
            .iter()
            .filter(|owned| matches!(owned.entry.content, Content::Code(_) | Content::Unusable(_)))
            .collect();
        let last = self.owned.iter().map(Owned::attempt).max();
        let attempt = if picked.is_empty() { &work } else { picked }
            .iter()
            .map(|owned| owned.attempt())
            .max()
            .or(last);
        if picked.is_empty() && attempt != last {
            attention.push("The last attempt holds no code, so an earlier one was graded.".into());
        }
        let mut latest: BTreeMap<_, Option<u64>> = BTreeMap::new();
        for owned in &work {
            let upload = latest.entry(owned.upload_name()).or_default();
            *upload = owned.claim.upload.max(*upload);
        }
        let is_replaced = |owned: &Owned| {
            owned.claim.upload.is_some()
                && latest.get(owned.upload_name()) > Some(&owned.claim.upload)
        };
        let is_picked = |owned: &Owned| {
            picked
                .iter()
                .any(|pick| std::ptr::eq(pick.claim, owned.claim))
        };
        let (current, earlier): (Vec<_>, Vec<_>) = self.owned.iter().partition(|owned| {
            is_picked(owned) || Some(owned.attempt()) == attempt && !is_replaced(owned)
        });
        // A later upload may have been meant as an addition.
        let is_lost = |owned: &&&Owned| {
            let name = names::base(&owned.own_path);
            let is_redone = current
                .iter()
                .any(|kept| names::base(&kept.own_path) == name);
            owned.file().is_some()
                && self.wanted.matches(name)
                && (!is_redone || is_replaced(owned) && !self.wanted.is_named(name))
        };
        let lost = listed(
            earlier
                .iter()
                .filter(is_lost)
                .map(|owned| &*owned.entry.path),
        );
        if picked.is_empty() && !lost.is_empty() {
            attention.push(format!(
                "Only the last upload counts, which leaves out {lost}."
            ));
        }
        current
    }

    /// The files to choose from. A pick keeps those beside it that do not compete with it.
    fn candidates(&self, current: &[&Owned<'a>], picked: &[&Owned<'a>]) -> Vec<File<'a>> {
        let picked: Vec<_> = picked
            .iter()
            .filter_map(|owned| {
                Some(File {
                    is_accepted: true,
                    ..owned.file()?
                })
            })
            .collect();
        let competes = |file: &File| {
            let is_rival = |pick: &File| {
                pick.name == file.name
                    || pick.source.outline.defines_main && file.source.outline.defines_main
            };
            let is_near = names::is_header(&file.name)
                || picked.iter().any(|pick| pick.folder == file.folder);
            let is_stood_in_for = self.wanted.names == [file.name.clone()]
                && picked.iter().any(|pick| !self.wanted.matches(&pick.name));
            !picked.is_empty() && (picked.iter().any(is_rival) || !is_near || is_stood_in_for)
        };
        let rest = current
            .iter()
            .filter_map(|owned| owned.file())
            .filter(|file| !competes(file));
        let rest: Vec<_> = rest
            .filter(|file| !self.wanted.is_provided(&file.name))
            .collect();
        [picked, rest].concat()
    }

    fn decide(&self, current: &[&Owned<'a>], picked: &[&Owned<'a>], submission: &mut Submission) {
        let Submission {
            work,
            notes,
            attention,
            ..
        } = submission;
        let faults: Vec<_> = current.iter().filter_map(|owned| owned.fault()).collect();
        let faults = listed(faults.iter().map(String::as_str));
        let lacks_part = current.iter().any(|owned| {
            let name = names::base(&owned.own_path);
            owned.fault().is_some()
                && self.wanted.matches(name)
                && !self.wanted.is_named(name)
                && picked.is_empty()
        });
        let asked = self.wanted.describe();
        *work = match program::choose(&self.candidates(current, picked), self.wanted) {
            Choice::Program { sources, misnamed } if misnamed.is_empty() && !lacks_part => {
                attention.extend((!faults.is_empty()).then(|| format!("Graded without {faults}.")));
                Work::Found(sources)
            }
            Choice::Ambiguous(paths) => Work::Undecided(format!(
                "More than one file could be the one meant: {}. {}",
                listed(paths),
                self.how_to_choose
            )),
            Choice::TooLarge(reason) => {
                Work::Undecided(format!("The work was not read: {reason}."))
            }
            _ if !faults.is_empty() => Work::Undecided(format!(
                "Cannot use {faults}. Put a readable copy in its place, and grade again."
            )),
            Choice::Program { sources, misnamed } => {
                let found = listed(misnamed.iter().map(String::as_str));
                notes.push(format!(
                    "The lab asks for {asked}, but you handed in {found}."
                ));
                Work::Misnamed(sources)
            }
            Choice::Incomplete => {
                let is_file = |owned: &&&Owned| {
                    matches!(owned.entry.content, Content::Code(_) | Content::Other)
                };
                let found = listed(
                    current
                        .iter()
                        .filter(is_file)
                        .map(|owned| &*owned.own_path)
                        .filter(|path| !path.is_empty()),
                );
                let found = if found.is_empty() { "no file" } else { &found };
                notes.push(format!(
                    "The lab asks for {asked}, but you handed in {found}."
                ));
                if current.iter().any(|owned| owned.file().is_some()) {
                    attention.push(format!("There is code, but not {asked}: {found}."));
                }
                Work::Missing
            }
        };
        let parts = work.sources().into_iter().flat_map(|sources| &sources.0);
        notes.extend(parts.filter(|part| part.source.encoding != UTF_8).map(|part| {
            let (name, encoding) = (text::escape(&part.name), part.source.encoding.name());
            format!("{name} was saved as {encoding}, and was converted to UTF-8 before it was compiled.")
        }));
    }
}
