//! From the uploads of one attempt to what is graded for each part.

use encoding_rs::UTF_8;
use itertools::Itertools;

use super::hand_in::Upload;
use super::listing::Content;
use super::names::listed;
use super::parts::Parts;
use super::picks::Picked;
use super::program::{self, FileChoice, HandedInFile};
use super::project;
use super::submission::{Attempt, HandedInWork};
use super::wanted::Wanted;
use crate::model::{Notice, NoticeKind};
use crate::text;

pub struct Chooser<'a> {
    pub parts: &'a Parts,
    /// What the reader can do when more than one file could be meant.
    pub how_to_choose: &'static str,
}

impl Chooser<'_> {
    pub fn attempt(&self, uploads: &[&Upload], picked: &[Picked]) -> Attempt {
        let mut shares = self.shares(uploads, picked);
        // A file that is for no part can be a misnamed one, if only one part lacks its own.
        let lacking = shares
            .iter_mut()
            .filter(|it| matches!(it.choice, FileChoice::Incomplete));
        if let Ok(share) = lacking.exactly_one() {
            share.choice = share.choose(true);
        }
        let mut notes = Vec::new();
        let mut attention = Vec::new();
        let works: Vec<_> = shares
            .into_iter()
            .map(|share| self.work(share, &mut notes, &mut attention))
            .collect();
        notes.extend(works.iter().flat_map(conversions));

        let sources = works.iter().filter_map(HandedInWork::sources);
        let graded: Vec<_> = sources.flat_map(|sources| sources.paths()).collect();
        let counted = uploads
            .iter()
            .filter(|upload| graded.is_empty() || graded.contains(&upload.entry.path));
        Attempt {
            handed_in: counted.map(|it| it.handed_in).max().unwrap_or_default(),
            works,
            notes,
            attention,
        }
    }

    fn shares<'a>(&'a self, uploads: &[&'a Upload], picked: &[Picked<'a>]) -> Vec<Share<'a>> {
        let each = self.parts.each.iter();
        let mut shares: Vec<_> = each.map(Share::empty).collect();
        for &upload in uploads {
            let pick = picked.iter().filter(|it| std::ptr::eq(it.upload, upload));
            let picked_for: Vec<_> = pick.flat_map(|pick| pick.parts.iter().copied()).collect();
            let owners = self.parts.owners(&upload.own_path);
            let home = self.parts.home(&upload.own_path);
            for (part, share) in shares.iter_mut().enumerate() {
                let tie = Tie::of(part, &picked_for, &owners, home);
                share.uploads.push((upload, tie));
            }
        }
        for share in &mut shares {
            share.choice = share.choose(false);
        }
        shares
    }

    fn work(
        &self,
        share: Share,
        notes: &mut Vec<String>,
        attention: &mut Vec<Notice>,
    ) -> HandedInWork {
        let faults = listed(share.not_anothers().filter_map(Upload::fault));
        let lacks_a_file = share.lacks_a_file();
        let found = share.found();
        let has_code = share.not_anothers().any(|it| it.entry.code().is_some());
        let asked = share.wanted.describe();
        let edited = share.not_anothers().filter_map(Upload::file);
        let edited = edited.filter(|it| share.wanted.is_edited_header(&it.name, it.source.digest));
        notes.extend(edited.map(|it| {
            format!(
                "Your {} differs from the lab's, and was replaced by it.",
                text::escape(&it.name)
            )
        }));
        let files = share.not_anothers().filter_map(Upload::file);
        let replaced = files.filter(|it| share.wanted.is_provided(&it.name));
        let replaced = listed(replaced.map(|it| text::escape(&it.name)));
        match share.choice {
            FileChoice::Program { sources, misnamed } if misnamed.is_empty() && !lacks_a_file => {
                if !faults.is_empty() {
                    attention.push(
                        NoticeKind::FilesLeftOut
                            .notice(format!("Graded without {faults}."))
                            .about("unreadable"),
                    );
                }
                HandedInWork::Found(sources)
            }
            FileChoice::Ambiguous(paths) => HandedInWork::Undecided(format!(
                "More than one file could be the one meant: {}. {}",
                listed(paths),
                self.how_to_choose
            )),
            FileChoice::TooLarge(reason) => {
                HandedInWork::Undecided(format!("The work was not read: {reason}."))
            }
            _ if !faults.is_empty() => HandedInWork::Undecided(format!(
                "Cannot use {faults}. Put a readable copy in its place, and grade again."
            )),
            FileChoice::Program { sources, misnamed } => {
                notes.push(not_as_asked(&asked, &listed(misnamed)));
                HandedInWork::Misnamed(sources)
            }
            FileChoice::Incomplete => {
                notes.push(not_as_asked(&asked, &found));
                if !replaced.is_empty() {
                    notes.push(format!(
                        "The lab supplies its own {replaced}, so yours was not used."
                    ));
                }
                if has_code {
                    attention.push(
                        NoticeKind::FilesLeftOut
                            .notice(format!("There is code, but not {asked}: {found}."))
                            .about(&asked),
                    );
                }
                HandedInWork::Missing
            }
        }
    }
}

fn not_as_asked(asked: &str, found: &str) -> String {
    format!("The lab asks for {asked}, but you handed in {found}.")
}

