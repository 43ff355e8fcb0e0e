//! What a file's name says.

use std::path::Path;

use itertools::Itertools;
use unicode_normalization::UnicodeNormalization;

use super::lms::{self, ItemRole};
use crate::model::base_name;
use crate::text;

const ARCHIVES: [&str; 12] = [
    "zip", "tar", "gz", "tgz", "bz2", "tbz2", "xz", "txz", "zst", "7z", "rar", "zipx",
];
const MOST_LISTED: usize = 8;

/// In the form that keyboards type. macOS stores `é` as two characters.
pub fn composed(name: &str) -> String {
    name.nfc().collect()
}

/// With its last slash; empty at the top.
pub fn folder(path: &str) -> &str {
    &path[..path.len() - base_name(path).len()]
}

pub fn stem(name: &str) -> &str {
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// In lower case.
pub fn extension(path: &str) -> String {
    base_name(path)
        .rsplit_once('.')
        .map(|(_, extension)| extension.to_ascii_lowercase())
        .unwrap_or_default()
}

/// Up to the first full stop, in lower case: what `Lab.c` and `lab.c.txt` have in common.
pub fn root(name: &str) -> String {
    name.split('.').next().unwrap_or(name).to_lowercase()
}

pub fn is_archive(name: &str) -> bool {
    ARCHIVES.contains(&&*extension(name))
}

/// `ann` for `ann.tar.gz`.
pub fn without_archive_extension(mut name: &str) -> &str {
    while is_archive(name) {
        name = stem(name);
    }
    name
}

pub fn is_clutter(name: &str) -> bool {
    // CMake leaves a C program of its own in the folder where it builds.
    text::is_clutter(name) && lms::role_of(name) != Some(ItemRole::Work)
        || ["CMakeFiles", "node_modules"].contains(&name)
}

/// The last part of a path, as text.
pub fn disk_name(path: &Path) -> String {
    let name = path.file_name().unwrap_or(path.as_os_str());
    lossless(name.as_encoded_bytes())
}

/// Bytes that are not UTF-8 become `%E9`, so that two names never become one.
pub fn lossless(name: &[u8]) -> String {
    let mut text = String::new();
    for chunk in name.utf8_chunks() {
        text += chunk.valid();
        text.extend(chunk.invalid().iter().map(|byte| format!("%{byte:02X}")));
    }
    text
}

/// Names for a message, safe in a terminal, and cut short if there are many.
pub fn listed(names: impl IntoIterator<Item = impl AsRef<[u8]>>) -> String {
    let names = names.into_iter().collect_vec().into_iter();
    text::some_of(names.map(text::escape), MOST_LISTED)
}
