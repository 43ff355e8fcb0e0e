//! Programs that never get to see the input file.

use super::transcript::RiskTranscript;
use crate::lab::Rand;
use crate::reference::risk::battle::total;
use crate::reference::risk::input::{FILE, SAMPLE};
use crate::reference::risk::mistakes::Mistake;
use crate::reference::risk::simulation::Simulation;

pub fn instead_of_the_file(transcripts: &[RiskTranscript<'_>]) -> Option<Mistake> {
    if recites_sample(transcripts) {
        return Some(Mistake::HardCodedSample);
    }
    if 2 * transcripts
        .iter()
        .filter(|transcript| follows_input(transcript))
        .count()
        >= transcripts.len()
    {
        return None;
    }
    let traces = || transcripts.iter().map(|transcript| &transcript.run.trace);
    let has_missed = |name: &str| !name.is_empty() && name != FILE;
    // First, since a program may wait for a key after its error message.
    if traces()
        .any(|trace| !trace.opened_file && trace.missing_file.as_deref().is_some_and(has_missed))
    {
        return Some(Mistake::WrongInputName);
    }
    let has_used_file = transcripts.iter().any(|RiskTranscript { run, lines, .. }| {
        run.trace.read_file
            || lines
                .first()
                .is_some_and(|line| line.seed > 1 && run.trace.seeds.contains(&line.seed))
    });
    (!has_used_file && traces().any(|trace| trace.read_stdin)).then_some(Mistake::ReadsStdin)
}

fn follows_input(transcript: &RiskTranscript<'_>) -> bool {
    let adds_up = transcript.rows().next().is_some_and(|(line, block)| {
        line.count > 1 && total(block.counts).abs_diff(line.count.into()) <= 1
    });
    adds_up
        || transcript
            .lines
            .get(..1)
            .is_some_and(|first| transcript.echoes(first))
}

fn recites_sample(transcripts: &[RiskTranscript<'_>]) -> bool {
    // The handout's numbers, whichever generator the rubric pins.
    let handout = Simulation::right(Rand::Solaris);
    let published = handout.counts(SAMPLE[0]);
    let recites = |transcript: &&RiskTranscript<'_>| {
        transcript
            .blocks
            .first()
            .is_some_and(|block| block.counts == published)
    };
    let (sample, others): (Vec<_>, Vec<_>) = transcripts
        .iter()
        .partition(|transcript| transcript.lines.first() == SAMPLE.first());

    // One that looks its answers up, or has a branch for the sample, knows nothing else.
    let knows_only_sample = || {
        let is_stumped = |transcript: &&RiskTranscript<'_>| {
            transcript.run.ending.is_exit()
                && transcript
                    .rows()
                    .next()
                    .is_none_or(|(line, block)| block.counts != handout.counts(line))
        };
        sample
            .iter()
            .any(|transcript| recites(transcript) && transcript.run.trace.rand_calls == 0)
            && 2 * others.iter().copied().filter(is_stumped).count() > others.len()
    };
    !others.is_empty() && (others.iter().all(recites) || knows_only_sample())
}
