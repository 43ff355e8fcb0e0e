//! From a rubric's keys to a `Rubric`: defaults, ranges, and the files that it names.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use jiff::{SignedDuration, ZonedDateTime};

use super::capabilities::LabShape;
use super::compare::{CompareKeys, CompareRules};
use super::folder::LabFolder;
use super::keys::*;
use super::lab::*;
use super::marking_keys::without_marking_keys;
use super::paths::is_pattern;
use super::toml_file::{At, Paths, TomlFile, TomlNumber, choose_from};
use crate::c::shim::seeds_from_clock;
use crate::error::{Result, bail};
use crate::games::rules::MakeGame;
use crate::lab::Rand;
use crate::model::{
    Cause, Digest, FileKind, Hints, Limits, ManualRule, NamedFile, Points, is_build_file,
};
use crate::text;

pub const BUILT_IN: &str = "builtin:";
pub const MOST_POINTS: f64 = 1e6;
const LARGEST_RUBRIC_BYTES: usize = 1 << 20;

/// What is built in, by name.
pub struct BuiltInLabs {
    pub references: &'static [(&'static str, MakeLab)],
    pub games: &'static [(&'static str, MakeGame)],
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RubricReader {
    Ta,
    /// Is given the rubric without the solutions and the hidden cases that it names.
    Student,
}

impl Rubric {
    pub fn load(
        folder: LabFolder,
        file_name: &str,
        catalogue: &BuiltInLabs,
        reader: RubricReader,
    ) -> Result<Self> {
        Validator::open(folder, file_name, reader)?.validate(catalogue)
    }

    /// The rubric that a student would read, if this one's file held `text`.
    pub fn with_text(&self, text: String, catalogue: &BuiltInLabs) -> Result<Self> {
        let name = self.path.file_name().unwrap_or_default().to_string_lossy();
        let mut validator = Validator::open(self.folder.clone(), &name, RubricReader::Student)?;
        validator.file.text = text;
        validator.validate(catalogue)
    }
}

/// A deadline runs to the end of its last unit: `23:59` means 23:59:59.
pub fn parse_deadline(text: &str) -> Result<ZonedDateTime, String> {
    let form = "write it with a named zone, as in 2005-03-02T23:59:59[Asia/Singapore]";
    // A bare date would parse as the midnight that starts the day, which nobody means.
    let before_zone = text.split('[').next().unwrap_or(text);
    let Some((_, after_hour)) = before_zone.split_once(':') else {
        return Err(format!("it has no time of day; {form}"));
    };
    let start: ZonedDateTime = text.parse().map_err(|error| format!("{error}; {form}"))?;
    let has_seconds = after_hour
        .trim_start_matches(|c: char| c.is_ascii_digit())
        .starts_with(':');
    Ok(match has_seconds {
        true => start,
        false => start.saturating_add(SignedDuration::from_secs(59)),
    })
}

pub struct Validator {
    pub file: TomlFile,
    pub reader: RubricReader,
    pub folder: LabFolder,
    /// Whether this is the rubric of a part of another.
    pub is_part: bool,
    named_files: RefCell<Vec<(String, Digest)>>,
}

impl Validator {
    pub fn open(folder: LabFolder, file_name: &str, reader: RubricReader) -> Result<Self> {
        let path = folder.path(file_name);
        let bytes = folder.read(file_name)?;
        let is_small = bytes.len() <= LARGEST_RUBRIC_BYTES;
        let Some(decoded) = is_small.then(|| text::decode(&bytes)).flatten() else {
            bail!(
                "{} is not a rubric: that is a TOML text file of at most 1 MB",
                path.display()
            );
        };
        Ok(Self {
            file: TomlFile {
                path,
                text: decoded.text,
            },
            folder,
            reader,
            is_part: false,
            named_files: RefCell::default(),
        })
    }

    pub fn validate(self, catalogue: &BuiltInLabs) -> Result<Rubric> {
        let mut keys: RubricKeys = self.file.parse()?;
        if self.reader == RubricReader::Student {
            keys.reference = keys.reference.filter(|at| self.is_there(at));
            keys.also_correct.retain(|at| self.is_there(at));
            (keys.findings).retain(|_, finding| finding.program.iter().all(|at| self.is_there(at)));
        }
        self.rubric(keys, catalogue)
    }

    fn is_there(&self, at: &Paths) -> bool {
        let mut paths = at.0.iter();
        paths.all(|path| {
            path.starts_with(BUILT_IN)
                || self.folder.read(path).is_ok()
                || self.folder.is_folder(path)
        })
    }

