//! The few lines of two outputs that show how they differ.
//!
//! Work is bounded by counts of lines and characters, never by a deadline, so that the same
//! outputs always give the same report.

mod align;
mod line;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use itertools::Itertools;

use self::align::{AlignedLines, align};
use crate::model::Mismatch;
use crate::text::{lines, plural};

pub use line::{Span, contrast};

/// How many expected lines are aligned. A program may pad them with several times as many.
const EXPECTED_LINES: usize = 1000;
const ACTUAL_LINES: usize = 4 * EXPECTED_LINES;
const ROWS_BEFORE: usize = 3;
const ROWS_AFTER: usize = 8;

#[derive(Debug)]
pub struct Diff {
    pub rows: Vec<DiffRow>,
    /// The row to look at first. The rows before it are context.
    pub focus: usize,
    /// The extent of the difference in the whole output, if there is more than one line to it.
    pub extent: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RowKind {
    Same,
    Changed,
    Missing,
    Extra,
}

#[derive(Debug)]
pub struct DiffRow {
    pub kind: RowKind,
    pub expected: DiffSide,
    pub actual: DiffSide,
    /// The terminal column of the first difference in a changed line, from 0.
    pub caret: Option<usize>,
    pub notes: Vec<String>,
}

#[derive(Debug, Default)]
pub struct DiffSide {
    /// Counted from 1. `None` if this side has no such line.
    pub number: Option<usize>,
    pub spans: Vec<Span>,
    /// What to say in place of a line that is absent or shows nothing.
    pub stand_in: Option<&'static str>,
}

impl DiffSide {
    fn line(number: usize, spans: Vec<Span>) -> Self {
        let is_blank = spans.iter().all(|span| span.text.trim().is_empty());
        Self {
            number: Some(number),
            spans,
            stand_in: is_blank.then_some("blank line"),
        }
    }

    fn absent(stand_in: &'static str) -> Self {
        Self {
            stand_in: Some(stand_in),
            ..Self::default()
        }
    }

    pub fn text(&self) -> String {
        match self.stand_in {
            Some(stand_in) => format!("({stand_in})"),
            None => self.spans.iter().map(|span| span.text.as_str()).collect(),
        }
    }

    fn marked(&self) -> impl Iterator<Item = &Span> {
        self.spans.iter().filter(|span| span.marked)
    }
}

impl DiffRow {
    pub fn number(&self) -> usize {
        self.expected
            .number
            .or(self.actual.number)
            .unwrap_or_default()
    }

    pub fn sides(&self) -> [&DiffSide; 2] {
        [&self.expected, &self.actual]
    }

    pub fn is_about_numbers(&self) -> bool {
        self.expected
            .marked()
            .any(|span| span.text.contains(|c: char| c.is_ascii_digit()))
    }

    /// Whether it shows the same slip as `other`, and so teaches nothing new.
    pub fn repeats(&self, other: &Self) -> bool {
        self.kind == other.kind
            && self.expected.marked().eq(other.expected.marked())
            && self.actual.marked().eq(other.actual.marked())
    }
}

impl Diff {
    /// `None` if the outputs are equal.
    pub fn new(mismatch: &Mismatch) -> Option<Self> {
        let around =
            |focus| Alignment::new(&mismatch.expected, &mismatch.actual, focus).diff(focus);
        mismatch.focus.and_then(around).or_else(|| around(0))
    }

    /// The rows' notes, each once, and the extent: what a page says below the whole diff.
    pub fn remarks(&self) -> String {
        let notes: BTreeSet<_> = self.rows.iter().flat_map(|row| &row.notes).collect();
        let notes = notes.into_iter().map(|note| format!("({note})"));
        self.extent.clone().into_iter().chain(notes).join(" ")
    }
}

/// The paired lines of a stretch of both outputs.
struct Alignment<'a> {
    /// How many lines of each output come before the stretch.
    skipped: usize,
    expected: Vec<&'a [u8]>,
    actual: Vec<&'a [u8]>,
    pairs: Vec<AlignedLines>,
    /// The lines in each whole output.
    totals: (usize, usize),
    /// Whether every difference lies in the stretch.
    is_whole: bool,
}

impl<'a> Alignment<'a> {
    fn new(expected: &'a [u8], actual: &'a [u8], focus: usize) -> Self {
        let totals = (lines(expected).count(), lines(actual).count());
        let equal = lines(expected)
            .zip(lines(actual))
            .take_while(|(a, b)| a == b)
            .count();
        let start = equal.max(
            focus
                .saturating_sub(EXPECTED_LINES / 2)
                .min(totals.0)
                .min(totals.1),
        );
        let context = start.min(ROWS_BEFORE);
        let skipped = start - context;
        let actual_lines = if totals.0 == totals.1 {
            EXPECTED_LINES
        } else {
            ACTUAL_LINES
        };
        let expected: Vec<_> = lines(expected).skip(skipped).take(EXPECTED_LINES).collect();
        let actual: Vec<_> = lines(actual).skip(skipped).take(actual_lines).collect();

        let mut pairs: Vec<AlignedLines> =
            (0..context).map(|line| (Some(line), Some(line))).collect();
        let shifted = |line: Option<usize>| line.map(|line| line + context);
        let aligned = align(&expected[context..], &actual[context..]);
        pairs.extend(
            aligned
                .into_iter()
                .map(|(old, new)| (shifted(old), shifted(new))),
        );
        // A line at the edge may have its partner just outside the stretch.
        let cut = (
            skipped + expected.len() < totals.0,
            skipped + actual.len() < totals.1,
        );
        let is_edge =
            |(old, new): &&AlignedLines| (cut.0 && old.is_none()) || (cut.1 && new.is_none());
        pairs.truncate(pairs.len() - pairs.iter().rev().take_while(is_edge).count());
        Self {
            skipped,
            expected,
            actual,
            pairs,
            totals,
            is_whole: start == equal && cut == (false, false),
        }
    }

