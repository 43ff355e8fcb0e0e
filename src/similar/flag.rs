//! Decides which matches stand out from what this class writes independently.

use super::model::Baseline;
use super::score::Match;
use super::traits::{Indexes, TraitView};

/// Shorter programs than this, in statements of the normal form, meet by chance.
const FEWEST_STEPS: usize = 15;
/// The least weight of shared structure: some eight statements that nobody else has.
const LEAST_WEIGHT: f32 = 90.0;
/// How far a flagged score lies along the way from the class's usual score to 1.
const MARGIN: f32 = 0.55;
/// Fewer programs show no usual score, and a cautious one is assumed.
const FEWEST_TO_LEARN_FROM: usize = 8;
const ASSUMED_USUAL: f32 = 0.4;

/// Made once for a class, and asked about each of its matches.
pub struct Flagger {
    pub baseline: Baseline,
    /// For each program, whether it holds enough of its own for a match to mean anything.
    is_telling: Vec<bool>,
}

impl Flagger {
    /// `students` says, for each program, how many students of this class handed it in, where a
    /// team counts once. `people` is their number in all.
    pub fn new(indexes: &Indexes, students: &[usize], people: usize, matches: &[Match]) -> Self {
        let current = (0..students.len())
            .filter(|&program| students[program] > 0 && indexes.own_steps[program] > 0);
        let class: usize = current.clone().map(|program| students[program]).sum();
        let is_telling = (0..students.len()).map(|program| {
            // What most of a class hands in unchanged was handed out, or is the one way to do it.
            let is_everyones = students[program] > (class.min(people) / 2).max(4);
            !is_everyones
                && indexes.own_steps[program] >= FEWEST_STEPS
                && indexes[TraitView::Structure].total(program) >= LEAST_WEIGHT
        });
        let is_telling: Vec<_> = is_telling.collect();
        let telling = current.clone().filter(|&program| is_telling[program]);
        if 4 * telling.map(|program| students[program]).sum::<usize>() <= class {
            return Self {
                baseline: Baseline::Uniform,
                is_telling,
            };
        }

        let usual = usual_score(students.len(), current, matches);
        let threshold = MARGIN + (1.0 - MARGIN) * usual.unwrap_or(ASSUMED_USUAL);
        Self {
            baseline: Baseline::Varied { usual, threshold },
            is_telling,
        }
    }

    pub fn flags(&self, found: &Match) -> bool {
        matches!(self.baseline, Baseline::Varied { threshold, .. } if found.score() >= threshold)
            && found.structure.weight >= LEAST_WEIGHT
            && found
                .programs
                .iter()
                .all(|&program| self.is_telling[program])
    }
}

/// The median of the programs' best scores, among those too low to be flagged in any class. The
/// higher ones are left out so that copies, however many, do not raise it.
fn usual_score(
    programs: usize,
    current: impl Iterator<Item = usize>,
    matches: &[Match],
) -> Option<f32> {
    let mut closest = vec![None; programs];
    for found in matches.iter().filter(|found| found.score() < MARGIN) {
        for program in found.programs {
            closest[program] = Some(found.score().max(closest[program].unwrap_or(0.0)));
        }
    }
    let mut closest: Vec<_> = current.filter_map(|program| closest[program]).collect();
    closest.sort_by(f32::total_cmp);
    (closest.len() >= FEWEST_TO_LEARN_FROM).then(|| closest[closest.len() / 2])
}
