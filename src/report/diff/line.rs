//! One line against another, with the differing characters marked and made visible.

use std::ops::Range;

use similar::{Algorithm, DiffTag, capture_diff_slices};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::text::{escape, is_unprintable};

/// The most characters shown of a line.
const WIDTH: usize = 100;
/// How many bytes lead up to the difference in a line that has to be cut.
const LEAD: usize = 40;

/// A run of text that is safe to show.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Span {
    pub text: String,
    pub marked: bool,
}

/// Two differing lines, ready to be shown.
pub struct Contrast {
    pub expected: Vec<Span>,
    pub actual: Vec<Span>,
    /// The terminal column of the first difference, from 0. It is the same in both lines.
    pub caret: usize,
    /// What the eye cannot tell: the meaning of stand-ins, and what was cut.
    pub notes: Vec<String>,
}

/// A character, or a byte that is not part of one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
enum Glyph {
    Char(char),
    Byte(u8),
}

impl Glyph {
    fn is(self, test: fn(char) -> bool) -> bool {
        matches!(self, Self::Char(c) if test(c))
    }

    /// Whether a reader would miss it, or take it for a space.
    fn is_invisible(self) -> bool {
        self.is(|c| c.is_whitespace() || c.width() == Some(0))
    }

    /// Writes the cell as it looks, or if `exposed` in a way that leaves no doubt.
    fn write(self, exposed: bool, to: &mut String) {
        match self {
            Self::Byte(byte) => to.push_str(&escape([byte])),
            Self::Char(' ') if exposed => to.push('·'),
            Self::Char('\t') if !exposed => to.push_str("    "),
            Self::Char(c) if is_unprintable(c) => to.push_str(&escape(c.to_string())),
            Self::Char(c) if exposed && self.is_invisible() => to.extend(c.escape_unicode()),
            Self::Char(c) => to.push(c),
        }
    }

    fn legend(self) -> Option<String> {
        let meaning = match self {
            Self::Byte(_) => "a byte that is not valid text",
            Self::Char(' ') => "a space",
            Self::Char('\t') => "a tab",
            Self::Char('\n') => "the newline that ends a line",
            Self::Char('\r') => "a carriage return",
            Self::Char('\0') => "a NUL byte",
            Self::Char('\u{a0}') => "a no-break space",
            Self::Char(c) if c.is_whitespace() => "an unusual kind of space",
            Self::Char(c) if is_unprintable(c) || self.is_invisible() => "an invisible character",
            Self::Char(c) if c.is_ascii() => return None,
            // It may look just like the character that it stands in place of.
            Self::Char(c) => &format!("the character U+{:04X}", u32::from(c)),
        };
        let mut shown = String::new();
        self.write(true, &mut shown);
        Some(format!("{shown} is {meaning}"))
    }
}

/// The part of a line that is shown.
struct Window {
    cells: Vec<Glyph>,
    marked: Vec<bool>,
    cut_before: bool,
    cut_after: bool,
}

impl Window {
    fn new(line: &[u8], start: usize) -> Self {
        let bytes = &line[start..line.len().min(start + 4 * (WIDTH + 1))];
        let mut all = bytes.utf8_chunks().flat_map(|chunk| {
            chunk
                .valid()
                .chars()
                .map(Glyph::Char)
                .chain(chunk.invalid().iter().copied().map(Glyph::Byte))
        });
        let cells: Vec<_> = all.by_ref().take(WIDTH).collect();
        Self {
            marked: vec![false; cells.len()],
            cells,
            cut_before: start > 0,
            cut_after: all.next().is_some(),
        }
    }

    /// Words, and each other cell by itself, from `start` on.
    fn tokens(&self, start: usize) -> Vec<&[Glyph]> {
        self.cells[start..]
            .chunk_by(|a, b| a.is(char::is_alphanumeric) && b.is(char::is_alphanumeric))
            .collect()
    }

    /// Appends each marked cell that has to be explained to `exposed`.
    fn spans(&self, exposed: &mut Vec<Glyph>) -> Vec<Span> {
        let ellipsis = || Span {
            text: "…".to_owned(),
            marked: false,
        };
        let mut spans: Vec<_> = self.cut_before.then(ellipsis).into_iter().collect();
        let mut at = 0;
        for run in self.marked.chunk_by(PartialEq::eq) {
            let (marked, cells) = (run[0], &self.cells[at..at + run.len()]);
            at += run.len();
            // The spaces between words are plain to see. Those around them are not.
            let is_solid = |cell: &Glyph| !cell.is_invisible();
            let words = cells
                .iter()
                .position(is_solid)
                .zip(cells.iter().rposition(is_solid));
            let mut text = String::new();
            for (index, &cell) in cells.iter().enumerate() {
                let is_plain =
                    cell == Glyph::Char(' ') && words.is_some_and(|(a, z)| (a..z).contains(&index));
                let expose = marked && !is_plain;
                cell.write(expose, &mut text);
                if expose && (index == 0 || cell.is_invisible() || !cell.is(|c| !is_unprintable(c)))
                {
                    exposed.push(cell);
                }
            }
            spans.push(Span { text, marked });
        }
        spans.extend(self.cut_after.then(ellipsis));
        spans
    }
}

