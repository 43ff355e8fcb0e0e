//! Names of files within a program's folder, and patterns for them.

use globset::GlobBuilder;

use crate::model::normalise;

pub fn is_pattern(name: &str) -> bool {
    name.contains(['*', '?', '[', '{'])
}

/// Tells whether a name is this one, or fits it if it is a pattern. A `*` stays within one folder,
/// and as in a shell takes no name that starts with a dot.
pub fn matcher<T: AsRef<str>>(pattern: &str) -> impl Fn(&T) -> bool {
    let glob = GlobBuilder::new(pattern).literal_separator(true).build();
    let glob = glob.ok().map(|glob| glob.compile_matcher());
    move |name| {
        let name = name.as_ref();
        name == pattern || !name.starts_with('.') && glob.iter().any(|glob| glob.is_match(name))
    }
}

/// The name that a path has within a folder, unless it leaves that or is the folder itself.
pub fn inside(path: &str) -> Option<String> {
    normalise(path).filter(|name| !name.is_empty())
}
