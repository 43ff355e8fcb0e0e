//! Undoes a program's bookkeeping, to get from its printed counts to how its battles ended.

use super::explanation::{MistakeSet, those_of};
use super::transcript::{PrintedAnswer, RiskTranscript};
use crate::model::Trace;
use crate::reference::risk::battle::{Counts, total};
use crate::reference::risk::input::InputLine;
use crate::reference::risk::mistakes::Mistake;

/// One run, with the battles of each line that it answered.
pub struct AnsweredRun<'a> {
    pub trace: &'a Trace,
    /// Whether the run ended by itself, so that its trace covers these rows and no more.
    pub finished: bool,
    pub rows: Vec<(InputLine, Counts)>,
}

impl AnsweredRun<'_> {
    pub fn battles(&self) -> u64 {
        self.rows
            .iter()
            .map(|&(_, counts)| total(counts).unsigned_abs())
            .sum()
    }
}

/// All of a program's runs, supposing one way of keeping count.
pub struct CountedRuns<'a> {
    pub mistakes: MistakeSet,
    /// Battles played beyond each line's count.
    pub surplus: i64,
    pub runs: Vec<AnsweredRun<'a>>,
}

impl CountedRuns<'_> {
    pub fn rows(&self) -> impl Iterator<Item = (InputLine, Counts)> {
        self.runs.iter().flat_map(|run| run.rows.iter().copied())
    }

    pub fn traces(&self) -> impl Iterator<Item = &Trace> {
        self.runs.iter().map(|run| run.trace)
    }

    pub fn uses_pinned_rand(&self) -> bool {
        self.traces().any(|trace| trace.rand_calls > 0)
    }
}

#[derive(Clone, Copy)]
struct CountingScheme {
    surplus: i64,
    /// The counters that are not reset between lines.
    carried: [bool; 3],
    /// The outcome that is not counted, but printed as the line's count less the other two.
    derived: Option<usize>,
}

/// The readings under which every count is possible, those with the fewest mistakes first.
pub fn readings<'a>(transcripts: &[RiskTranscript<'a>]) -> Vec<CountedRuns<'a>> {
    let mut answered: Vec<_> = transcripts
        .iter()
        .filter(|transcript| transcript.rows().next().is_some())
        .collect();
    // A wrong guess at the dice is then refuted cheaply.
    answered.sort_by_key(|transcript| transcript.lines[0].count);
    let mut readings = Vec::new();
    for surplus in [0, 1, -1] {
        for bits in 0..8 {
            for derived in [None, Some(0), Some(1), Some(2)] {
                let bookkeeping = CountingScheme {
                    surplus,
                    carried: [1, 2, 4].map(|bit| bits & bit != 0),
                    derived,
                };
                if bookkeeping.is_worth_trying() && !answered.is_empty() {
                    readings.extend(bookkeeping.read(&answered));
                }
            }
        }
    }
    readings.sort_by_key(|reading| reading.mistakes.len());
    readings
}

impl CountingScheme {
    fn is_worth_trying(self) -> bool {
        let is_plain = self.surplus == 0 && !self.carried.contains(&true);
        self.derived
            .is_none_or(|outcome| !is_plain && !self.carried[outcome])
    }

    fn read<'a>(self, transcripts: &[&RiskTranscript<'a>]) -> Option<CountedRuns<'a>> {
        let runs = transcripts
            .iter()
            .map(|transcript| self.undo(transcript))
            .collect::<Option<_>>()?;
        let mistakes = those_of([
            (self.surplus > 0, Mistake::OneSimulationTooMany),
            (self.surplus < 0, Mistake::OneSimulationTooFew),
            (self.carried.contains(&true), Mistake::CountsNotReset),
        ]);
        Some(CountedRuns {
            mistakes,
            surplus: self.surplus,
            runs,
        })
    }

    fn undo<'a>(self, transcript: &RiskTranscript<'a>) -> Option<AnsweredRun<'a>> {
        let mut before = [0; 3];
        let row = |(line, block): (InputLine, PrintedAnswer)| {
            let battles = i64::from(line.count) + self.surplus;
            let mut counts: Counts =
                std::array::from_fn(|i| block.counts[i] - before[i] * i64::from(self.carried[i]));
            before = block.counts;
            if let Some(outcome) = self
                .derived
                .filter(|_| total(block.counts) == i64::from(line.count))
            {
                counts[outcome] += battles - total(counts);
            } else if self.derived.is_some() {
                return None;
            }
            (total(counts) == battles && counts.iter().all(|&count| count >= 0))
                .then_some((line, counts))
        };
        let rows = transcript.rows().map(row).collect::<Option<_>>()?;
        Some(AnsweredRun {
            trace: &transcript.run.trace,
            finished: transcript.run.ending.is_exit(),
            rows,
        })
    }
}
