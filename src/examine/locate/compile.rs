//! Small changes that make a program compile, so that the TA can see what it would score.

use std::ops::Range;

use super::mend::diff;
use crate::error::Result;
use crate::model::{Build, Diagnostic, Effect, Location, Mend, NamedFile, Severity};
use crate::run::Program;
use crate::run::toolchain::Variant;
use crate::syntax::{Node, Tree};

/// Each mends one error, or every error of one kind.
const MOST_CHANGES: usize = 3;

/// What word processors put in place of plain characters: those, the plain one, and their name.
const PASTED: [(&[char], &str, &str); 5] = [
    (
        &['“', '”', '„'],
        "\"",
        "a curly quote in place of a straight \"",
    ),
    (&['‘', '’'], "'", "a curly quote in place of a straight '"),
    (
        &['\u{a0}', '\u{202f}'],
        " ",
        "a no-break space, which looks like a plain one",
    ),
    (&['\u{200b}', '\u{feff}'], "", "an invisible character"),
    (&['–', '—', '−'], "-", "a long dash in place of a minus"),
];

/// New text for some bytes of a file.
type Patch = (Range<usize>, String);

/// The files with up to three small changes, if they then compile with warnings left as warnings.
pub fn mend_build(program: &Program) -> Result<Option<(Vec<NamedFile>, Mend)>> {
    let runner = program.runner;
    let mut files = program.sources.to_vec();
    let mut build = program.rebuilt(Variant::Lenient)?.build;
    for changes in 1..=MOST_CHANGES {
        if !mend_first_error(program, &build, &mut files)? {
            break;
        }
        build = runner.program(&files, Variant::Lenient)?.build;
        if build.succeeded {
            let mend = Mend {
                effect: Effect::Compiles,
                changes,
                gist: "does not compile".to_owned(),
                diff: diff(program.sources, &files),
                quotes_hidden: false,
            };
            return Ok(Some((files, mend)));
        }
    }
    Ok(None)
}

/// Whether there was anything to try.
fn mend_first_error(program: &Program, build: &Build, files: &mut [NamedFile]) -> Result<bool> {
    let mut errors = build
        .diagnostics
        .iter()
        .filter(|found| found.severity == Severity::Error);
    let Some(Diagnostic {
        location, message, ..
    }) = errors.next()
    else {
        return Ok(false);
    };
    let lookalike = MainLookalike::behind(message, files);
    let Some(location) = location
        .as_ref()
        .or(lookalike.as_ref().map(|found| &found.location))
    else {
        return Ok(false);
    };
    let Some(place) = files.iter().position(|file| file.name == location.file) else {
        return Ok(false);
    };
    let mut text = String::from_utf8_lossy(&files[place].bytes).into_owned();
    let mut patches = match &lookalike {
        Some(lookalike) => vec![(lookalike.range.clone(), "main".to_owned())],
        None if pasted_character(location, files).is_some() => retyped(&text),
        None => own_patches(&text, location.line, message).unwrap_or_default(),
    };
    if patches.is_empty() {
        let suggestion = program.runner.suggested_fix(files, location)?;
        patches.extend(suggestion.filter(|(range, _)| text.get(range.clone()).is_some()));
    }
    patches.sort_by_key(|(range, _)| std::cmp::Reverse(range.start));
    for (range, new) in &patches {
        text.replace_range(range.clone(), new);
    }
    files[place].bytes = text.into_bytes();
    Ok(!patches.is_empty())
}

/// For the errors that the compiler suggests nothing for.
fn own_patches(text: &str, line: u32, message: &str) -> Option<Vec<Patch>> {
    let tree = Tree::parse(text).ok()?;
    let nodes = tree.root().descendants();
    Some(if message.contains("loop initial declarations") {
        nodes.filter_map(hoisted).flatten().collect()
    } else if message.contains("C++ style comments") {
        let comments =
            nodes.filter(|node| node.kind() == "comment" && node.text().starts_with("//"));
        comments
            .map(|comment| (comment.range(), String::new()))
            .collect()
    } else if message.ends_with("at end of input") {
        vec![(text.len()..text.len(), "\n}\n".to_owned())]
    } else if message.starts_with("expected ',' or ';'") || message.starts_with("expected '=', ','")
    {
        let tokens = nodes.filter(|node| node.children().is_empty() && node.kind() != "comment");
        let last = tokens
            .filter(|token| token.line() < line && !token.text().is_empty())
            .last()?;
        vec![(last.range().end..last.range().end, ";".to_owned())]
    } else {
        Vec::new()
    })
}