    fn rubric(self, keys: RubricKeys, catalogue: &BuiltInLabs) -> Result<Rubric> {
        let shape = LabShape::of(&keys);
        shape.ensure_supports_keys(&keys, &self.file)?;
        let parts = self.parts(&keys, catalogue)?;
        // A lab or a part may be all bonus.
        let least = if keys.has_extra_credit() { 0.0 } else { 0.01 };
        let points = match self.points(&keys.points, least, MOST_POINTS)? {
            _ if !parts.is_empty() => self.points_of_parts(&keys, &parts)?,
            points => points.unwrap_or(Points::whole(100)),
        };
        let marks = self.marks(&keys.marks, &points)?;
        let manual = self.manual(&keys.manual)?;
        let available = points.clone() - marks.no_warnings.clone();
        self.ensure_manual_fits(&keys.manual, &available)?;
        let game = keys
            .game
            .as_ref()
            .map(|table| self.game(table, &keys, catalogue.games))
            .transpose()?;
        let mut rubric = Rubric {
            path: self.file.path.clone(),
            folder: self.folder.clone(),
            digest: Digest::of(&self.file.text),
            digest_without_marks: Digest::of(&without_marking_keys(self.file.parse()?)),
            named_files: Vec::new(),
            name: self.plain_name(&keys.name, &keys.name)?,
            hints: keys.hints.as_deref().copied().unwrap_or_default(),
            draws_no_line: keys
                .sets()
                .all(|it| it.hidden.is_none() && it.dir.as_ref().or(it.unit.as_ref()).is_some()),
            shape,
            title: keys.title.clone().unwrap_or_else(|| keys.name.to_string()),
            wanted: match &keys.file {
                Some(file) => self.wanted(file)?,
                None if !parts.is_empty() => Vec::new(),
                None => {
                    let fix = "add a line `file = ...`";
                    return Err(self.file.fault(&keys.name, "missing key `file`", fix));
                }
            },
            reference: keys
                .reference
                .as_ref()
                .map(|at| self.reference(at, &keys, catalogue))
                .transpose()?,
            also_correct: keys
                .also_correct
                .iter()
                .map(|at| self.program(at, &keys))
                .collect::<Result<_>>()?,
            build: self.build(&keys)?,
            run: self.run(&keys.run)?,
            compare: self.compare(&keys, None)?,
            task: match game {
                Some(rules) => Task::Game(rules),
                None if !parts.is_empty() => Task::Parts(parts),
                None => Task::Batch(self.sets(&keys, available - ManualRule::total(&manual))?),
            },
            findings: BTreeMap::new(),
            manual,
            late: self.late(&keys.late)?,
            attempts: keys.attempts,
            points,
            marks,
        };
        rubric.run.program = rubric.program_name().to_owned();
        if let Some(Reference::Program(reference)) = &rubric.reference
            && seeds_from_clock(&reference.files)
        {
            rubric.build.rand.get_or_insert(Rand::Glibc);
            rubric.build.seeds_from_clock = true;
        }
        rubric.findings = self.findings(&keys, &rubric)?;
        let prices = self.prices_of_rules(&keys.rules, &rubric)?;
        rubric.findings.extend(prices);
        for (check, _) in keys.priced_checks() {
            if !rubric.run.checks.contains(&check) {
                rubric.run.checks.push(check);
                rubric.digest_without_marks =
                    Digest::of(&(rubric.digest_without_marks, check as u8));
            }
        }
        self.ensure_keys_have_effect(&keys, &rubric)?;
        let digests: Vec<_>;
        (rubric.named_files, digests) = self.named_files.take().into_iter().unzip();
        rubric.digest_without_marks = Digest::of(&(rubric.digest_without_marks, &digests));
        let parts = rubric.parts().iter().map(|part| part.digest);
        rubric.digest = Digest::of(&(rubric.digest, [digests, parts.collect()].concat()));
        Ok(rubric)
    }

    pub fn points(&self, at: &TomlNumber, low: f64, high: f64) -> Result<Option<Points>> {
        Ok(self.file.number(at, low, high)?.map(Points::decimal))
    }

    /// A name that can stand as that of a file.
    pub fn plain_name<T>(&self, name: &str, at: &At<T>) -> Result<String> {
        if crate::model::folder_name(name) != name {
            return Err(self.file.fault(
                at,
                "this cannot be a name",
                "use a short one, with no / and no dot first",
            ));
        }
        Ok(name.to_owned())
    }

