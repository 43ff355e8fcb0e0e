//! Judges dice from a stream that we cannot replay, by their odds.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use super::explanation::{Diagnosis, MistakeSet, shared};
use super::seeding::{self, Seeding};
use super::statistics::{TOTALS_RISK, pearson, scatter_fits, sum, totals_fit};
use super::tally::CountedRuns;
use super::variants::{RULES, streams};
use crate::reference::risk::battle::{BattleRules, Counts, total};
use crate::reference::risk::mistakes::Mistake;
use crate::reference::risk::simulation::Simulation;

/// Fewer battles cannot tell the known odds from each other, nor from their neighbours.
const FEWEST_BATTLES: i64 = 50_000;
/// Wrong rules are held to a closer fit than right ones: a miss costs only a name, and a loose fit
/// could give a false one.
const NAMING_RISK: f64 = 1e-2;

struct Odds {
    rules: BattleRules,
    mistakes: &'static MistakeSet,
    counts: Counts,
}

/// Broken sorts are too many and too alike to be known by their odds.
static KNOWN_ODDS: LazyLock<Vec<Odds>> = LazyLock::new(|| {
    let plain = RULES
        .iter()
        .filter(|(_, names)| names.len() <= 2 && !names.contains(&Mistake::PartlySortedDice));
    plain
        .map(|(rules, mistakes)| Odds {
            rules: *rules,
            mistakes,
            counts: rules.odds(),
        })
        .collect()
});

pub fn explain(right: Simulation, readings: &[CountedRuns<'_>]) -> Diagnosis {
    // Odds are too weak to show a fault in the bookkeeping that the sums do not force.
    let is_forced =
        |reading: &&CountedRuns<'_>| reading.mistakes.len() == readings[0].mistakes.len();
    let readings: Vec<_> = readings
        .iter()
        .filter(is_forced)
        .filter(|reading| !may_start_counting_at_one(reading))
        .collect();
    let Some(plainest) = readings.first() else {
        return Diagnosis::default();
    };
    let seeding = seeding::observe(plainest);

    let fits: Vec<_> = readings
        .iter()
        .flat_map(|reading| fitting_rules(reading, &seeding))
        .collect();
    let mut mistakes =
        shared(readings.iter().map(|reading| reading.mistakes.clone())).unwrap_or_default();
    let fewest = fits.iter().map(|(_, odds)| odds.mistakes.len()).min();
    let simplest = fits
        .iter()
        .map(|(_, odds)| odds.mistakes)
        .filter(|names| Some(names.len()) == fewest);
    mistakes.extend(shared(simplest.cloned()).unwrap_or_default());

    let complete = match (
        seeding,
        fits.iter()
            .find(|(_, odds)| odds.rules == BattleRules::RIGHT),
    ) {
        (Seeding::Faulty(of_seeding), _) => {
            mistakes.extend(of_seeding);
            !fits.is_empty()
        }
        (Seeding::ByLine, Some((reading, odds))) => {
            let is_fair = scatter_fits(&independent_lines(reading), odds.counts)
                && !draws_too_little(reading)
                && !shadows(right, reading, odds.counts);
            mistakes.extend(is_fair.then_some(Mistake::DifferentDiceStream));
            is_fair
        }
        (Seeding::ByLine, None) => !fits.is_empty(),
        (Seeding::Unknown, _) => false,
    };
    // Odds that fit two explanations leave no name, and so account for nothing.
    let names_the_rules = fits
        .iter()
        .any(|(_, odds)| odds.mistakes.is_subset(&mistakes));
    Diagnosis {
        mistakes,
        complete: complete && names_the_rules,
    }
}

/// Such a counter adds one to every line's total, as a battle too many does.
fn may_start_counting_at_one(reading: &CountedRuns<'_>) -> bool {
    reading.surplus > 0
        && (0..3).any(|outcome| reading.rows().all(|(_, counts)| counts[outcome] > 0))
}

/// Lines with one seed share their first battles, so only the longest is kept.
fn independent_lines(reading: &CountedRuns<'_>) -> Vec<Counts> {
    let mut rows: Vec<_> = reading.rows().collect();
    rows.sort_unstable();
    rows.into_iter()
        .map(|(line, counts)| (line.seed, counts))
        .collect::<BTreeMap<_, _>>()
        .into_values()
        .collect()
}

fn fitting_rules<'a>(
    reading: &'a CountedRuns<'a>,
    seeding: &Seeding,
) -> Vec<(&'a CountedRuns<'a>, &'static Odds)> {
    let repeats_battles = [Mistake::SeededEverySimulation, Mistake::SameBattleRepeated];
    let lines = match seeding {
        Seeding::ByLine => independent_lines(reading),
        Seeding::Faulty(mistakes)
            if repeats_battles
                .iter()
                .any(|mistake| mistakes.contains(mistake)) =>
        {
            vec![]
        }
        // Any two lines may have had the same dice.
        _ => reading
            .rows()
            .map(|(_, counts)| counts)
            .max_by_key(|&counts| total(counts))
            .into_iter()
            .collect(),
    };
    let all = sum(lines.iter().copied());
    if total(all) < FEWEST_BATTLES {
        return Vec::new();
    }
    // One battle miscounted on each line vanishes in the totals, but not among lines of one battle.
    let single = sum(lines.into_iter().filter(|&counts| total(counts) == 1));
    let rolls = |dice: u64| {
        reading
            .runs
            .iter()
            .all(|run| !run.finished || run.trace.rand_calls == dice * run.battles())
    };
    let ruled_out_by_trace = |rules: BattleRules| rolls(if rules.third_die { 4 } else { 5 });

    let fits = |odds: &&Odds| {
        let risk = if odds.mistakes.is_empty() {
            TOTALS_RISK
        } else {
            NAMING_RISK
        };
        totals_fit(all, odds.counts, risk)
            && totals_fit(single, odds.counts, TOTALS_RISK)
            && (odds.mistakes.is_empty() || !ruled_out_by_trace(odds.rules))
    };
    KNOWN_ODDS
        .iter()
        .filter(fits)
        .map(|odds| (reading, odds))
        .collect()
}

/// Noise of just the right size passes for a simulation, but takes few calls of `rand` to make.
fn draws_too_little(reading: &CountedRuns<'_>) -> bool {
    reading
        .runs
        .iter()
        .any(|run| (1..run.battles()).contains(&run.trace.rand_calls))
}

/// Whether the counts stay so close to those of a known stream that the dice must be the same. Then
/// the program has a rare fault in its rules, too small to move the odds.
fn shadows(right: Simulation, reading: &CountedRuns<'_>, odds: Counts) -> bool {
    // Independent lines lie 4 apart on average.
    const CLOSEST_GAP: f64 = 0.4;
    // Throwing away a few draws, to make a die exactly even, stays close too and is no fault.
    if reading
        .runs
        .iter()
        .any(|run| run.trace.rand_calls > 5 * run.battles())
    {
        return false;
    }
    let short: Vec<_> = reading
        .rows()
        .filter(|(line, _)| (100..=2_000).contains(&line.count))
        .take(40)
        .collect();
    // Nor is it a fault that the many ways to scale a die differ on a few draws.
    streams(right.stream.rand)
        .filter(|stream| !stream.scaled)
        .any(|stream| {
            let known = Simulation { stream, ..right };
            let gap: f64 = short
                .iter()
                .map(|&(line, counts)| pearson(counts, known.counts(line), odds))
                .sum();
            gap <= CLOSEST_GAP * short.len() as f64
        })
}
