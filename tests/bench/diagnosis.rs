//! How many mistakes in generated Risk programs get their names, and how many names are false.
//!
//! `cargo bench --bench diagnosis [-- SEED]`

#[path = "../common/mod.rs"]
mod common;
#[path = "../risk/programs.rs"]
mod programs;

use common::Desk;
use programs::{Author, GROUPS, OTHER_FAULTS, SLIPS, STREAM, band, is_lab_name, named_faults};

/// These leave the dice and their seeding right, so another stream is still named beside them.
const BESIDE_STREAM: [&str; 9] = [
    "blank-last-line",
    "one-too-few",
    "percent-never-set",
    "counts-not-reset",
    "one-simulation-too-many",
    "last-line-twice",
    "fixed-line-count",
    "integer-division",
    "fraction-not-percent",
];

struct Program {
    kind: &'static str,
    faults: Vec<&'static str>,
    source: String,
}

impl Program {
    /// The names that are true of it.
    fn names(&self) -> Vec<&'static str> {
        let is_sound = self
            .faults
            .iter()
            .all(|fault| *fault == STREAM || BESIDE_STREAM.contains(fault));
        let name = |&fault: &&'static str| match OTHER_FAULTS.iter().find(|other| other.0 == fault)
        {
            Some(other) => other.1,
            None => (fault != STREAM || is_sound).then_some(fault),
        };
        self.faults.iter().filter_map(name).collect()
    }

    fn band(&self) -> Option<std::ops::RangeInclusive<f64>> {
        match (self.kind, &self.faults[..]) {
            ("correct", _) => Some(100.0..=100.0),
            ("slip only", _) => Some(85.0..=95.0),
            ("alone" | "another stream", [fault]) => Some(band(fault)),
            _ => None,
        }
    }
}

fn class(seed: u64) -> Vec<Program> {
    let mut author = Author::new(seed);
    let named: Vec<_> = named_faults().collect();
    let mut plans = Vec::new();
    plans.extend((0..12).map(|_| ("correct", vec![], None)));
    plans.extend(SLIPS.map(|slip| ("slip only", vec![], Some(slip))));
    plans.extend(
        named
            .repeat(3)
            .into_iter()
            .map(|fault| ("alone", vec![fault], None)),
    );
    plans.extend(
        named
            .repeat(3)
            .into_iter()
            .map(|fault| ("under a slip", vec![fault], Some(author.pick(&SLIPS)))),
    );
    plans.extend((0..30).map(|_| ("another stream", vec![STREAM], None)));
    for (at, group) in GROUPS.iter().enumerate() {
        for other in &GROUPS[..at] {
            if group == &[STREAM] {
                plans.extend(
                    other
                        .repeat(3)
                        .into_iter()
                        .map(|fault| ("on another stream", vec![fault, STREAM], None)),
                );
            } else {
                plans.extend((0..2).map(|_| {
                    (
                        "two at a time",
                        vec![author.pick(group), author.pick(other)],
                        None,
                    )
                }));
            }
        }
    }
    for (fault, _) in OTHER_FAULTS {
        plans.extend(
            [vec![fault], vec![fault], vec![fault, STREAM]]
                .map(|faults| ("other faults", faults, None)),
        );
    }
    let program = |(kind, faults, slip): (_, Vec<_>, Option<_>)| Program {
        kind,
        source: author.write(&faults, slip.unwrap_or_default()),
        faults,
    };
    plans.into_iter().map(program).collect()
}

#[derive(Default)]
struct Score {
    programs: usize,
    names: usize,
    found: usize,
    false_names: usize,
    off_band: usize,
}

fn main() {
    let seed = std::env::args()
        .find_map(|arg| arg.parse().ok())
        .unwrap_or(1);
    let class = class(seed);
    let desk = Desk::new();
    for (id, program) in class.iter().enumerate() {
        desk.write(&format!("class/p{id}/risk.c"), &program.source);
    }
    desk.run(&[
        "gen",
        "risk",
        "--out",
        "hidden",
        "--seed",
        &seed.to_string(),
    ])
    .exits(0);
    let marks = desk.grade("risk", "class", &["--tests", "hidden"]);

    let mut scores: Vec<(&str, Score)> = vec![("all", Score::default())];
    for (id, program) in class.iter().enumerate() {
        let id = format!("p{id}");
        assert_eq!(marks.status(&id), "graded", "{}", program.source);
        let (names, mark) = (program.names(), marks.score(&id));
        let given: Vec<_> = marks
            .findings(&id)
            .into_iter()
            .filter(|finding| is_lab_name(finding))
            .collect();
        let found = given.iter().filter(|name| names.contains(name)).count();
        // Without a trace of the seeding, this vaguer name is the true one. It counts as a miss.
        let is_vaguer =
            |name| name == "same-battle-repeated" && names.contains(&"seeded-every-simulation");
        let false_names = given
            .iter()
            .filter(|name| !names.contains(name) && !is_vaguer(**name))
            .count();
        let off_band = program.band().is_some_and(|band| !band.contains(&mark));
        if found < names.len().max(given.len()) || off_band {
            eprintln!(
                "{id} ({}) has {:?}, and got {given:?} and {mark} marks",
                program.kind, program.faults
            );
        }
        if false_names > 0 || off_band {
            eprintln!("{}", program.source);
        }
        if scores.iter().all(|(kind, _)| *kind != program.kind) {
            scores.insert(scores.len() - 1, (program.kind, Score::default()));
        }
        for (_, score) in scores
            .iter_mut()
            .filter(|(kind, _)| [program.kind, "all"].contains(kind))
        {
            score.programs += 1;
            score.names += names.len();
            score.found += found;
            score.false_names += false_names;
            score.off_band += usize::from(off_band);
        }
    }

    println!("| programs | how many | mistakes named | false names | marks off their band |");
    println!("| --- | --- | --- | --- | --- |");
    for (
        kind,
        Score {
            programs,
            names,
            found,
            false_names,
            off_band,
        },
    ) in &scores
    {
        let share = 100.0 * *found as f64 / *names as f64;
        let named = if *names == 0 {
            "none to name".into()
        } else {
            format!("{found} of {names} ({share:.1}%)")
        };
        println!("| {kind} | {programs} | {named} | {false_names} | {off_band} |");
    }
}
