//! Untrusted text, cut to size and with nothing left in it that a terminal would obey.

use crate::text::{escape, lines, shorten};

const NAME_LENGTH: usize = 80;
const PROSE_LENGTH: usize = 2000;
const LINE_LENGTH: usize = 300;

fn cut(text: &str, most: usize) -> String {
    let short = shorten(text, most);
    if short == text {
        escape(text)
    } else {
        escape(short) + " (cut)"
    }
}

/// A name or a path.
pub fn name(text: &str) -> String {
    cut(text, NAME_LENGTH)
}

/// A message, as one paragraph.
pub fn prose(text: &str) -> String {
    cut(&text.trim().replace('\n', " "), PROSE_LENGTH)
}

/// A marker's words, with their line breaks.
pub fn written(text: &str) -> String {
    let lines: Vec<_> = shorten(text.trim(), PROSE_LENGTH)
        .lines()
        .map(|it| escape(it.replace('\t', "    ")))
        .collect();
    lines.join("\n")
}

pub fn paragraphs(texts: &[String]) -> Vec<String> {
    texts.iter().map(|text| prose(text)).collect()
}

/// A line of a file, without its newline, and with its tabs expanded.
pub fn line(bytes: &[u8]) -> String {
    let is_continuation = |at: usize| bytes.get(at).is_some_and(|byte| byte & 0xc0 == 0x80);
    let end = (LINE_LENGTH..=LINE_LENGTH + 3)
        .find(|&at| !is_continuation(at))
        .unwrap_or(LINE_LENGTH);
    let mut shown = whole_line(&bytes[..end.min(bytes.len())]);
    if bytes.len() > end {
        shown.push_str(&format!("… (cut: the line has {} bytes)", bytes.len()));
    }
    shown
}

/// As [`line`], however long it is.
pub fn whole_line(bytes: &[u8]) -> String {
    let (mut shown, mut width) = (String::new(), 0);
    for (index, field) in bytes.split(|&byte| byte == b'\t').enumerate() {
        if index > 0 {
            shown.push_str(&"    "[width % 4..]);
        }
        let field = escape(field);
        width = field.chars().count();
        shown.push_str(&field);
    }
    shown
}

const MOST_ZEROS: usize = 4;

/// The first lines of a file.
#[derive(Debug)]
pub struct Excerpt {
    pub label: String,
    pub lines: Vec<String>,
    /// The lines in the whole file.
    total: usize,
}

impl Excerpt {
    pub fn new(label: &str, bytes: &[u8], most_lines: usize) -> Self {
        // A stray '\0' in short text is worth seeing.
        if bytes.iter().filter(|&&it| it == 0).count() > MOST_ZEROS {
            return Self {
                label: name(label),
                lines: vec![format!("({} bytes that are not text)", bytes.len())],
                total: 1,
            };
        }
        let shown = lines(bytes)
            .take(most_lines)
            .map(|text| line(text.strip_suffix(b"\n").unwrap_or(text)));
        Self {
            label: name(label),
            lines: shown.collect(),
            total: lines(bytes).count(),
        }
    }

    /// `None` for an empty file.
    pub fn unless_empty(label: &str, bytes: &[u8], most_lines: usize) -> Option<Self> {
        (!bytes.is_empty()).then(|| Self::new(label, bytes, most_lines))
    }

    /// What to say below the first `shown` lines, if there are more.
    pub fn note(&self, shown: usize) -> Option<String> {
        (shown < self.total).then(|| format!("… (cut: {} lines in all)", self.total))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::fuzz::seeded;
    use crate::text::is_unprintable;

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn any_bytes_become_short_printable_lines(bytes in prop::collection::vec(any::<u8>(), 0..2000)) {
            let text = String::from_utf8_lossy(&bytes);
            for shown in Excerpt::new("", &bytes, 5).lines.into_iter().chain([name(&text), line(&bytes)]) {
                prop_assert!(!shown.contains(is_unprintable) && shown.len() < 10 * LINE_LENGTH, "{shown}");
            }
            prop_assert!(!prose(&text).contains(is_unprintable));
        }

        #[test]
        fn a_cut_splits_no_character(text in "[aé語😀]{300,400}") {
            let shown = line(text.as_bytes());
            prop_assert!(shown.contains("(cut") && !shown.contains('\\'), "{shown}");
        }
    }
}
