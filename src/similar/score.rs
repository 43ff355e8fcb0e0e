//! How alike two programs are, and which programs are worth comparing.

use super::index::{Overlap, SparseSums, TraitProbe};
use super::traits::{Indexes, TraitView};

/// The views of the text as it was typed, and how much each counts among them.
const TEXT: [(TraitView, f32); 3] = [
    (TraitView::Form, 0.65),
    (TraitView::Wording, 0.25),
    (TraitView::Spacing, 0.1),
];
/// Shared structure of this weight, about two statements that nobody else has, is half believed.
const HALF_BELIEVED: f32 = 20.0;
/// Shared text of less weight counts for less, so that nearly empty files do not come first.
const ENOUGH_TEXT: f32 = 15.0;
/// A program that is found whole in one more than this many times its weight counts for less.
const MOST_PADDING: f32 = 4.0;
/// The highest score for the same structure in a different text.
const STRUCTURE_ALONE: f32 = 0.95;
/// The higher of structure and text decides the score, the more so the higher this is.
const SHARPNESS: i32 = 6;
/// How many neighbours each program is compared with, by structure and again by form.
const NEIGHBOURS: usize = 12;
/// In a class of at most so many programs, all are compared.
const SMALL_CLASS: usize = 100;

/// Two programs, which may be one that several students handed in.
#[derive(Clone, Copy)]
pub struct Match {
    pub programs: [usize; 2],
    pub structure: Overlap,
    /// The share of their text that is the same.
    pub text: f32,
    /// The weight of that text.
    text_weight: f32,
}

impl Match {
    /// How much of the smaller program is in the larger, so that padding hides nothing.
    pub fn structure_share(&self) -> f32 {
        let Overlap {
            smaller, larger, ..
        } = self.structure;
        self.structure.share_of(smaller.max(larger / MOST_PADDING))
    }

    /// Structure finds a disguised copy. Text finds a plain one in a lab so short that many
    /// students arrive at one structure.
    pub fn score(&self) -> f32 {
        let belief = self.structure.weight / (self.structure.weight + HALF_BELIEVED);
        let structure = STRUCTURE_ALONE * belief * self.structure_share().powi(3);
        let text = self.text * (self.text_weight / ENOUGH_TEXT).min(1.0);
        let both = structure.powi(SHARPNESS) + text.powi(SHARPNESS);
        let overlap = (structure * text).powi(SHARPNESS);
        (both - overlap).powf(1.0 / SHARPNESS as f32)
    }
}

pub struct Scorer<'a> {
    program: usize,
    structure: TraitProbe<'a>,
    text: [(TraitProbe<'a>, f32); 3],
}

impl<'a> Scorer<'a> {
    pub fn new(indexes: &'a Indexes) -> Self {
        Self {
            program: 0,
            structure: TraitProbe::new(&indexes[TraitView::Structure]),
            text: TEXT.map(|(view, part)| (TraitProbe::new(&indexes[view]), part)),
        }
    }

    pub fn aim(&mut self, program: usize) {
        self.program = program;
        self.structure.aim(program);
        for (probe, _) in &mut self.text {
            probe.aim(program);
        }
    }

    /// Compares the program that was aimed at with another.
    pub fn compare(&self, other: usize) -> Match {
        let mut found = Match {
            programs: [self.program, other],
            structure: self.structure.overlap(other),
            text: 0.0,
            text_weight: 0.0,
        };
        for (probe, part) in &self.text {
            let overlap = probe.overlap(other);
            found.text += part * overlap.share_of((overlap.smaller + overlap.larger) / 2.0);
            found.text_weight += part * overlap.weight;
        }
        found
    }
}

/// Each of `programs` with itself and with its nearest neighbours, where `may_pair` allows.
pub fn matches(
    indexes: &Indexes,
    programs: &[usize],
    may_pair: impl Fn(usize, usize) -> bool,
) -> Vec<Match> {
    let mut wanted = Vec::new();
    let mut tally = SparseSums::new(indexes.own_steps.len());
    for &program in programs {
        let others = if programs.len() <= SMALL_CLASS {
            programs.to_vec()
        } else {
            let mut near = vec![program];
            for view in [TraitView::Structure, TraitView::Form] {
                let index = &indexes[view];
                index.tally_neighbours(program, &mut tally);
                let found = tally
                    .drain()
                    .filter(|&(other, _)| other != program && may_pair(program, other));
                let shares = found.map(|(other, weight)| {
                    (other, weight / (index.total(program) + index.total(other)))
                });
                near.extend(nearest(program, shares.collect()));
            }
            near
        };
        let others = others.into_iter().filter(|&other| may_pair(program, other));
        wanted.extend(others.map(|other| [program.min(other), program.max(other)]));
    }
    wanted.sort_unstable();
    wanted.dedup();
    let mut scorer = Scorer::new(indexes);
    let mut matches = Vec::with_capacity(wanted.len());
    for run in wanted.chunk_by(|a, b| a[0] == b[0]) {
        scorer.aim(run[0][0]);
        matches.extend(run.iter().map(|&[_, other]| scorer.compare(other)));
    }
    matches
}

/// Among equals, those closest in the list are taken, so that a large set of copies stays linked.
fn nearest(program: usize, mut shares: Vec<(usize, f32)>) -> impl Iterator<Item = usize> {
    if shares.len() > NEIGHBOURS {
        shares.select_nth_unstable_by(NEIGHBOURS, |a, b| {
            b.1.total_cmp(&a.1)
                .then((a.0.abs_diff(program), a.0).cmp(&(b.0.abs_diff(program), b.0)))
        });
    }
    shares.into_iter().take(NEIGHBOURS).map(|(other, _)| other)
}
