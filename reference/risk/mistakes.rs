//! The known mistakes: their names, their advice, and whether an input exposes them.

use super::battle::{BattleRules, Sort};
use super::input::{InputLine, SAMPLE};
use super::simulation::{Every, Seed, Simulation};
use crate::lab::KnownMistake;

/// The largest cap on lines that hidden cases are expected to expose.
const LIKELY_CAP: usize = 100;

macro_rules! mistakes {
    ($($variant:ident $name:literal $advice:literal)*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Mistake { $($variant),* }

        impl Mistake {
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            pub fn known(self) -> KnownMistake {
                match self { $(Self::$variant => KnownMistake { name: $name, advice: $advice }),* }
            }
        }
    };
}

mistakes! {
    TiesToAttacker "ties-to-attacker"
    "Ties go to the attacker in your program; the rules give them to the defender. \
     Try both of your comparisons on two equal dice."

    TiesToNobody "ties-to-nobody"
    "In your program the defender needs a greater die to win a comparison, so ties turn defences \
     into draws. Read again who takes a tie."

    TwoAttackDice "two-attack-dice"
    "Your attacker fights with two dice. Read again how many each side rolls, and which of them \
     are compared."

    UnsortedDice "unsorted-dice"
    "Your program compares the dice in the order in which they were rolled. \
     Which of the attacker's dice should meet the defender's highest?"

    LowestDice "lowest-dice"
    "Your attacker fights with the lowest two dice, not the highest. \
     Print the dice after sorting, and see which end holds the largest."

    PartlySortedDice "partly-sorted-dice"
    "For some rolls your dice are not in order when they are compared. \
     Trace your sorting by hand on 1 2 3 for the attacker, and on 4 5 for the defender."

    FiveSidedDie "five-sided-die"
    "Your die has only five faces. List every value that your expression for a roll can give."

    SevenSidedDie "seven-sided-die"
    "Your die has seven faces. List every value that your expression for a roll can give."

    OutcomesSwapped "outcomes-swapped"
    "Your attacks and defences have changed places. \
     Follow a battle that the attacker wins, from the comparison to the line that is printed."

    SeededOnce "seeded-once"
    "Only the first line's seed reaches the generator. Each line is an experiment of its own, with \
     its own seed."

    NeverSeeded "never-seeded"
    "Your program never seeds the generator, so the seeds in the file change nothing. \
     Look up how rand() is told where to start."

    SeededEverySimulation "seeded-every-simulation"
    "Your program seeds the generator again for every battle, which starts its numbers afresh each \
     time. How often should one line's seed be used?"

    SeededByClock "seeded-by-clock"
    "Your program seeds the generator from the clock, so nobody can repeat its results. \
     The lab says where each seed comes from."

    SeedIgnored "seed-ignored"
    "Your counts stay the same when the seeds in the file change. \
     Print the value that you seed with, at the moment when you use it."

    SameBattleRepeated "same-battle-repeated"
    "All of a line's battles end in the same way, as if they had the same dice. \
     Print the dice of the first few battles, and see whether they change."

    CountsNotReset "counts-not-reset"
    "Your counts grow from one line of the file to the next. What should they be when a new line \
     begins?"

    OneSimulationTooMany "one-simulation-too-many"
    "Your program plays one battle more than the line asks for. Count the turns of your loop when \
     it asks for 1."

    OneSimulationTooFew "one-simulation-too-few"
    "Your program plays one battle fewer than the line asks for. Count the turns of your loop when \
     it asks for 1."

    LastLineTwice "last-line-twice"
    "Your program answers once more after the file's last line. \
     The end of a file is noticed only after a read has failed: what does your read return then?"

    FixedLineCount "fixed-line-count"
    "Your program handles a fixed number of lines, but the file may have any number. \
     Let the file tell you when to stop."

    IntegerDivision "integer-division"
    "Your percentages have lost their fractions. In C, what is the result of dividing one int by \
     another?"

    FractionNotPercent "fraction-not-percent"
    "You print each share as a fraction of 1. Compare the size of your percentages with the \
     sample's."

    PercentagesAllZero "percentages-all-zero"
    "Every percentage comes out as zero. Check the type of each step of the calculation, \
     and that it is the type that printf has been told to expect."

    HardCodedSample "hard-coded-sample"
    "Your program prints the sample's numbers without working them out from the file. \
     It is marked on files that you have not seen."

    ReadsStdin "reads-stdin"
    "Your program reads from the keyboard, where nothing is typed. The lab's input is in the file \
     risk1.txt."

    WrongInputName "wrong-input-name"
    "Your program tries to open a file that is not there. \
     The input is risk1.txt, spelt just so, in the folder where the program runs."

    DifferentDiceStream "different-dice-stream"
    "Your simulation is fair, but it draws its dice in another way than the sample's, which the \
     lab wants exactly. Try the plainest way to make a die from rand(), and roll in the order that \
     the rules tell it."
}

