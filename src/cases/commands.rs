//! The tests of a TA's command, as cases.

use std::collections::HashSet;

use super::files::FoundCase;
use super::references::ReferencePrograms;
use crate::error::{Error, Result, bail};
use crate::model::{
    Case, Expected, Input, NamedFile, ReportedTest, ResultsFormat, Run, TestCommand,
};
use crate::rubric::CaseSet;
use crate::run::Repeat;
use crate::text::{escape_lines, shorten, some_of};

/// While its tests are being counted.
const TESTS_AT_FIRST: u32 = 100;

/// With a remark on the tests that are left out.
pub fn drafts(
    references: &ReferencePrograms,
    set: &CaseSet,
    command: &TestCommand,
    files: &[NamedFile],
) -> Result<(Vec<FoundCase>, Option<String>)> {
    let input = |tests| Input {
        command: Some(TestCommand {
            tests,
            ..command.clone()
        }),
        files: files.to_vec(),
        ..Input::default()
    };
    let line = command.words.join(" ");
    let given = references.rubric.build.provided.iter().chain(files);
    let not_named = given
        .map(|it| it.name.clone())
        .filter(|name| !line.contains(name));
    let mut whole = Case {
        name: set.name.clone(),
        input: input(if command.results == Some(ResultsFormat::Exit) {
            1
        } else {
            TESTS_AT_FIRST
        }),
        expected: Expected {
            may_change: not_named.collect(),
            ..Expected::default()
        },
        ..Case::default()
    };
    let Some(solution) = references.solution() else {
        return Ok((vec![FoundCase::generated(whole)], None));
    };
    let run = solution.run(
        &whole.input,
        references.runner.limits_for(&whole),
        Repeat::First,
    )?;
    let report = run
        .command_report()
        .ok_or_else(|| reports_nothing(&line, &run))?;
    whole.expected.may_change.clone_from(&report.changed);
    if command.results == Some(ResultsFormat::Exit) {
        return Ok((vec![FoundCase::generated(whole)], None));
    }
    let (skipped, tests): (Vec<_>, Vec<_>) = report.tests.iter().partition(|it| it.is_skipped);
    if tests.is_empty() || !run.ending.is_exit() {
        return Err(reports_nothing(&line, &run));
    }
    let (mut names, mut drafts) = (HashSet::new(), Vec::new());
    for test in &tests {
        if test.score.is_zero()
            || test
                .max_score
                .as_ref()
                .is_some_and(|most| test.score < *most)
        {
            bail!(
                "the reference fails the test {} of `{line}`, so nobody was marked.\n{}",
                escape_lines(&test.name),
                escape_lines(&test.message)
            );
        }
        let numbered = (2..).map(|number| format!("{} ({number})", test.name));
        let mut free = [test.name.clone()]
            .into_iter()
            .chain(numbered)
            .filter(|it| names.insert(it.clone()));
        let mut case = Case {
            name: free.next().unwrap_or_default(),
            hidden: test.is_hidden,
            input: input(report.tests.len() as u32),
            ..whole.clone()
        };
        case.expected.test = Some((*test).clone());
        drafts.push(FoundCase::generated(case));
    }
    let skipped = skipped.iter().filter(|it| it.key != ReportedTest::TOTAL);
    let skipped = some_of(Vec::from_iter(skipped.map(|it| &it.name)).iter(), 10);
    let remark = format!(
        "`{line}` skips these tests for the reference, or gives them no points, so they are no cases: {skipped}."
    );
    Ok((drafts, (!skipped.is_empty()).then_some(remark)))
}

fn reports_nothing(line: &str, run: &Run) -> Error {
    let printed = escape_lines([&run.stdout[..], &run.stderr].concat());
    Error::input(format!(
        "with the reference, `{line}` {} and reports no full list of tests, so nobody was marked. It has to print \
         its `results` on standard output, and not leave that to the built program.\n{}",
        run.ending,
        shorten(&printed, 2000)
    ))
}

/// What a script says counts for nothing once the program has changed it, or speaks through it.
pub fn ensure_left_alone(case: &Case, run: &Run) -> Result<()> {
    let reported = run.command_report().map_or(&[][..], |it| &it.tests);
    if let Some((command, own)) = case.input.command.as_ref().zip(case.expected.test.as_ref()) {
        if reported.len() > command.tests as usize {
            return Err(Error::cannot_look(
                "the command reports more tests for it than for the reference. Either the script passes on \
                 the program's own lines, or it prints some tests only when they fail",
            ));
        }
        let is_total = |it: &ReportedTest| it.key == ReportedTest::TOTAL;
        if !is_total(own) && reported.iter().any(|it| is_total(it) && !it.is_skipped) {
            return Err(Error::cannot_look(
                "the command's `score` for it is not the sum of its tests",
            ));
        }
    }
    let mut changed = run.command_report().into_iter().flat_map(|it| &it.changed);
    match changed.find(|name| !case.expected.may_change.contains(name)) {
        Some(_) => Err(Error::cannot_look("it changes a file of the tests")),
        None => Ok(()),
    }
}
