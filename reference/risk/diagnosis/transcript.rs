//! Reads counts and percentages out of a program's output, whatever its format.

use std::collections::HashMap;

use regex::bytes::regex;

use crate::lab::ProbeRun;
use crate::model::Run;
use crate::reference::risk::battle::Counts;
use crate::reference::risk::input::{self, InputLine};
use crate::reference::risk::output::LABELS;

/// How much is read, for each line of input, from a program that did not finish.
const BYTES_PER_LINE: usize = 1_000;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct PrintedNumber {
    pub value: f64,
    pub decimals: i32,
}

impl PrintedNumber {
    fn whole(self) -> Option<i64> {
        (self.value.fract() == 0.0 && self.value.abs() <= u32::MAX.into())
            .then_some(self.value as i64)
    }
}

/// What a program printed for one line of input.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct PrintedAnswer {
    pub counts: Counts,
    pub percents: [Option<PrintedNumber>; 3],
}

pub struct RiskTranscript<'a> {
    pub run: &'a Run,
    /// The input's lines, to which `layout` adds any that the program repeated.
    pub lines: Vec<InputLine>,
    pub blocks: Vec<PrintedAnswer>,
    whole_numbers: Vec<i64>,
}

impl<'a> RiskTranscript<'a> {
    pub fn read(observation: &ProbeRun<'a>) -> Self {
        let (run, lines) = (observation.run, input::lines(observation.input));
        let mut text = &run.stdout[..];
        if !run.ending.is_exit() {
            // The last line may have been cut short.
            text = &text[..text.len().min(BYTES_PER_LINE * lines.len())];
            text = &text[..text.iter().rposition(|&byte| byte == b'\n').unwrap_or(0)];
        }
        let tokens = tokens(text);
        let whole_numbers = tokens
            .iter()
            .filter_map(|token| token.number.whole())
            .collect();
        Self {
            run,
            lines,
            blocks: blocks(&tokens),
            whole_numbers,
        }
    }

    pub fn rows(&self) -> impl Iterator<Item = (InputLine, PrintedAnswer)> {
        self.lines.iter().copied().zip(self.blocks.iter().copied())
    }

    /// Whether the seeds of these lines were printed in order, and their counts too.
    pub fn echoes(&self, lines: &[InputLine]) -> bool {
        let in_order = |field: fn(&InputLine) -> u32| {
            let mut printed = self.whole_numbers.iter();
            lines
                .iter()
                .all(|line| printed.any(|&number| number == i64::from(field(line))))
        };
        in_order(|line| line.seed) && in_order(|line| line.count)
    }
}

struct PrintedToken<'a> {
    /// The text since the last number.
    before: &'a [u8],
    number: PrintedNumber,
    has_percent_sign: bool,
}

fn tokens(text: &[u8]) -> Vec<PrintedToken<'_>> {
    let mut end = 0;
    let token = |found: regex::bytes::Match<'_>| {
        let before = &text[std::mem::replace(&mut end, found.end())..found.start()];
        let digits = str::from_utf8(found.as_bytes()).ok()?;
        let decimals = digits
            .split_once('.')
            .map_or(0, |(_, fraction)| fraction.len().min(9) as i32);
        let has_percent_sign = text[end..].trim_ascii_start().starts_with(b"%");
        Some(PrintedToken {
            before,
            number: PrintedNumber {
                value: digits.parse().ok()?,
                decimals,
            },
            has_percent_sign,
        })
    };
    regex!(r"(?-u)(?:\B-)?(?:[0-9]+(?:\.[0-9]+)?|\b(?:nan|inf)\b)")
        .find_iter(text)
        .filter_map(token)
        .collect()
}

/// Words that announce a count.
#[derive(Clone, Copy)]
struct CountLabel {
    outcome: usize,
    /// Typing errors away from the sample's label.
    distance: usize,
}

