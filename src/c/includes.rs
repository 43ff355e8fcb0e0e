//! What sources include.

use std::collections::BTreeSet;

use regex::bytes::regex;

use crate::model::NamedFile;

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