    fn wanted(&self, at: &Paths) -> Result<Vec<String>> {
        if at.0.is_empty() || at.0.iter().any(|name| globset::Glob::new(name).is_err()) {
            return Err(self.file.fault(
                at,
                "this names no file",
                "give a name, or a pattern such as \"*.c\"",
            ));
        }
        // A lab may also ask for the Makefile alone.
        let may_be_built = |name: &String| {
            FileKind::of(name) != FileKind::Other
                || name.ends_with(['*', '?', ']', '}'])
                || is_build_file(name)
        };
        if !at.0.iter().any(may_be_built) {
            let fix = "students' programs have to be in C or C++: name a file such as \"lab.c\"";
            return Err(self.file.fault(at, "labgrade cannot build this", fix));
        }
        for step in at.0.iter().flat_map(|name| name.split('/')) {
            self.plain_name(step, at)?;
        }
        Ok(at.0.clone())
    }

    /// A file that the rubric names at `at`, under its bare name.
    pub fn read<T>(&self, path: &str, at: &At<T>) -> Result<NamedFile> {
        let fix = "paths are relative to the rubric";
        let bytes = self.folder.read(path);
        let bytes = bytes.map_err(|error| self.file.fault(at, &error.to_string(), fix))?;
        let name = Path::new(path).file_name().unwrap_or_default();
        let file = NamedFile {
            name: name.to_string_lossy().into_owned(),
            bytes: text::cleaned(bytes),
        };
        let named = (path.to_owned(), Digest::of(&file));
        self.named_files.borrow_mut().push(named);
        Ok(file)
    }

    fn run(&self, keys: &RunKeys) -> Result<RunRules> {
        let megabytes = |at, low, high, default: f64| -> Result<u64> {
            Ok((self.file.number(at, low, high)?.unwrap_or(default) * f64::from(1 << 20)) as u64)
        };
        let output = megabytes(&keys.output, 0.001, 64.0, 1.0)?;
        let writes = keys
            .writes
            .iter()
            .flat_map(|at| at.0.iter().map(|name| self.written(name, at)));
        let usual_processes = if keys.may_run.is_empty() { 1 } else { 16 };
        Ok(RunRules {
            input: keys
                .input
                .as_ref()
                .map(|at| self.plain_name(at, at))
                .transpose()?,
            writes: writes.collect::<Result<_>>()?,
            limits: Limits {
                time: Duration::from_secs_f64(
                    self.file.number(&keys.time, 0.05, 600.0)?.unwrap_or(2.0),
                ),
                memory: megabytes(&keys.memory, 8.0, 16_384.0, 256.0)?,
                output,
                disk: (2 * output).max(16 << 20),
                processes: self
                    .file
                    .number(&keys.processes, 1.0, 256.0)?
                    .map_or(usual_processes, |count| count as u32),
            },
            checks: keys.checks.iter().map(|at| **at).collect(),
            leaks: keys.leaks.as_deref().copied().unwrap_or_default(),
            may_run: keys.may_run.clone(),
            program: String::new(),
        })
    }

    fn written(&self, name: &str, at: &Paths) -> Result<String> {
        let (folder, last) = name.rsplit_once('/').unwrap_or(("", name));
        if is_pattern(folder) || globset::Glob::new(last).is_err() {
            let fix = "give a name, or a pattern such as \"*.jpg\"; its folder has to be plain";
            return Err(self.file.fault(at, "this is not a pattern for files", fix));
        }
        self.inner_path(name, at)
    }

    /// The lab's rules, or with `set`, those of a set of cases.
    pub fn compare(&self, keys: &RubricKeys, set: Option<&CompareKeys>) -> Result<CompareRules> {
        let protocol = keys.compare.protocol(&self.file)?;
        let checker = (keys.compare.checker.as_ref()).or(keys.compare.validator.as_ref());
        let lab = CompareRules {
            checker: checker.map(|at| self.tool(at)).transpose()?,
            protocol,
            ..CompareRules::default()
        };
        (keys.compare).rules(lab, set, &self.file, keys.run.writes.is_some())
    }

