//! Validating `[[cases]]`: where each set's cases come from, and whether the weights can be met.

use super::build::name_in_place;
use super::keys::{RubricKeys, SetKeys};
use super::paths::{inside, is_pattern, matcher};
use super::toml_file::{At, Paths};
use super::validate::{BUILT_IN, MOST_POINTS, Validator};
use super::{CaseSet, CaseSource, Pattern, Recipe, RubricReader};
use crate::error::{Error, Result};
use crate::model::{FileKind, NamedFile, Points, ResultsFormat, TestCommand};

pub const DEFAULT_COUNT: usize = 20;
const MOST_GENERATED: f64 = 1000.0;

impl Validator {
    /// `available` is what the sets have to share out.
    pub fn sets(&self, keys: &RubricKeys, available: Points) -> Result<Vec<CaseSet>> {
        let Some(table) = keys.cases.as_ref().filter(|table| !table.0.is_empty()) else {
            return Err(self.file.fault(
                &keys.name,
                "this lab has no cases",
                "add [cases] with `dir = \"tests\"`",
            ));
        };
        let mut sets: Vec<CaseSet> = Vec::new();
        for set in &table.0 {
            let hidden = set.hidden.unwrap_or(true);
            let source = if self.withholds(set, keys) {
                Some(CaseSource::Withheld)
            } else {
                self.source(set, keys)?
            };
            let source = source.ok_or_else(|| {
                self.file.fault(
                    table,
                    "a set of cases has no source",
                    "give it `dir`, `unit`, `command`, `pattern` or `generator`",
                )
            })?;
            let name = match &set.name {
                Some(name) => self.plain_name(name, name)?,
                None => if hidden { "hidden" } else { "public" }.to_owned(),
            };
            if sets.iter().any(|earlier| earlier.name == name) {
                let span = set.name.as_ref().map_or(table.span(), At::span);
                let problem = format!("two sets of cases are called \"{name}\"");
                return Err(self
                    .file
                    .fault_at(span, &problem, "give each a `name` of its own"));
            }
            let extra = set.extra.as_ref().filter(|extra| ***extra);
            if let Some(at) = extra.filter(|_| set.points.is_none()) {
                let fix = "add `points`: they come on top of the lab's";
                return Err(self.file.fault(at, "this extra credit has no points", fix));
            }
            sets.push(CaseSet {
                name,
                extra: extra.is_some(),
                compare: self.compare(keys, set.compare.as_ref())?,
                hidden,
                source,
                driver: set.driver.as_ref().map(|path| name_in_place(path)),
                points: self.points(&set.points, 0.0, MOST_POINTS)?,
            });
        }

        self.ensure_points_fit(&table.0, &sets, &available)?;
        Ok(sets)
    }

    /// Whether a set is hidden from a student, who has public ones to check with.
    pub fn withholds(&self, set: &SetKeys, rubric: &RubricKeys) -> bool {
        let mut sets = rubric.sets();
        self.reader == RubricReader::Student
            && set.hidden != Some(false)
            && sets.any(|set| set.hidden == Some(false))
    }

    /// Sets with `points` have to leave some for those without, or else use them all.
    fn ensure_points_fit(
        &self,
        keys: &[SetKeys],
        sets: &[CaseSet],
        available: &Points,
    ) -> Result<()> {
        let Some(last) = keys.iter().rev().find_map(|set| set.points.as_ref()) else {
            return Ok(());
        };
        let regular = sets.iter().filter(|set| !set.extra);
        let given: Points = regular.filter_map(|set| set.points.clone()).sum();
        let rest = match sets.iter().any(|set| set.points.is_none()) {
            true if given >= *available => ", and other sets need a share",
            false if given != *available => "",
            _ => return Ok(()),
        };
        let problem =
            format!("the sets' points add up to {given}; the cases have {available}{rest}");
        let fix = "with `no_warnings` and [[manual]], they have to add up to the lab's `points`";
        Err(self.file.fault(last, &problem, fix))
    }

