//! The tests in a TA's file, as cases.

use std::sync::Arc;

use itertools::Itertools;

use super::files::FoundCase;
use super::references::ReferencePrograms;
use crate::c::harness::HarnessFile;
use crate::compare::unit;
use crate::error::{Error, Result, bail};
use crate::model::{Case, FileKind, Harness, Input, NamedFile, Run, TestReport, Verdict};
use crate::rubric::is_pattern;
use crate::run::{Program, Repeat};
use crate::text::{escape, escape_lines};

pub fn drafts(references: &ReferencePrograms, harness: &HarnessFile) -> Result<Vec<FoundCase>> {
    let case = |name: &str, test: &str| Case {
        name: name.to_owned(),
        input: Input {
            harness: Some(Harness {
                file: harness.file.name.clone(),
                test: Some(test.to_owned()),
            }),
            ..Input::default()
        },
        ..Case::default()
    };
    let mut cases = Vec::new();
    if let Some(framework) = harness.framework() {
        let run = run_without_student(references, &case("", ""))?;
        let tests = run
            .iter()
            .flat_map(|it| framework.tests_in(&it.stdout))
            .collect_vec();
        if let Some((name, _)) = tests
            .iter()
            .duplicates_by(|(_, chosen_by)| chosen_by)
            .next()
        {
            bail!(
                "{} has two tests called \"{}\", and {} cannot run them apart, so nobody was marked. Rename one.",
                harness.file.name,
                escape(name),
                framework.name
            );
        }
        for (place, (name, chosen_by)) in tests.iter().enumerate() {
            let short = name.strip_prefix("test_").unwrap_or(name);
            let case = match tests[..place]
                .iter()
                .filter(|(other, _)| other == name)
                .count()
            {
                0 if !short.is_empty() => case(short, chosen_by),
                earlier => case(format!("{short} ({})", earlier + 1).trim(), chosen_by),
            };
            // A course may ship tests switched off for students to switch on, or because they are wrong.
            let is_wrong =
                name.contains("DISABLED_") && ensure_reference_passes(references, &case).is_err();
            cases.extend((!is_wrong).then_some(case));
        }
        if cases.is_empty() {
            let said = run.iter().map(|run| match &run.test {
                Some(TestReport::DoesNotCompile(errors)) => escape_lines(errors),
                _ => escape_lines(&run.stderr),
            });
            bail!(
                "{} lists no tests, so nobody was marked. Is {} installed or in `provided`? If the tests need a student's files, add a `reference`.\n{}",
                harness.file.name,
                framework.name,
                said.collect::<String>()
            );
        }
    }
    for test in &harness.tests {
        let case = Case {
            description: test.description.clone(),
            ..case(&test.name, &test.function)
        };
        let is_left_out = test.is_conditional
            && run_without_student(references, &case)?
                .is_some_and(|it| it.test == Some(TestReport::Absent));
        cases.extend((!is_left_out).then_some(case));
    }
    Ok(cases.into_iter().map(FoundCase::generated).collect())
}

/// With the reference, or else with no code at all, if the lab builds so.
fn run_without_student(references: &ReferencePrograms, case: &Case) -> Result<Option<Arc<Run>>> {
    let limits = references.runner.limits_for(case);
    let run = |program: &Program| program.run(&case.input, limits, Repeat::First);
    if let Some(solution) = references.solution() {
        return run(solution).map(Some);
    }
    let name = references
        .rubric
        .wanted
        .iter()
        .find(|it| FileKind::of(it).is_source() && !is_pattern(it));
    let empty = [NamedFile::new(name.map_or("empty.c", String::as_str), "")];
    match Program::new(references.runner, &empty) {
        Ok(program) if program.build.succeeded => Ok(Some(run(&program)?)),
        Ok(_) | Err(Error::Grader(_)) => Ok(None),
        Err(other) => Err(other),
    }
}

/// A test that the reference fails is as likely to be wrong as the reference.
pub fn ensure_reference_passes(references: &ReferencePrograms, case: &Case) -> Result<()> {
    let Some(solution) = references.solution() else {
        return Ok(());
    };
    let run = solution.run(
        &case.input,
        references.runner.limits_for(case),
        Repeat::First,
    )?;
    if unit::verdict(case, &run) == Some(Verdict::Pass) {
        return Ok(());
    }
    let details = [
        vec![
            unit::reason(references.rubric, case, &run)
                .for_staff()
                .to_owned(),
        ],
        unit::hints(references.rubric, case, &run),
    ]
    .concat();
    Err(Error::input(format!(
        "the reference fails the test {}, so nobody was marked. A student would be told:\n  \
         {}",
        case.name,
        details.iter().map(escape).join("\n  ")
    )))
}
