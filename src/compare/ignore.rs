//! Removing the differences that a rubric ignores.

use crate::rubric::Ignore;
use crate::text;

pub struct Normalised {
    pub bytes: Vec<u8>,
    /// For each line of `bytes`, the original line, from 0.
    origins: Vec<usize>,
}

impl Normalised {
    pub fn new(bytes: &[u8], ignore: &[Ignore]) -> Self {
        let ignores = |kind| {
            ignore.contains(&kind) || (kind != Ignore::Case && ignore.contains(&Ignore::LineBreaks))
        };
        let (mut normal, mut origins) = (Vec::with_capacity(bytes.len()), Vec::new());
        for (number, whole) in text::lines(bytes).enumerate() {
            let (line, end) = whole.split_at(whole.len() - usize::from(whole.ends_with(b"\n")));
            if ignores(Ignore::BlankLines) && line.trim_ascii().is_empty() {
                continue;
            }
            let words = || {
                line.split(u8::is_ascii_whitespace)
                    .filter(|word| !word.is_empty())
                    .collect::<Vec<_>>()
            };
            let line = if ignores(Ignore::LineBreaks) {
                words().join(&b'\n')
            } else if ignores(Ignore::Spacing) {
                words().join(&b' ')
            } else if ignores(Ignore::TrailingSpaces) {
                line.trim_ascii_end().to_vec()
            } else {
                line.to_vec()
            };
            origins.extend(line.split(|&byte| byte == b'\n').map(|_| number));
            normal.extend([&line[..], end].concat());
        }
        while ignores(Ignore::LastNewline) && normal.ends_with(b"\n") {
            normal.pop();
        }
        if ignores(Ignore::Case) {
            let lowered = |chunk: std::str::Utf8Chunk| {
                [chunk.valid().to_lowercase().as_bytes(), chunk.invalid()].concat()
            };
            normal = normal.utf8_chunks().flat_map(lowered).collect();
        }
        Self {
            bytes: normal,
            origins,
        }
    }

    /// A line past the end maps to the one after the last.
    pub fn origin(&self, line: usize) -> usize {
        self.origins
            .get(line)
            .copied()
            .unwrap_or_else(|| self.origins.last().map_or(0, |last| last + 1))
    }
}
