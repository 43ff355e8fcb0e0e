//! What a program's counts depend on: each line's seed, or something else.

use std::collections::{BTreeMap, BTreeSet};

use super::explanation::{MistakeSet, those_of};
use super::tally::{AnsweredRun, CountedRuns};
use crate::reference::risk::battle::total;
use crate::reference::risk::mistakes::Mistake;
use crate::reference::risk::simulation::{Every, Seed};

/// `time()` has been past this since 2001, and no seed of the lab's comes near it.
const RECENT_TIME: u32 = 1_000_000_000;
/// Two unrelated lines of this many battles seldom have the same counts.
const TELLING_COUNT: u32 = 100;

/// The ways of seeding that the trace allows, with their names.
pub fn candidates(reading: &CountedRuns<'_>) -> Vec<(Every, Seed, MistakeSet)> {
    let mut wrong_seeds = vec![(Seed::OfFirstLine, Mistake::SeededOnce)];
    if let Some(&seed) = reading.traces().find_map(|trace| trace.seeds.last()) {
        let is_time = seed >= RECENT_TIME && reads_clock(reading);
        wrong_seeds.push((
            Seed::Constant(seed),
            if is_time {
                Mistake::SeededByClock
            } else {
                Mistake::SeedIgnored
            },
        ));
    }
    let mut all = vec![
        (Every::Line, Seed::OfLine, [].into()),
        (
            Every::Battle,
            Seed::OfLine,
            [repeated_battle(reading)].into(),
        ),
    ];
    for (seed, mistake) in wrong_seeds {
        all.extend([Every::Run, Every::Line].map(|every| (every, seed, [mistake].into())));
    }
    if may_be_unseeded(reading) {
        all.push((Every::Run, Seed::Never, [Mistake::NeverSeeded].into()));
    }
    all
}

pub enum Seeding {
    /// Each line's counts depend on that line, and on nothing else.
    ByLine,
    Faulty(MistakeSet),
    Unknown,
}

/// Judges the seeding of any generator, by comparing lines and runs with each other.
pub fn observe(reading: &CountedRuns<'_>) -> Seeding {
    let by_clock = seeds_with_time(reading);
    if reseeds_each_battle(reading) || is_one_sided(reading) {
        return Seeding::Faulty(those_of([
            (true, repeated_battle(reading)),
            (by_clock, Mistake::SeededByClock),
        ]));
    }
    let mistake = if by_clock {
        Mistake::SeededByClock
    } else if twins_agree(reading, false) {
        ignored_seeds(reading)
    } else if twins_agree(reading, true) {
        Mistake::SeededOnce
    } else if repeated_lines_agree(reading) {
        // The clock is pinned, so a seed that is mixed with it would look sound here.
        let seeds_from_file = |run: &AnsweredRun<'_>| run.trace.seeds.contains(&run.rows[0].0.seed);
        let may_mix_in_clock = reads_clock(reading) && !reading.runs.iter().all(seeds_from_file);
        return if may_mix_in_clock {
            Seeding::Unknown
        } else {
            Seeding::ByLine
        };
    } else if reading.uses_pinned_rand() && may_be_unseeded(reading) {
        Mistake::NeverSeeded
    } else {
        return Seeding::Unknown;
    };
    Seeding::Faulty([mistake].into())
}

fn reads_clock(reading: &CountedRuns<'_>) -> bool {
    reading.traces().any(|trace| trace.clock_calls > 0)
}

fn seeds_with_time(reading: &CountedRuns<'_>) -> bool {
    let earliest = reading.traces().flat_map(|trace| &trace.seeds).min();
    reads_clock(reading) && earliest.is_some_and(|&seed| seed >= RECENT_TIME)
}

/// Calls of `srand` say nothing about a generator other than `rand`.
fn may_be_unseeded(reading: &CountedRuns<'_>) -> bool {
    !reading.uses_pinned_rand() || reading.traces().all(|trace| trace.srand_calls == 0)
}

fn reseeds_each_battle(reading: &CountedRuns<'_>) -> bool {
    let mut long = reading
        .runs
        .iter()
        .filter(|run| run.finished && run.battles() >= 20 * run.rows.len() as u64);
    long.any(|run| 2 * run.trace.srand_calls >= run.battles())
}

/// Dice that are rolled once, before the loop, give the same counts as seeding within it.
fn repeated_battle(reading: &CountedRuns<'_>) -> Mistake {
    if reseeds_each_battle(reading) {
        Mistake::SeededEverySimulation
    } else {
        Mistake::SameBattleRepeated
    }
}

fn is_one_sided(reading: &CountedRuns<'_>) -> bool {
    reading.rows().any(|(line, _)| line.count >= TELLING_COUNT)
        && reading
            .rows()
            .all(|(_, counts)| counts.contains(&total(counts)))
}

/// Why no seed makes a difference.
fn ignored_seeds(reading: &CountedRuns<'_>) -> Mistake {
    // A generator that is left alone runs on from line to line.
    let runs_on = reading.runs.iter().any(|run| {
        run.rows
            .windows(2)
            .any(|pair| pair[0].0.count == pair[1].0.count && pair[0].1 != pair[1].1)
    });
    if !reading.uses_pinned_rand() && reads_clock(reading) {
        Mistake::SeededByClock
    } else if runs_on && may_be_unseeded(reading) {
        Mistake::NeverSeeded
    } else {
        Mistake::SeedIgnored
    }
}

/// Whether some runs differ only in their seeds, the first seed included or not, and all such
/// agree.
fn twins_agree(reading: &CountedRuns<'_>, same_first_seed: bool) -> bool {
    let are_twins = |one: &AnsweredRun<'_>, other: &AnsweredRun<'_>| {
        let pairs = || {
            one.rows
                .iter()
                .zip(&other.rows)
                .map(|(one, other)| (one.0, other.0))
        };
        (one.rows[0].0.seed == other.rows[0].0.seed) == same_first_seed
            && pairs().all(|(one, other)| one.count == other.count)
            && pairs()
                .filter(|(one, other)| one.seed != other.seed && one.count >= TELLING_COUNT)
                .count()
                >= 3
    };
    let runs = &reading.runs;
    let pairs = (0..runs.len()).flat_map(|i| runs[..i].iter().map(move |other| (&runs[i], other)));
    let mut twins = pairs
        .filter(|(one, other)| are_twins(one, other))
        .peekable();
    twins.peek().is_some()
        && twins.all(|(one, other)| one.rows.iter().zip(&other.rows).all(|(a, b)| a.1 == b.1))
}

/// Whether some line stands at two places, and every line gives the same counts wherever it stands.
fn repeated_lines_agree(reading: &CountedRuns<'_>) -> bool {
    let mut seen: BTreeMap<_, (BTreeSet<_>, BTreeSet<_>)> = BTreeMap::new();
    for (place, &(line, counts)) in reading
        .runs
        .iter()
        .flat_map(|run| run.rows.iter().enumerate())
    {
        let (places, results) = seen.entry(line).or_default();
        places.insert(place);
        results.insert(counts);
    }
    seen.iter()
        .any(|(line, (places, _))| line.count >= TELLING_COUNT && places.len() > 1)
        && seen.values().all(|(_, results)| results.len() == 1)
}
