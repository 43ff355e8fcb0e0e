//! What sources include.

use std::collections::BTreeSet;

use regex::bytes::regex;

use crate::model::NamedFile;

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
