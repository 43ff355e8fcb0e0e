//! A failed build's first errors, in plain words and at the line of their cause.

use std::sync::LazyLock;

use regex::{Regex, regex};

use super::error_words::EXPLANATIONS;
use super::repairs::{MainLookalike, pasted_character, token_before};
use super::tree::SyntaxTree;
use crate::model::{Build, Diagnostic, FileKind, Location, NamedFile, PlainError, Severity};

/// Later errors often only follow from the first.
const MOST_ERRORS: usize = 3;

/// How files that are not C begin, and what they are.
const OTHER_FORMATS: [(&[u8], &str); 6] = [
    (b"{\\rtf", "rich text (an RTF file)"),
    (
        b"PK\x03\x04",
        "a zip archive or a word processor's document",
    ),
    (b"%PDF", "a PDF"),
    (b"\x7fELF", "a compiled program"),
    (b"MZ\x90", "a compiled program"),
    (b"<!DOCTYPE", "a web page"),
];

static EXPRESSIONS: LazyLock<Vec<Regex>> = LazyLock::new(|| {
    let expressions = EXPLANATIONS
        .iter()
        .map(|(expression, _)| Regex::new(expression));
    expressions
        .collect::<Result<_, _>>()
        .expect("the expressions are valid")
});

/// The first errors of a failed build, in order. One that has no plain words keeps the compiler's.
pub fn in_plain_words(
    build: &Build,
    sources: &[NamedFile],
    provided: &[NamedFile],
) -> Vec<PlainError> {
    if let Some(error) = sources
        .iter()
        .filter(|file| file.kind() == FileKind::C)
        .find_map(other_format)
    {
        return vec![error];
    }
    let files = [sources, provided].concat();
    let mut errors: Vec<PlainError> = Vec::new();
    for diagnostic in build
        .diagnostics
        .iter()
        .filter(|found| found.severity == Severity::Error)
    {
        let error = elsewhere(diagnostic, &files).unwrap_or_else(|| explain(diagnostic, sources));
        let is_new = errors.iter().all(|earlier| {
            earlier.words != error.words
                && (error.location.is_none() || earlier.location != error.location)
        });
        if is_new {
            errors.push(error);
        }
        if errors.len() == MOST_ERRORS || derails(&diagnostic.message) {
            break;
        }
    }
    errors
}

/// Whether the compiler has lost its place, so that what it says next cannot be trusted.
fn derails(message: &str) -> bool {
    ["expected ", "stray ", "missing terminating"]
        .iter()
        .any(|start| message.starts_with(start))
}

fn other_format(file: &NamedFile) -> Option<PlainError> {
    let (_, format) = OTHER_FORMATS
        .iter()
        .find(|(start, _)| file.bytes.starts_with(start))?;
    let words = format!(
        "{} is {format}, and not C. Save your code as plain text, from a code editor.",
        file.name
    );
    Some(PlainError {
        location: None,
        words,
    })
}

fn explain(diagnostic: &Diagnostic, sources: &[NamedFile]) -> PlainError {
    let Diagnostic {
        location, message, ..
    } = diagnostic;
    if let Some(lookalike) = MainLookalike::behind(message, sources) {
        let words = format!(
            "A program starts at main, and yours spells it {}.",
            lookalike.name
        );
        return PlainError {
            location: Some(lookalike.location),
            words,
        };
    }
    let pasted = location
        .as_ref()
        .and_then(|location| pasted_character(location, sources));
    let words = match pasted {
        Some(what) => format!(
            "This line has {what}, as text copied from a slide or a web page often does. C does \
             not know it: type the line again."
        ),
        None => reworded(message).unwrap_or_else(|| format!("The compiler says: {message}")),
    };
    PlainError {
        location: location.clone().or_else(|| first_use(message, sources)),
        words,
    }
}

/// An error whose cause is not where the compiler points, or not what it names.
fn elsewhere(
    Diagnostic {
        location, message, ..
    }: &Diagnostic,
    files: &[NamedFile],
) -> Option<PlainError> {
    let mut location = location.clone()?;
    if let Some(found) =
        regex!(r"^'?([^ :']+)(?:: No such file|' file not found)").captures(message)
    {
        let asked = &found[1];
        let mut names = files.iter().map(NamedFile::base_name);
        let name = names.find(|it| *it != asked && it.eq_ignore_ascii_case(asked))?;
        return Some(PlainError {
            location: Some(location),
            words: format!(
                "The header is called {name}, and this line says {asked}. Here, capitals in a file's name matter."
            ),
        });
    }
    let next = regex!(r"^expected (?:',' or ';'|';'|'=', ',', ';'.*) before '([^']+)'")
        .captures(message)?;
    let text = String::from_utf8_lossy(NamedFile::find(files, &location.file)?);
    let line = text.lines().nth(location.line.checked_sub(1)? as usize)?;
    // The error may be about a later token on the line that looks the same.
    line.trim_start()
        .strip_prefix(&next[1])
        .filter(|rest| !rest.contains(&next[1]))?;
    let tree = SyntaxTree::parse(&text).ok()?;
    let last =
        token_before(&tree, location.line).filter(|it| !it.text().ends_with([';', '{', '}']))?;
    location.line = last.line();
    Some(PlainError {
        location: Some(location),
        words: "A semicolon is missing at the end of this line.".to_owned(),
    })
}

/// The linker names no line.
fn first_use(message: &str, sources: &[NamedFile]) -> Option<Location> {
    let name = &regex!(r"undefined reference to [`'](\w+)'").captures(message)?[1];
    sources.iter().filter(|it| it.is_source()).find_map(|file| {
        let text = String::from_utf8_lossy(&file.bytes);
        let tree = SyntaxTree::parse(&text).ok()?;
        let mut callees = tree
            .root()
            .descendants()
            .filter_map(|it| it.field("function"));
        let line = callees.find(|it| it.text() == name)?.line();
        Some(Location {
            file: file.name.clone(),
            line,
        })
    })
}

fn reworded(message: &str) -> Option<String> {
    EXPRESSIONS
        .iter()
        .zip(EXPLANATIONS)
        .find_map(|(expression, (_, template))| {
            let mut words = String::new();
            expression.captures(message)?.expand(template, &mut words);
            Some(words)
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_names_in_a_message_reach_its_plain_words() {
        for (message, words) in [
            (
                "'cont' undeclared (first use in this function); did you mean 'count'?",
                "mean count?",
            ),
            ("use of undeclared identifier 'n'", "Nothing called n is"),
            (
                "conio.h: No such file or directory",
                "<conio.h> exists only",
            ),
            ("too few arguments to function 'area'", "gives area too few"),
            (
                "format '%d' expects argument of type 'int *', but argument 2 has type 'int'",
                "%d needs an address, and argument 2",
            ),
            (
                "format '%d' expects argument of type 'int *', but argument 2 has type 'float *'",
                "has the type float *.",
            ),
        ] {
            let found = reworded(message).unwrap();
            assert!(found.contains(words), "{found}");
        }
    }
}