    fn source(&self, set: &SetKeys, rubric: &RubricKeys) -> Result<Option<CaseSource>> {
        let patterned = set.pattern.as_ref().or(set.args.as_ref());
        let sources = [
            set.dir.as_ref().map(At::span),
            set.unit.as_ref().map(At::span),
            set.command.as_ref().map(At::span),
            patterned.map(At::span),
            set.generator.as_ref().map(At::span),
        ];
        let mut sources = sources.into_iter().flatten();
        let Some(span) = sources.next() else {
            return Ok(None);
        };
        if let Some(second) = sources.next() {
            let fix = "keep one of `dir`, `unit`, `command`, `pattern` and `generator`; \
                       start another [[cases]] for the other";
            return Err(self
                .file
                .fault_at(second, "this set has two sources of cases", fix));
        }
        let built_in = set
            .generator
            .as_ref()
            .filter(|at| at.0.iter().any(|name| name.starts_with(BUILT_IN)));
        if let Some(count) = set.count.as_ref().filter(|_| {
            set.dir.is_some() || set.unit.is_some() || set.command.is_some() || built_in.is_some()
        }) {
            return Err(self.file.fault(
                count,
                "this set's source decides how many cases it has",
                "remove `count`",
            ));
        }
        let for_command = (set.results.as_ref().map(At::span)).or(set.files.as_ref().map(At::span));
        if let Some(span) = for_command.filter(|_| set.command.is_none()) {
            return Err(self.file.fault_at(
                span,
                "this is for a `command`",
                "add one, or remove this line",
            ));
        }
        if let Some(dir) = &set.dir {
            return Ok(Some(CaseSource::Folder(dir.to_string())));
        }
        if let Some(driver) = &set.driver {
            let fix = "write its cases in a `dir`";
            return Err(self
                .file
                .fault(driver, "a driver needs cases in files", fix));
        }
        if let Some(at) = &set.command {
            return self.command_set(at, set, rubric).map(Some);
        }
        if let Some(path) = &set.unit {
            return Ok(Some(CaseSource::Unit(name_in_place(path))));
        }
        let Some(reference) = &rubric.reference else {
            let fix = match self.reader {
                RubricReader::Ta => "add `reference = \"solution.c\"` at the top",
                RubricReader::Student => "ask your TA for a rubric whose public cases are files",
            };
            return Err(self.file.fault_at(
                span,
                "generated cases need a reference to answer them",
                fix,
            ));
        };
        if self.compare(rubric, set.compare.as_ref())?.regex {
            let fix = "with `regex`, write the cases in a `dir`";
            return Err(self.file.fault_at(
                span,
                "a reference cannot write regular expressions",
                fix,
            ));
        }
        let least = if patterned.is_some() { 2.0 } else { 1.0 };
        let count = self
            .file
            .number(&set.count, least, MOST_GENERATED)?
            .unwrap_or(DEFAULT_COUNT as f64) as usize;
        let recipe = match (built_in, &set.generator) {
            (Some(at), _) if at.0 != reference.0 => {
                return Err(self.file.fault(
                    at,
                    "this is not the lab's reference",
                    "name the same one in both",
                ));
            }
            (Some(_), _) => Recipe::BuiltIn,
            (None, Some(at)) => Recipe::Program {
                generator: self.tool(at)?,
                count,
            },
            (None, None) => Recipe::Pattern {
                input: self.pattern(&set.pattern)?,
                args: self.pattern(&set.args)?,
                count,
            },
        };
        Ok(Some(CaseSource::Generated(recipe)))
    }

    fn command_set(&self, at: &Paths, set: &SetKeys, rubric: &RubricKeys) -> Result<CaseSource> {
        let words = self.words(at)?;
        let results = set.results.as_deref().copied().unwrap_or_default();
        let mut references = rubric.reference.iter().flat_map(|it| &it.0);
        let has_reference =
            references.any(|it| FileKind::of(it).is_source() || self.folder.is_folder(it));
        if results != ResultsFormat::Exit && !has_reference && self.reader == RubricReader::Ta {
            let fix = "add a `reference` in the students' language: the tests that it passes are the cases";
            return Err(self
                .file
                .fault(at, "nothing shows which tests this command has", fix));
        }
        let mut files = set
            .files
            .as_ref()
            .map_or(Ok(Vec::new()), |at| self.provided(at, true))?;
        // A file of the lab's that has the name of a student's is a model solution, or a stale build.
        let own = rubric
            .file
            .iter()
            .flat_map(|it| &it.0)
            .chain(rubric.build.program.as_deref());
        let own = own.flat_map(|it| {
            [
                it.as_str(),
                it.rsplit_once('.').map_or(it, |(stem, _)| stem),
            ]
        });
        let solutions = rubric
            .reference
            .iter()
            .flat_map(|it| &it.0)
            .map(String::as_str);
        let own: Vec<_> = own.chain(solutions).collect();
        let named = words
            .iter()
            .flat_map(|word| word.split(|c: char| c.is_whitespace() || "<>|&;()'\"=".contains(c)));
        let named = named.map(|word| if word == "make" { "Makefile" } else { word });
        for name in named.filter_map(inside) {
            let is_own = own
                .iter()
                .any(|it| matcher(it)(&name) && (!is_pattern(it) || *it == name));
            if !is_own
                && NamedFile::find(&files, &name).is_none()
                && self.folder.read(&name).is_ok()
            {
                files.push(NamedFile {
                    bytes: self.read(&name, at)?.bytes,
                    name,
                });
            }
        }
        Ok(CaseSource::Command(
            TestCommand {
                words,
                results: Some(results),
                tests: 1,
            },
            files,
        ))
    }

    fn pattern(&self, at: &Option<At<String>>) -> Result<Pattern> {
        let Some(at) = at else {
            return Ok(Pattern::default());
        };
        Pattern::parse(at).map_err(|fault| {
            let text = &self.file.text;
            let written = &text[at.span()];
            let first = text[..at.span().start].matches('\n').count() + 1;
            // TOML drops the newline that follows the opening quotes.
            let dropped = usize::from(written.trim_start_matches(['"', '\'']).starts_with('\n'));
            let below = (dropped + fault.line - 1).min(written.matches('\n').count());
            Error::at_line(
                &self.file.path,
                text,
                first + below,
                &fault.problem,
                &fault.fix,
            )
        })
    }
}
