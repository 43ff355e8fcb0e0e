//! Taking a student's project as it lies in its folder, where the lab names folders or a Makefile.

use std::collections::BTreeMap;

use globset::Glob;
use itertools::Itertools;

use super::hand_in::Upload;
use super::listing::Content;
use super::names;
use super::program::{FileChoice, within_limits};
use super::source::{ProgramFile, Sources, SpooledFile};
use super::wanted::Wanted;
use crate::model::{Digest, FileKind, base_name, is_build_file, is_makefile};

/// What an earlier build left, with the paths of the student's own machine.
const STALE: [&str; 3] = ["CMakeCache.txt", "cmake_install.cmake", ".d"];

/// `None` if no folder has all that the lab asks for. The TA's `picked` files have to be in it.
pub fn choose<'a>(
    uploads: &[&'a Upload],
    picked: &[&Upload],
    wanted: &Wanted,
) -> Option<FileChoice<'a>> {
    let texts = uploads.iter().filter(|it| text_of(it).is_some());
    let places = texts.clone().map(|it| place(it)).collect_vec();
    let folders = places.iter().flat_map(|place| {
        let ends = place.match_indices('/').map(|(at, _)| at + 1);
        ends.chain([0]).map(|end| &place[..end])
    });
    let is_root = |root: &&str| {
        let within = places.iter().filter_map(|it| it.strip_prefix(root));
        picked.iter().all(|it| place(it).starts_with(root))
            && wanted
                .all
                .iter()
                .all(|asked| within.clone().any(answers(asked)))
    };
    let roots = folders
        .unique()
        .filter(is_root)
        .min_set_by_key(|root| root.matches('/').count());
    let projects = roots.iter().map(|root| files_in(root, uploads, wanted));
    let mut projects = projects
        .unique_by(|files| {
            Digest::of(
                &files
                    .iter()
                    .map(|it| (&it.name, it.source.digest))
                    .collect_vec(),
            )
        })
        .collect_vec();
    if projects.len() > 1 {
        let is_first = |it: &&&Upload| {
            let place = place(it);
            roots
                .iter()
                .filter_map(|root| place.strip_prefix(root))
                .any(answers(&wanted.all[0]))
        };
        return Some(FileChoice::Ambiguous(
            texts
                .filter(is_first)
                .map(|it| it.entry.path.as_str())
                .collect(),
        ));
    }
    Some(within_limits(projects.pop()?, Vec::new()))
}

/// An LMS may have taken the folders away, so bare files go where the lab says.
pub fn restore_folders(sources: &mut Sources, wanted: &Wanted) {
    for file in sources.0.iter_mut().filter(|it| !it.name.contains('/')) {
        let mut places = wanted
            .all
            .iter()
            .filter(|it| answers(base_name(it))(&file.name));
        let home = places.next().map_or("", |it| names::folder(it));
        if !home.contains(['*', '?', '[', '{']) {
            file.name.insert_str(0, home);
        }
    }
}

fn place(upload: &Upload) -> String {
    format!("{}{}", upload.shelf, upload.own_path)
}

fn text_of<'a>(upload: &'a Upload) -> Option<&'a SpooledFile> {
    match &upload.entry.content {
        Content::Code(text) | Content::Text(text) => Some(text),
        _ => None,
    }
}

/// Whether a path within a project is a file that the lab asks for. Without a folder, a source may
/// be in any.
fn answers(asked: &str) -> impl Fn(&str) -> bool {
    let pattern = Glob::new(asked).ok().map(|it| it.compile_matcher());
    move |path| match asked {
        "Makefile" | "makefile" => is_makefile(path) && !path.contains('/'),
        _ if is_build_file(asked) => path == asked,
        _ => pattern
            .iter()
            .any(|it| it.is_match(path) || it.is_match(base_name(path))),
    }
}

fn files_in(root: &str, uploads: &[&Upload], wanted: &Wanted) -> Vec<ProgramFile> {
    let builds_itself = wanted.all.iter().any(|it| is_build_file(it));
    let asked = wanted.all.iter().map(|it| answers(it)).collect_vec();
    let belongs = |name: &str| {
        let is_built = FileKind::of(name).is_source() || is_build_file(name);
        (builds_itself || !is_built || asked.iter().any(|it| it(name)))
            && !wanted.provided.iter().any(|it| it == name)
            && !STALE.iter().any(|it| name.ends_with(it))
    };
    let mut files = BTreeMap::new();
    for upload in uploads {
        let place = place(upload);
        let Some(name) = place.strip_prefix(root).filter(|it| !it.is_empty()) else {
            continue;
        };
        // A recipe may count on a folder that is empty, or held only what was built.
        let (name, source) = match (text_of(upload), &upload.entry.content) {
            (Some(text), _) if belongs(name) => (name.to_owned(), text.clone()),
            (_, Content::Folder) => (format!("{name}/"), SpooledFile::empty()),
            _ => (names::folder(name).to_owned(), SpooledFile::empty()),
        };
        let beyond = upload
            .own_path
            .strip_suffix(name.trim_end_matches('/'))
            .map_or(base_name(&upload.entry.path).len(), |_| 0);
        let path = upload.entry.path[..upload.entry.path.len() - beyond].to_owned();
        files.entry(name.clone()).or_insert(ProgramFile {
            path,
            own_name: name.clone(),
            name,
            source,
        });
    }
    let names = files.keys().cloned().collect_vec();
    for (name, next) in names
        .iter()
        .zip(names.iter().skip(1).map(Some).chain([None]))
    {
        let is_filled = name.ends_with('/') && next.is_some_and(|next| next.starts_with(name));
        if name.is_empty() || is_filled || name.ends_with('/') && !builds_itself {
            files.remove(name);
        }
    }
    files.into_values().collect()
}
