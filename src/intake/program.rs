//! Chooses, among the files of one attempt, those that make the program.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use super::names::{self, Wanted};
use super::source::{Part, Source, Sources};

const MOST_FILES: usize = 1000;
const MOST_BYTES: usize = 16 << 20;

/// A file of code that a student handed in.
#[derive(Debug, Clone)]
pub struct File<'a> {
    /// In the download.
    pub path: &'a str,
    /// Within the student's own work, with a last slash.
    pub folder: String,
    pub name: String,
    pub source: &'a Source,
    /// The TA chose or named it, so the lab's rule on names does not apply.
    pub is_accepted: bool,
}

impl File<'_> {
    fn defines_main(&self) -> bool {
        self.source.outline.defines_main
    }
}

pub enum Choice<'a> {
    /// With the files that stand in for one of the right name.
    Program {
        sources: Sources,
        misnamed: Vec<String>,
    },
    /// The paths of files of which only one can be meant.
    Ambiguous(Vec<&'a str>),
    TooLarge(String),
    Incomplete,
}

pub fn choose<'a>(files: &[File<'a>], wanted: &Wanted) -> Choice<'a> {
    if files.len() > MOST_FILES {
        return Choice::TooLarge(format!(
            "there are more than the limit of {MOST_FILES} source files"
        ));
    }
    let mut files = files.to_vec();
    files.sort_by_key(|file| {
        (
            !file.is_accepted,
            file.folder.matches('/').count(),
            file.path,
        )
    });
    // What the TA accepts takes the name that the lab asks for.
    let accepted: Vec<_> = files
        .iter()
        .filter(|file| file.is_accepted)
        .cloned()
        .collect();
    for file in files
        .iter_mut()
        .filter(|file| file.is_accepted && !wanted.matches(&file.name))
    {
        let is_free = |name: &&String| accepted.iter().all(|other| other.name != **name);
        let free = wanted
            .names
            .iter()
            .filter(is_free)
            .filter(|name| names::is_header(name) == names::is_header(&file.name));
        let nearest =
            free.max_by(|a, b| strsim::jaro(a, &file.name).total_cmp(&strsim::jaro(b, &file.name)));
        if !names::is_header(&file.name) || nearest.is_some() {
            file.name = nearest.cloned().unwrap_or_else(|| as_c(&file.name));
        }
    }
    let is_chosen = |file: &&File| wanted.matches(&file.name) || file.is_accepted;
    let mut chosen = without_copies(files.iter().filter(is_chosen), wanted);
    let rivals = rivals(&chosen, wanted);
    if !rivals.is_empty() {
        return Choice::Ambiguous(rivals);
    }
    leave_out_strays(&mut chosen, wanted);

    let mut missing: Vec<_> = wanted
        .names
        .iter()
        .filter(|name| chosen.iter().all(|file| file.name != **name))
        .map(Some)
        .collect();
    if wanted.names.is_empty() && chosen.iter().all(|file| names::is_header(&file.name)) {
        missing.push(None);
    }
    let mut misnamed = Vec::new();
    for name in missing {
        let is_spare = |file: &&File| chosen.iter().all(|taken| taken.path != file.path);
        let spare = without_copies(files.iter().filter(is_spare), wanted);
        let Some(file) = stand_in(&spare, name.map_or("", String::as_str)) else {
            return Choice::Incomplete;
        };
        misnamed.push(file.name.clone());
        chosen.push(File {
            name: name.cloned().unwrap_or_else(|| as_c(&file.name)),
            ..file.clone()
        });
    }
    let parts = with_headers(chosen, &files);
    if parts.iter().map(|part| part.source.size).sum::<usize>() > MOST_BYTES {
        return Choice::TooLarge(format!(
            "the program is larger than the limit of {} MB",
            MOST_BYTES >> 20
        ));
    }
    Choice::Program {
        sources: Sources(parts),
        misnamed,
    }
}

fn as_c(name: &str) -> String {
    format!("{}.c", names::stem(name).trim_end_matches(".c"))
}

/// Keeps the first of files that are the same, unless their names matter and differ.
fn without_copies<'a: 'b, 'b>(
    files: impl Iterator<Item = &'b File<'a>>,
    wanted: &Wanted,
) -> Vec<File<'a>> {
    let mut seen = BTreeSet::new();
    let name_if_it_matters = |file: &'b File| {
        (wanted.is_named(&file.name) || names::is_header(&file.name)).then_some(&file.name)
    };
    files
        .filter(|file| seen.insert((file.source.digest, name_if_it_matters(file))))
        .cloned()
        .collect()
}

