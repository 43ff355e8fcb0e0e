//! The rubric as it is written. The doc comments become the JSON Schema's descriptions.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

use super::compare::CompareKeys;
use super::rules::RuleKeys;
use super::toml_file::{At, OneOrMany, Paths, TomlNumber};
use crate::games::keys::GameKeys;
use crate::lab::Rand;
use crate::model::{AttemptRule, Cause, Hints, ResultsFormat};

/// A labgrade rubric. Paths are relative to it.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "labgrade rubric")]
pub struct RubricKeys {
    /// The version of this file's format: 1.
    #[serde(rename = "format")]
    pub _format: Option<u32>,
    /// A short name for the lab.
    pub name: At<String>,
    /// The name in reports and gradebooks. By default, `name`.
    pub title: Option<String>,
    /// What a student hands in: a name, a pattern such as "src/*.c", or a list of them. With a
    /// folder or a Makefile in it, the whole project is taken.
    pub file: Option<Paths>,
    /// In place of `file` and cases: the programs of a lab that asks for several.
    #[serde(default, rename = "part")]
    pub parts: Vec<PartKeys>,
    /// Full marks. By default 100.
    pub points: TomlNumber,
    /// The model solution, which gives the expected output: its files in C, C++, Rust or Python,
    /// a script, or "builtin:NAME".
    pub reference: Option<Paths>,
    /// Other correct solutions. A case on which one of them fails is unfair.
    #[serde(default)]
    pub also_correct: Vec<Paths>,
    /// How much a student is told of where their program is wrong. By default "line".
    pub hints: Option<At<Hints>>,
    #[serde(default)]
    pub build: BuildKeys,
    #[serde(default)]
    pub run: RunKeys,
    #[serde(default)]
    pub compare: CompareKeys,
    #[serde(default)]
    pub marks: MarksKeys,
    /// One set of cases as `[cases]`, or several as `[[cases]]`.
    pub cases: Option<At<OneOrMany<SetKeys>>>,
    pub game: Option<At<GameKeys>>,
    /// Rules on the source, such as "no loops in this function".
    #[serde(default, rename = "rule")]
    pub rules: Vec<RuleKeys>,
    /// What a finding costs or earns, by its name. With `program`, a known mistake of your own.
    #[serde(default)]
    #[schemars(with = "BTreeMap<String, FindingKeys>")]
    pub findings: BTreeMap<At<String>, FindingKeys>,
    /// Criteria that are marked by hand.
    #[serde(default)]
    pub manual: Vec<ManualKeys>,
    #[serde(default)]
    pub late: LateKeys,
    /// Which attempt counts, where a download holds several. By default "last".
    #[serde(default)]
    pub attempts: AttemptRule,
}

/// One program of a lab that asks for several.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PartKeys {
    /// The part's own rubric, or the folder that holds it.
    pub rubric: At<String>,
}

/// How programs are compiled.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct BuildKeys {
    /// A command on PATH, or a path. By default "gcc", or "g++" if `file` is C++.
    pub compiler: Option<String>,
    /// By default ["-Wall"]. The maths library is always linked.
    pub flags: Option<Paths>,
    /// In place of the compiler's own command line, such as ["make", "speller"].
    pub command: Option<Paths>,
    /// The file that `command` makes.
    pub program: Option<At<String>>,
    /// Your files or folders that every program gets: sources, headers and data. They keep their
    /// folders, and replace a student's copies.
    pub provided: Option<Paths>,
    /// Pins `rand()` and `RAND_MAX` to those of one C library.
    pub rand: Option<Rand>,
    /// Library functions that a program may not use.
    #[serde(default)]
    pub forbid: Vec<At<String>>,
    /// The only functions of the C library that a program may use.
    pub allow: Option<At<Vec<At<String>>>>,
    /// Library functions that a program has to use.
    #[serde(default)]
    pub require: Vec<At<String>>,
}

/// How a program is run on each case.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RunKeys {
    /// The file that the program reads its input from. By default it reads standard input.
    pub input: Option<At<String>>,
    /// Files that the program has to write, by name or by a pattern such as "*.jpg".
    pub writes: Option<Paths>,
    /// Seconds of CPU time. By default 2.
    pub time: TomlNumber,
    /// Megabytes of memory. By default 256.
    pub memory: TomlNumber,
    /// Megabytes of output. By default 1, or twice the expected output if that is more.
    pub output: TomlNumber,
    /// Processes and threads at once, the first included. By default 1, or 16 with `may_run`.
    pub processes: TomlNumber,
    /// Programs of this machine that a submission may start, such as "ls" or "/bin/echo".
    #[serde(default)]
    pub may_run: Vec<String>,
    /// Checks to make on every program, not only on failing ones. A price for its finding turns one on too.
    #[serde(default)]
    pub checks: Vec<At<Check>>,
    /// What counts as a leak. By default "all".
    pub leaks: Option<At<Leaks>>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Leaks {
    /// Every block that is not freed, and every file that is not closed.
    #[default]
    All,
    /// Only blocks that nothing points to.
    Lost,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Check {
    /// AddressSanitizer and UBSan: the findings `memory-error` and `undefined-behaviour`.
    Sanitizers,
    /// The finding `uninitialised-memory`.
    Uninitialised,
    /// The finding `memory-leak`.
    Leaks,
    /// ThreadSanitizer: the finding `data-race`.
    Races,
}

/// What is given and taken.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct MarksKeys {
    /// Points for a build without warnings. By default 0.
    pub no_warnings: TomlNumber,
    /// The share of a case lost for right values in the wrong format. By default 0.1.
    pub format_cost: TomlNumber,
    /// The share lost of what a program earned before it crashed or met a limit. By default 0.25.
    pub crash_cost: TomlNumber,
    /// Whether a wrong answer earns for the values that are right. By default true.
    pub partial_credit: Option<bool>,
}

