//! Making cases from a seed: fair to every correct solution, and catching every known mistake.

use std::collections::HashSet;
use std::path::Path;

use super::Staff;
use crate::compare::BatchJudge;
use crate::error::{Error, Result};
use crate::model::{Case, Digest, Input, Verdict};
use crate::rubric::{Group, Recipe};
use crate::run::{Program, Repeat, Tool};
use crate::text::{self, plural};

/// How many more inputs are tried for each that is wanted, in place of unfair or repeated ones.
const TRIES_FOR_EACH: usize = 20;
/// How many more are tried in each group, for one that catches a known mistake.
const TRIES_TO_CATCH: usize = 1000;

#[derive(Default)]
pub struct Generated {
    /// In the order of the groups.
    pub cases: Vec<Vec<Case>>,
    /// What the TA should know.
    pub remarks: Vec<String>,
}

/// One group's endless series of inputs.
struct Series<'a> {
    staff: &'a Staff<'a>,
    group: &'a Group,
    recipe: &'a Recipe,
    generator: Option<Tool<'a>>,
    built_in: Vec<String>,
    seed: u64,
    next: usize,
    seen: HashSet<Digest>,
    kept: Vec<Case>,
    dropped: usize,
}

pub fn generate(
    staff: &Staff,
    groups: &[(&Group, &Recipe)],
    seed: u64,
    seek_mistakes: bool,
) -> Result<Generated> {
    if groups.is_empty() {
        return Ok(Generated::default());
    }
    let correct = staff.also_correct()?;
    let mut remarks = Vec::new();
    let mut all = groups
        .iter()
        .map(|&(group, recipe)| Series::new(staff, group, recipe, seed))
        .collect::<Result<Vec<_>>>()?;
    for series in &mut all {
        series.fill(&correct)?;
    }
    for (name, mistake) in staff.mistakes.iter().filter(|_| seek_mistakes) {
        let cases = all.iter().flat_map(|series| &series.kept);
        let mut caught = staff.catches(
            &BatchJudge::new(staff.rubric, cases.clone()),
            mistake,
            cases,
        )?;
        for series in &mut all {
            caught = caught || series.seek(mistake, &correct)?;
        }
        if !caught {
            remarks.push(format!(
                "No generated case catches the known mistake {name}, so a written one has to."
            ));
        }
    }
    for series in all.iter().filter(|series| series.dropped > 0) {
        let dropped = plural(series.dropped, "input");
        remarks.push(format!(
            "Dropped {dropped} from \"{}\", on which correct solutions disagree.",
            series.group.name
        ));
    }
    correct.iter().try_for_each(|(_, program)| program.save())?;
    Ok(Generated {
        cases: all.into_iter().map(|series| series.kept).collect(),
        remarks,
    })
}

impl<'a> Series<'a> {
    fn new(staff: &'a Staff<'a>, group: &'a Group, recipe: &'a Recipe, seed: u64) -> Result<Self> {
        let (generator, built_in) = match (recipe, &staff.lab) {
            (Recipe::Program { generator, .. }, _) => {
                (Some(staff.runner.tool(generator, "generator")?), Vec::new())
            }
            (Recipe::BuiltIn, Some(lab)) => (None, lab.generate(seed)),
            _ => (None, Vec::new()),
        };
        let seed = Digest::of(&(seed, &group.name)).as_seed();
        Ok(Self {
            staff,
            group,
            recipe,
            generator,
            built_in,
            seed,
            next: 0,
            seen: HashSet::new(),
            kept: Vec::new(),
            dropped: 0,
        })
    }

    fn fill(&mut self, correct: &[(&str, Program)]) -> Result<()> {
        let wanted = match self.recipe {
            Recipe::Pattern { count, .. } | Recipe::Program { count, .. } => *count,
            Recipe::BuiltIn => self.built_in.len(),
        };
        while self.kept.len() < wanted && self.next < wanted * TRIES_FOR_EACH {
            if let Some(case) = self.candidate()? {
                self.keep_if_fair(case, correct)?;
            }
        }
        if self.kept.is_empty() {
            return Err(Error::input(format!(
                "the correct solutions disagree on every input of \"{}\". Is each of `also_correct` correct?",
                self.group.name
            )));
        }
        Ok(())
    }

    /// Adds a case that the mistake fails, if it finds one.
    fn seek(&mut self, mistake: &Program, correct: &[(&str, Program)]) -> Result<bool> {
        for _ in 0..TRIES_TO_CATCH {
            let Some(case) = self.candidate()? else {
                continue;
            };
            let judge = BatchJudge::new(self.staff.rubric, [&case].into_iter());
            if self.staff.catches(&judge, mistake, [&case])? && self.keep_if_fair(case, correct)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn keep_if_fair(&mut self, case: Case, correct: &[(&str, Program)]) -> Result<bool> {
        let judge = BatchJudge::new(self.staff.rubric, [&case].into_iter());
        for (_, program) in correct {
            if self.staff.verdict(&judge, program, &case)? != Verdict::Pass {
                self.dropped += 1;
                return Ok(false);
            }
        }
        self.kept.push(case);
        Ok(true)
    }

    /// The next input with its answer, unless it is one that came before.
    fn candidate(&mut self) -> Result<Option<Case>> {
        self.next += 1;
        let Some(input) = self
            .input(self.next - 1)?
            .filter(|input| self.seen.insert(Digest::of(input)))
        else {
            return Ok(None);
        };
        let name = format!("{}-{:02}", self.group.name, self.kept.len() + 1);
        let input = self.staff.cleaned(input, Path::new(&name))?;
        let answer = self.staff.answer(&input, Path::new(&name))?;
        Ok(answer.map(|run| Case {
            name,
            input,
            expected: (&*run).into(),
        }))
    }

    fn input(&self, number: usize) -> Result<Option<Input>> {
        let with_main = |bytes| Input::with_main(self.staff.rubric.run.input.as_deref(), bytes);
        if let Recipe::Pattern { input, args, .. } = self.recipe {
            let (text, line) = (
                input.expand(self.seed, number),
                args.expand(!self.seed, number),
            );
            let args = shlex::split(&line).ok_or_else(|| {
                Error::input(format!(
                    "the `args` of \"{}\" gave {line:?}, where a quote has no partner",
                    self.group.name
                ))
            })?;
            return Ok(Some(Input {
                args,
                ..with_main(text.into_bytes())
            }));
        }
        let Some(generator) = &self.generator else {
            return Ok(self
                .built_in
                .get(number)
                .map(|text| with_main(text.clone().into_bytes())));
        };
        // It fits an int, so that atoi reads it.
        let seed = Digest::of(&(self.seed, number as u64)).as_seed() >> 33;
        let call = Input {
            args: vec![seed.to_string(), (number + 1).to_string()],
            ..Input::default()
        };
        let failed = |error| match error {
            Error::Input(why) => Error::input(format!(
                "the generator failed on `{}`: {why}",
                call.args.join(" ")
            )),
            other => other,
        };
        let first = generator
            .output(&call, Repeat::First, |_| Ok(()))
            .map_err(failed)?;
        let unsteady = || {
            Error::input(
                "it is not deterministic. Seed it from its first argument and from nothing else.",
            )
        };
        generator
            .output(&call, Repeat::Later, |again| {
                (again == first).then_some(()).ok_or_else(unsteady)
            })
            .map_err(failed)?;
        Ok(Some(with_main(text::cleaned(first))))
    }
}
