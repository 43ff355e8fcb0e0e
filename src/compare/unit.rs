//! Judging a case by what its harness reported, where there is no output to compare.

use regex::regex;

use super::command;
use crate::c::abort::how_it_ended;
use crate::model::{
    Case, CaseOutcome, DiffExample, Digest, Exhibit, Explanation, Input, Run, RunExhibit, Secret,
    TestReport, Verdict,
};
use crate::rubric::Rubric;
use crate::text::{escape, shorten};

const LONGEST_HINT: usize = 800;

/// `None` for a case that is judged by its output.
pub fn verdict(case: &Case, run: &Run) -> Option<Verdict> {
    if !case.input.is_self_judged() && run.test.is_none() {
        return None;
    }
    if run.command_report().is_some() {
        return Some(command::verdict(case, run));
    }
    Some(match (run.ending.verdict(), &run.test) {
        (Some(verdict), _) => verdict,
        (None, Some(TestReport::Passed)) => Verdict::Pass,
        (None, _) => Verdict::WrongAnswer,
    })
}

/// A failed test earns nothing. `None` as for [`verdict`].
pub fn outcome(rubric: &Rubric, case: &Case, run: &Run) -> Option<CaseOutcome> {
    let label = &case.label();
    let verdict = verdict(case, run)?;
    if verdict == Verdict::Pass {
        return Some(CaseOutcome::new(label, verdict, ""));
    }
    let hints = hints(rubric, case, run);
    let hints: Vec<_> = hints
        .iter()
        .map(|hint| shorten(hint, LONGEST_HINT))
        .collect();
    let mut outcome = CaseOutcome::new(label, verdict, reason(rubric, case, run));
    outcome.right = command::share(case, run).unwrap_or_default();
    let reason = outcome.reason.for_staff().to_owned();
    outcome.signature = Digest::of(&(verdict, &reason, &hints));
    outcome.example = Some(Secret::new(DiffExample {
        place: label.name.clone(),
        expected: None,
        actual: Some(escape(hints.last().unwrap_or(&reason))),
    }));
    outcome.exhibit = Some(Secret::new(Exhibit::Run(RunExhibit {
        // The files are the tests themselves.
        input: Input {
            files: Vec::new(),
            ..case.input.clone()
        },
        transcript: None,
        mismatches: Vec::new(),
        // That of a command with many tests may be about a hidden one.
        stderr: case
            .expected
            .test
            .as_ref()
            .map_or(run.stderr.clone(), |_| Vec::new()),
        hints,
    })));
    Some(outcome)
}

pub fn reason(rubric: &Rubric, case: &Case, run: &Run) -> Explanation {
    match &run.test {
        Some(TestReport::Command(_)) => command::reason(case, run),
        _ if !run.ending.is_exit() => {
            Explanation::public(format!("Your code {}.", how_it_ended(run)))
        }
        Some(TestReport::MissingFunction(name)) if is_name(name) => {
            let needs = |what| {
                format!(
                    "This case needs {what}, which your program does not define, or makes static."
                )
            };
            // The program can write any word here, so it is public only if students have it.
            let mut provided = rubric.build.provided.iter();
            let is_public =
                provided.any(|file| file.is_header() && file.mentions(&format!("{name}(")));
            let public = needs(if is_public { name } else { "a function" });
            Explanation::quoting(Explanation::public(public), needs(name))
        }
        Some(TestReport::DoesNotCompile(_)) => {
            "This test does not compile with your files. Check each name, type and function's \
             parameters against the lab's."
                .into()
        }
        Some(_) => "An assertion of this test fails.".into(),
        None => "Your code ended the program before the test was over.".into(),
    }
}

fn is_name(text: &str) -> bool {
    text.len() < 100 && text.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'_')
}

/// The assertion that failed with its values, or the compiler's errors.
pub fn hints(rubric: &Rubric, case: &Case, run: &Run) -> Vec<String> {
    if run.command_report().is_some() {
        return command::hints(case, run);
    }
    let used = case.input.harness.as_ref();
    let Some(harness) = used.and_then(|used| rubric.build.harness_named(&used.file)) else {
        return Vec::new();
    };
    let (line, values) = match &run.test {
        Some(TestReport::AssertionFailed { line, values }) => (*line, values.join(", and ")),
        Some(TestReport::DoesNotCompile(errors)) => {
            return errors.lines().map(str::to_owned).collect();
        }
        _ if harness.framework().is_some() => return said_by_framework(run),
        // Unity may also have printed a failure that a crash then followed.
        _ => match unity_failure(&run.stdout) {
            Some(failure) => failure,
            None if run.test == Some(TestReport::FrameworkFailed) => return said_by_framework(run),
            None => return Vec::new(),
        },
    };
    let statement = harness.statement_at(line);
    let assertion = format!("{}:{line}: {statement}", harness.file.name);
    let values = (!values.is_empty()).then(|| format!("At line {line}: {values}"));
    [assertion].into_iter().chain(values).collect()
}

/// From the first line that speaks of a failure, without the runner's headings and totals.
fn said_by_framework(run: &Run) -> Vec<String> {
    const MOST_LINES: usize = 8;
    let printed = [&run.stdout[..], b"\n", &run.stderr].concat();
    let printed = String::from_utf8_lossy(&printed);
    let filler = regex!(
        r"^(labgrade-|\W*$|\[(=+|-+|doctest)\]|\[  (PASSED|FAILED)  \]|(Total|Pass|Summary|Run Summary|test cases|assertions):|Finished in|Elapsed|[0-9]+ tests?[ ,]|[0-9]+%: Checks|FAILED: [0-9]+ of|(suites|tests|asserts) +[0-9]|[0-9]+ FAILED TEST)"
    );
    let lines = printed
        .lines()
        .map(str::trim)
        .filter(|it| !filler.is_match(it));
    let sign = regex!(r"(?i)fail|error|\.[ch]\w*:[0-9]+");
    lines
        .skip_while(|it| !sign.is_match(it))
        .take(MOST_LINES)
        .map(String::from)
        .collect()
}

/// The line and the words of `FILE:LINE:TEST:FAIL: Expected 7 Was 3`, where `FAIL` may be in
/// colour.
fn unity_failure(stdout: &[u8]) -> Option<(u32, String)> {
    let failure = regex!(r":([0-9]+):\w+:(?:\x1b\[[0-9]+m)?FAIL(?:\x1b\[[0-9]+m)?:?(.*)");
    let stdout = String::from_utf8_lossy(stdout);
    let found = failure.captures(&stdout)?;
    Some((found[1].parse().ok()?, found[2].trim().to_owned()))
}