/// A set of cases, from one of `dir`, `unit`, `command`, `generator`, or `pattern` and `args`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SetKeys {
    /// By default "hidden" or "public".
    pub name: Option<At<String>>,
    /// A folder of CASE.in and CASE.out files, or of CASE folders.
    pub dir: Option<At<String>>,
    /// With `dir`: your C file with a `main`, which stands in for the student's. It is compiled as
    /// if it stood at the end of their sources.
    pub driver: Option<At<String>>,
    /// Your C file of unit tests. Each `void test_NAME(void)` in it is a case called NAME.
    pub unit: Option<At<String>>,
    /// Your own command, such as ["sh", "test.sh"]. It runs beside the student's files, the provided
    /// ones and the built program.
    pub command: Option<Paths>,
    /// How `command` says how it went, on standard output. By default "exit".
    pub results: Option<At<ResultsFormat>>,
    /// More of your files or folders for `command`, besides those that it names.
    pub files: Option<Paths>,
    /// The input, with {1..9}, {a|b} and the like where it varies.
    pub pattern: Option<At<String>>,
    /// The command-line arguments, as a pattern.
    pub args: Option<At<String>>,
    /// Your program or script, run as `generator SEED NUMBER`, which prints one input; or
    /// "builtin:NAME".
    pub generator: Option<Paths>,
    /// How many cases to generate. By default 20.
    pub count: TomlNumber,
    /// By default true. Students see public cases in full, and `check` runs them.
    pub hidden: Option<bool>,
    /// The set's marks. Sets without it share what is left, equally by case.
    pub points: TomlNumber,
    /// Extra credit: its `points` come on top of full marks.
    pub extra: Option<At<bool>>,
    /// Keys of `[compare]` that differ for these cases.
    pub compare: Option<CompareKeys>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FindingKeys {
    /// A wrong solution. A student whose program behaves like it gets this finding.
    pub program: Option<Paths>,
    /// What the student is told.
    pub feedback: Option<String>,
    /// The least share that a wrong answer earns when this mistake explains it.
    pub credit: TomlNumber,
    /// Points taken off.
    pub deduct: TomlNumber,
    /// The most points that a program with this finding gets.
    pub cap: TomlNumber,
    /// Only for one-change-away: the fewest points that such a program gets.
    pub floor: TomlNumber,
}

/// A criterion that is marked by hand, in `labgrade review` or a spreadsheet.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ManualKeys {
    /// Its name in reports, and its column in a spreadsheet of marks.
    pub name: At<String>,
    /// Its share of the lab's points.
    pub points: At<f64>,
    /// What you expect to say often. Each is one key in `labgrade review`.
    #[serde(default)]
    pub remarks: Vec<RemarkKeys>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RemarkKeys {
    /// What the student reads.
    pub text: At<String>,
    /// Points taken off the criterion. By default 0.
    pub cost: TomlNumber,
}

/// What lateness costs.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct LateKeys {
    /// With its zone, as in "2005-03-02T23:59:59[Asia/Singapore]".
    pub deadline: Option<At<String>>,
    /// Minutes after the deadline that are not late. By default 0.
    pub grace_minutes: TomlNumber,
    /// Points taken off for each calendar day. By default 0.
    pub points_per_day: TomlNumber,
    /// The percentage of the mark earned that is taken off for each calendar day. By default 0.
    pub percent_per_day: TomlNumber,
    /// Work that is more than this many days late gets 0.
    pub zero_after_days: Option<At<u32>>,
    /// The most that the days take off together, as a percentage of the mark earned.
    pub max_percent: TomlNumber,
}

impl FindingKeys {
    pub fn price(&self) -> Option<&At<f64>> {
        self.deduct.as_ref().or(self.cap.as_ref())
    }
}

impl RubricKeys {
    pub fn has_extra_credit(&self) -> bool {
        self.sets()
            .any(|set| set.extra.as_ref().is_some_and(|extra| **extra))
    }

    /// Those that a price turns on, each with that price.
    pub fn priced_checks(&self) -> impl Iterator<Item = (Check, &At<f64>)> {
        self.findings.iter().filter_map(|(name, keys)| {
            let check = match Cause::named(name)? {
                Cause::MemoryLeak => Check::Leaks,
                Cause::MemoryError | Cause::UndefinedBehaviour => Check::Sanitizers,
                Cause::UninitialisedMemory => Check::Uninitialised,
                Cause::DataRace => Check::Races,
                _ => return None,
            };
            Some((check, keys.price()?))
        })
    }

    pub fn sets(&self) -> impl Iterator<Item = &SetKeys> + Clone {
        self.cases.iter().flat_map(|table| &table.0)
    }
}
