//! Whether counts look like independent battles with given odds.
//!
//! A fair simulation is rejected with probability under 3 in 10 million: two tests of the totals at
//! [`TOTALS_RISK`] each, and four of the scatter at [`SCATTER_RISK`] in each tail.

use std::collections::BTreeMap;

use crate::reference::risk::battle::{Counts, total};

pub const TOTALS_RISK: f64 = 1e-7;
const SCATTER_RISK: f64 = 1e-8;
/// From here on, Pearson's statistic for a line is close to chi-square.
const FEWEST_BATTLES: i64 = 100;
/// Made-up noise may have the right size for one length of line, but seldom for three.
const BANDS: [std::ops::Range<i64>; 3] = [FEWEST_BATTLES..1_000, 1_000..5_000, 5_000..i64::MAX];
/// With fewer degrees of freedom between lines of one length, the seed's effect goes untested.
const LEAST_FREEDOM: usize = 16;

pub fn sum(lines: impl IntoIterator<Item = Counts>) -> Counts {
    lines
        .into_iter()
        .fold([0; 3], |sum, counts| [0, 1, 2].map(|i| sum[i] + counts[i]))
}

fn shares(counts: Counts) -> [f64; 3] {
    counts.map(|count| count as f64 / total(counts) as f64)
}

/// Rejects the true odds with probability at most `risk`, for any number of battles. By the
/// Chernoff-Hoeffding bound, each of an outcome's two tails has n·KL > t with probability under
/// e^-t.
pub fn totals_fit(counts: Counts, odds: Counts, risk: f64) -> bool {
    let term = |seen: f64, expected: f64| {
        if seen > 0.0 {
            seen * (seen / expected).ln()
        } else {
            0.0
        }
    };
    shares(counts)
        .into_iter()
        .zip(shares(odds))
        .all(|(seen, expected)| {
            total(counts) as f64 * (term(seen, expected) + term(1.0 - seen, 1.0 - expected))
                <= (6.0 / risk).ln()
        })
}

/// Pearson's statistic for the gap between a line's counts and the shares that `centre` has.
pub fn pearson(counts: Counts, centre: Counts, odds: Counts) -> f64 {
    let (seen, centre, odds) = (shares(counts), shares(centre), shares(odds));
    (0..3)
        .map(|i| (seen[i] - centre[i]).powi(2) / odds[i])
        .sum::<f64>()
        * total(counts) as f64
}

/// Chernoff's bound on either tail of chi-square: (x·e^(1-x))^(k/2), at x times its mean k.
fn is_plausible(statistic: f64, freedom: usize) -> bool {
    let ratio = statistic / freedom as f64;
    freedom == 0 || freedom as f64 / 2.0 * (ratio.ln() + 1.0 - ratio) >= SCATTER_RISK.ln()
}

/// Whether lines with different seeds scatter as much as chance would have them, and no more: about
/// the odds, and about the mean of the lines of their own length.
pub fn scatter_fits(lines: &[Counts], odds: Counts) -> bool {
    let about_odds = BANDS.iter().all(|band| {
        let within = || {
            lines
                .iter()
                .filter(|&&counts| band.contains(&total(counts)))
        };
        is_plausible(
            within().map(|&counts| pearson(counts, odds, odds)).sum(),
            2 * within().count(),
        )
    });

    let mut by_length: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for &counts in lines
        .iter()
        .filter(|&&counts| total(counts) >= FEWEST_BATTLES)
    {
        by_length.entry(total(counts)).or_default().push(counts);
    }
    let (mut statistic, mut freedom) = (0.0, 0);
    for group in by_length.values() {
        let mean = sum(group.iter().copied());
        statistic += group
            .iter()
            .map(|&counts| pearson(counts, mean, odds))
            .sum::<f64>();
        freedom += 2 * (group.len() - 1);
    }
    about_odds && freedom >= LEAST_FREEDOM && is_plausible(statistic, freedom)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::reference::risk::battle::BattleRules;

    /// Every result of a line of `n` battles, with its probability.
    fn distribution(n: i64, odds: Counts) -> Vec<(Counts, f64)> {
        let ln_factorial = |k: i64| (1..=k).map(|i| (i as f64).ln()).sum::<f64>();
        let results = (0..=n).flat_map(|a| (0..=n - a).map(move |d| [a, d, n - a - d]));
        let ln_term = |counts: Counts, i: usize| {
            counts[i] as f64 * shares(odds)[i].ln() - ln_factorial(counts[i])
        };
        results
            .map(|counts| {
                (
                    counts,
                    (ln_factorial(n) + (0..3).map(|i| ln_term(counts, i)).sum::<f64>()).exp(),
                )
            })
            .collect()
    }

    #[test]
    fn the_totals_reject_fair_counts_no_more_often_than_stated() {
        let odds = BattleRules::RIGHT.odds();
        for n in [45, 300] {
            let rejected = distribution(n, odds)
                .into_iter()
                .filter(|&(counts, _)| !totals_fit(counts, odds, TOTALS_RISK));
            let chance: f64 = rejected.map(|(_, chance)| chance).sum();
            assert!(
                chance > 0.0 && chance < TOTALS_RISK,
                "{chance} for {n} battles"
            );
        }
    }

    /// Convolves the exact distribution of the shortest lines, where chi-square is least true.
    #[test]
    fn the_scatter_rejects_fair_counts_no_more_often_than_stated() {
        const STEPS_PER_UNIT: f64 = 20.0;
        const STEPS: usize = 8_000;
        let odds = BattleRules::RIGHT.odds();
        let mut one_line = BTreeMap::new();
        for (counts, chance) in distribution(FEWEST_BATTLES, odds) {
            *one_line
                .entry((pearson(counts, odds, odds) * STEPS_PER_UNIT).round() as usize)
                .or_insert(0.0) += chance;
        }
        let mut sums = vec![1.0];
        for lines in 1..=48 {
            let mut next = vec![0.0; STEPS];
            for (step, chance) in &one_line {
                for (so_far, before) in sums.iter().enumerate() {
                    next[(so_far + step).min(STEPS - 1)] += before * chance;
                }
            }
            sums = next;
            let rejected = (0..STEPS)
                .filter(|&step| !is_plausible((step as f64).max(0.5) / STEPS_PER_UNIT, 2 * lines));
            let chance: f64 = rejected.map(|step| sums[step]).sum();
            assert!(chance < 2.0 * SCATTER_RISK, "{chance} for {lines} lines");
        }
    }
}
