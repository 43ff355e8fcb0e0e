//! Divides students' files into programs, which are what is compared.

use std::collections::HashMap;

use itertools::Itertools;

use super::model::{Author, SourceText};
use crate::c::lexer;
use crate::model::FileKind;

/// A student with more files that define `main` is compared as one whole.
const MOST_PROGRAMS: usize = 64;

/// Files that belong together. Students who handed in the very same text share one.
pub struct ComparedProgram<'a> {
    /// Those of the first author, headers first.
    pub files: Vec<&'a SourceText>,
    /// By place in the list of authors, in rising order.
    pub authors: Vec<usize>,
}

impl ComparedProgram<'_> {
    pub fn bytes(&self) -> usize {
        self.files.iter().map(|file| file.text.len()).sum()
    }
}

/// In the order of their first authors.
pub fn programs(authors: &[Author]) -> Vec<ComparedProgram<'_>> {
    let mut programs: Vec<ComparedProgram> = Vec::new();
    let mut places = HashMap::new();
    for (index, author) in authors.iter().enumerate() {
        let attempts = [&author.files].into_iter().chain(&author.other_attempts);
        for files in attempts.flat_map(|files| divided(files)) {
            let place = *places.entry(texts(&files)).or_insert(programs.len());
            match programs.get_mut(place) {
                Some(known) if known.authors.last() == Some(&index) => {}
                Some(known) => known.authors.push(index),
                None => programs.push(ComparedProgram {
                    files,
                    authors: vec![index],
                }),
            }
        }
    }
    programs
}

/// A program's files under the names that one of its authors gave them, and whether it is the
/// work that counts for them.
pub fn files_of<'a>(
    author: &'a Author,
    program: &ComparedProgram<'a>,
) -> (Vec<&'a SourceText>, bool) {
    let wanted = texts(&program.files);
    let among = |files| {
        divided(files)
            .into_iter()
            .find(|files| texts(files) == wanted)
    };
    match among(&author.files) {
        Some(own) => (own, true),
        None => {
            let own = author.other_attempts.iter().find_map(|files| among(files));
            (own.unwrap_or_else(|| program.files.clone()), false)
        }
    }
}

fn texts<'a>(files: &[&'a SourceText]) -> Vec<&'a str> {
    files.iter().map(|file| file.text.as_str()).collect()
}

/// Each `main` makes a program, so that drafts and other exercises do not water a copy down. A file
/// without one goes with the programs in its folder, or with all if its folder has none.
fn divided(files: &[SourceText]) -> Vec<Vec<&SourceText>> {
    if let [only] = files {
        return vec![vec![only]];
    }
    let mut files: Vec<_> = files.iter().collect();
    files.sort_by_cached_key(|file| (defines_main(file), !is_header(file)));
    let (parts, mains) = files.split_at(files.partition_point(|file| !defines_main(file)));
    if !(2..=MOST_PROGRAMS).contains(&mains.len()) {
        return (!files.is_empty())
            .then_some(files)
            .into_iter()
            .collect_vec();
    }
    let mut programs = Vec::new();
    for &main in mains {
        let belongs = |part: &&SourceText| {
            folder(part) == folder(main) || mains.iter().all(|other| folder(other) != folder(part))
        };
        programs.push(
            parts
                .iter()
                .copied()
                .filter(belongs)
                .chain([main])
                .collect(),
        );
    }
    programs
}

fn defines_main(file: &SourceText) -> bool {
    let tokens = lexer::tokens(&file.text);
    tokens
        .windows(2)
        .any(|pair| pair[0].text == "main" && pair[1].text == "(")
}

fn folder(file: &SourceText) -> &str {
    file.name.rsplit_once('/').map_or("", |(folder, _)| folder)
}

fn is_header(file: &SourceText) -> bool {
    FileKind::of(&file.name) == FileKind::Header
}