/// `for (int i = 0; ...) body` as `{ int i = 0; for (; ...) body }`.
fn hoisted(node: Node) -> Option<[Patch; 2]> {
    let declaration = node
        .field("initializer")
        .filter(|first| first.kind() == "declaration")?;
    let Range { start, end } = node.range();
    Some([
        (
            start..declaration.range().end,
            format!("{{ {} for (;", declaration.text()),
        ),
        (end..end, " }".to_owned()),
    ])
}

fn retyped(text: &str) -> Vec<Patch> {
    let Ok(tree) = Tree::parse(text) else {
        return Vec::new();
    };
    let pasted = pasted_in(&tree).into_iter();
    pasted
        .map(|(range, row)| (range, PASTED[row].1.to_owned()))
        .collect()
}

/// The bytes and the row in [`PASTED`] of each such character outside strings and comments.
fn pasted_in(tree: &Tree) -> Vec<(Range<usize>, usize)> {
    let quoted: Vec<_> = (tree.root().descendants())
        .filter(|node| matches!(node.kind(), "comment" | "string_literal") && !node.has_errors())
        .map(Node::range)
        .collect();
    let found = tree.text().char_indices().filter_map(|(at, character)| {
        let row = PASTED
            .iter()
            .position(|(pasted, ..)| pasted.contains(&character))?;
        let next = quoted.partition_point(|range| range.end <= at);
        let is_quoted = quoted.get(next).is_some_and(|range| range.contains(&at));
        (at > 0 && !is_quoted).then_some((at..at + character.len_utf8(), row))
    });
    found.collect()
}

/// What the first such character on a line is.
pub fn pasted_character(location: &Location, sources: &[NamedFile]) -> Option<&'static str> {
    let text = String::from_utf8_lossy(NamedFile::find(sources, &location.file)?);
    let before = text
        .split_inclusive('\n')
        .take(location.line.checked_sub(1)? as usize);
    let start: usize = before.map(str::len).sum();
    let line = text[start..]
        .lines()
        .next()
        .filter(|line| !line.is_ascii())?;
    let mut pasted = pasted_in(&Tree::parse(&text).ok()?).into_iter();
    let (_, row) = pasted.find(|(range, _)| (start..start + line.len()).contains(&range.start))?;
    Some(PASTED[row].2)
}

/// A function whose name is nearly `main`.
pub struct MainLookalike {
    pub name: String,
    pub location: Location,
    range: Range<usize>,
}

impl MainLookalike {
    /// If `message` is the linker's, that there is no `main`.
    pub fn behind(message: &str, sources: &[NamedFile]) -> Option<Self> {
        let lacks_main = message.starts_with("undefined reference")
            && (message.ends_with("`main'") || message.ends_with("'main'"));
        sources
            .iter()
            .filter(|_| lacks_main)
            .find_map(Self::in_file)
    }

    fn in_file(file: &NamedFile) -> Option<Self> {
        let text = String::from_utf8_lossy(&file.bytes);
        let tree = Tree::parse(&text).ok()?;
        // `min` is as near, so the last is taken: that is where `main` usually stands.
        let name = tree.functions().filter_map(Node::declared_name).last()?;
        let distance = strsim::damerau_levenshtein(&name.text().to_lowercase(), "main");
        (distance <= 1 && !["main", "min"].contains(&name.text())).then(|| Self {
            name: name.text().to_owned(),
            location: Location {
                file: file.name.clone(),
                line: name.line(),
            },
            range: name.range(),
        })
    }
}
