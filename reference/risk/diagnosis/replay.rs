//! Finds the smallest sets of mistakes under which the reference gives a program's very counts.

use super::explanation::{Diagnosis, MistakeSet, shared};
use super::seeding;
use super::tally::{AnsweredRun, CountedRuns};
use super::variants::{RULES, streams};
use crate::lab::Rand;
use crate::reference::risk::battle::{BattleRules, Counts, total};
use crate::reference::risk::input::InputLine;
use crate::reference::risk::mistakes::Mistake;
use crate::reference::risk::simulation::{Every, Seed, Simulation};

/// Mistakes at one time, another stream counting as one.
const MOST_DEPARTURES: usize = 3;
/// A guess is tried on the lines within this many battles of the start of each run.
const OPENING_BATTLES: i64 = 8_000;
/// With some ten thousand guesses, a match by chance is then rarer than one in a million.
const FEWEST_BITS: u32 = 34;

pub fn explain(
    right: Simulation,
    readings: &[CountedRuns<'_>],
    must_check_all: impl Fn(&MistakeSet) -> bool,
) -> Option<Diagnosis> {
    let readings: Vec<_> = readings
        .iter()
        .filter(|reading| evidence_bits(reading) >= FEWEST_BITS)
        .collect();
    (0..=MOST_DEPARTURES).find_map(|departures| {
        let matches: Vec<_> = readings
            .iter()
            .flat_map(|reading| matches(right, reading, departures))
            .collect();
        let mistakes = shared(matches.iter().map(|found| found.mistakes.clone()))?;
        let complete = must_check_all(&mistakes);
        let holds = !complete
            || matches
                .iter()
                .any(|found| reproduces(found.guess, found.reading, i64::MAX));
        Some(holds.then_some(Diagnosis { mistakes, complete }))
    })?
}

struct SimulationFit<'a> {
    guess: Simulation,
    reading: &'a CountedRuns<'a>,
    mistakes: MistakeSet,
}

/// The guesses with this many departures from the handout that reproduce the opening of every run.
fn matches<'a>(
    right: Simulation,
    reading: &'a CountedRuns<'a>,
    departures: usize,
) -> Vec<SimulationFit<'a>> {
    // Without the pinned generator, a program has a copy of its own or glibc's `random()`.
    let other =
        (!reading.uses_pinned_rand() && right.stream.rand != Rand::Glibc).then_some(Rand::Glibc);
    let seedings = seeding::candidates(reading);
    let mut found = Vec::new();
    for stream in [right.stream.rand]
        .into_iter()
        .chain(other)
        .flat_map(streams)
    {
        let is_other = stream != right.stream;
        for &(every, seed, ref of_seeding) in &seedings {
            let so_far = reading.mistakes.len() + usize::from(is_other) + of_seeding.len();
            for &(rules, ref of_rules) in RULES
                .iter()
                .filter(|(_, names)| so_far + names.len() == departures)
            {
                let guess = Simulation {
                    rules,
                    stream,
                    every,
                    seed,
                    surplus: reading.surplus,
                };
                if reproduces(guess, reading, OPENING_BATTLES) {
                    let mut mistakes = &(&reading.mistakes | of_seeding) | of_rules;
                    if is_other
                        && (rules, every, seed) == (BattleRules::RIGHT, Every::Line, Seed::OfLine)
                    {
                        mistakes.insert(Mistake::DifferentDiceStream);
                    }
                    found.push(SimulationFit {
                        guess,
                        reading,
                        mistakes,
                    });
                }
            }
        }
    }
    found
}

fn reproduces(guess: Simulation, reading: &CountedRuns<'_>, battles: i64) -> bool {
    reading.runs.iter().all(|run| {
        let rows = &run.rows[..rows_within(run, battles)];
        guess
            .run(rows.iter().map(|row| row.0))
            .eq(rows.iter().map(|row| row.1))
    })
}

fn rows_within(run: &AnsweredRun<'_>, mut battles: i64) -> usize {
    let fits = |&&(_, counts): &&(InputLine, Counts)| {
        // A line whose battles all ended one way is one battle repeated, if anything that we know.
        battles -= if counts.contains(&total(counts)) {
            1
        } else {
            total(counts)
        };
        battles >= 0
    };
    run.rows.iter().take_while(fits).count()
}

/// Roughly, how unlikely an unrelated guess is to reproduce the openings.
fn evidence_bits(reading: &CountedRuns<'_>) -> u32 {
    let mut bits = 0;
    let mut one_sided = [0; 3];
    for &(_, counts) in reading
        .runs
        .iter()
        .flat_map(|run| &run.rows[..rows_within(run, OPENING_BATTLES)])
    {
        match counts.iter().position(|&count| count == total(counts)) {
            Some(outcome) => one_sided[outcome] += 1,
            None => bits += total(counts).ilog2(),
        }
    }
    // Lines that all end one way fit a great many broken programs.
    one_sided.sort_unstable();
    bits + one_sided[0] + one_sided[1]
}
