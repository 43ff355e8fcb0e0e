//! What sources include.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::bytes::Regex;

use crate::model::NamedFile;

/// The last part of each path that these files include.
pub fn included_names<'a>(files: impl Iterator<Item = &'a NamedFile>) -> BTreeSet<String> {
    static INCLUDE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"(?m-u)^[ \t]*#[ \t]*include[ \t]*["<](?:[^">\n]*/)?([^">\n]+)"#)
            .expect("the pattern is valid")
    });
    let code = files.filter(|file| file.is_code());
    code.flat_map(|file| INCLUDE.captures_iter(&file.bytes))
        .map(|found| String::from_utf8_lossy(&found[1]).into_owned())
        .collect()
}
