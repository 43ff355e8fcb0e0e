//! Validating `[[cases]]`: where each group's cases come from, and whether the weights can be met.

use super::build::name_in_place;
use super::keys::{GroupKeys, RubricKeys};
use super::toml_file::At;
use super::validate::{BUILT_IN, MOST_POINTS, Validator};
use super::{CaseSource, Group, Pattern, Reader, Recipe};
use crate::error::{Error, Result};
use crate::model::Points;

const MOST_GENERATED: f64 = 1000.0;

impl Validator {
    /// `available` is what the groups have to share out.
    pub fn groups(&self, keys: &RubricKeys, available: Points) -> Result<Vec<Group>> {
        let Some(table) = keys.cases.as_ref().filter(|table| !table.0.is_empty()) else {
            return Err(self.file.fault(
                &keys.name,
                "this lab has no cases",
                "add [cases] with `dir = \"tests\"`",
            ));
        };
        let mut groups: Vec<Group> = Vec::new();
        for group in &table.0 {
            let hidden = group.hidden.unwrap_or(true);
            let source = if self.withholds(group, keys) {
                Some(CaseSource::Withheld)
            } else {
                self.source(group, keys)?
            };
            let source = source.ok_or_else(|| {
                self.file.fault(
                    table,
                    "a group of cases has no source",
                    "give it `dir`, `unit`, `pattern` or `generator`",
                )
            })?;
            let name = match &group.name {
                Some(name) => self.plain_name(name, name)?,
                None => if hidden { "hidden" } else { "public" }.to_owned(),
            };
            if groups.iter().any(|earlier| earlier.name == name) {
                let span = group.name.as_ref().map_or(table.span(), At::span);
                let problem = format!("two groups of cases are called \"{name}\"");
                return Err(self
                    .file
                    .fault_at(span, &problem, "give each a `name` of its own"));
            }
            let extra = group.extra.as_ref().filter(|extra| ***extra);
            if let Some(at) = extra.filter(|_| group.points.is_none()) {
                let fix = "add `points`: they come on top of the lab's";
                return Err(self.file.fault(at, "this extra credit has no points", fix));
            }
            groups.push(Group {
                name,
                extra: extra.is_some(),
                compare: self.compare(keys, group.compare.as_ref())?,
                hidden,
                source,
                driver: group.driver.as_ref().map(|path| name_in_place(path)),
                points: self.points(&group.points, 0.0, MOST_POINTS)?,
            });
        }

        self.ensure_points_fit(&table.0, &groups, &available)?;
        Ok(groups)
    }

    /// Whether a set is hidden from a student, who has public ones to check with.
    pub fn withholds(&self, set: &GroupKeys, rubric: &RubricKeys) -> bool {
        let mut sets = rubric.cases.iter().flat_map(|table| &table.0);
        self.reader == Reader::Student
            && set.hidden != Some(false)
            && sets.any(|set| set.hidden == Some(false))
    }

    /// Sets with `points` have to leave some for those without, or else use them all.
    fn ensure_points_fit(
        &self,
        keys: &[GroupKeys],
        sets: &[Group],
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

    fn source(&self, group: &GroupKeys, rubric: &RubricKeys) -> Result<Option<CaseSource>> {
        let patterned = group.pattern.as_ref().or(group.args.as_ref());
        let sources = [
            group.dir.as_ref().map(At::span),
            group.unit.as_ref().map(At::span),
            patterned.map(At::span),
            group.generator.as_ref().map(At::span),
        ];
        let mut sources = sources.into_iter().flatten();
        let Some(span) = sources.next() else {
            return Ok(None);
        };
        if let Some(second) = sources.next() {
            let fix = "keep one of `dir`, `unit`, `pattern` and `generator`; \
                       start another [[cases]] for the other";
            return Err(self
                .file
                .fault_at(second, "this group has two sources of cases", fix));
        }
        let built_in = group
            .generator
            .as_ref()
            .filter(|at| at.0.iter().any(|name| name.starts_with(BUILT_IN)));
        if let Some(count) = group
            .count
            .as_ref()
            .filter(|_| group.dir.is_some() || group.unit.is_some() || built_in.is_some())
        {
            return Err(self.file.fault(
                count,
                "this group's source decides how many cases it has",
                "remove `count`",
            ));
        }
        if let Some(dir) = &group.dir {
            return Ok(Some(CaseSource::Folder(dir.to_string())));
        }
        if let Some(driver) = &group.driver {
            let fix = "write its cases in a `dir`";
            return Err(self
                .file
                .fault(driver, "a driver needs cases in files", fix));
        }
        if let Some(path) = &group.unit {
            return Ok(Some(CaseSource::Unit(name_in_place(path))));
        }
        let Some(reference) = &rubric.reference else {
            let fix = match self.reader {
                Reader::Ta => "add `reference = \"solution.c\"` at the top",
                Reader::Student => "ask your TA for a rubric whose public cases are files",
            };
            return Err(self.file.fault_at(
                span,
                "generated cases need a reference to answer them",
                fix,
            ));
        };
        if self.compare(rubric, group.compare.as_ref())?.regex {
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
            .number(&group.count, least, MOST_GENERATED)?
            .unwrap_or(10.0) as usize;
        let recipe = match (built_in, &group.generator) {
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
                input: self.pattern(&group.pattern)?,
                args: self.pattern(&group.args)?,
                count,
            },
        };
        Ok(Some(CaseSource::Generated(recipe)))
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
