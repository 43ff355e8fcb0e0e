//! Tells which lines of a program were handed out with the lab.

use std::collections::HashSet;

use super::hash::of_runs;
use super::model::{LineSource, SourceText};
use super::reading::ParsedProgram;

/// So many tokens in a row, just as a starter file has them, are taken to come from it.
const RUN: usize = 10;

pub struct Starter {
    /// One for each file.
    pub readings: Vec<ParsedProgram>,
    pub bytes: usize,
    runs: HashSet<u64>,
}

impl Starter {
    pub fn new(files: &[SourceText]) -> Self {
        let readings: Vec<_> = files
            .iter()
            .map(|file| ParsedProgram::of(&[file]))
            .collect();
        Self {
            runs: readings.iter().flat_map(runs).collect(),
            bytes: files.iter().map(|file| file.text.len()).sum(),
            readings,
        }
    }

    /// A line is the starter's if it holds code, and all of that is.
    pub fn sources(&self, reading: &ParsedProgram) -> Vec<LineSource> {
        let mut lines = vec![LineSource::Own; reading.line_count];
        if self.runs.is_empty() {
            return lines;
        }
        let mut given = vec![false; reading.words.len()];
        for (start, run) in runs(reading).iter().enumerate() {
            if self.runs.contains(run) {
                given[start..start + RUN].fill(true);
            }
        }
        let mut start = 0;
        for line in reading.words.chunk_by(|a, b| a.line == b.line) {
            if !given[start..start + line.len()].contains(&false) {
                lines[line[0].line as usize] = LineSource::Starter;
            }
            start += line.len();
        }
        lines
    }
}

fn runs(reading: &ParsedProgram) -> Vec<u64> {
    let words: Vec<_> = reading.words.iter().map(|word| word.exact).collect();
    of_runs(&words, RUN).collect()
}
