//! The input file: lines of `SEED COUNT`.

use std::ops::RangeInclusive;

use itertools::Itertools;

use crate::lab::LineFault;
use crate::text::{escape, shorten};

pub const FILE: &str = "risk1.txt";
pub const SEEDS: RangeInclusive<u32> = 0..=32_767;
pub const COUNTS: RangeInclusive<u32> = 1..=1_000_000;
/// In one file. The reference plays this many in a few seconds.
const MOST_BATTLES: u64 = 200_000_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct InputLine {
    pub seed: u32,
    pub count: u32,
}

/// The input of the handout's sample.
pub const SAMPLE: [InputLine; 5] = [
    InputLine {
        seed: 3_565,
        count: 1_000,
    },
    InputLine {
        seed: 25_392,
        count: 5_000,
    },
    InputLine {
        seed: 30_894,
        count: 10_000,
    },
    InputLine {
        seed: 3_737,
        count: 50_000,
    },
    InputLine {
        seed: 31_413,
        count: 100_000,
    },
];

/// The lines of a file as typed, each with its number.
pub fn parse(text: &str) -> Result<Vec<(usize, InputLine)>, LineFault> {
    const SHAPE: &str = "Write a seed and a number of simulations on each line, as in `3565 1000`.";
    let mut lines = Vec::new();
    let mut battles = 0;
    for (line, typed) in (1..).zip(text.lines()) {
        let fault = |problem: String, fix: &str| LineFault {
            line,
            problem,
            fix: fix.to_owned(),
        };
        let number = |word: &str, what: &str, range: RangeInclusive<u32>| {
            word.parse().ok().filter(|value| range.contains(value)).ok_or_else(|| {
                let (least, most) = range.into_inner();
                fault(
                    format!("`{}` cannot be a {what}", escape(shorten(word, 20))),
                    &format!("The lab promises a whole number from {least} to {most}, in plain digits."),
                )
            })
        };
        match typed.split_whitespace().take(3).collect_vec()[..] {
            [] => {}
            [seed, count] => {
                let seed = number(seed, "seed", SEEDS)?;
                let count = number(count, "number of simulations", COUNTS)?;
                battles += u64::from(count);
                lines.push((line, InputLine { seed, count }));
            }
            _ => {
                return Err(fault(
                    "this line does not hold exactly two numbers".into(),
                    SHAPE,
                ));
            }
        }
        if battles > MOST_BATTLES {
            let problem =
                format!("this line takes the file past the limit of {MOST_BATTLES} battles");
            return Err(fault(
                problem,
                "Use smaller counts, or split the file into several cases.",
            ));
        }
    }
    if lines.is_empty() {
        return Err(LineFault {
            line: 1,
            problem: "the file is empty".into(),
            fix: SHAPE.into(),
        });
    }
    Ok(lines)
}

/// The lines of a clean input.
pub fn lines(input: &str) -> Vec<InputLine> {
    parse(input)
        .unwrap_or_default()
        .into_iter()
        .map(|(_, line)| line)
        .collect()
}

/// The clean input that holds these lines.
pub fn write(lines: impl IntoIterator<Item = InputLine>) -> String {
    lines
        .into_iter()
        .map(|InputLine { seed, count }| format!("{seed} {count}\n"))
        .collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::fuzz::seeded;

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn white_space_changes_nothing(
            typed in prop::collection::vec((SEEDS, COUNTS, "[ \t\r\n]{0,3}", "[ \t]{1,3}"), 1..9),
        ) {
            let untidy: Vec<_> = typed.iter().map(|(s, c, before, gap)| format!("{before}{s}{gap}{c}{gap}")).collect();
            let meant: Vec<_> = typed.iter().map(|&(seed, count, ..)| InputLine { seed, count }).collect();
            prop_assert_eq!(&lines(&untidy.join("\n")), &meant);
            prop_assert_eq!(lines(&write(meant.clone())), meant);
        }
    }

    #[test]
    fn what_the_lab_does_not_promise_is_refused_at_its_line() {
        for bad in [
            "32768 5",
            "-1 5",
            "5 0",
            "5 1000001",
            "5 1,000",
            "5 1e3",
            "5",
            "5 6 7",
            "seed count",
        ] {
            assert_eq!(
                parse(&format!("1 2\n\n{bad}\n")).unwrap_err().line,
                3,
                "{bad}"
            );
        }
        assert!(parse(" \n\n").unwrap_err().problem.contains("empty"));
        assert_eq!(parse(&"1 1000000\n".repeat(300)).unwrap_err().line, 201);
    }
}
