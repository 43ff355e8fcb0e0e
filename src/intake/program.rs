//! Chooses, among the files of one attempt, those that make a program.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use itertools::Itertools;

use super::names;
use super::source::{ProgramFile, Sources, SpooledFile};
use super::wanted::Wanted;
use crate::model::{FileKind, base_name, normalise};

const MOST_FILES: usize = 1000;
const MOST_MB: usize = 16;

/// A file of code that a student handed in.
#[derive(Debug, Clone)]
pub struct HandedInFile<'a> {
    /// In the download.
    pub path: &'a str,
    /// Within the student's own work, with a last slash.
    pub folder: String,
    /// As the compiler is to see it.
    pub name: String,
    pub own_name: String,
    pub source: &'a SpooledFile,
    /// The TA chose or named it, so the lab's rule on names does not apply.
    pub is_accepted: bool,
}

impl HandedInFile<'_> {
    pub fn defines_main(&self) -> bool {
        self.source.outline.defines_main
    }

    pub fn is_header(&self) -> bool {
        FileKind::of(&self.name) == FileKind::Header
    }

    /// Whether the two cannot be in one program.
    pub fn is_rival_of(&self, other: &HandedInFile) -> bool {
        self.name == other.name || self.defines_main() && other.defines_main()
    }

    /// Whether it is the same sort of file as one called `name`. Only its name can show that a
    /// file is meant for something like a `Makefile`.
    fn could_be(&self, name: &str) -> bool {
        if FileKind::of(name).is_source() {
            self.defines_main() || FileKind::of(&self.name).is_source()
        } else if FileKind::of(name) == FileKind::Header {
            self.is_header()
        } else {
            names::root(&self.name) == names::root(name)
        }
    }
}

pub enum FileChoice<'a> {
    /// With the names of the files that stand in for one of the right name.
    Program {
        sources: Sources,
        misnamed: Vec<String>,
    },
    /// The paths of files of which only one can be meant.
    Ambiguous(Vec<&'a str>),
    TooLarge(String),
    Incomplete,
}

/// `elsewhere` are files that are not for this program, whose headers it may still include.
pub fn choose<'a>(
    mut files: Vec<HandedInFile<'a>>,
    elsewhere: &[HandedInFile<'a>],
    wanted: &Wanted,
) -> FileChoice<'a> {
    if files.len() + elsewhere.len() > MOST_FILES {
        return FileChoice::TooLarge(format!(
            "there are more than the limit of {MOST_FILES} source files"
        ));
    }
    files.sort_by_key(|file| {
        (
            !file.is_accepted,
            file.folder.matches('/').count(),
            file.path,
        )
    });
    rename_accepted(&mut files, wanted);
    let asked_for = files
        .iter()
        .filter(|it| it.is_accepted || wanted.matches(&it.name));
    let mut chosen = without_copies(asked_for, wanted);
    let rivals = rivals(&chosen, wanted);
    if !rivals.is_empty() {
        return FileChoice::Ambiguous(rivals);
    }
    leave_out_strays(&mut chosen, wanted);
    let Some(misnamed) = add_stand_ins(&mut chosen, &files, wanted) else {
        return FileChoice::Incomplete;
    };
    within_limits(with_headers(&chosen, &files, elsewhere), misnamed)
}

pub fn within_limits<'a>(program: Vec<ProgramFile>, misnamed: Vec<String>) -> FileChoice<'a> {
    if program.len() > MOST_FILES {
        return FileChoice::TooLarge(format!(
            "there are more than the limit of {MOST_FILES} files"
        ));
    }
    if program.iter().map(|file| file.source.size).sum::<usize>() > MOST_MB << 20 {
        return FileChoice::TooLarge(format!(
            "the program is larger than the limit of {MOST_MB} MB"
        ));
    }
    FileChoice::Program {
        sources: Sources(program),
        misnamed,
    }
}

/// What the TA accepts takes the nearest name that the lab asks for.
fn rename_accepted(files: &mut [HandedInFile], wanted: &Wanted) {
    let free: Vec<_> = wanted
        .names
        .iter()
        .filter(|&name| !files.iter().any(|it| it.is_accepted && it.name == *name))
        .collect();
    for file in files {
        if !file.is_accepted || wanted.matches(&file.name) {
            continue;
        }
        let nearest = free
            .iter()
            .filter(|name| file.could_be(name))
            .max_by(|a, b| strsim::jaro(a, &file.name).total_cmp(&strsim::jaro(b, &file.name)));
        match nearest {
            Some(&name) => file.name.clone_from(name),
            None if file.is_header() => {}
            None => file.name = wanted.as_source(&file.name),
        }
    }
}

/// Keeps the first of files that are the same, unless their names matter and differ.
fn without_copies<'a: 'b, 'b>(
    files: impl Iterator<Item = &'b HandedInFile<'a>>,
    wanted: &Wanted,
) -> Vec<HandedInFile<'a>> {
    let mut seen = BTreeSet::new();
    let firsts = files.filter(|file| {
        let name_matters = wanted.is_named(&file.name) || file.is_header();
        seen.insert((file.source.digest, name_matters.then_some(&file.name)))
    });
    firsts.cloned().collect()
}

