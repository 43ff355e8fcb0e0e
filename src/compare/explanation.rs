//! What a student is told and shown of a failed case.

use itertools::Itertools;

use super::accept::nearest;
use super::credit::AnswerShare;
use super::difference::Difference;
use super::expression::in_plain_text;
use super::session::transcript;
use super::streams::{CaseAttempt, ComparedStream, Stream};
use crate::c::abort::how_it_ended;
use crate::model::{
    CaseOutcome, DiffExample, Explanation, Mismatch, Points, Run, RunExhibit, Verdict,
};
use crate::rubric::CompareRules;
use crate::text::{escape, lines, plural, shorten};

/// However few of its values are wrong.
pub const MOST_PERCENT_FOR_WRONG: usize = 90;
/// The longest line of an example on the class page.
const EXAMPLE_WIDTH: usize = 120;
const MOST_SPELLINGS: usize = 3;
const LONGEST_HINT: usize = 500;

/// Says what went wrong. `mark` adds what that costs.
pub fn explain(
    outcome: &mut CaseOutcome,
    outputs: &[ComparedStream],
    run: &Run,
    writes: &[String],
) {
    if outcome.verdict == Verdict::WrongFormat {
        outcome.reason = match outcome.is_in_doubt {
            true => "Your output does not show its values plainly enough to check.".into(),
            false => "Your values are right.".into(),
        };
        return;
    }
    let summaries = outputs.iter().filter_map(|output| {
        // A file that only a pattern names may be named after the input.
        let is_public =
            !matches!(output.stream, Stream::File(name) if !writes.iter().any(|it| it == name));
        let public = summary(
            output,
            if is_public {
                Detail::Names
            } else {
                Detail::None
            },
        )?;
        Some(Explanation::quoting(
            Explanation::public(public),
            summary(output, Detail::Counts)?,
        ))
    });
    let summaries = summaries.fold(Explanation::default(), Explanation::then);
    if run.ending.is_exit() {
        let status = if outcome.ended_badly {
            "The exit status is wrong."
        } else {
            ""
        };
        outcome.reason = Explanation::from(status).then(summaries);
    } else {
        outcome.reason = Explanation::public(format!("Your program {}.", how_it_ended(run)));
        outcome.earned_for = summaries;
    }
    let has_wrong_values = outputs.iter().any(|it| it.credit().is_some());
    if outcome.right == Points::ratio(MOST_PERCENT_FOR_WRONG, 100) && has_wrong_values {
        let limit = format!("A wrong answer earns at most {MOST_PERCENT_FOR_WRONG}%.");
        outcome.earned_for = outcome.earned_for.clone().then(Explanation::public(limit));
    }
}

/// How much a summary quotes. A count can be a hidden input.
#[derive(Clone, Copy, PartialEq)]
enum Detail {
    None,
    Names,
    Counts,
}

/// What is wrong with an output's values.
fn summary(output: &ComparedStream, detail: Detail) -> Option<String> {
    let &AnswerShare {
        right,
        asked,
        extra,
        ..
    } = output.credit()?;
    let counted = detail == Detail::Counts;
    let place = match output.stream {
        Stream::Stdout => String::new(),
        Stream::Stderr => " on standard error".to_owned(),
        Stream::File(name) => {
            let name = if detail == Detail::None {
                "one of the files"
            } else {
                name
            };
            if output.actual.is_none() {
                return Some(format!("It did not write {name}."));
            }
            format!(" in {name}")
        }
    };
    let values = match right {
        _ if output.actual == Some(b"") => format!("It printed nothing{place}."),
        _ if output.difference.as_ref()?.is_in_doubt => {
            return Some(format!(
                "The answer{place} is not in the words that the lab asks for."
            ));
        }
        0 => return Some(format!("The answer{place} is wrong.")),
        _ if right < asked && counted => format!(
            "It gets {right} of {}{place} right.",
            plural(asked, "value")
        ),
        _ if right < asked => format!("Only some of the values{place} are right."),
        _ if extra > 0 => format!("It prints what is asked for{place}, but not that alone."),
        _ => format!("What had to be worked out{place} is right, but the rest is not."),
    };
    Some(match extra {
        0 => values,
        _ if counted => format!("{values} It loses for {} too many.", plural(extra, "value")),
        _ => format!("{values} It loses for printing too many values."),
    })
}

