//! Many battles: where the dice come from, and when the generator is seeded.

use super::battle::{BattleRules, Counts};
use super::input::InputLine;
use crate::lab::Rand;
use crate::reference::rand::{Generator, UNSEEDED};

/// How calls of `rand()` become dice.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct DiceStream {
    pub rand: Rand,
    /// Whether a die is the draw scaled down, and not its remainder.
    pub scaled: bool,
    /// The place in [`super::battle::Dice`] of each die, as it is rolled.
    pub order: [usize; 5],
}

impl DiceStream {
    /// The one way that reproduces the handout's sample.
    pub fn handout(rand: Rand) -> Self {
        Self {
            rand,
            scaled: false,
            order: [0, 1, 2, 3, 4],
        }
    }
}

/// How often a program calls `srand`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Every {
    Run,
    Line,
    Battle,
}

/// What a program passes to `srand`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Seed {
    OfLine,
    OfFirstLine,
    Constant(u32),
    Never,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Simulation {
    pub rules: BattleRules,
    pub stream: DiceStream,
    pub every: Every,
    pub seed: Seed,
    /// Battles played beyond a line's count.
    pub surplus: i64,
}

impl Simulation {
    pub fn right(rand: Rand) -> Self {
        let stream = DiceStream::handout(rand);
        Self {
            rules: BattleRules::RIGHT,
            stream,
            every: Every::Line,
            seed: Seed::OfLine,
            surplus: 0,
        }
    }

    /// Each line's counts, played only when asked for.
    pub fn run(self, lines: impl IntoIterator<Item = InputLine>) -> impl Iterator<Item = Counts> {
        let mut first_seed = None;
        let mut running = None;
        lines.into_iter().map(move |line| {
            let first_seed = *first_seed.get_or_insert(line.seed);
            let seed = match self.seed {
                Seed::OfLine => line.seed,
                Seed::OfFirstLine => first_seed,
                Seed::Constant(seed) => seed,
                Seed::Never => UNSEEDED,
            };
            let fresh = || Generator::new(self.stream.rand, seed);
            let battles = i64::from(line.count) + self.surplus;
            match self.every {
                Every::Run => self.play(running.get_or_insert_with(fresh), battles),
                Every::Line => self.play(&mut fresh(), battles),
                Every::Battle => self.play(&mut fresh(), 1).map(|count| count * battles),
            }
        })
    }

    /// The counts for a file of one line.
    pub fn counts(self, line: InputLine) -> Counts {
        self.run([line]).next().unwrap_or_default()
    }

    fn play(&self, generator: &mut Generator, battles: i64) -> Counts {
        let (sides, bits) = (self.rules.sides, self.stream.rand.largest().count_ones());
        match (self.stream.scaled, sides) {
            (true, _) => self.tally(battles, || {
                ((u64::from(generator.draw()) * u64::from(sides)) >> bits) as u32
            }),
            // A constant divisor compiles to a multiplication.
            (false, 6) => self.tally(battles, || generator.draw() % 6),
            (false, _) => self.tally(battles, || generator.draw() % sides),
        }
    }

    fn tally(&self, battles: i64, mut roll: impl FnMut() -> u32) -> Counts {
        let mut counts = [0; 3];
        let mut dice = [0; 5];
        for _ in 0..battles {
            for &place in &self.stream.order {
                if place != 2 || self.rules.third_die {
                    dice[place] = roll();
                }
            }
            counts[self.rules.outcome(dice) as usize] += 1;
        }
        counts
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::reference::risk::input::SAMPLE;

    #[test]
    fn the_first_line_of_the_sample_under_each_generator() {
        let first = |simulation: Simulation| simulation.counts(SAMPLE[0]);
        let counts = Rand::ALL.map(|rand| first(Simulation::right(rand)));
        assert_eq!(
            counts,
            [
                [351, 302, 347],
                [386, 276, 338],
                [363, 285, 352],
                [375, 304, 321]
            ]
        );

        let mut scaled = Simulation::right(Rand::Solaris);
        scaled.stream.scaled = true;
        assert_eq!(first(scaled), [390, 284, 326]);
    }
}
