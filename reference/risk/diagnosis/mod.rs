//! Names a program's mistakes from what it printed.
//!
//! The output is peeled in layers, each of which a mistake in another leaves readable: which lines
//! were answered, how percentages follow from counts, how counts were kept, and last the dice. The
//! dice are replayed exactly where a known stream fits, and judged by their odds where none does.

mod explanation;
mod inference;
mod layout;
mod percent;
mod replay;
mod seeding;
mod source;
mod statistics;
mod tally;
mod transcript;
mod variants;

use explanation::MistakeSet;
use transcript::RiskTranscript;

use super::mistakes::Mistake;
use super::simulation::Simulation;
use crate::lab::ProbeRun;

/// Names that vouch for the rest of the output, and so can earn marks.
const VOUCHING: [Mistake; 2] = [Mistake::DifferentDiceStream, Mistake::FixedLineCount];

pub fn diagnose(right: Simulation, observations: &[ProbeRun<'_>]) -> MistakeSet {
    let mut transcripts: Vec<_> = observations.iter().map(RiskTranscript::read).collect();
    if let Some(mistake) = source::instead_of_the_file(&transcripts) {
        return [mistake].into();
    }
    let layout = layout::align(&mut transcripts);
    let percents = percent::explain(&transcripts);
    let readings = tally::readings(&transcripts);

    let complete = layout.complete && percents.complete;
    let mut mistakes = &layout.mistakes | &percents.mistakes;
    // Replaying the long lines is the slow part, and matters only if marks may hang on it.
    let must_check_all = |dice: &MistakeSet| {
        let all = dice | &mistakes;
        complete && (all.is_empty() || VOUCHING.iter().any(|mistake| all.contains(mistake)))
    };
    let dice = replay::explain(right, &readings, must_check_all)
        .unwrap_or_else(|| inference::explain(right, &readings));

    mistakes.extend(dice.mistakes);
    if !(complete && dice.complete) {
        mistakes.retain(|mistake| !VOUCHING.contains(mistake));
    }
    mistakes
}