impl Mistake {
    /// Whether a program with just this mistake, in its usual form, is wrong on these lines.
    pub fn shows_on(self, lines: &[InputLine], right: Simulation) -> bool {
        let with_rules = |rules| Simulation { rules, ..right };
        let with_sorts = |sorts| {
            with_rules(BattleRules {
                sorts,
                ..BattleRules::RIGHT
            })
        };
        let answers = || right.run(lines.iter().copied());
        let wrong = match self {
            Self::TiesToAttacker => with_rules(BattleRules {
                attacker_ties: [true; 2],
                ..BattleRules::RIGHT
            }),
            Self::TiesToNobody => with_rules(BattleRules {
                ties_spoil_defence: true,
                ..BattleRules::RIGHT
            }),
            Self::TwoAttackDice => with_rules(BattleRules {
                third_die: false,
                ..BattleRules::RIGHT
            }),
            Self::UnsortedDice => with_sorts([Sort::AsRolled; 2]),
            Self::LowestDice => with_sorts([Sort::Upward; 2]),
            Self::PartlySortedDice => with_sorts([Sort::OnePass; 2]),
            Self::FiveSidedDie => with_rules(BattleRules {
                sides: 5,
                ..BattleRules::RIGHT
            }),
            Self::SevenSidedDie => with_rules(BattleRules {
                sides: 7,
                ..BattleRules::RIGHT
            }),
            Self::OutcomesSwapped => with_rules(BattleRules {
                swapped: true,
                ..BattleRules::RIGHT
            }),
            Self::SeededOnce => Simulation {
                every: Every::Run,
                seed: Seed::OfFirstLine,
                ..right
            },
            Self::NeverSeeded => Simulation {
                every: Every::Run,
                seed: Seed::Never,
                ..right
            },
            Self::SeededByClock => Simulation {
                every: Every::Run,
                seed: Seed::Constant(1 << 30),
                ..right
            },
            Self::SeedIgnored => Simulation {
                seed: Seed::Constant(0),
                ..right
            },
            Self::SeededEverySimulation | Self::SameBattleRepeated => Simulation {
                every: Every::Battle,
                ..right
            },
            Self::OneSimulationTooMany => Simulation {
                surplus: 1,
                ..right
            },
            Self::OneSimulationTooFew => Simulation {
                surplus: -1,
                ..right
            },
            Self::DifferentDiceStream => {
                let mut defender_first = right;
                defender_first.stream.order.rotate_right(2);
                defender_first
            }
            Self::IntegerDivision => {
                return answers().zip(lines).any(|(counts, line)| {
                    counts
                        .iter()
                        .any(|count| 100 * count % i64::from(line.count) != 0)
                });
            }
            Self::CountsNotReset => return lines.len() > 1,
            Self::FixedLineCount => return lines.len() > LIKELY_CAP,
            Self::HardCodedSample => return lines != SAMPLE,
            Self::LastLineTwice
            | Self::FractionNotPercent
            | Self::PercentagesAllZero
            | Self::ReadsStdin
            | Self::WrongInputName => return true,
        };
        wrong.run(lines.iter().copied()).ne(answers())
    }
}