/// A line with nothing to set it against.
pub fn plain(line: &[u8]) -> (Vec<Span>, Option<String>) {
    let window = Window::new(line.strip_suffix(b"\n").unwrap_or(line), 0);
    (
        window.spans(&mut Vec::new()),
        window
            .cut_after
            .then(|| format!("cut: the line has {} bytes", line.len())),
    )
}

/// Sets two unequal lines, each with its newline if it has one, against each other.
pub fn contrast(expected: &[u8], actual: &[u8]) -> Contrast {
    // A newline is shown only if just one of the lines has it.
    let bare = expected.strip_suffix(b"\n").zip(actual.strip_suffix(b"\n"));
    let (expected, actual) = bare.unwrap_or((expected, actual));
    let start = window_start(expected, actual);
    let (mut old, mut new) = (Window::new(expected, start), Window::new(actual, start));
    let shared = old
        .cells
        .iter()
        .zip(&new.cells)
        .take_while(|(a, b)| a == b)
        .count();
    for (in_old, in_new) in changes(&old, &new, shared) {
        old.marked[in_old].fill(true);
        new.marked[in_new].fill(true);
    }

    let mut lead = String::from(if old.cut_before { "…" } else { "" });
    old.cells[..shared]
        .iter()
        .for_each(|cell| cell.write(false, &mut lead));
    let mut exposed = Vec::new();
    let (expected_spans, actual_spans) = (old.spans(&mut exposed), new.spans(&mut exposed));
    let mut notes = Vec::new();
    for legend in exposed.into_iter().filter_map(Glyph::legend) {
        if notes.len() < 3 && !notes.contains(&legend) {
            notes.push(legend);
        }
    }
    if old.cut_before || old.cut_after || new.cut_after {
        notes.push(format!(
            "cut: {} bytes were expected, and your line has {}",
            expected.len(),
            actual.len()
        ));
    }
    Contrast {
        expected: expected_spans,
        actual: actual_spans,
        caret: lead.width(),
        notes,
    }
}

/// Where to start showing two lines so that their first difference is in view.
fn window_start(a: &[u8], b: &[u8]) -> usize {
    let shared = a.iter().zip(b).take_while(|(a, b)| a == b).count();
    if a.len().max(b.len()) <= WIDTH || shared <= WIDTH - LEAD {
        return 0;
    }
    let start = shared - LEAD;
    let is_continuation = |byte: &&u8| **byte & 0xc0 == 0x80;
    start
        + a[start..]
            .iter()
            .take(3)
            .take_while(is_continuation)
            .count()
}

/// The cells that differ after the first `shared`. Comparing by words keeps chance matches of
/// single letters from scattering the marks.
fn changes(old: &Window, new: &Window, shared: usize) -> Vec<(Range<usize>, Range<usize>)> {
    let (old_tokens, new_tokens) = (old.tokens(shared), new.tokens(shared));
    let cells = |tokens: &[&[Glyph]], range: Range<usize>| {
        let offset = |token: usize| {
            shared
                + tokens[..token]
                    .iter()
                    .map(|cells| cells.len())
                    .sum::<usize>()
        };
        offset(range.start)..offset(range.end)
    };
    let mut ops = capture_diff_slices(Algorithm::Myers, &old_tokens, &new_tokens);
    if ops.len() > 1 && (old.cut_after || new.cut_after) {
        // What differs at the very edge may be the doing of the cut.
        ops.pop();
    }
    let changed = ops.iter().filter(|op| op.tag() != DiffTag::Equal);
    changed
        .map(|op| {
            let (a, b) = (
                cells(&old_tokens, op.old_range()),
                cells(&new_tokens, op.new_range()),
            );
            let ends = old.cells[a.clone()]
                .iter()
                .rev()
                .zip(new.cells[b.clone()].iter().rev());
            let same_end = ends.take_while(|(a, b)| a == b).count();
            (a.start..a.end - same_end, b.start..b.end - same_end)
        })
        .collect()
}
