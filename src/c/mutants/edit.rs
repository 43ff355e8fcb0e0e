//! One change to a source: as a person would type it, and as a running program can switch to it.

use std::ops::Range;

use itertools::Itertools;

use super::kind::EditKind;

/// New text for some bytes of a file.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) struct Patch {
    pub range: Range<usize>,
    pub text: String,
}

impl Patch {
    pub fn new(range: Range<usize>, text: impl Into<String>) -> Self {
        Self {
            range,
            text: text.into(),
        }
    }

    pub fn insert(at: usize, text: impl Into<String>) -> Self {
        Self::new(at..at, text)
    }

    fn overlaps(&self, other: &Patch) -> bool {
        self.range == other.range
            || (self.range.start < other.range.end && other.range.start < self.range.end)
    }
}

/// The bytes `within` of a text, with those of the patches that lie there.
pub(super) fn patched<'p>(
    text: &str,
    within: Range<usize>,
    patches: impl IntoIterator<Item = &'p Patch>,
) -> String {
    let mut patches: Vec<_> = patches.into_iter().collect();
    patches.sort_by_key(|patch| (patch.range.start, patch.range.end));
    let mut result = String::new();
    let mut copied = within.start;
    for patch in patches {
        if patch.range.start >= copied && patch.range.end <= within.end {
            result += &text[copied..patch.range.start];
            result += &patch.text;
            copied = patch.range.end;
        }
    }
    result + &text[copied..within.end]
}

/// The first of each part comes first, so that a declaration's line is the chief one.
pub(super) fn patches_of(parts: &[Vec<Patch>]) -> Vec<Patch> {
    let firsts = parts.iter().filter_map(|part| part.first());
    firsts
        .chain(parts.iter().flatten())
        .unique()
        .cloned()
        .collect()
}

/// A place in a file, by its bytes, at which a running program can take another way.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum EditSite {
    /// In place of an expression.
    Value { start: usize, end: usize },
    /// Ahead of the statement that starts here.
    Before(usize),
    /// Behind the statement or declaration that has these bytes.
    After { start: usize, end: usize },
}

/// What to run at a site.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) struct Switch {
    pub site: EditSite,
    pub code: String,
    /// The bytes of the last statement that the code stands in for, if it replaces any.
    pub skips_through: Option<Range<usize>>,
}

/// Made by a [`Catalogue`](super::Catalogue), for those who try changes to a program.
#[derive(Debug, Clone)]
pub struct Edit {
    pub kind: EditKind,
    /// From 1 for the commonest mistakes to about 10 for the rarest.
    pub cost: u32,
    /// Its place among the catalogue's files.
    pub file: usize,
    /// The lines to look at, the chief one first.
    pub lines: Vec<u32>,
    /// It makes no difference to a run that reaches none of these of the catalogue's statements.
    pub statements: Vec<usize>,
    pub(super) patches: Vec<Patch>,
    pub(super) switches: Vec<Switch>,
    /// Where it changes many declarations for the sake of a few: the patches that each one needs.
    pub(super) parts: Vec<Vec<Patch>>,
}

impl Edit {
    /// By a run with these counts of statements. Where one is not known, it may be.
    pub fn is_reached(&self, hits: &[u64]) -> bool {
        self.statements.iter().any(|&it| hits.get(it) != Some(&0))
    }

    /// Whether it changes a declaration, which a running program cannot switch.
    pub fn needs_own_build(&self) -> bool {
        self.switches.is_empty()
    }

    pub fn part_count(&self) -> usize {
        self.parts.len()
    }

    /// Whether both can be made at once.
    pub fn goes_with(&self, other: &Edit) -> bool {
        let mut sites = self.switches.iter().map(|switch| switch.site);
        self.file != other.file
            || !(sites.any(|site| other.switches.iter().any(|theirs| theirs.site == site))
                || (self.patches.iter())
                    .any(|ours| other.patches.iter().any(|theirs| ours.overlaps(theirs))))
    }
}