impl CountLabel {
    fn read(text: &[u8]) -> Option<Self> {
        let text = String::from_utf8_lossy(&text[text.len().saturating_sub(80)..]).to_lowercase();
        let line = text
            .lines()
            .rfind(|line| line.contains(char::is_alphabetic))?;
        let words: Vec<_> = line
            .split(|c: char| !c.is_alphabetic())
            .filter(|word| !word.is_empty())
            .collect();
        let outcome = words.iter().rev().find_map(|word| {
            let is = |stem, full: &str| {
                word.contains(stem) || strsim::osa_distance(word, full) <= full.len() / 3
            };
            [
                is("attack", "attacks"),
                is("defen", "defences"),
                is("draw", "draws") || *word == "ties",
            ]
            .iter()
            .position(|&named| named)
        })?;
        Some(Self {
            outcome,
            distance: strsim::osa_distance(&words.join(" "), &LABELS[outcome].to_lowercase()),
        })
    }
}

/// The nth count of each outcome belongs to the nth block, so the order of lines does not matter.
fn blocks(tokens: &[PrintedToken<'_>]) -> Vec<PrintedAnswer> {
    let mut known = HashMap::new();
    let labels: Vec<_> = tokens
        .iter()
        .map(|token| {
            *known
                .entry(token.before)
                .or_insert_with(|| CountLabel::read(token.before))
        })
        .collect();

    let mut columns = [const { Vec::new() }; 3];
    for (at, token) in tokens.iter().enumerate() {
        let (Some(label), Some(count)) = (labels[at], token.number.whole()) else {
            continue;
        };
        let percent = tokens.get(at + 1).filter(|next| {
            let is_adjacent = !next
                .before
                .iter()
                .any(|&byte| byte == b'\n' || byte.is_ascii_alphabetic());
            is_adjacent
                || next.has_percent_sign
                    && labels[at + 1].is_none_or(|next| next.outcome == label.outcome)
        });
        // Debugging lines name the outcomes too, but look less like the sample.
        let oddness = (
            !percent.is_some_and(|next| next.has_percent_sign),
            percent.is_none(),
            label.distance,
        );
        columns[label.outcome].push((oddness, count, percent.map(|next| next.number)));
    }
    for column in &mut columns {
        let least = column.iter().map(|entry| entry.0).min();
        column.retain(|entry| Some(entry.0) == least);
    }
    (0..columns.iter().map(Vec::len).min().unwrap_or(0))
        .map(|at| columns.each_ref().map(|column| column[at]))
        .map(|entries| PrintedAnswer {
            counts: entries.map(|entry| entry.1),
            percents: entries.map(|entry| entry.2),
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;
    use proptest::prelude::*;

    use super::*;
    use crate::fuzz::seeded;

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn no_slip_of_format_hides_a_count(
            counts in prop::collection::vec([-9..999_i64, 0..999, 0..999], 1..4),
            labels in ["Successful attacks|SUCCESFUL ATACKS|attacker wins", "Successful defenses|Defneces", "Draws|draw|Ties"],
            order in Just([0, 1, 2]).prop_shuffle(),
            (colon, comma, sign, end) in (" ?[:=] ?", ", ?| \\(", " ?%|", "\n\n?| |\r\n"),
            decimals in 0..7_usize,
            debug in "|Enter the seed: |DEBUG attacks=7 defences=8 draws=9\n|Simulating attacks...\n",
        ) {
            let mut text = String::new();
            for block in &counts {
                text += &format!("{debug}Seed: 1, number of simulations: 2{end}");
                for i in order {
                    text += &format!("{}{colon}{}{comma}{:.decimals$}{sign}{end}", labels[i], block[i], 35.0);
                }
            }
            let read = blocks(&tokens(text.as_bytes()));
            prop_assert_eq!(read.iter().map(|block| block.counts).collect_vec(), counts);
            let percent = Some(PrintedNumber { value: 35.0, decimals: decimals as i32 });
            prop_assert!(read.iter().all(|block| block.percents == [percent; 3]));
        }
    }
}