/// Files that cannot be in one program: those of one name, or several with a `main`.
fn rivals<'a>(chosen: &[HandedInFile<'a>], wanted: &Wanted) -> Vec<&'a str> {
    let mains: Vec<_> = chosen.iter().filter(|file| file.defines_main()).collect();
    let has_rival_mains = mains.len() > 1 && !mains.iter().all(|file| wanted.is_named(&file.name));
    let rivals = chosen.iter().filter(|file| {
        let namesakes = chosen.iter().filter(|other| other.name == file.name);
        namesakes.count() > 1 || has_rival_mains && file.defines_main()
    });
    rivals.map(|file| file.path).collect()
}

/// A file away from `main` that only a pattern matches belongs if its header is included.
fn leave_out_strays(chosen: &mut Vec<HandedInFile>, wanted: &Wanted) {
    let Some(main) = chosen.iter().find(|file| file.defines_main()) else {
        return;
    };
    let home = main.folder.clone();
    let included: BTreeSet<_> = chosen
        .iter()
        .flat_map(|file| &file.source.outline.includes)
        .map(|path| names::stem(base_name(path)))
        .collect();
    chosen.retain(|file| {
        file.folder == home
            || file.is_accepted
            || wanted.is_named(&file.name)
            || included.contains(names::stem(&file.name))
    });
}

/// Adds a file under each name that is lacking, and gives their own names. `None` if one is not
/// to be found.
fn add_stand_ins<'a>(
    chosen: &mut Vec<HandedInFile<'a>>,
    files: &[HandedInFile<'a>],
    wanted: &Wanted,
) -> Option<Vec<String>> {
    let mut misnamed = Vec::new();
    for name in &wanted.names {
        if chosen.iter().all(|file| file.name != *name) {
            let mut file = stand_in(chosen, files, name, wanted)?;
            misnamed.push(std::mem::replace(&mut file.name, name.clone()));
            chosen.push(file);
        }
    }
    if wanted.names.is_empty() && chosen.iter().all(HandedInFile::is_header) {
        let mut file = stand_in(chosen, files, &wanted.as_source("*"), wanted)?;
        let name = wanted.as_source(&file.name);
        misnamed.push(std::mem::replace(&mut file.name, name));
        chosen.push(file);
    }
    Some(misnamed)
}

/// The one spare file that was evidently meant to be `name`: the only one named much like it, or
/// else the only one with a `main`, or else the only one.
fn stand_in<'a>(
    chosen: &[HandedInFile<'a>],
    files: &[HandedInFile<'a>],
    name: &str,
    wanted: &Wanted,
) -> Option<HandedInFile<'a>> {
    let spare = files
        .iter()
        .filter(|file| file.could_be(name) && chosen.iter().all(|taken| taken.path != file.path));
    let spare = without_copies(spare, wanted);
    let root = names::root(name);
    spare
        .iter()
        .filter(|file| names::root(&file.name) == root)
        .exactly_one()
        .ok()
        .or_else(|| {
            spare
                .iter()
                .filter(|file| file.defines_main())
                .exactly_one()
                .ok()
        })
        .or_else(|| spare.iter().exactly_one().ok())
        .cloned()
}

/// Adds the headers beside the chosen files, and those elsewhere that they include.
fn with_headers<'a>(
    chosen: &[HandedInFile<'a>],
    files: &[HandedInFile<'a>],
    elsewhere: &[HandedInFile<'a>],
) -> Vec<ProgramFile> {
    let beside = files.iter().filter(|header| {
        header.is_header()
            && chosen.iter().any(|file| file.folder == header.folder)
            && chosen.iter().all(|file| file.path != header.path)
    });
    let headers: Vec<_> = files
        .iter()
        .chain(elsewhere)
        .filter(|it| it.is_header())
        .collect();
    let mut pending: VecDeque<_> = chosen.iter().chain(beside).cloned().collect();
    let mut placed: BTreeMap<String, HandedInFile> = BTreeMap::new();
    while let Some(file) = pending.pop_front() {
        let place = format!("{}{}", file.folder, file.name);
        if !placed.contains_key(&place) && placed.len() < MOST_FILES {
            let includes = file.source.outline.includes.iter();
            pending.extend(includes.filter_map(|it| included(&file.folder, it, &headers)));
            placed.insert(place, file);
        }
    }
    let root = shared_folder(&placed).len();
    let program = placed.iter().map(|(place, file)| ProgramFile {
        path: file.path.to_owned(),
        name: place[root..].to_owned(),
        own_name: format!("{}{}", names::folder(&place[root..]), file.own_name),
        source: file.source.clone(),
    });
    program.collect()
}

/// The header that an `#include` in `folder` means, put where the line says that it is. One that
/// is not there was found through the student's own `-I`.
fn included<'a>(
    folder: &str,
    include: &str,
    headers: &[&HandedInFile<'a>],
) -> Option<HandedInFile<'a>> {
    let target = normalise(&format!("{folder}{include}")).filter(|_| !include.starts_with('/'))?;
    let folder = names::folder(&target);
    let namesakes = headers.iter().filter(|it| it.name == base_name(&target));
    let &header = namesakes.min_by_key(|header| header.folder != folder)?;
    Some(HandedInFile {
        folder: folder.to_owned(),
        ..header.clone()
    })
}

/// The deepest folder that holds all of the files.
fn shared_folder<'a>(placed: &'a BTreeMap<String, HandedInFile>) -> &'a str {
    let first = placed.keys().next().map_or("", String::as_str);
    let mut folders = first.rmatch_indices('/').map(|(at, _)| &first[..=at]);
    folders
        .find(|folder| placed.keys().all(|place| place.starts_with(folder)))
        .unwrap_or_default()
}
