//! The inputs that we make: hidden cases, and probes.

use std::ops::RangeInclusive;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use super::input::{COUNTS, InputLine, SEEDS};
use super::output::is_near_boundary;
use super::simulation::Simulation;

type Range = RangeInclusive<u32>;

fn only(value: u32) -> Range {
    value..=value
}

struct Picker(ChaCha8Rng);

impl Picker {
    fn new(seed: u64) -> Self {
        let mut key = [0; 32];
        key[..8].copy_from_slice(&seed.to_le_bytes());
        Self(ChaCha8Rng::from_seed(key))
    }

    /// From the cipher's raw words, since a library's ranges may change between versions.
    fn pick(&mut self, range: &Range) -> u32 {
        range.start() + (self.0.next_u64() % u64::from(range.end() - range.start() + 1)) as u32
    }

    /// At least one of the ranges must leave a choice.
    fn fair_line(&mut self, right: Simulation, seeds: &Range, counts: &Range) -> InputLine {
        loop {
            let line = InputLine {
                seed: self.pick(seeds),
                count: self.pick(counts),
            };
            if !is_near_boundary(line, right.counts(line)) {
                return line;
            }
        }
    }
}

/// Eight cases of about 1.3 million battles in all. Every case has counts in the hundreds or more,
/// which a wrong program seldom gets right by luck.
pub fn hidden(right: Simulation, seed: u64) -> Vec<Vec<InputLine>> {
    let mut picker = Picker::new(seed);
    let repeated = picker.pick(&SEEDS);
    let any = |lines: usize, counts: Range| vec![(SEEDS, counts); lines];
    let plans = [
        any(1, 201..=499),
        vec![
            (only(*SEEDS.end()), 101..=999),
            (only(*SEEDS.start()), 101..=999),
            (SEEDS, 101..=999),
        ],
        [
            any(2, 1_000..=5_000),
            any(1, only(*COUNTS.start())),
            any(1, 1_000..=5_000),
        ]
        .concat(),
        vec![(only(repeated), 2_000..=8_000); 4],
        any(7, 5_000..=15_000),
        any(12, 5_000..=20_000),
        any(120, 100..=400),
        [
            any(1, 1_000..=9_000),
            any(1, only(*COUNTS.end())),
            any(1, 1_000..=9_000),
        ]
        .concat(),
    ];
    plans
        .iter()
        .map(|plan| {
            plan.iter()
                .map(|(seeds, counts)| picker.fair_line(right, seeds, counts))
                .collect()
        })
        .collect()
}

/// Three files with the same counts, line for line, so that only their seeds can set their outputs
/// apart. Two start from the same seed, and each repeats its first line.
pub fn probes() -> Vec<Vec<InputLine>> {
    let mut picker = Picker::new(0);
    let counts = [vec![100; 3], vec![2_000; 16], vec![100; 14], vec![1; 15]].concat();
    [1_101, 1_101, 20_050]
        .iter()
        .map(|&first| {
            let seed = |at: usize, picker: &mut Picker| match at {
                0 | 2 => first,
                // A program that takes 0 for the end of the file must not pass for one with a cap.
                20 => 0,
                _ => picker.pick(&SEEDS),
            };
            counts
                .iter()
                .enumerate()
                .map(|(at, &count)| InputLine {
                    seed: seed(at, &mut picker),
                    count,
                })
                .collect()
        })
        .collect()
}
