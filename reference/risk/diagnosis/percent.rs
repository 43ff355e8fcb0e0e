//! How a program's percentages follow from its own counts, right or wrong.

use super::explanation::{Diagnosis, MistakeSet, shared};
use super::transcript::{PrintedAnswer, PrintedNumber, RiskTranscript};
use crate::reference::risk::battle::{BattleOutcome, total};
use crate::reference::risk::mistakes::Mistake::{self, FractionNotPercent, IntegerDivision};
use crate::reference::risk::output::percent;

type PercentFormula = fn(i64, i64) -> f64;

const WRONG_FORMULAS: [(PercentFormula, &[Mistake]); 6] = [
    (|k, n| (100 * k / n) as f64, &[IntegerDivision]),
    (|k, n| (k / n * 100) as f64, &[IntegerDivision]),
    (|k, n| (k * (100 / n)) as f64, &[IntegerDivision]),
    (|k, n| k as f64 / n as f64, &[FractionNotPercent]),
    (
        |k, n| (k / n) as f64,
        &[IntegerDivision, FractionNotPercent],
    ),
    (
        |k, n| (100 * k / n) as f64 / 100.0,
        &[IntegerDivision, FractionNotPercent],
    ),
];

/// Fewer rows could fit a formula by chance.
const FEWEST_ROWS: usize = 3;

struct PercentRow {
    block: PrintedAnswer,
    /// The line's count, the sum of the printed counts, one past the count, and the file's count so
    /// far.
    divisors: [i64; 4],
}

const SOUND_DIVISORS: &[usize] = &[0, 1];
const ANY_DIVISOR: &[usize] = &[0, 1, 2, 3];

pub fn explain(transcripts: &[RiskTranscript<'_>]) -> Diagnosis {
    let mut rows = Vec::new();
    for transcript in transcripts {
        let mut so_far = 0;
        for (line, block) in transcript.rows() {
            let count = i64::from(line.count);
            so_far += count;
            rows.push(PercentRow {
                block,
                divisors: [count, total(block.counts), count + 1, so_far],
            });
        }
    }
    if rows.len() < FEWEST_ROWS {
        return Diagnosis::default();
    }
    if rows
        .iter()
        .flat_map(|row| row.block.percents)
        .all(|printed| printed.is_some_and(|it| it.value == 0.0))
    {
        // An integer division is likely, but so is an int passed for `%f`.
        return Diagnosis {
            mistakes: [Mistake::PercentagesAllZero].into(),
            complete: true,
        };
    }
    // Column by column, since a cast may be missing from only one.
    let mistakes = (0..3)
        .filter_map(|column| explain_column(&rows, column, ANY_DIVISOR))
        .flatten()
        .collect();
    let complete = (0..3).all(|column| explain_column(&rows, column, SOUND_DIVISORS).is_some());
    Diagnosis { mistakes, complete }
}

fn explain_column(rows: &[PercentRow], column: usize, divisors: &[usize]) -> Option<MistakeSet> {
    let fits = |formula: PercentFormula| {
        divisors.iter().any(|&divisor| {
            rows.iter().all(|PercentRow { block, divisors }| {
                let is_right = |printed| {
                    rounds_to(
                        formula(block.counts[column], divisors[divisor]),
                        printed,
                        1.0,
                    )
                };
                divisors[divisor] == 0 || block.percents[column].is_some_and(is_right)
            })
        })
    };
    if fits(percent) {
        return Some([].into());
    }
    let wrong = WRONG_FORMULAS.iter().filter(|(formula, _)| fits(*formula));
    shared(wrong.map(|(_, mistakes)| mistakes.iter().copied().collect())).or_else(|| {
        (column == BattleOutcome::Draw as usize
            && rows.iter().all(|row| draws_are_the_rest(&row.block)))
        .then(MistakeSet::new)
    })
}

fn draws_are_the_rest(block: &PrintedAnswer) -> bool {
    let [Some(attacks), Some(defences), Some(draws)] = block.percents else {
        return false;
    };
    [100.0, 1.0]
        .iter()
        .any(|whole| rounds_to(whole - attacks.value - defences.value, draws, 3.0))
}

/// Allows for the error of `float`, and for `roundings` roundings to the printed decimals.
fn rounds_to(exact: f64, printed: PrintedNumber, roundings: f64) -> bool {
    let tolerance = roundings * 0.5 * 0.1_f64.powi(printed.decimals) + 2e-5 + 1e-6 * exact.abs();
    (exact - printed.value).abs() <= tolerance
}
