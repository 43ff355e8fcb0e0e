//! The plainest rule that fits the inputs on which a program has been tried.

use std::cmp::Reverse;

use itertools::Itertools;

use super::properties::{Inputs, Property};

/// What a second property costs, besides its own cost.
const JOINING: u32 = 2;
/// A rule has to fit one more failure for each point of cost above this, or chance would offer one.
const PLAINEST: u32 = 3;

#[derive(Debug, Clone)]
pub struct Rule {
    pub words: String,
    pub holds: Inputs,
    /// Each half of an "or" without the other, or else all that it holds on.
    pub sides: Vec<Inputs>,
    pub is_pair: bool,
    /// Where it holds and another rule as plain does not, as between two thresholds.
    pub fringe: Inputs,
    /// The inputs of which its words give a value away.
    pub spelt_out: Inputs,
}

/// One that holds on no input that passed, and on at least half of those that failed. One that
/// holds on all of them is taken first, and then the plainest.
pub fn fitting(properties: &[Property], failed: Inputs, passed: Inputs) -> Option<Rule> {
    let useful = properties.iter().filter(|it| it.holds & failed != 0);
    // One that holds on no passed input needs no "and", and any other spoils an "or".
    let (clean, mut wide): (Vec<_>, Vec<_>) = useful.partition(|it| it.holds & passed == 0);
    wide.retain(|it| 2 * (it.holds & failed).count_ones() >= failed.count_ones());
    let singles = clean.iter().map(|&it| (it.holds, it.cost, it, None));
    let cost = |a: &Property, b: &Property| a.cost + b.cost + JOINING;
    let both = (wide.iter().copied().array_combinations())
        .map(|[a, b]| (a.holds & b.holds, cost(a, b), a, Some(("and", b))));
    let either = (clean.iter().copied().array_combinations())
        .map(|[a, b]| (a.holds | b.holds, cost(a, b), a, Some(("or", b))));
    let sound = singles.chain(both).chain(either);
    let sound = sound
        .filter(|it| it.0 & passed == 0)
        .filter(|&(holds, cost, ..)| {
            let explained = (holds & failed).count_ones();
            2 * explained >= failed.count_ones() && explained > cost.saturating_sub(PLAINEST)
        });
    let (holds, cost, first, second) = sound.clone().min_by_key(|&(holds, cost, ..)| {
        let missed = (failed & !holds).count_ones();
        let share = 20 * missed / failed.count_ones();
        (missed > 0, cost + share, Reverse(holds.count_ones()))
    })?;
    let words = match second {
        Some((joiner, second)) => format!("{} {joiner} {}", first.words, second.words),
        None => first.words.clone(),
    };
    let rivals = sound.filter(|it| it.1 == cost && it.0 & failed == holds & failed);
    let fringe = holds & !rivals.fold(holds, |shared, it| shared & it.0);
    let sides = match second {
        Some(("or", second)) => vec![first.holds & !second.holds, second.holds & !first.holds],
        _ => vec![holds],
    };
    Some(Rule {
        words,
        holds,
        sides,
        fringe,
        spelt_out: [Some(first), second.map(|it| it.1)]
            .into_iter()
            .flatten()
            .filter(|it| it.names_value)
            .fold(Inputs::ZERO, |all, it| all | it.holds),
        is_pair: second.is_some(),
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::fuzz::seeded;

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn a_rule_never_holds_on_an_input_that_passed(sets in prop::collection::vec(any::<u16>(), 1..30), failed: u16, tried: u16) {
            let properties: Vec<_> = sets.iter().map(|&it| Property { words: String::new(), cost: 1, holds: it.into(), names_value: false }).collect();
            let (failed, passed) = (Inputs::from(failed & tried), Inputs::from(!failed & tried));
            let rule = fitting(&properties, failed, passed);
            prop_assert!(rule.iter().all(|it| it.holds & passed == 0 && it.holds & failed != 0));
            if failed != 0 && sets.iter().any(|&it| Inputs::from(it & tried) == failed) {
                prop_assert_eq!(rule.map(|it| it.holds & failed), Some(failed));
            }
        }
    }
}