fn conversions(work: &HandedInWork) -> Vec<String> {
    let files = work.sources().into_iter().flat_map(|sources| &sources.0);
    let converted = files.filter(|file| file.source.encoding != UTF_8);
    let notes = converted.map(|file| {
        format!(
            "{} was saved as {}, and was converted to UTF-8 before it was compiled.",
            text::escape(&file.name),
            file.source.encoding.name()
        )
    });
    notes.collect()
}

/// What ties an upload to one part.
#[derive(Clone, Copy, PartialEq)]
enum Tie {
    Picked,
    InItsFolder,
    ByName,
    /// It is for no part in particular.
    Loose,
    Anothers,
}

impl Tie {
    fn of(part: usize, picked_for: &[usize], owners: &[usize], home: Option<usize>) -> Self {
        if picked_for.contains(&part) {
            Self::Picked
        } else if owners.contains(&part) && home == Some(part) {
            Self::InItsFolder
        } else if owners.contains(&part) {
            Self::ByName
        } else if owners.is_empty() && picked_for.is_empty() {
            Self::Loose
        } else {
            Self::Anothers
        }
    }
}

/// An attempt as one part sees it.
struct Share<'a> {
    wanted: &'a Wanted,
    uploads: Vec<(&'a Upload<'a>, Tie)>,
    choice: FileChoice<'a>,
}

impl<'a> Share<'a> {
    fn empty(wanted: &'a Wanted) -> Self {
        Self {
            wanted,
            uploads: Vec::new(),
            choice: FileChoice::Incomplete,
        }
    }

    fn not_anothers(&self) -> impl Iterator<Item = &'a Upload<'a>> {
        let uploads = self.uploads.iter().filter(|(_, tie)| *tie != Tie::Anothers);
        uploads.map(|&(upload, _)| upload)
    }

    /// Without the student's copies of what the lab supplies, unless the TA picked one.
    fn files(&self, wanted_tie: Tie) -> Vec<HandedInFile<'a>> {
        let uploads = self.uploads.iter().filter(|(_, tie)| *tie == wanted_tie);
        let files = uploads.filter_map(|(upload, _)| upload.file());
        files
            .filter(|file| wanted_tie == Tie::Picked || !self.wanted.is_provided(&file.name))
            .collect()
    }

    fn choose(&self, with_loose_files: bool) -> FileChoice<'a> {
        if !self.wanted.is_project() {
            return self.choose_files(with_loose_files);
        }
        let picked = self.uploads.iter().filter(|(_, tie)| *tie == Tie::Picked);
        let picked = picked.map(|&(upload, _)| upload).collect_vec();
        project::choose(&self.not_anothers().collect_vec(), &picked, self.wanted).unwrap_or_else(
            || {
                let mut choice = self.choose_files(with_loose_files);
                if let FileChoice::Program { sources, .. } = &mut choice {
                    project::restore_folders(sources, self.wanted);
                }
                choice
            },
        )
    }

    fn choose_files(&self, with_loose_files: bool) -> FileChoice<'a> {
        let mut files = self.files(Tie::InItsFolder);
        let mut outside = self.files(Tie::ByName);
        outside.retain(|file| !files.iter().any(|own| self.displaces(own, file)));
        files.extend(outside);
        let mut elsewhere = self.files(Tie::Anothers);
        if with_loose_files {
            files.extend(self.files(Tie::Loose));
        } else {
            elsewhere.extend(self.files(Tie::Loose));
        }

        let mut picked = self.files(Tie::Picked);
        if !picked.is_empty() {
            files.retain(|file| self.goes_with(&picked, file));
            picked.iter_mut().for_each(|file| file.is_accepted = true);
            files.extend(picked);
        }
        program::choose(files, &elsewhere, self.wanted)
    }

    /// Whether a file in the part's own folder leaves no room for one outside it.
    fn displaces(&self, own: &HandedInFile, outside: &HandedInFile) -> bool {
        own.name == outside.name || own.is_rival_of(outside) && !self.wanted.is_named(&outside.name)
    }

    /// A pick keeps the files beside it that do not compete with it.
    fn goes_with(&self, picked: &[HandedInFile], file: &HandedInFile) -> bool {
        let is_near = file.is_header() || picked.iter().any(|pick| pick.folder == file.folder);
        let is_stood_in_for = self.wanted.names == [file.name.as_str()]
            && picked.iter().any(|pick| !self.wanted.matches(&pick.name));
        is_near && !is_stood_in_for && !picked.iter().any(|pick| pick.is_rival_of(file))
    }

    /// Whether a file that a pattern would have taken cannot be read.
    fn lacks_a_file(&self) -> bool {
        let mut unreadable = self.not_anothers().filter(|it| it.fault().is_some());
        self.files(Tie::Picked).is_empty()
            && unreadable
                .any(|it| self.wanted.matches(it.name()) && !self.wanted.is_named(it.name()))
    }

    /// For a message, the files that might have been for this part.
    fn found(&self) -> String {
        let files = self.not_anothers().filter(|upload| {
            matches!(
                upload.entry.content,
                Content::Code(_) | Content::Text(_) | Content::Other
            ) && !upload.own_path.is_empty()
        });
        let found = listed(files.map(|upload| &upload.own_path));
        let has_other_parts = self.uploads.iter().any(|(_, tie)| *tie == Tie::Anothers);
        match found.as_str() {
            "" if has_other_parts => "only files for other parts".to_owned(),
            "" => "no file".to_owned(),
            _ => found,
        }
    }
}
