//! A rubric once it is validated: all that the other modules know of a lab.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use jiff::{SignedDuration, ZonedDateTime};
use serde::{Deserialize, Serialize};

use super::build_rules::BuildRules;
use super::capabilities::LabShape;
use super::compare::CompareRules;
use super::folder::LabFolder;
use super::keys::{self, Check, Leaks};
use super::paths::is_pattern;
use super::pattern::Pattern;
use super::staff_program::StaffProgram;
use crate::error::{Error, Result};
use crate::games::rules::GameRules;
use crate::lab::{BatchLab, Rand};
use crate::model::{
    AttemptRule, Case, CaseLabel, Digest, FileKind, Harness, Hints, Input, Limits, ManualRule,
    NamedFile, Points, TestCommand, base_name, is_project,
};

/// The name of the rubric within a lab's folder.
pub const FILE_NAME: &str = "rubric.toml";

#[derive(Clone)]
pub struct Rubric {
    pub path: PathBuf,
    pub folder: LabFolder,
    /// Changes with the rubric's text, and with any program that it names.
    pub digest: Digest,
    /// The same, without the keys that only give marks.
    pub digest_without_marks: Digest,
    /// The paths of those programs, and of the provided files, as the rubric spells them.
    pub named_files: Vec<String>,
    pub name: String,
    pub title: String,
    pub wanted: Vec<String>,
    pub points: Points,
    pub reference: Option<Reference>,
    pub also_correct: Vec<StaffProgram>,
    pub hints: Hints,
    /// No set has a `hidden` key or is generated, so a student may be shown one failed case.
    pub draws_no_line: bool,
    pub shape: LabShape,
    pub build: BuildRules,
    pub run: RunRules,
    pub compare: CompareRules,
    pub marks: MarkRules,
    pub task: Task,
    pub findings: BTreeMap<String, FindingRule>,
    /// In a lab of parts, only those that are for the whole.
    pub manual: Vec<ManualRule>,
    pub late: LateRules,
    pub attempts: AttemptRule,
}

/// How a lab's programs are exercised.
#[derive(Clone)]
pub enum Task {
    /// One program, which turns each case's input into an output.
    Batch(Vec<CaseSet>),
    /// One program, which plays against reference players.
    Game(GameRules),
    /// Several programs, each with its own rubric.
    Parts(Vec<Rubric>),
}

impl Rubric {
    /// The built-in lab that is the reference, if one is.
    pub fn built_in(&self) -> Option<Box<dyn BatchLab>> {
        match self.reference {
            Some(Reference::BuiltIn(make)) => Some(make(self.build.rand?)),
            _ => None,
        }
    }

    /// Empty but in a batch lab.
    pub fn sets(&self) -> &[CaseSet] {
        match &self.task {
            Task::Batch(sets) => sets,
            _ => &[],
        }
    }

    pub fn game(&self) -> Option<&GameRules> {
        match &self.task {
            Task::Game(rules) => Some(rules),
            _ => None,
        }
    }

    /// For a command that is only for games.
    pub fn game_rules(&self) -> Result<&GameRules> {
        self.game().ok_or_else(|| {
            Error::input(format!(
                "{} is not a game: its rubric has no [game] table",
                self.name
            ))
        })
    }

    /// For a command or a flag, `what`, that is only for labs with cases.
    pub fn ensure_has_cases(&self, what: &str) -> Result<()> {
        let problem = format!(
            "{} is a game, and {what} is for labs with input files. Its games follow from `seed` \
             in the rubric, and `labgrade solve` gives the right moves in a position.",
            self.name
        );
        if self.game().is_some() {
            Err(Error::input(problem))
        } else {
            Ok(())
        }
    }

    /// Empty in a lab of one program.
    pub fn parts(&self) -> &[Self] {
        match &self.task {
            Task::Parts(parts) => parts,
            _ => &[],
        }
    }

    pub fn has_parts(&self) -> bool {
        matches!(self.task, Task::Parts(_))
    }

    /// The rubric of each program that the lab asks for.
    pub fn programs(&self) -> &[Self] {
        match &self.task {
            Task::Parts(parts) => parts,
            _ => std::slice::from_ref(self),
        }
    }

    /// Makes these checks on every program too.
    pub fn add_checks(&mut self, checks: &[Check]) {
        self.run.checks.extend(checks);
        if let Task::Parts(parts) = &mut self.task {
            parts.iter_mut().for_each(|part| part.add_checks(checks));
        }
    }

    /// Where a part's tests lie, in a folder for the whole lab's.
    pub fn tests_of(&self, part: &Self, folder: &Path) -> PathBuf {
        match self.has_parts() {
            true => folder.join(&part.name),
            false => folder.to_owned(),
        }
    }

    /// The same in a folder that the TA gave, which need not have tests for every part.
    pub fn given_tests_of(&self, part: &Self, folder: &Path) -> Option<PathBuf> {
        let own = self.tests_of(part, folder);
        let has_any = self
            .parts()
            .iter()
            .any(|part| folder.join(&part.name).is_dir());
        (own.is_dir() || !has_any).then_some(own)
    }

    /// What the cases are worth together, extra credit aside.
    pub fn points_for_cases(&self) -> Points {
        self.automatic_points() - self.marks.no_warnings.clone()
    }

    /// Full marks, without those that are given by hand.
    pub fn automatic_points(&self) -> Points {
        self.points.clone() - ManualRule::total(&self.all_manual())
    }

    /// The parts' criteria that are marked by hand, and then the whole lab's.
    pub fn all_manual(&self) -> Vec<ManualRule> {
        let of_parts = self.parts().iter().flat_map(|part| &part.manual);
        of_parts.chain(&self.manual).cloned().collect()
    }

