//! Faults behind the output, found by building the program again in other ways.
//!
//! Each check gives `None` or nothing if it finds nothing, and [`Error::CannotLook`] if it could
//! not be made.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::Runner;
use super::executables::Executable;
use super::program::Program;
use super::repeat::Repeat;
use crate::build::{BuildPlan, LEAK_REPORT, Leak, LeakKind, TOOL_LIMITS, Variant};
use crate::c::includes::included_names;
use crate::c::rules::{self, Expanded};
use crate::c::{assembly, sanitizer};
use crate::error::{Error, Result, if_possible};
use crate::model::*;
use crate::rubric::{Check, Leaks};

const SANITIZERS_SLOWDOWN: u32 = 3;
const CRASHES: &str =
    "int main(int count, char **words) { char *none = words[count]; return *none; }\n";
const RACES: &str = "#include <pthread.h>\n#include <unistd.h>\nint shared;\n\
                     void *work(void *none) { shared++; usleep(20000); return none; }\n\
                     int main(void) { pthread_t other; pthread_create(&other, 0, work, 0);\n\
                     usleep(5000); work(0); return pthread_join(other, 0); }\n";
const LEAKS: &str = "#include <stdlib.h>\nint main(void) { return malloc(1) == NULL; }\n";

/// A check that the rubric turns on must not pass everyone because it cannot run.
pub fn ensure_checks_work(runner: &Runner) -> Result<()> {
    let checks = &runner.rules.checks;
    if checks.contains(&Check::Sanitizers) && !has_sanitizers(runner)? {
        return Err(Error::grader(
            "the rubric's `checks` need the sanitizers, which do not work here, so nobody was \
             marked. Run `labgrade doctor`.",
        ));
    }
    if checks.contains(&Check::Leaks)
        && !catches(runner, LEAKS, |it, case| {
            Ok(!leaks(it, &[case])?[0].is_empty())
        })?
    {
        return Err(Error::grader(
            "the rubric's `checks` look for leaks, which cannot be found here with its compiler, \
             so nobody was marked. That takes glibc.",
        ));
    }
    let sees_race = |it: &Program, case: &Case| {
        let run = it.run(&case.input, runner.limits_for(case), Repeat::First)?;
        Ok(race(it, &[(case, &run)])?.is_some())
    };
    if checks.contains(&Check::Races) && !catches(runner, RACES, sees_race)? {
        return Err(Error::grader(
            "the rubric's `checks` look for races, and ThreadSanitizer does not work here, so nobody was marked.",
        ));
    }
    Ok(())
}

pub fn has_sanitizers(runner: &Runner) -> Result<bool> {
    catches(runner, CRASHES, |program, case| {
        let limits = Limits {
            processes: 1,
            ..TOOL_LIMITS
        };
        let run = program
            .rebuilt(Variant::Sanitized)?
            .run(&case.input, limits, Repeat::First)?;
        Ok(sanitizer::explain(&run.stderr, program.sources).is_some())
    })
}

/// Whether a check catches a program with a known fault.
fn catches(
    runner: &Runner,
    source: &str,
    check: impl Fn(&Program, &Case) -> Result<bool>,
) -> Result<bool> {
    let key = Digest::of(&("catches", runner.toolchain.digest, source));
    runner.cache.get_or_make(key, || {
        let sources = [NamedFile::new("fault.c", source)];
        let caught = check(&Program::bare(runner, &sources)?, &Case::default());
        Ok(if_possible(caught)?.unwrap_or(false))
    })
}

/// The first fault that the sanitizers see on these cases.
pub fn sanitize(program: &Program, runs: &[(&Case, &Run)]) -> Result<Option<Finding>> {
    first_report(program, runs, Variant::Sanitized, sanitizer::explain)
}

pub fn race(program: &Program, runs: &[(&Case, &Run)]) -> Result<Option<Finding>> {
    first_report(program, runs, Variant::RaceChecked, sanitizer::explain_race)
}

fn first_report(
    program: &Program,
    runs: &[(&Case, &Run)],
    variant: Variant,
    explain: fn(&[u8], &[NamedFile]) -> Option<Finding>,
) -> Result<Option<Finding>> {
    let mut runs = runs.iter().filter(|(_, run)| run.was_built()).peekable();
    if runs.peek().is_none() {
        return Ok(None);
    }
    let sanitized = program.rebuilt(variant)?;
    let findings = runs.map(|(case, _)| {
        let mut limits = sanitizer::with_overhead(program.runner.limits_for(case));
        limits.time *= SANITIZERS_SLOWDOWN;
        let run = sanitized.run(&case.input, limits, Repeat::First)?;
        Ok(explain(&run.stderr, program.sources).map(|it| it.shown_by([case.origin()])))
    });
    let first = findings.filter_map(Result::transpose).next();
    sanitized.save()?;
    if matches!(&first, Some(Ok(finding)) if finding.location.is_none())
        && let Some(file) = sanitizer::replaced_by(program.own())
    {
        let why = format!(
            "the sanitizers cannot run with the allocator in {}",
            file.name
        );
        return Err(Error::cannot_look(why));
    }
    match (first, sanitizer::addressed_by(program.own())) {
        (None, Some(file)) => Err(Error::cannot_look(format!(
            "{} may switch the sanitizers off",
            file.name
        ))),
        (first, _) => first.transpose(),
    }
}