    fn number(&self, index: usize) -> usize {
        self.skipped + index + 1
    }

    fn kind(&self, pair: AlignedLines) -> RowKind {
        match pair {
            (Some(old), Some(new)) if self.expected[old] == self.actual[new] => RowKind::Same,
            (Some(_), Some(_)) => RowKind::Changed,
            (Some(_), None) => RowKind::Missing,
            (None, _) => RowKind::Extra,
        }
    }

    /// The rows around the expected line `focus` if that differs, or else around the next
    /// difference.
    fn diff(&self, focus: usize) -> Option<Diff> {
        let kinds: Vec<_> = self.pairs.iter().map(|&pair| self.kind(pair)).collect();
        let number = |row: usize| self.pairs[row].0.map(|line| self.number(line));
        let above = (0..kinds.len()).rfind(|&row| number(row).is_some_and(|line| line < focus));
        let mut differing = (above.map_or(0, |row| row + 1)..kinds.len())
            .filter(|&row| kinds[row] != RowKind::Same);
        let at = differing
            .clone()
            .find(|&row| number(row) == Some(focus))
            .or_else(|| differing.next())?;
        let shown = at.saturating_sub(ROWS_BEFORE)..kinds.len().min(at + 1 + ROWS_AFTER);
        // Three lines in a row that are missing, or extra, say as much as eight.
        let is_run = |rows: &[RowKind]| {
            [[RowKind::Missing; 3], [RowKind::Extra; 3]]
                .iter()
                .any(|run| run == rows)
        };
        let run_end = kinds[at..shown.end]
            .windows(3)
            .position(is_run)
            .map(|start| at + start + 3);
        let shown = shown.start..run_end.unwrap_or(shown.end);
        let last = shown.clone().rfind(|&row| kinds[row] != RowKind::Same)?;
        let rows = (shown.start..shown.end.min(last + 2))
            .map(|row| self.row(row))
            .collect();
        Some(Diff {
            rows,
            focus: at - shown.start,
            extent: self.extent(&kinds),
        })
    }

    fn row(&self, row: usize) -> DiffRow {
        let (old, new) = self.pairs[row];
        let kind = self.kind((old, new));
        if let (RowKind::Changed, Some(old), Some(new)) = (kind, old, new) {
            let contrast = contrast(self.expected[old], self.actual[new]);
            let expected = DiffSide::line(self.number(old), contrast.expected);
            let actual = DiffSide::line(self.number(new), contrast.actual);
            return DiffRow {
                kind,
                expected,
                actual,
                caret: Some(contrast.caret),
                notes: contrast.notes,
            };
        }
        let mut note = None;
        let mut side = |lines: &[&[u8]], index: usize| {
            let (spans, cut) = line::plain(lines[index]);
            note = cut;
            DiffSide::line(self.number(index), spans)
        };
        let expected = old.map_or(DiffSide::absent("no such line"), |line| {
            side(&self.expected, line)
        });
        let actual = new.map_or_else(
            || DiffSide::absent(self.absence(row)),
            |line| side(&self.actual, line),
        );
        DiffRow {
            kind,
            expected,
            actual,
            caret: None,
            notes: note.into_iter().collect_vec(),
        }
    }

    fn absence(&self, row: usize) -> &'static str {
        let goes_on = |(_, new): &AlignedLines| new.is_some();
        if self.totals.1 == 0 {
            "nothing at all"
        } else if self.pairs[row..].iter().any(goes_on) {
            "this line is missing"
        } else {
            "nothing more"
        }
    }

    fn extent(&self, kinds: &[RowKind]) -> Option<String> {
        if !self.is_whole {
            let (expected, actual) = (plural(self.totals.0, "line"), self.totals.1);
            return Some(format!(
                "Cut: only a part is compared here. Expected {expected}; you wrote {actual}."
            ));
        }
        let count = |kind| kinds.iter().filter(|&&other| other == kind).count();
        let parts = [
            (RowKind::Changed, "differing line"),
            (RowKind::Missing, "missing line"),
            (RowKind::Extra, "extra line"),
        ];
        let mut parts = parts
            .iter()
            .filter(|(kind, _)| count(*kind) > 0)
            .map(|&(kind, noun)| plural(count(kind), noun));
        (kinds.len() - count(RowKind::Same) > 1).then(|| format!("In all: {}.", parts.join(", ")))
    }
}