    /// Full marks, with any extra credit.
    pub fn ceiling(&self) -> Points {
        let sets = self.programs().iter().flat_map(|part| part.sets());
        let extra = sets.filter(|set| set.extra);
        self.points.clone() + extra.filter_map(|set| set.points.clone()).sum()
    }

    pub fn set_named(&self, name: &str) -> Option<&CaseSet> {
        self.sets().iter().find(|set| set.name == name)
    }

    pub fn compare_for(&self, case: &Case) -> &CompareRules {
        let set = self.set_named(&case.set);
        set.map_or(&self.compare, |set| &set.compare)
    }

    /// Whether a case's set has no points of its own.
    pub fn takes_a_share(&self, case: &CaseLabel) -> bool {
        self.set_named(&case.set)
            .is_none_or(|set| set.points.is_none())
    }

    /// Whether public cases share their points with hidden ones that the reader lacks, so that
    /// their worth cannot be known.
    pub fn shares_with_withheld(&self) -> bool {
        let mut sharing = self.sets().iter().filter(|set| set.points.is_none());
        sharing.clone().any(|set| !set.hidden)
            && sharing.any(|set| matches!(set.source, CaseSource::Withheld))
    }

    /// The names of the TA's files, whose copies in a hand-in are left out. But in a project, they
    /// are bare.
    pub fn provided_names(&self) -> Vec<String> {
        if is_project(&self.wanted) {
            return self
                .build
                .staff_files()
                .map(|file| file.name.clone())
                .collect();
        }
        let names = self.build.staff_files().filter_map(|file| {
            let name = file.base_name().to_owned();
            (name == file.name || !self.wanted.contains(&name)).then_some(name)
        });
        names.collect()
    }

    pub(super) fn program_name(&self) -> &str {
        let sources = self.wanted.iter().filter(|it| FileKind::of(it).is_source());
        let stem = sources
            .filter_map(|it| Some(base_name(it).rsplit_once('.')?.0))
            .next();
        match &self.build.command {
            Some(command) => &command.program,
            None => stem.filter(|it| !is_pattern(it)).unwrap_or(&self.name),
        }
    }

    pub fn json_schema() -> schemars::Schema {
        // Draft 7 is the newest that TOML editors understand.
        let settings = schemars::generate::SchemaSettings::draft07();
        settings
            .into_generator()
            .into_root_schema_for::<keys::RubricKeys>()
    }
}

pub type MakeLab = fn(Rand) -> Box<dyn BatchLab>;

#[derive(Clone)]
pub enum Reference {
    BuiltIn(MakeLab),
    /// Built as a student's program is.
    Program(StaffProgram),
    /// In another language. It only answers inputs.
    Tool(StaffProgram),
}

#[derive(Debug, Clone)]
pub struct RunRules {
    pub input: Option<String>,
    pub writes: Vec<String>,
    pub limits: Limits,
    pub checks: Vec<Check>,
    pub leaks: Leaks,
    pub may_run: Vec<String>,
    /// What a command calls the built program.
    pub program: String,
}

#[derive(Debug, Clone)]
pub struct MarkRules {
    pub no_warnings: Points,
    pub format_cost: Points,
    pub crash_cost: Points,
    pub partial_credit: bool,
}

#[derive(Debug, Clone)]
pub struct CaseSet {
    pub name: String,
    pub hidden: bool,
    pub points: Option<Points>,
    /// Whether its points come on top of full marks.
    pub extra: bool,
    pub source: CaseSource,
    /// The name of the harness whose `main` its cases run.
    pub driver: Option<String>,
    /// The lab's, with its own keys over them.
    pub compare: CompareRules,
}

impl CaseSet {
    /// The name of the file whose `main` or tests its cases run.
    pub fn harness(&self) -> Option<&str> {
        match &self.source {
            CaseSource::Unit(name) => Some(name),
            _ => self.driver.as_deref(),
        }
    }

    /// One of its cases, with no name and no answer yet.
    pub fn case(&self, mut input: Input) -> Case {
        let driver = self.driver.clone().map(|file| Harness { file, test: None });
        input.harness = driver.or(input.harness);
        Case {
            set: self.name.clone(),
            hidden: self.hidden,
            input,
            ..Case::default()
        }
    }
}

#[derive(Debug, Clone)]
pub enum CaseSource {
    Folder(String),
    /// The tests in the harness of this name.
    Unit(String),
    /// With the files that only it is given.
    Command(TestCommand, Vec<NamedFile>),
    Generated(Recipe),
    /// A hidden set, in the rubric as a student has it.
    Withheld,
}

#[derive(Debug, Clone, Serialize)]
pub enum Recipe {
    Pattern {
        input: Pattern,
        args: Pattern,
        count: usize,
    },
    Program {
        generator: StaffProgram,
        count: usize,
    },
    BuiltIn,
}

#[derive(Debug, Clone, Default)]
pub struct FindingRule {
    pub program: Option<StaffProgram>,
    pub feedback: Option<String>,
    pub credit: Option<Points>,
    pub deduct: Option<Points>,
    pub cap: Option<Points>,
    pub floor: Option<Points>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct LateRules {
    pub deadline: Option<ZonedDateTime>,
    pub grace: SignedDuration,
    pub points_per_day: Points,
    #[serde(default)]
    pub percent_per_day: Option<Points>,
    #[serde(default)]
    pub zero_after_days: Option<u32>,
    #[serde(default)]
    pub max_percent: Option<Points>,
}

impl LateRules {
    pub fn has_price(&self) -> bool {
        let mut rates = self.percent_per_day.iter().chain([&self.points_per_day]);
        rates.any(|rate| !rate.is_zero()) || self.zero_after_days.is_some()
    }
}
