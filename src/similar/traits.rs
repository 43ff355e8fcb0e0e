//! The ways of looking at a program. Each turns it into a bag of traits, which are small hashes.

use std::collections::HashSet;

use super::hash::{mix, of_all, of_runs};
use super::index::{Index, TraitSet};
use super::model::LineSource;
use super::program::ComparedProgram;
use super::reading::{ParsedProgram, Word};
use super::starter::Starter;

/// A program longer than this many bytes keeps only a share of its traits: the same share,
/// chosen by hash, for the whole class.
const FULL_DETAIL: usize = 2000;

#[derive(Clone, Copy, PartialEq)]
pub enum TraitView {
    /// The normal form, which a disguise does not change.
    Structure,
    /// The tokens without their names.
    Form,
    /// The tokens as they were written.
    Wording,
    Spacing,
    /// Each statement and each line alone. It is for counting who else has a passage.
    Outline,
}

const VIEWS: [TraitView; 5] = [
    TraitView::Structure,
    TraitView::Form,
    TraitView::Wording,
    TraitView::Spacing,
    TraitView::Outline,
];

impl TraitView {
    /// Calls `found` with each trait and the line on which it starts.
    fn traits(self, reading: &ParsedProgram, mut found: impl FnMut(u64, u32)) {
        match self {
            Self::Structure => {
                for step in &reading.steps {
                    step.traits.iter().for_each(|&hash| found(hash, step.line));
                }
            }
            Self::Form => {
                let code = reading.words.iter().filter(|word| !word.is_directive);
                runs(code, 8, |word| word.form, found);
            }
            Self::Wording => runs(reading.words.iter(), 2, |word| word.exact, found),
            Self::Spacing => runs(reading.words.iter(), 6, |word| word.spaced, found),
            Self::Outline => {
                reading
                    .steps
                    .iter()
                    .for_each(|step| found(step.shape, step.line));
                line_forms(reading, found);
            }
        }
    }
}

pub fn line_forms(reading: &ParsedProgram, mut found: impl FnMut(u64, u32)) {
    for line in reading.words.chunk_by(|a, b| a.line == b.line) {
        found(
            line.iter().fold(0, |hash, word| mix(hash, word.form)),
            line[0].line,
        );
    }
}

fn runs<'a>(
    words: impl Iterator<Item = &'a Word> + Clone,
    length: usize,
    hash: fn(&Word) -> u64,
    mut found: impl FnMut(u64, u32),
) {
    let hashes: Vec<_> = words.clone().map(hash).collect();
    for (run, first) in of_runs(&hashes, length).zip(words) {
        found(run, first.line);
    }
}

/// The whole class in every view. Made once, and read for every score.
pub struct Indexes {
    views: Vec<Index>,
    /// For each program, how many statements of its normal form are not the starter's.
    pub own_steps: Vec<usize>,
}

impl std::ops::Index<TraitView> for Indexes {
    type Output = Index;

    fn index(&self, view: TraitView) -> &Index {
        &self.views[view as usize]
    }
}

/// One view's traits, as the programs are read.
struct Collector {
    view: TraitView,
    /// One trait in so many is kept.
    sampling: u64,
    bags: Vec<Vec<u32>>,
    /// The traits of starter code. The normal form of a starter's line hangs on what a student
    /// added, so they are taken from every program, and then count in none.
    given: HashSet<u32>,
}

impl Collector {
    /// The traits on the lines that `is_given` does not claim.
    fn collect(&mut self, reading: &ParsedProgram, is_given: impl Fn(u32) -> bool) -> Vec<u32> {
        let mut bag = Vec::new();
        let kept = u32::MAX / self.sampling as u32;
        self.view
            .traits(reading, |hash, line| match (hash >> 32) as u32 {
                lot if lot > kept => {}
                _ if is_given(line) => drop(self.given.insert(hash as u32)),
                _ => bag.push(hash as u32),
            });
        bag.shrink_to_fit();
        bag
    }

    fn finish(self, programs: &[ComparedProgram]) -> Index {
        let bags = self
            .bags
            .into_iter()
            .zip(programs)
            .map(|(mut traits, program)| {
                if self.view != TraitView::Outline && !self.given.is_empty() {
                    traits.retain(|hash| !self.given.contains(hash));
                }
                TraitSet {
                    traits: numbered(traits),
                    owner: program.authors[0],
                }
            });
        Index::new(bags, self.sampling as f32)
    }
}

impl Indexes {
    pub fn new(programs: &[ComparedProgram], starter: &Starter) -> Self {
        let mut sizes: Vec<_> = programs.iter().map(ComparedProgram::bytes).collect();
        sizes.sort_unstable();
        let usual = sizes
            .get(sizes.len() / 2)
            .map_or(0, |size| size.saturating_sub(starter.bytes));
        let sampling = usual.div_ceil(FULL_DETAIL).max(1) as u64;
        let mut collectors = VIEWS.map(|view| Collector {
            view,
            sampling: if view == TraitView::Outline {
                1
            } else {
                sampling
            },
            bags: Vec::new(),
            given: HashSet::new(),
        });
        for collector in &mut collectors {
            for reading in &starter.readings {
                collector.collect(reading, |_| true);
            }
        }
        let mut own_steps = Vec::new();
        for program in programs {
            let reading = ParsedProgram::of(&program.files);
            let sources = starter.sources(&reading);
            let is_given = |line: u32| sources[line as usize] == LineSource::Starter;
            own_steps.push(
                reading
                    .steps
                    .iter()
                    .filter(|step| !is_given(step.line))
                    .count(),
            );
            for collector in &mut collectors {
                let bag = collector.collect(&reading, is_given);
                collector.bags.push(bag);
            }
        }
        let views = collectors
            .into_iter()
            .map(|collector| collector.finish(programs))
            .collect();
        Self { views, own_steps }
    }
}

/// Makes the second and later times that a trait occurs traits of their own.
fn numbered(mut traits: Vec<u32>) -> Vec<u32> {
    traits.sort_unstable();
    for run in traits.chunk_by_mut(|a, b| a == b) {
        for (count, hash) in run.iter_mut().enumerate().skip(1) {
            *hash = of_all(&[u64::from(*hash), count as u64]) as u32;
        }
    }
    traits
}