    fn marks(&self, keys: &MarksKeys, full: &Points) -> Result<MarkRules> {
        Ok(MarkRules {
            no_warnings: self
                .points(&keys.no_warnings, 0.0, full.rounded().as_f64())?
                .unwrap_or(Points::zero()),
            format_cost: self
                .points(&keys.format_cost, 0.0, 1.0)?
                .unwrap_or(Points::ratio(1, 10)),
            crash_cost: self
                .points(&keys.crash_cost, 0.0, 1.0)?
                .unwrap_or(Points::ratio(1, 4)),
            partial_credit: keys.partial_credit.unwrap_or(true),
        })
    }

    fn findings(&self, all: &RubricKeys, rubric: &Rubric) -> Result<BTreeMap<String, FindingRule>> {
        let mut known: Vec<_> = Cause::ALL.iter().map(|cause| cause.name()).collect();
        known.extend(
            rubric
                .built_in()
                .iter()
                .flat_map(|lab| lab.mistakes())
                .map(|mistake| mistake.name),
        );
        let mut rules = BTreeMap::new();
        for (name, keys) in &all.findings {
            let fault = |problem: &str, fix: &str| Err(self.file.fault(name, problem, fix));
            match (keys.program.is_some(), known.contains(&name.as_str())) {
                (false, false) => {
                    let fix = format!(
                        "{}\nA mistake of your own needs a `program`.",
                        choose_from(name, &known)
                    );
                    return fault("there is no finding of this name", &fix);
                }
                (true, true) => {
                    return fault("this name is taken by a built-in finding", "choose another");
                }
                (true, _) if keys.feedback.is_none() => {
                    return fault(
                        "this mistake has no feedback",
                        "add `feedback = \"...\"`, for the student",
                    );
                }
                _ if keys.credit.is_some() && Cause::named(name).is_some() => {
                    return fault(
                        "`credit` is for a lab's own mistakes",
                        "use `deduct` or `cap`, or see [marks]",
                    );
                }
                _ => {}
            }
            let rule = FindingRule {
                program: keys
                    .program
                    .as_ref()
                    .map(|at| self.program(at, all))
                    .transpose()?,
                feedback: keys.feedback.clone(),
                credit: self.points(&keys.credit, 0.0, 1.0)?,
                deduct: self.points(&keys.deduct, 0.0, MOST_POINTS)?,
                cap: self.points(&keys.cap, 0.0, MOST_POINTS)?,
                floor: self.floor(name, keys, rubric)?,
            };
            rules.insert(self.plain_name(name, name)?, rule);
        }
        // A rule on functions that cost nothing would be no rule.
        for cause in [Cause::ForbiddenFunction, Cause::MissingFunction] {
            let rule = rules.entry(cause.name().to_owned()).or_default();
            if rule.deduct.is_none() {
                rule.cap.get_or_insert(Points::zero());
            }
        }
        Ok(rules)
    }

    fn floor(&self, finding: &str, keys: &FindingKeys, rubric: &Rubric) -> Result<Option<Points>> {
        let floor = self.points(&keys.floor, 0.0, f64::MAX)?;
        let (at, problem, fix) = match &keys.floor {
            Some(at) if finding != Cause::OneChangeAway.name() => (
                at,
                "`floor` is only for one-change-away",
                "use `credit`, `deduct` or `cap`",
            ),
            Some(at) if rubric.hints == Hints::Off => (
                at,
                "with hints = \"off\", no change is looked for",
                "use hints = \"staff\", or remove the floor",
            ),
            Some(at) if floor > Some(rubric.automatic_points()) => (
                at,
                "this is more than full marks",
                "give it in points, and not as a percentage; hand marks come on top of it",
            ),
            _ => return Ok(floor),
        };
        Err(self.file.fault(at, problem, fix))
    }

    fn late(&self, keys: &LateKeys) -> Result<LateRules> {
        let deadline = keys.deadline.as_ref().map(|at| {
            parse_deadline(at)
                .map_err(|problem| self.file.fault(at, "this is not a deadline", &problem))
        });
        let grace = self
            .file
            .number(&keys.grace_minutes, 0.0, 100_000.0)?
            .unwrap_or(0.0);
        Ok(LateRules {
            deadline: deadline.transpose()?,
            grace: SignedDuration::from_secs_f64(grace * 60.0),
            points_per_day: self
                .points(&keys.points_per_day, 0.0, MOST_POINTS)?
                .unwrap_or(Points::zero()),
            percent_per_day: self.points(&keys.percent_per_day, 0.0, 100.0)?,
            max_percent: self.points(&keys.max_percent, 0.0, 100.0)?,
            zero_after_days: keys.zero_after_days.as_deref().copied(),
        })
    }
}
