//! Names a program's mistakes from what it printed.
//!
//! The output is peeled in layers, each of which a mistake in another leaves readable: which lines
//! were answered, how percentages follow from counts, how counts were kept, and last the dice. The
//! dice are replayed exactly where a known stream fits, and judged by their odds where none does.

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

use std::collections::BTreeSet;

use transcript::Transcript;

use super::mistakes::Mistake;
use super::simulation::Simulation;
use crate::lab::Observation;

type Mistakes = BTreeSet<Mistake>;

/// Names that vouch for the rest of the output, and so can earn marks.
const VOUCHING: [Mistake; 2] = [Mistake::DifferentDiceStream, Mistake::FixedLineCount];

/// What one layer found.
#[derive(Default)]
struct Explanation {
    mistakes: Mistakes,
    /// Whether the mistakes account for everything in the layer.
    complete: bool,
}

pub fn diagnose(right: Simulation, observations: &[Observation<'_>]) -> Mistakes {
    let mut transcripts: Vec<_> = observations.iter().map(Transcript::read).collect();
    if let Some(mistake) = source::instead_of_the_file(&transcripts) {
        return [mistake].into();
    }
    let layout = layout::align(&mut transcripts);
    let percents = percent::explain(&transcripts);
    let readings = tally::readings(&transcripts);

    let complete = layout.complete && percents.complete;
    let mut mistakes = &layout.mistakes | &percents.mistakes;
    // Replaying the long lines is the slow part, and matters only if marks may hang on it.
    let must_check_all = |dice: &Mistakes| {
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

/// The mistakes that every explanation holds. `None` if there is no explanation.
fn shared(explanations: impl IntoIterator<Item = Mistakes>) -> Option<Mistakes> {
    explanations.into_iter().reduce(|one, other| &one & &other)
}

/// The mistakes whose conditions hold.
fn those_of<const N: usize>(conditions: [(bool, Mistake); N]) -> Mistakes {
    conditions
        .into_iter()
        .filter_map(|(holds, mistake)| holds.then_some(mistake))
        .collect()
}
