//! The changes that the compiler itself suggests, such as a missing `;` or the name that was meant.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::{Toolchain, Variant};
use crate::error::Result;
use crate::model::{Location, NamedFile};

/// gcc and clang write them alike: the file, the first and last place, and the new text.
static FIX_IT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"^fix-it:"(?:\./)?(.*)":\{(\d+):(\d+)-(\d+):(\d+)\}:"(.*)"$"#)
        .expect("the expression is valid")
});

impl Toolchain {
    /// For the first error, which is at `error`: some bytes of its file, and their new text.
    pub fn suggested_fix(
        &self,
        files: &[NamedFile],
        error: &Location,
    ) -> Result<Option<(Range<usize>, String)>> {
        let mut flags = self.flags_for(Variant::Lenient)?;
        flags.extend(["-w", "-fsyntax-only", "-fdiagnostics-parseable-fixits"].map(String::from));
        let (build, _) = self.compile(None, files, flags)?;
        let lines = build
            .log
            .lines()
            .skip_while(|line| !line.contains(": error: "))
            .skip(1);
        let mut about_it = lines.take_while(|line| !line.contains(": error: "));
        Ok(about_it.find_map(|line| read(line, &error.file, files)))
    }
}

fn read(line: &str, file: &str, files: &[NamedFile]) -> Option<(Range<usize>, String)> {
    let (_, [name, first_line, first_column, last_line, last_column, text]) =
        FIX_IT.captures(line)?.extract();
    let bytes = NamedFile::find(files, name).filter(|_| name == file)?;
    let start = offset(bytes, first_line, first_column)?;
    let end = offset(bytes, last_line, last_column)?;
    Some((start..end, text.replace("\\n", "\n").replace("\\\"", "\"")))
}

/// Both count from 1.
fn offset(bytes: &[u8], line: &str, column: &str) -> Option<usize> {
    let lines = bytes.split_inclusive(|&byte| byte == b'\n');
    let before = lines.take(line.parse::<usize>().ok()?.checked_sub(1)?);
    (before.map(<[u8]>::len).sum::<usize>() + column.parse::<usize>().ok()?).checked_sub(1)
}
