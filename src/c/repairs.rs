//! Small changes for the compile errors that the compiler suggests nothing for.

use std::ops::Range;

use super::tree::{Node, SyntaxTree};
use crate::model::{Location, NamedFile};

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
pub type RepairPatch = (Range<usize>, String);

/// For the errors that the compiler suggests nothing for.
pub fn own_patches(text: &str, line: u32, message: &str) -> Option<Vec<RepairPatch>> {
    let tree = SyntaxTree::parse(text).ok()?;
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
        let last = token_before(&tree, line)?;
        vec![(last.range().end..last.range().end, ";".to_owned())]
    } else {
        Vec::new()
    })
}

/// The last one on an earlier line, comments aside.
pub fn token_before<'t>(tree: &'t SyntaxTree, line: u32) -> Option<Node<'t>> {
    let nodes = tree.root().descendants();
    let tokens = nodes.filter(|node| node.children().is_empty() && node.kind() != "comment");
    tokens
        .filter(|token| token.line() < line && !token.text().is_empty())
        .last()
}

/// `for (int i = 0; ...) body` as `{ int i = 0; for (; ...) body }`.
fn hoisted(node: Node) -> Option<[RepairPatch; 2]> {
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

pub fn retyped(text: &str) -> Vec<RepairPatch> {
    let Ok(tree) = SyntaxTree::parse(text) else {
        return Vec::new();
    };
    let pasted = pasted_in(&tree).into_iter();
    pasted
        .map(|(range, row)| (range, PASTED[row].1.to_owned()))
        .collect()
}

/// The bytes and the row in [`PASTED`] of each such character outside strings and comments.
fn pasted_in(tree: &SyntaxTree) -> Vec<(Range<usize>, usize)> {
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
    let mut pasted = pasted_in(&SyntaxTree::parse(&text).ok()?).into_iter();
    let (_, row) = pasted.find(|(range, _)| (start..start + line.len()).contains(&range.start))?;
    Some(PASTED[row].2)
}

/// A function whose name is nearly `main`.
pub struct MainLookalike {
    pub name: String,
    pub location: Location,
    pub range: Range<usize>,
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
        let tree = SyntaxTree::parse(&text).ok()?;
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
