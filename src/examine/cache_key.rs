//! Telling whether an examination still stands, without building anything.

use std::path::Path;

use itertools::Itertools;

use crate::build::Compiler;
use crate::error::Result;
use crate::model::{Digest, NamedFile};
use crate::rubric::{CaseSource, Rubric, read_tree};
use crate::sandbox::Containment;

/// Changes with any file of cases, and with the rubric but for its points. `tests` holds the hidden
/// ones.
pub fn lab_digest(rubric: &Rubric, tests: Option<&Path>) -> Digest {
    let folders = rubric.sets().iter().filter_map(|set| match &set.source {
        CaseSource::Folder(folder) => Some(rubric.folder.tree(folder)),
        _ => None,
    });
    // A folder that cannot be read has no digest. Loading the cases says what is wrong with it.
    let trees = folders
        .chain(tests.map(read_tree))
        .map(|tree| tree.ok().map(tree_digest));
    Digest::of(&(rubric.digest_without_marks, trees.collect_vec()))
}

/// Fails where the rubric's compiler is missing.
pub fn machine_digest(rubric: &Rubric, containment: Containment) -> Result<Digest> {
    let compiler = Compiler::find(&rubric.build.compiler)?;
    // Another build of labgrade may judge the same runs differently.
    let own_file = std::env::current_exe()
        .and_then(|path| path.metadata())
        .ok();
    let own = own_file.map(|file| (file.len(), file.modified().ok()));
    Ok(Digest::of(&(compiler.digest, containment, own)))
}

fn tree_digest(mut files: Vec<NamedFile>) -> Digest {
    files.sort();
    let files = files
        .iter()
        .map(|file| (&file.name, Digest::of_bytes(&file.bytes)));
    Digest::of(&files.collect_vec())
}
