//! Which of a program's files the compiler is told of.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::bytes::Regex;

use crate::model::NamedFile;
use crate::rubric::BuildRules;

/// The sources, but for those that a file of the TA's includes to get at their insides.
pub fn sources(files: &[NamedFile], rules: &BuildRules) -> Vec<String> {
    let included = included_names(files.iter().filter(|file| rules.supplies(&file.name)));
    let sources = files.iter().filter(|file| file.is_source());
    // `./` keeps a name that starts with - or @ from acting as an option.
    sources
        .filter(|file| !included.contains(file.base_name()))
        .map(|file| format!("./{}", file.name))
        .collect()
}

/// Flags by which a header in a folder is also found under its bare name.
pub fn header_folders(files: &[NamedFile]) -> BTreeSet<String> {
    let headers = files.iter().filter(|file| file.is_header());
    let folders = headers.filter_map(|file| Some(file.name.rsplit_once('/')?.0));
    folders.map(|folder| format!("-I./{folder}")).collect()
}

/// The last part of each path that these files include.
pub fn included_names<'a>(files: impl Iterator<Item = &'a NamedFile>) -> BTreeSet<String> {
    static INCLUDE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"(?m-u)^[ \t]*#[ \t]*include[ \t]*["<](?:[^">\n]*/)?([^">\n]+)"#)
            .expect("the pattern is valid")
    });
    let code = files.filter(|file| file.is_source() || file.is_header());
    code.flat_map(|file| INCLUDE.captures_iter(&file.bytes))
        .map(|found| String::from_utf8_lossy(&found[1]).into_owned())
        .collect()
}