/// What a program's own lines leak in each of these cases. A run that does not reach its end, such
/// as one that the check makes too slow, leaks nothing.
pub fn leaks(program: &Program, cases: &[&Case]) -> Result<Vec<Vec<Leak>>> {
    let runner = program.runner;
    let limits = |case| sanitizer::with_overhead(runner.limits_for(case));
    let runs: Vec<_> = cases
        .iter()
        .map(|&case| (&case.input, limits(case)))
        .collect();
    let key = Digest::of(&("leaks", program.digest, &runs));
    let mut leaks: Vec<Vec<Leak>> = program.cache.get_or_make(key, || {
        let checked = program.rebuilt(Variant::LeakChecked)?;
        let losses = runs.iter().map(|&(input, limits)| {
            let run = checked.run(input, limits, Repeat::First)?;
            let report = NamedFile::find(&run.files, LEAK_REPORT);
            let has_passed = run.ending == Ending::Exited(0) && run.command_report().is_some_and(|it| it.tests.iter().all(|it| !it.score.is_zero()));
            if report.is_none() && has_passed {
                return Err(Error::cannot_look("leaks are seen only in the built program, and the command does not run that to its end"));
            }
            let report = report.unwrap_or_default();
            match checked.executables.for_input(input)? {
                Executable::At(path) => runner.toolchain.lost_by(program.own(), &path, report),
                Executable::Lacking(errors) => Err(Error::cannot_look(errors)),
            }
        });
        losses.collect()
    })?;
    if runner.rules.leaks == Leaks::Lost {
        leaks
            .iter_mut()
            .for_each(|of_case| of_case.retain(|it| it.kind == LeakKind::Lost));
    }
    Ok(leaks)
}

/// The library functions that a program's own lines use, each with the first such line.
pub fn functions_used(program: &Program) -> Result<BTreeMap<String, Option<Location>>> {
    let runner = program.runner;
    program
        .cache
        .get_or_make(Digest::of(&("functions", program.digest)), || {
            let plan = own_units(program)?;
            let listings = runner
                .toolchain
                .assemble(&plan, &program.executables.files())?;
            let units = plan.units.iter().zip(&listings);
            Ok(assembly::names_used(
                units.map(|(unit, listing)| (unit.source.as_str(), listing.as_str())),
                program.own(),
                forging_file(program).is_some(),
            ))
        })
}

/// The `[[rule]]`s and the rules on functions that a program breaks.
pub fn broken_rules(program: &Program) -> Result<Vec<Finding>> {
    let rules = program.executables.rules;
    let mut broken = broken_source_rules(program)?;
    if rules.forbid.is_empty() && rules.require.is_empty() && rules.allow.is_none() {
        return Ok(broken);
    }
    let used = functions_used(program)?;
    let library = match rules.allow {
        Some(_) => program.runner.toolchain.library_functions()?,
        None => Default::default(),
    };
    let allowed = |name: &str| {
        rules
            .allow
            .iter()
            .flatten()
            .any(|it| it == name.trim_end_matches("64") || it == name)
    };
    let forbidden = used
        .keys()
        .filter(|name| rules.forbid.contains(name) || library.contains(*name) && !allowed(name));
    let missing = rules
        .require
        .iter()
        .filter(|name| !used.contains_key(*name));
    for (cause, names) in [
        (Cause::ForbiddenFunction, forbidden.collect_vec()),
        (Cause::MissingFunction, missing.collect_vec()),
    ] {
        let opening = cause.advice().trim_end_matches('.');
        broken.extend(names.first().map(|&first| Finding {
            advice: Explanation::public(format!("{opening}: {}.", names.iter().join(", "))),
            location: used.get(first).cloned().flatten(),
            ..cause.into()
        }));
    }
    Ok(broken)
}

fn broken_source_rules(program: &Program) -> Result<Vec<Finding>> {
    let (runner, wanted) = (program.runner, &program.executables.rules.source_rules);
    if wanted.is_empty() {
        return Ok(Vec::new());
    }
    if let Some(file) = forging_file(program) {
        let why = format!("{} says that its lines are another file's", file.name);
        return Err(Error::cannot_look(why));
    }
    program
        .cache
        .get_or_make(Digest::of(&("rules", program.digest, wanted)), || {
            let plan = own_units(program)?;
            let units = runner
                .toolchain
                .preprocess(&plan, &program.executables.files())?;
            let others = [&program.executables.rules.provided[..], &plan.generated].concat();
            let starts_in_main = !program
                .executables
                .rules
                .staff_files()
                .any(NamedFile::is_source);
            rules::broken(
                wanted,
                &Expanded::read(&units.concat(), &others),
                starts_in_main,
            )
        })
}

fn forging_file<'p>(program: &'p Program) -> Option<&'p NamedFile> {
    let mut own = program.own().iter();
    own.find(|file| file.is_code() && rules::renumbers_lines(file))
}

/// The plan without the units that hold none of the student's code.
fn own_units(program: &Program) -> Result<BuildPlan> {
    let (own, mut plan) = (program.own(), program.executables.plan()?.clone());
    let provided = &program.executables.rules.provided;
    let included = included_names(provided.iter());
    let is_included = own.iter().any(|file| included.contains(file.base_name()));
    let is_made = |source: &str| NamedFile::find(&plan.generated, source).is_some();
    // What a student's own recipe generates may hold anything.
    if own.iter().any(|file| is_build_file(&file.name))
        && plan.units.iter().any(|it| is_made(&it.source))
    {
        return Err(Error::cannot_look(
            "its Makefile compiles a source that was not handed in",
        ));
    }
    (plan.units).retain(|unit| is_included || NamedFile::find(own, &unit.source).is_some());
    Ok(plan)
}
