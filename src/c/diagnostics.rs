//! Reading what the compiler, the linker and make print.

use std::ops::Range;
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use crate::model::{Build, Diagnostic, Location, NamedFile, Severity};

/// What make says of a line that it cannot read.
pub const BAD_RECIPE: &str = "missing separator";

/// The names of the linker's inputs change from one build to the next.
static TEMPORARY_OBJECT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?-u)(?:[!-~]*\bcc[0-9A-Za-z]{6}|\.unit-[0-9]+)\.([os])\b")
        .expect("the expression is valid")
});

/// `folders` are temporary ones, which the log must not name.
pub fn read(stderr: &[u8], succeeded: bool, folders: &[&Path]) -> Build {
    let mut log = String::from_utf8_lossy(stderr).into_owned();
    for folder in folders {
        log = log.replace(&format!("{}/", folder.display()), "");
    }
    if log.contains(".o") || log.contains(".s") {
        log = TEMPORARY_OBJECT
            .replace_all(&log, "program.$1")
            .into_owned();
    }
    let log: String = log
        .split_inclusive('\n')
        .map(|line| line.strip_prefix("./").unwrap_or(line))
        .collect();
    let diagnostics = log.lines().filter_map(diagnostic).collect();
    Build {
        succeeded,
        log,
        diagnostics,
    }
}

fn diagnostic(line: &str) -> Option<Diagnostic> {
    // An indented line quotes the source, which may say anything.
    if line.starts_with(' ') || line.starts_with("collect2:") {
        return None;
    }
    if let Some((place, _)) = line.split_once(&format!(": *** {BAD_RECIPE}")) {
        return Some(Diagnostic {
            severity: Severity::Error,
            location: location(place),
            message: BAD_RECIPE.to_owned(),
        });
    }
    let markers = [
        (": error: ", Severity::Error),
        (": fatal error: ", Severity::Error),
        (": warning: ", Severity::Warning),
    ];
    let found = markers
        .iter()
        .filter_map(|&(marker, severity)| Some((line.find(marker)?, marker, severity)))
        .min();
    let Some((at, marker, severity)) = found else {
        let at = line
            .find("undefined reference")
            .or_else(|| line.find("multiple definition"))?;
        return Some(Diagnostic {
            severity: Severity::Error,
            location: None,
            message: line[at..].to_owned(),
        });
    };
    let place = &line[..at];
    // The compiler's remarks on its own flags are not about the program.
    if severity == Severity::Warning && (place == "cc1" || place.ends_with("gcc")) {
        return None;
    }
    Some(Diagnostic {
        severity,
        location: location(place),
        message: line[at + marker.len()..].to_owned(),
    })
}

/// `FILE:LINE` or `FILE:LINE:COLUMN`.
pub fn location(place: &str) -> Option<Location> {
    fn without_number(place: &str) -> Option<(&str, u32)> {
        let (rest, number) = place.rsplit_once(':')?;
        Some((rest, number.parse().ok()?))
    }
    let last = without_number(place)?;
    let (file, line) = without_number(last.0).unwrap_or(last);
    Some(Location {
        file: file.trim_start_matches("./").to_owned(),
        line,
    })
}

/// gcc and clang write them alike: the file, the first and last place, and the new text.
static FIX_IT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"^fix-it:"(?:\./)?(.*)":\{(\d+):(\d+)-(\d+):(\d+)\}:"(.*)"$"#)
        .expect("the expression is valid")
});

/// What the compiler suggests for the first error of a log: some bytes of `file`, and their new text.
pub fn fix_it(log: &str, file: &str, files: &[NamedFile]) -> Option<(Range<usize>, String)> {
    let is_error = |line: &&str| line.contains(": error: ");
    let lines = log.lines().skip_while(|line| !is_error(line)).skip(1);
    let mut about_it = lines.take_while(|line| !is_error(line));
    about_it.find_map(|line| read_fix_it(line, file, files))
}

fn read_fix_it(line: &str, file: &str, files: &[NamedFile]) -> Option<(Range<usize>, String)> {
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

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::fuzz::seeded;

    #[test]
    fn only_messages_about_the_program_count() {
        let log = "cc1: warning: command-line option '-fpermissive' is not for C\n\
                   ./a b.c:3:9: warning: unused variable 'x' [-Wunused-variable]\n    3 | puts(\"x: error: y\");\n\
                   /tmp/w/ccAb12Cd.o:a.c:function main: error: undefined reference to 'f'\n\
                   collect2: error: ld returned 1 exit status\n";
        let build = read(log.as_bytes(), false, &[Path::new("/tmp/w")]);
        let seen: Vec<_> = build
            .diagnostics
            .iter()
            .map(|d| (d.severity, d.location.clone()))
            .collect();
        let place = Location {
            file: "a b.c".to_owned(),
            line: 3,
        };
        assert_eq!(
            seen,
            [(Severity::Warning, Some(place)), (Severity::Error, None)]
        );
        assert!(build.log.contains("\nprogram.o:a.c"), "{}", build.log);
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn a_message_keeps_its_place_and_words(file in "[a-zé ]{1,8}", line: u32, message in "[ -~]{1,30}") {
            let file = format!("x{file}.c");
            let found = diagnostic(&format!("{file}:{line}:7: error: {message}")).unwrap();
            prop_assert_eq!((found.location, found.message), (Some(Location { file, line }), message));
        }
    }
}