/// The outputs of a run that differ, each against the nearest output that would have passed.
pub struct Shown<'t> {
    trial: &'t CaseAttempt<'t>,
    outputs: &'t [ComparedStream<'t>],
    mismatches: Vec<Mismatch>,
}

impl<'t> Shown<'t> {
    pub fn new(
        trial: &'t CaseAttempt,
        outputs: &'t [ComparedStream],
        rules: &CompareRules,
    ) -> Self {
        let differing = outputs
            .iter()
            .filter_map(|it| Some(mismatch(it, it.difference.as_ref()?, rules)));
        Self {
            trial,
            outputs,
            mismatches: differing.collect(),
        }
    }

    pub fn example(&self, case: &str) -> DiffExample {
        let ending = self.trial.run.ending;
        let Some(mismatch) = self.mismatches.first().filter(|_| ending.is_exit()) else {
            return DiffExample {
                place: format!("{case}: it {ending}"),
                expected: None,
                actual: None,
            };
        };
        if let Some(words) = mismatch.in_bytes() {
            return DiffExample {
                place: format!("{case}: {words}"),
                expected: None,
                actual: None,
            };
        }
        let number = mismatch.focus.unwrap_or(1);
        let whole = [
            lines(&mismatch.expected).nth(number - 1),
            lines(&mismatch.actual).nth(mismatch.actual_line),
        ];
        let trimmed = whole.map(|line| line.map(<[u8]>::trim_ascii_end));
        // The newline is shown only where it would otherwise be hard to see the difference.
        let is_plain = trimmed[0] != trimmed[1] && !trimmed.contains(&Some(b""));
        let [expected, actual] = if is_plain { trimmed } else { whole }.map(|line| {
            let head = line.map(|line| &line[..line.len().min(4 * EXAMPLE_WIDTH)]);
            head.map(|head| shorten(&escape(head), EXAMPLE_WIDTH))
        });
        DiffExample {
            place: format!("{case}, line {number}"),
            expected,
            actual,
        }
    }

    pub fn exhibit(self, has_wrong_status: bool) -> RunExhibit {
        let &CaseAttempt { case, run, .. } = self.trial;
        let is_stderr_shown = self.mismatches.iter().any(|it| it.is_stderr);
        RunExhibit {
            input: case.input.clone(),
            transcript: transcript(&case.input.stdin, &run.stdout, &run.trace.reads),
            stderr: if is_stderr_shown {
                Vec::new()
            } else {
                run.stderr.clone()
            },
            hints: self.hints(has_wrong_status),
            mismatches: self.mismatches,
        }
    }

    fn hints(&self, has_wrong_status: bool) -> Vec<String> {
        let &CaseAttempt { case, run, ruling } = self.trial;
        let differences = self.outputs.iter().filter_map(|it| it.difference.as_ref());
        let misspelt = differences
            .flat_map(|it| &it.slips.misspelt)
            .take(MOST_SPELLINGS);
        let mut hints = misspelt
            .map(|it| format!("Check the spelling of \"{it}\"."))
            .collect_vec();
        let ruled = ruling.map(|ruling| shorten(&ruling.hint, LONGEST_HINT));
        hints.extend(ruled.filter(|hint| !hint.is_empty()));
        if let Some(name) = &run.trace.missing_file {
            hints.push(format!(
                "It tried to open \"{name}\", and there is no such file."
            ));
        }
        if has_wrong_status {
            let status = case.expected.status;
            hints.push(format!("It {}; the right status is {status}.", run.ending));
        }
        hints
    }
}

fn mismatch(output: &ComparedStream, difference: &Difference, rules: &CompareRules) -> Mismatch {
    let [right, actual] = match &difference.compared {
        Some([right, actual]) => [right.as_slice(), actual],
        None => [output.expected, output.actual.unwrap_or_default()],
    };
    let expected = match rules.regex {
        true => nearest(&in_plain_text(right, actual), actual, rules),
        false => nearest(right, actual, rules),
    };
    let first = lines(&expected)
        .zip(lines(actual))
        .take_while(|(a, b)| a == b)
        .count();
    let (mut focus, printed) = difference.focus.unwrap_or((first, first));
    if lines(&expected).count() != lines(right).count() {
        // It has taken on the program's line breaks.
        focus = printed;
    }
    Mismatch {
        file: if let Stream::File(name) = output.stream {
            Some(name.to_owned())
        } else {
            None
        },
        is_stderr: output.stream == Stream::Stderr,
        expected,
        actual: actual.to_vec(),
        focus: Some(focus + 1),
        actual_line: printed,
    }
}
