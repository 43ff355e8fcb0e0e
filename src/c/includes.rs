//! What sources include.

use std::collections::BTreeSet;
use std::iter::repeat;

use itertools::Itertools;
use regex::bytes::regex;

use super::tree::{Node, SyntaxTree};
use crate::model::{FileKind, NamedFile, base_name};

/// Those of ISO C, those that glibc's versions of them include, and the best known of POSIX.
const STANDARD_HEADERS: &str = "assert complex ctype errno fenv float inttypes iso646 limits locale \
    math setjmp signal stdalign stdarg stdatomic stdbool stddef stdint stdio stdlib stdnoreturn string \
    tgmath threads time uchar wchar wctype alloca endian features sched strings \
    dirent fcntl getopt pthread semaphore unistd";

/// Whether any of these files includes, in quotes, one that is not among them.
pub fn include_others(files: &[NamedFile]) -> bool {
    let quoted = regex!(r#"(?m-u)^[ \t]*#[ \t]*include[ \t]*"(?:[^"\n]*/)?([^"\n]+)"#);
    let mut names = files
        .iter()
        .flat_map(|file| quoted.captures_iter(&file.bytes));
    names.any(|name| {
        files
            .iter()
            .all(|file| file.base_name().as_bytes() != &name[1])
    })
}

/// The last part of each path that these files include.
pub fn included_names<'a>(files: impl Iterator<Item = &'a NamedFile>) -> BTreeSet<String> {
    let code = files.filter(|file| file.is_code());
    code.flat_map(|file| {
        regex!(r#"(?m-u)^[ \t]*#[ \t]*include[ \t]*["<](?:[^">\n]*/)?([^">\n]+)"#)
            .captures_iter(&file.bytes)
    })
    .map(|found| String::from_utf8_lossy(&found[1]).into_owned())
    .collect()
}

/// Whether any of these files includes that one in angle brackets.
pub fn is_included_as_library(header: &NamedFile, files: &[&NamedFile]) -> bool {
    let angled = regex!(r"(?m-u)^[ \t]*#[ \t]*include[ \t]*<(?:[^>\n]*/)?([^>\n]+)");
    let mut names = files.iter().flat_map(|it| angled.captures_iter(&it.bytes));
    names.any(|name| &name[1] == header.base_name().as_bytes())
}

pub fn has_standard_name(header: &NamedFile) -> bool {
    let stem = header.base_name().strip_suffix(".h");
    STANDARD_HEADERS.split(' ').any(|name| Some(name) == stem)
}

/// The sources that another source includes under no condition, itself or through headers. Each is
/// given by the last part of its path.
pub fn sources_always_included(files: &[NamedFile]) -> BTreeSet<String> {
    let mut names = included_names(files.iter());
    names.retain(|name| FileKind::of(name).is_source());
    if names.is_empty() {
        return names;
    }
    let code = files.iter().filter(|file| file.is_code());
    let includes = code.flat_map(|file| repeat(file.base_name()).zip(always_included_by(file)));
    let includes = includes.into_group_map();
    let mut all = BTreeSet::new();
    for source in files.iter().filter(|file| file.is_source()) {
        let mut seen = BTreeSet::from([source.base_name()]);
        let mut open = vec![source.base_name()];
        while let Some(name) = open.pop() {
            for next in includes.get(name).into_iter().flatten() {
                if seen.insert(next) {
                    all.extend(names.get(next).cloned());
                    open.push(next);
                }
            }
        }
    }
    all
}

/// An include guard is no condition.
fn always_included_by(file: &NamedFile) -> Vec<String> {
    let text = String::from_utf8_lossy(&file.bytes);
    let Ok(tree) = SyntaxTree::parse(&text) else {
        return Vec::new();
    };
    let top = tree.root().children();
    let guarded = top.iter().filter(|it| is_include_guard(**it));
    let all = guarded.flat_map(|it| it.children()).chain(top.clone());
    all.filter_map(|it| it.field("path"))
        .map(|it| base_name(it.text().trim_matches(['"', '<', '>'])).to_owned())
        .collect()
}

fn is_include_guard(node: Node) -> bool {
    let name = node.field("name").map(Node::text);
    let defines_it =
        |it: &Node| it.kind() == "preproc_def" && it.field("name").map(Node::text) == name;
    node.text().starts_with("#ifndef") && node.children().iter().any(defines_it)
}

/// Whether these files use `bool`, `true` or `false`, and define none of them.
pub fn takes_bool_for_granted(files: &[NamedFile]) -> bool {
    let any = |words: &regex::bytes::Regex| {
        files
            .iter()
            .any(|it| it.is_code() && words.is_match(&it.bytes))
    };
    any(regex!(r"(?-u)\b(bool|true|false)\b"))
        && !any(regex!(
            r"(?-u)(define\s+|enum[^;]*|typedef[^;{]*|\bint\s+)\b(bool|true|false)\b"
        ))
}
