//! Which programs have which traits, and how rare each trait is.

use std::ops::Range;

/// How many entries are looked at to find one program's neighbours. As it is fixed, the work grows
/// only as fast as the class.
const SEARCH_EFFORT: usize = 3000;
/// Only so many of the programs that share a trait are looked at.
const MOST_HOLDERS: usize = 100;

/// One program's traits.
pub struct TraitSet {
    pub traits: Vec<u32>,
    /// A trait counts once for all the programs of one owner, whose sets come one after another.
    pub owner: usize,
}

/// A trait that two programs or more have.
struct Shared {
    hash: u32,
    /// Its part of [`Index::holders`].
    holders: Range<u32>,
}

pub struct Index {
    /// The rarest first. A trait's number is its place here.
    shared: Vec<Shared>,
    weights: Vec<f32>,
    holders: Vec<u32>,
    /// For each program, the numbers of its shared traits, in rising order.
    traits: Vec<Vec<u32>>,
    /// For each program, the weight of all of its traits.
    totals: Vec<f32>,
}

impl Index {
    /// A trait that only two owners have weighs `most`; one that all have, next to nothing.
    pub fn new(sets: impl Iterator<Item = TraitSet>, most: f32) -> Self {
        let mut entries = Vec::new();
        let mut owners = Vec::new();
        for (set, program) in sets.zip(0u64..) {
            entries.extend(
                set.traits
                    .iter()
                    .map(|&hash| u64::from(hash) << 32 | program),
            );
            owners.push(set.owner);
        }
        entries.sort_unstable();
        entries.dedup();
        let class = owners.chunk_by(|a, b| a == b).count().max(2) as f32 + 1.0;

        let mut totals = vec![0.0; owners.len()];
        let mut shared = Vec::new();
        let mut holders = Vec::new();
        for run in entries.chunk_by(|a, b| a >> 32 == b >> 32) {
            if let [only] = run {
                totals[*only as u32 as usize] += most;
            } else {
                let start = holders.len() as u32;
                holders.extend(run.iter().map(|&entry| entry as u32));
                shared.push(Shared {
                    hash: (run[0] >> 32) as u32,
                    holders: start..holders.len() as u32,
                });
            }
        }
        drop(entries);
        shared.sort_unstable_by_key(|one| (one.holders.len(), one.hash));

        let mut traits = vec![Vec::new(); owners.len()];
        let mut weights = Vec::with_capacity(shared.len());
        for (one, number) in shared.iter().zip(0..) {
            let programs = &holders[one.holders.start as usize..one.holders.end as usize];
            let count = programs
                .chunk_by(|&a, &b| owners[a as usize] == owners[b as usize])
                .count();
            let weight = most * (class / count.max(2) as f32).ln() / (class / 2.0).ln();
            weights.push(weight);
            for &program in programs {
                traits[program as usize].push(number);
                totals[program as usize] += weight;
            }
        }
        Self {
            shared,
            weights,
            holders,
            traits,
            totals,
        }
    }

    pub fn total(&self, program: usize) -> f32 {
        self.totals[program]
    }

    fn holders(&self, number: u32) -> &[u32] {
        let range = &self.shared[number as usize].holders;
        &self.holders[range.start as usize..range.end as usize]
    }

    /// Adds to `tally` the weight of the rarest traits that others share with `program`.
    pub fn tally_neighbours(&self, program: usize, tally: &mut SparseSums) {
        let mut effort = 0;
        for &number in &self.traits[program] {
            let mut holders = self.holders(number);
            if holders.len() > MOST_HOLDERS {
                // Those around itself, so that thousands of copies link up in a chain.
                let own = holders.partition_point(|&holder| (holder as usize) < program);
                let start = own
                    .saturating_sub(MOST_HOLDERS / 2)
                    .min(holders.len() - MOST_HOLDERS);
                holders = &holders[start..start + MOST_HOLDERS];
            }
            tally.add(holders, self.weights[number as usize]);
            effort += holders.len();
            if effort > SEARCH_EFFORT {
                break;
            }
        }
    }

    /// The programs that have at least `share` of those of `hashes` that both of `pair` have.
    pub fn holders_of(&self, pair: [usize; 2], hashes: &[u32], share: f32) -> Vec<usize> {
        let is_wanted = |number: &&u32| {
            hashes
                .binary_search(&self.shared[**number as usize].hash)
                .is_ok()
                && self.traits[pair[1]].binary_search(number).is_ok()
        };
        let mut tally = SparseSums::new(self.traits.len());
        let mut count = 0.0;
        for &number in self.traits[pair[0]].iter().filter(is_wanted) {
            tally.add(self.holders(number), 1.0);
            count += 1.0;
        }
        let holders = tally.drain().filter(|&(_, held)| held >= share * count);
        holders.map(|(program, _)| program).collect()
    }
}

/// Holds one program's traits ready, to compare it with many others.
pub struct TraitProbe<'a> {
    index: &'a Index,
    program: usize,
    /// A bit for each shared trait.
    held: Vec<u64>,
}

impl<'a> TraitProbe<'a> {
    pub fn new(index: &'a Index) -> Self {
        Self {
            index,
            program: 0,
            held: vec![0; index.shared.len().div_ceil(64)],
        }
    }

    pub fn aim(&mut self, program: usize) {
        for &number in &self.index.traits[self.program] {
            self.held[number as usize / 64] = 0;
        }
        for &number in &self.index.traits[program] {
            self.held[number as usize / 64] |= 1 << (number % 64);
        }
        self.program = program;
    }

    pub fn overlap(&self, other: usize) -> Overlap {
        let index = self.index;
        let totals = [index.total(self.program), index.total(other)];
        let is_held = |number: &&u32| self.held[**number as usize / 64] >> (**number % 64) & 1 == 1;
        let weight = if other == self.program {
            totals[0]
        } else {
            index.traits[other]
                .iter()
                .filter(is_held)
                .map(|&number| index.weights[number as usize])
                .sum()
        };
        Overlap {
            weight,
            smaller: totals[0].min(totals[1]),
            larger: totals[0].max(totals[1]),
        }
    }
}

/// What two programs have in common in one view.
#[derive(Clone, Copy)]
pub struct Overlap {
    pub weight: f32,
    /// The weight of all of the lighter program's traits.
    pub smaller: f32,
    pub larger: f32,
}

impl Overlap {
    /// The shared weight as a part of `whole`, from 0 to 1.
    pub fn share_of(&self, whole: f32) -> f32 {
        (self.weight / whole.max(f32::EPSILON)).min(1.0)
    }
}

/// A sum for each program, which is quick to empty when few have one.
pub struct SparseSums {
    sums: Vec<f32>,
    touched: Vec<usize>,
}

impl SparseSums {
    pub fn new(programs: usize) -> Self {
        Self {
            sums: vec![0.0; programs],
            touched: Vec::new(),
        }
    }

    fn add(&mut self, programs: &[u32], weight: f32) {
        for &program in programs {
            let sum = &mut self.sums[program as usize];
            if *sum == 0.0 {
                self.touched.push(program as usize);
            }
            *sum += weight;
        }
    }

    pub fn drain(&mut self) -> impl Iterator<Item = (usize, f32)> {
        self.touched
            .drain(..)
            .map(|program| (program, std::mem::take(&mut self.sums[program])))
    }
}
