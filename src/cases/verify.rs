//! Testing a rubric and its cases, before any student meets them.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use itertools::Itertools;

use super::references::ReferencePrograms;
use super::suite::Suite;
use crate::build::Cache;
use crate::compare::BatchJudge;
use crate::error::{Result, bail, if_possible};
use crate::lab::Rand;
use crate::model::{Case, Digest, Ending, Run, Severity, Verdict};
use crate::run::{Program, Repeat, Runner, checks, run_all};
use crate::text::plural;

const MOST_DISPUTES: usize = 10;

/// Something that should be true of a lab, and each way in which it is not.
pub struct LabCheck {
    pub statement: String,
    pub faults: Vec<String>,
}

/// Only the claims that apply to this lab.
pub fn verify(references: &ReferencePrograms, suite: &Suite) -> Result<Vec<LabCheck>> {
    let judge = BatchJudge::new(references.rubric, suite.cases());
    let (rubric, correct) = (references.rubric, references.also_correct()?);
    let mut claims = Vec::new();
    let mut claim = |statement: &str, faults| {
        claims.push(LabCheck {
            statement: statement.to_owned(),
            faults,
        })
    };
    if rubric.reference.is_some() {
        claim(
            "the reference reproduces every expected file",
            disputes(references, suite)?,
        );
    }
    if let Some(solution) = references.solution() {
        claim(
            "the reference would get full marks",
            shortfalls(references, suite, solution, "it")?,
        );
    } else if rubric.compare.checker.is_some() && !rubric.compare.is_interactive() {
        claim(
            "the checker accepts every expected output",
            rejected_by_checker(references, suite, &judge)?,
        );
    }
    if let Some(solution) = references
        .solution()
        .filter(|_| rubric.build.command.is_some())
    {
        claim(
            "the command's calls of the compiler can be followed, so every check works",
            if_possible(solution.plan())?.err().into_iter().collect(),
        );
    }
    if !correct.is_empty() {
        let mut faults = Vec::new();
        for (path, program) in &correct {
            for case in suite.cases() {
                let verdict = references.verdict(&judge, program, case)?;
                faults.extend((verdict != Verdict::Pass).then(|| {
                    format!(
                        "{path} gets {verdict} on {}: the case is unfair, or the solution is wrong",
                        case.name
                    )
                }));
            }
            faults.extend(shortfalls(references, suite, program, path)?);
        }
        claim("every other correct solution would get full marks", faults);
    }
    if references.lab.is_some() {
        claim("no line is unfair", suite.unfair.clone());
    }
    if references.lab.is_some() || !references.mistakes.is_empty() {
        claim(
            "the hidden cases alone catch every known mistake",
            uncaught(references, suite, &judge)?,
        );
    }
    if references.mistakes.len() > 1 {
        claim(
            "the cases tell the known mistakes apart",
            twins(references, suite)?,
        );
    }
    let compared = suite.cases().filter(|case| !case.input.is_self_judged());
    let inputs: BTreeSet<_> = compared.map(|case| Digest::of(&case.input)).collect();
    if inputs.len() > 2 && rubric.compare.checker.is_none() && !rubric.compare.regex {
        let answers: BTreeSet<_> = suite
            .cases()
            .map(|case| Digest::of(&case.expected))
            .collect();
        let fault = (answers.len() == 1).then(|| {
            "every case expects the same, so a program that ignores its input passes".to_owned()
        });
        claim(
            "the answer depends on the input",
            fault.into_iter().collect_vec(),
        );
    }
    Ok(claims)
}

/// Nobody can be marked by an expected file that the reference contradicts.
pub fn ensure_undisputed(references: &ReferencePrograms, suite: &Suite) -> Result<()> {
    if suite.disputed.is_empty() {
        return Ok(());
    }
    let faults = disputes(references, suite)?;
    bail!(
        "the reference of {} contradicts the expected files of {}, so nobody was marked.\n  {}\nCorrect the files or the reference. If they are generated tests, remove their folder to have new ones made.",
        references.rubric.path.display(),
        plural(faults.len(), "case"),
        faults.iter().take(MOST_DISPUTES).join("\n  ")
    );
}

fn disputes(references: &ReferencePrograms, suite: &Suite) -> Result<Vec<String>> {
    let mut disputed: Vec<_> = suite.cases().collect();
    disputed.retain(|case| suite.disputed.contains(&case.name));
    let mut faults = Vec::new();
    for (case, rand) in disputed.iter().zip(mending_rands(references, &disputed)?) {
        let name = &case.name;
        let answer = references.answer(&case.input, Path::new(name))?;
        let same_output = answer.filter(|run| run.stdout == case.expected.stdout);
        faults.push(match (rand.map(Rand::name), same_output) {
            (Some(rand), _) => {
                format!("{name}: it does not, but would with `rand = \"{rand}\"` under [build]")
            }
            _ if references.rubric.compare.is_interactive() => {
                format!("{name}: the validator does not give it full marks")
            }
            (_, None) => format!("{name}: it prints something else; `labgrade expect` shows what"),
            (_, Some(run)) if run.ending != Ending::Exited(case.expected.status) => {
                let status = case.expected.status;
                format!("{name}: it {}, and the case expects {status}", run.ending)
            }
            _ => format!("{name}: it writes something else to a file or to standard error"),
        });
    }
    Ok(faults)
}

