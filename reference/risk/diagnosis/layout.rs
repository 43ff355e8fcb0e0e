//! Which lines of the file a program answered.

use super::explanation::{Diagnosis, MistakeSet};
use super::transcript::RiskTranscript;
use crate::reference::risk::battle::total;
use crate::reference::risk::mistakes::Mistake::{FixedLineCount, LastLineTwice};

/// What a program printed after its answer to the last line.
#[derive(Clone, Copy, PartialEq)]
enum Tail {
    Nothing,
    Repeats,
    /// Answers to lines of no battles.
    Blanks,
    Unknown,
}

/// Explains the number of blocks in each run, and adds repeated lines to the transcripts.
pub fn align(transcripts: &mut [RiskTranscript<'_>]) -> Diagnosis {
    let finished: Vec<_> = transcripts
        .iter()
        .filter(|transcript| transcript.run.ending.is_exit())
        .map(|transcript| {
            (
                transcript.lines.len(),
                transcript.blocks.len(),
                tail(transcript),
            )
        })
        .collect();
    let Some(mistakes) = explain(&finished) else {
        return Diagnosis::default();
    };

    let mut complete = finished.len() == transcripts.len();
    for transcript in transcripts {
        if let (Tail::Repeats, Some(&last)) = (tail(transcript), transcript.lines.last()) {
            transcript.lines.resize(transcript.blocks.len(), last);
        }
        complete &= transcript.echoes(&transcript.lines[..transcript.rows().count()]);
    }
    Diagnosis { mistakes, complete }
}

/// From each run's number of lines, number of blocks and tail.
fn explain(runs: &[(usize, usize, Tail)]) -> Option<MistakeSet> {
    let cap = runs
        .iter()
        .map(|&(_, blocks, _)| blocks)
        .max()
        .filter(|&most| most > 0)?;
    let fits = |expected: &dyn Fn(usize) -> usize, tails: &[Tail]| {
        runs.iter().all(|(lines, blocks, tail)| {
            *blocks == expected(*lines) && (*tail == Tail::Nothing || tails.contains(tail))
        })
    };
    if fits(&|lines| lines, &[]) {
        Some([].into())
    } else if runs.iter().all(|run| run.0 == runs[0].0) {
        // Files of one length fit every rule.
        None
    } else if fits(&|lines| lines + 1, &[Tail::Repeats, Tail::Blanks]) {
        // Variables declared inside the loop hold zero here, where bare gcc leaves the last line in
        // them.
        Some([LastLineTwice].into())
    } else if fits(&|lines| lines.min(cap), &[]) || fits(&|_| cap, &[Tail::Repeats, Tail::Blanks]) {
        Some([FixedLineCount].into())
    } else {
        fits(
            &|lines| (lines + 1).min(cap),
            &[Tail::Repeats, Tail::Blanks],
        )
        .then(|| [FixedLineCount, LastLineTwice].into())
    }
}

fn tail(transcript: &RiskTranscript<'_>) -> Tail {
    let RiskTranscript { lines, blocks, .. } = transcript;
    let (Some(&last), Some(extra @ [_, ..])) = (lines.last(), blocks.get(lines.len()..)) else {
        return Tail::Nothing;
    };
    let mut padded = lines.clone();
    padded.resize(blocks.len(), last);
    let is_copy = extra
        .iter()
        .all(|block| block.counts == blocks[lines.len() - 1].counts);
    // Under another mistake, the same line may give other counts.
    let is_replay = extra
        .iter()
        .all(|block| total(block.counts) + 1 >= last.count.into());
    if transcript.echoes(lines) && !transcript.echoes(&padded) {
        if extra.iter().all(|block| block.counts == [0; 3]) {
            Tail::Blanks
        } else {
            Tail::Unknown
        }
    } else if is_copy || is_replay && transcript.echoes(&padded) {
        Tail::Repeats
    } else {
        Tail::Unknown
    }
}