/// Files that cannot be in one program: those of one name, or several with a `main`.
fn rivals<'a>(chosen: &[File<'a>], wanted: &Wanted) -> Vec<&'a str> {
    let mains: Vec<_> = chosen.iter().filter(|file| file.defines_main()).collect();
    let has_rival_mains = mains.len() > 1 && !mains.iter().all(|file| wanted.is_named(&file.name));
    let has_namesake = |file: &File| {
        chosen
            .iter()
            .filter(|other| other.name == file.name)
            .count()
            > 1
    };
    let is_rival = |file: &&File| has_namesake(file) || has_rival_mains && file.defines_main();
    chosen
        .iter()
        .filter(is_rival)
        .map(|file| file.path)
        .collect()
}

/// Of what only a pattern matches, a file away from `main` belongs if the program includes its header.
fn leave_out_strays(chosen: &mut Vec<File>, wanted: &Wanted) {
    let Some(home) = chosen
        .iter()
        .find(|file| file.defines_main())
        .map(|file| file.folder.clone())
    else {
        return;
    };
    let includes = chosen.iter().flat_map(|file| &file.source.outline.includes);
    let included: BTreeSet<_> = includes
        .map(|path| names::stem(names::base(path)))
        .collect();
    chosen.retain(|file| {
        file.folder == home
            || file.is_accepted
            || wanted.is_named(&file.name)
            || included.contains(names::stem(&file.name))
    });
}

/// The one file that was evidently meant to be `name`.
fn stand_in<'a, 'b>(spare: &'b [File<'a>], name: &str) -> Option<&'b File<'a>> {
    let start = |name: &str| name.split('.').next().map(str::to_lowercase);
    let signs: [&dyn Fn(&File) -> bool; 3] = [
        &|file| start(&file.name) == start(name),
        &|file| file.defines_main(),
        &|_| true,
    ];
    signs.into_iter().find_map(|is_meant| {
        let mut meant = spare.iter().filter(|file| {
            names::is_header(&file.name) == names::is_header(name) && is_meant(file)
        });
        meant.next().filter(|_| meant.next().is_none())
    })
}

/// Adds the headers beside the chosen files, and those elsewhere that they include. Names are
/// relative to the deepest folder that holds them all.
fn with_headers<'a>(chosen: Vec<File<'a>>, files: &[File<'a>]) -> Vec<Part> {
    let headers: Vec<_> = files
        .iter()
        .filter(|file| names::is_header(&file.name))
        .collect();
    let is_beside = |header: &&File| {
        chosen.iter().any(|file| file.folder == header.folder)
            && chosen.iter().all(|file| file.path != header.path)
    };
    let mut pending: VecDeque<_> = chosen
        .iter()
        .chain(headers.iter().copied().filter(is_beside))
        .cloned()
        .collect();
    let mut placed: BTreeMap<String, File> = BTreeMap::new();
    while let Some(file) = pending.pop_front() {
        let place = format!("{}{}", file.folder, file.name);
        if placed.contains_key(&place) || placed.len() == MOST_FILES {
            continue;
        }
        for include in &file.source.outline.includes {
            let Some(target) = resolve(&file.folder, include) else {
                continue;
            };
            let (folder, name) = (names::folder(&target), names::base(&target));
            // One that is not where the line says was found through the student's own `-I`.
            let namesakes = headers.iter().filter(|header| header.name == name);
            let header = namesakes.min_by_key(|header| header.folder != folder);
            pending.extend(header.map(|&header| File {
                folder: folder.to_owned(),
                ..header.clone()
            }));
        }
        placed.insert(place, file);
    }
    let first = placed.keys().next().map_or("", String::as_str);
    let mut roots = first.rmatch_indices('/').map(|(at, _)| &first[..=at]);
    let root = roots
        .find(|root| placed.keys().all(|place| place.starts_with(root)))
        .map_or(0, str::len);
    let part = |(place, file): (&String, &File)| Part {
        path: file.path.to_owned(),
        name: place[root..].to_owned(),
        source: file.source.clone(),
    };
    placed.iter().map(part).collect()
}

/// Where a path leads from a folder; `None` if that is outside the student's work.
fn resolve(folder: &str, path: &str) -> Option<String> {
    let mut parts: Vec<_> = folder.split_terminator('/').collect();
    for part in path.split('/') {
        match part {
            "" => return None,
            "." => {}
            ".." => drop(parts.pop()?),
            _ if part.contains('\0') => return None,
            _ => parts.push(part),
        }
    }
    Some(parts.join("/"))
}