/// For each of these cases, another `rand` with which the reference would pass it.
fn mending_rands(references: &ReferencePrograms, cases: &[&Case]) -> Result<Vec<Option<Rand>>> {
    let mut mending = vec![None; cases.len()];
    let own = references.solution().into_iter().flat_map(|s| s.sources);
    let mut files = own.chain(&references.rubric.build.provided);
    let may_call_rand = references.lab.is_some() || files.any(|file| file.mentions("rand"));
    for rand in Rand::ALL {
        if cases.is_empty() || !may_call_rand || Some(rand) == references.rubric.build.rand {
            continue;
        }
        let mut rubric = references.rubric.clone();
        rubric.build.rand = Some(rand);
        rubric.findings.clear();
        let containment = references.runner.sandbox.containment();
        let runner = Runner::new(&rubric, containment, Cache::default())?;
        let other = ReferencePrograms::new(&rubric, &runner)?;
        for (&case, mending) in cases.iter().zip(&mut mending) {
            let judge = BatchJudge::new(&rubric, [case].into_iter());
            if let Some(answer) = other.try_answer(&case.input)?
                && other.verdict_on(&judge, case, &answer.run)? == Verdict::Pass
            {
                mending.get_or_insert(rand);
            }
        }
    }
    Ok(mending)
}

/// What would cost a solution marks, apart from its output.
fn shortfalls(
    references: &ReferencePrograms,
    suite: &Suite,
    program: &Program,
    name: &str,
) -> Result<Vec<String>> {
    let rubric = references.rubric;
    let provided = rubric.provided_names();
    let warnings = program
        .build
        .diagnostics
        .iter()
        .filter(|d| d.severity == Severity::Warning && !rubric.marks.no_warnings.is_zero())
        .filter(|d| {
            d.location
                .as_ref()
                .is_none_or(|at| !provided.contains(&at.file))
        });
    let mut faults: Vec<_> = warnings
        .map(|warning| format!("{name} builds with a warning: {}", warning.message))
        .collect();
    let mut found = checks::broken_rules(program)?;
    let run = |case: &Case| {
        program.run(
            &case.input,
            references.runner.limits_for(case),
            Repeat::First,
        )
    };
    let runs = suite.cases().map(run).collect::<Result<Vec<_>>>()?;
    let runs: Vec<_> = suite
        .cases()
        .zip(runs.iter().map(|run| &**run))
        .filter(|(_, run)| run.ending.is_exit())
        .collect();
    found.extend(if_possible(checks::sanitize(program, &runs))?.unwrap_or(None));
    faults.extend(found.iter().map(|finding| {
        let place = finding
            .location
            .as_ref()
            .map_or(String::new(), |at| format!(" at {}:{}", at.file, at.line));
        format!(
            "{name} has the finding {}{place}: {}",
            finding.name,
            finding.advice.for_staff()
        )
    }));
    Ok(faults)
}

fn rejected_by_checker(
    references: &ReferencePrograms,
    suite: &Suite,
    judge: &BatchJudge,
) -> Result<Vec<String>> {
    let mut faults = Vec::new();
    for case in suite
        .cases()
        .filter(|case| !case.expected.stdout.is_empty())
    {
        let (expected, stderr, trace) = (case.expected.clone(), Vec::new(), Default::default());
        let run = Run {
            ending: Ending::Exited(expected.status),
            stdout: expected.stdout,
            files: expected.files,
            stderr,
            test: None,
            conversation: None,
            trace,
        };
        let verdict = references.verdict_on(judge, case, &run)?;
        faults.extend(
            (verdict != Verdict::Pass).then(|| format!("{}: it says {verdict}", case.name)),
        );
    }
    Ok(faults)
}

fn uncaught(
    references: &ReferencePrograms,
    suite: &Suite,
    judge: &BatchJudge,
) -> Result<Vec<String>> {
    let hidden = suite.cases().filter(|case| case.hidden);
    let inputs: Vec<_> = hidden
        .clone()
        .map(|case| {
            String::from_utf8_lossy(case.input.main(references.rubric.run.input.as_deref()))
        })
        .collect();
    let inputs: Vec<&str> = inputs.iter().map(AsRef::as_ref).collect();
    let mut names: Vec<_> = references
        .lab
        .iter()
        .flat_map(|lab| lab.uncaught_mistakes(&inputs))
        .collect();
    for (name, program) in &references.mistakes {
        if !references.catches(judge, program, hidden.clone())? {
            names.push(name);
        }
    }
    Ok(names
        .iter()
        .map(|name| format!("{name} passes every hidden case"))
        .collect())
}

/// A student who behaves like two mistakes is told of neither.
fn twins(references: &ReferencePrograms, suite: &Suite) -> Result<Vec<String>> {
    let mut behaviours: Vec<(&str, Vec<_>)> = Vec::new();
    let mut faults = Vec::new();
    for (name, program) in &references.mistakes {
        let runs = run_all(program, suite.cases())?;
        let runs = runs.into_iter().map(|it| it.run).collect_vec();
        let same = |other: &[Arc<Run>]| runs.iter().zip(other).all(|(a, b)| a.behaves_like(b));
        let twin = behaviours.iter().find(|(_, other)| same(other));
        faults
            .extend(twin.map(|(twin, _)| format!("{name} and {twin} behave alike on every case")));
        behaviours.push((name, runs));
    }
    Ok(faults)
}
