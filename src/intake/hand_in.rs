//! All that a download holds under one id.

use std::collections::BTreeMap;

use super::layout::Level;
use super::listing::{Content, ListedFile};
use super::lms::{LmsStatus, Ownership};
use super::names;
use super::program::HandedInFile;
use super::source::ProgramFile;
use super::wanted::Wanted;
use crate::model::{HandedIn, IgnoredEntry, Notice, OtherFile, base_name};
use crate::table::Person;
use crate::text;

/// A student's or a team's. Who it counts for is settled later, with the roster and the teams.
#[derive(Default)]
pub struct HandIn<'a> {
    pub owner: Person,
    /// Where the download itself gives it several owners, a name for them together.
    pub team: Option<String>,
    pub uploads: Vec<Upload<'a>>,
    /// An item that the download's index lists, and that is not there.
    pub lost: Option<&'a str>,
    /// For the TA.
    pub attention: Vec<Notice>,
}

impl HandIn<'_> {
    /// Takes in what the LMS's list of the class says about it.
    pub fn add_standing(&mut self, standing: &LmsStatus) {
        for upload in &mut self.uploads {
            if upload.handed_in == HandedIn::Unknown {
                upload.handed_in = standing.handed_in;
            }
        }
        self.attention.extend(standing.attention.iter().cloned());
    }
}

/// An entry of the download that has an owner.
#[derive(Clone)]
pub struct Upload<'a> {
    pub entry: &'a ListedFile,
    pub claim: &'a Ownership,
    /// Its path as the student had it.
    pub own_path: String,
    pub handed_in: HandedIn,
    /// Where several members of a team handed in, a folder that keeps each one's files apart.
    pub shelf: String,
}

impl<'a> Upload<'a> {
    /// `within` is the entry's path below the file or folder that `claim` is about.
    pub fn new(entry: &'a ListedFile, claim: &'a Ownership, within: &str, wanted: &Wanted) -> Self {
        let own_path = format!("{}/{within}", meant_name(claim, wanted));
        Self {
            entry,
            claim,
            own_path: names::composed(own_path.trim_matches('/')),
            handed_in: claim.handed_in,
            shelf: String::new(),
        }
    }

    pub fn name(&self) -> &str {
        base_name(&self.own_path)
    }

    pub fn file(&self) -> Option<HandedInFile<'a>> {
        Some(HandedInFile {
            path: &self.entry.path,
            folder: format!("{}{}", self.shelf, names::folder(&self.own_path)),
            name: self.name().to_owned(),
            own_name: self.name().to_owned(),
            source: self.entry.code()?,
            is_accepted: self.claim.is_renamed,
        })
    }

    /// As it stands, whether or not it is part of a program.
    pub fn as_handed_in(&self) -> Option<ProgramFile> {
        self.entry.code().and(self.as_text())
    }

    /// For a marker to read. Its text is kept if there is `room`, which that uses up.
    pub fn as_other_file(&self, room: &mut usize) -> Option<OtherFile<ProgramFile>> {
        let text = self.as_text().filter(|it| it.source.size <= *room);
        *room -= text.as_ref().map_or(0, |it| it.source.size);
        let is_file = matches!(
            self.entry.content,
            Content::Code(_) | Content::Text(_) | Content::Other
        );
        is_file.then(|| OtherFile {
            path: self.entry.path.clone(),
            text,
        })
    }

    fn as_text(&self) -> Option<ProgramFile> {
        Some(ProgramFile {
            path: self.entry.path.clone(),
            name: format!("{}{}", self.shelf, self.own_path),
            own_name: self.own_path.clone(),
            source: self.entry.text()?.clone(),
        })
    }

    /// Why it cannot be read.
    pub fn fault(&self) -> Option<String> {
        let Content::Unusable(reason) = &self.entry.content else {
            return None;
        };
        Some(format!("{}: {reason}", text::escape(&self.entry.path)))
    }
}

/// What the student called an item that the LMS may have renamed. The lab's own names, and a
/// pattern such as `part-*.c`, may ask for what looks like the LMS's suffix.
fn meant_name<'a>(claim: &'a Ownership, wanted: &Wanted) -> &'a str {
    let names: Vec<_> = [&claim.own_name]
        .into_iter()
        .chain(&claim.earlier_names)
        .collect();
    let named = names.iter().find(|name| wanted.is_named(name));
    let matching = names.iter().rfind(|name| wanted.matches(name));
    named.or(matching).unwrap_or(&names[names.len() - 1])
}

/// The hand-ins by order of id. Entries that are nobody's are added to `ignored`.
pub fn share_out<'a>(
    entries: &'a [ListedFile],
    level: &'a Level,
    wanted: &Wanted,
    ignored: &mut Vec<IgnoredEntry>,
) -> Vec<HandIn<'a>> {
    let mut hand_ins: BTreeMap<&str, HandIn> = BTreeMap::new();
    for (item, claims) in &level.claims {
        for claim in claims {
            let hand_in = hand_ins.entry(&claim.id).or_default();
            identify(&mut hand_in.owner, claim);
            hand_in.team = hand_in.team.take().or_else(|| joint_name(claims));
            hand_in.lost = Some(item);
        }
    }
    for entry in entries {
        let path = entry.path.strip_prefix(&level.root).unwrap_or_default();
        let (item, within) = path.split_once('/').unwrap_or((path, ""));
        let Some(claims) = level.claims.get(item) else {
            ignored.extend(entry.ignored("no student's work"));
            continue;
        };
        for claim in claims {
            let hand_in = hand_ins.entry(&claim.id).or_default();
            hand_in
                .uploads
                .push(Upload::new(entry, claim, within, wanted));
            hand_in.lost = None;
        }
    }
    hand_ins.into_values().collect()
}

fn identify(owner: &mut Person, claim: &Ownership) {
    owner.id.clone_from(&claim.id);
    if !claim.name.is_empty() {
        owner.name.clone_from(&claim.name);
    }
    for (field, value) in &claim.fields {
        owner.set(*field, value);
    }
}

/// Their ids, which unlike the item's name stay the same when they hand in again.
fn joint_name(claims: &[Ownership]) -> Option<String> {
    let mut ids: Vec<_> = claims.iter().map(|claim| claim.id.as_str()).collect();
    ids.sort_unstable();
    ids.dedup();
    (ids.len() > 1).then(|| ids.join("+"))
}
