//! What sources include.

use std::collections::BTreeSet;

use regex::bytes::regex;

use super::tree::SyntaxTree;
use crate::model::{FileKind, NamedFile, base_name};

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

/// The sources that another source includes under no condition, by the last part of their paths.
pub fn sources_always_included(files: &[NamedFile]) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    for file in files.iter().filter(|file| file.is_source()) {
        let mut named = included_names([file].into_iter());
        named.retain(|name| FileKind::of(name).is_source() && name != file.base_name());
        let text = String::from_utf8_lossy(&file.bytes);
        if !named.is_empty()
            && let Ok(tree) = SyntaxTree::parse(&text)
        {
            let paths = tree
                .root()
                .children()
                .into_iter()
                .filter_map(|it| it.field("path"));
            let paths = paths.map(|it| base_name(it.text().trim_matches(['"', '<', '>'])));
            names.extend(paths.filter_map(|it| named.take(it)));
        }
    }
    names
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
