//! The streams that a run is judged by: standard output, standard error and written files.

use std::collections::BTreeSet;

use super::accept::occurs;
use super::comparer::{Comparer, OutputPair};
use super::credit::AnswerShare;
use super::difference::Difference;
use super::ruling::CheckerVerdict;
use super::shape::{OutputSample, Shape};
use super::slips::Slips;
use crate::model::{Case, Cause, NamedFile, Read, Run, Verdict};
use crate::rubric::{CompareRules, Rubric};
use crate::text::lines;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stream<'a> {
    Stdout,
    Stderr,
    File(&'a str),
}

/// One run of a program, to be judged.
#[derive(Clone, Copy)]
pub struct CaseAttempt<'a> {
    pub case: &'a Case,
    pub run: &'a Run,
    pub ruling: Option<&'a CheckerVerdict>,
}

/// One stream of one run, compared.
pub struct ComparedStream<'a> {
    pub stream: Stream<'a>,
    pub expected: &'a [u8],
    /// `None` for a file that was not written.
    pub actual: Option<&'a [u8]>,
    /// It is the same in every case, as "Done" is, and the answer is in a file.
    pub is_fixed_text: bool,
    pub difference: Option<Difference>,
}

impl ComparedStream<'_> {
    pub fn credit(&self) -> Option<&AnswerShare> {
        self.difference.as_ref()?.credit.as_ref()
    }
}

pub struct Streams<'a> {
    rubric: &'a Rubric,
    comparers: Vec<(Stream<'a>, Comparer<'a>)>,
}

impl<'a> Streams<'a> {
    pub fn new(rubric: &'a Rubric, cases: impl Iterator<Item = &'a Case> + Clone) -> Self {
        let files = cases.clone().flat_map(|case| &case.expected.files);
        let files: BTreeSet<_> = files.map(|file| file.name.as_str()).collect();
        let streams = [Stream::Stdout, Stream::Stderr].into_iter();
        let comparers = streams
            .chain(files.into_iter().map(Stream::File))
            .map(|stream| {
                // A regular expression shows nothing of the shape of plain output.
                let is_plain = |case: &Case| !rubric.compare_for(case).regex;
                let has_plain = cases.clone().any(is_plain);
                let samples = cases.clone().filter(|case| is_plain(case) || !has_plain);
                let samples = samples.filter_map(|case| expected(rubric, case, stream));
                (
                    stream,
                    Comparer::new(samples.collect(), &rubric.compare.shape),
                )
            });
        Self {
            rubric,
            comparers: comparers.collect(),
        }
    }

    /// The first stream of a case that has something to compare, with its shape.
    pub fn shaped<'c>(
        &'c self,
        case: &'c Case,
    ) -> Option<(Stream<'a>, OutputSample<'c>, &'c Shape)> {
        self.comparers.iter().find_map(|(stream, comparer)| {
            let sample = expected(self.rubric, case, *stream)?;
            let is_answer = !sample.output.is_empty() && !self.is_fixed_text(*stream);
            is_answer.then(|| (*stream, sample, comparer.shape()))
        })
    }

    /// For each of one program's trials, its streams.
    pub fn compare<'t>(&'t self, trials: &[CaseAttempt<'t>]) -> Vec<Vec<ComparedStream<'t>>> {
        let mut all: Vec<Vec<ComparedStream>> = trials.iter().map(|_| Vec::new()).collect();
        for (stream, comparer) in &self.comparers {
            let mut open = Vec::new();
            let mut attempts = Vec::new();
            for (trial, outputs) in trials.iter().zip(&mut all) {
                let Some(expected) = expected(self.rubric, trial.case, *stream) else {
                    continue;
                };
                let rules = self.rubric.compare_for(trial.case);
                let mut output = ComparedStream {
                    stream: *stream,
                    expected: expected.output,
                    actual: printed(trial.run, *stream, expected.output),
                    is_fixed_text: trial.ruling.is_none()
                        && !rules.regex
                        && self.is_fixed_text(*stream),
                    difference: None,
                };
                let attempt = settle(&mut output, trial, rules, expected);
                outputs.push(output);
                if let Some(attempt) = attempt {
                    attempts.push(attempt);
                    open.extend(outputs.last_mut());
                }
            }
            for (output, difference) in open.into_iter().zip(comparer.compare(&attempts)) {
                output.difference = match output.is_fixed_text {
                    true => difference.map(|it| it.in_fixed_text(output.expected)),
                    false => difference,
                };
            }
        }
        all
    }

    fn is_fixed_text(&self, stream: Stream) -> bool {
        let varies = |wanted: fn(Stream) -> bool| {
            self.comparers
                .iter()
                .any(|(it, comparer)| wanted(*it) && comparer.varies())
        };
        stream == Stream::Stdout
            && varies(|it| matches!(it, Stream::File(_)))
            && !varies(|it| it == Stream::Stdout)
    }
}

/// Gives an output its difference where that takes no comparing; or else what is to be compared.
fn settle<'t>(
    output: &mut ComparedStream<'t>,
    trial: &CaseAttempt<'t>,
    rules: &'t CompareRules,
    expected: OutputSample<'t>,
) -> Option<OutputPair<'t>> {
    let Some(actual) = output.actual else {
        output.difference = Some(Difference::wrong(b"", Some(Cause::MissingOutputFile)));
        return None;
    };
    let ruling = trial.ruling.filter(|_| rules.checker.is_some());
    if let Some(ruling) = ruling.filter(|_| output.stream == Stream::Stdout) {
        output.difference = match ruling.verdict {
            Verdict::Pass => None,
            Verdict::WrongFormat => Some(Difference::format(Slips::default())),
            _ => Some(Difference::wrong(actual, None)),
        };
        return None;
    }
    if rules.contains && occurs(expected.output, actual, rules) {
        return None;
    }
    let actual = OutputSample {
        output: actual,
        reads: telling_reads(trial.case, output.stream, &trial.run.trace.reads),
        ..expected
    };
    Some(OutputPair {
        rules,
        expected,
        actual,
    })
}

/// `None` if the case does not ask for this stream.
fn expected<'c>(rubric: &Rubric, case: &'c Case, stream: Stream) -> Option<OutputSample<'c>> {
    if case.input.is_self_judged() {
        return None;
    }
    let rules = rubric.compare_for(case);
    let output = match stream {
        Stream::Stdout => rules.stdout.then_some(case.expected.stdout.as_slice()),
        Stream::Stderr => rules.stderr.then_some(case.expected.stderr.as_slice()),
        Stream::File(name) => NamedFile::find(&case.expected.files, name),
    };
    Some(OutputSample {
        input: case.input.main(rubric.run.input.as_deref()),
        args: &case.input.args,
        output: output?,
        reads: telling_reads(case, stream, &case.expected.reads),
    })
}

/// Reads show prompts only where what a program reads is typed.
fn telling_reads<'r>(case: &Case, stream: Stream, reads: &'r [Read]) -> &'r [Read] {
    let input = &case.input;
    let is_typed = !input.stdin.is_empty() && input.files.is_empty();
    if is_typed && stream == Stream::Stdout {
        reads
    } else {
        &[]
    }
}

fn printed<'r>(run: &'r Run, stream: Stream, expected: &[u8]) -> Option<&'r [u8]> {
    let all = match stream {
        Stream::Stdout => &run.stdout,
        Stream::Stderr => &run.stderr,
        Stream::File(name) => NamedFile::find(&run.files, name)?,
    };
    if !run.ending.is_timeout() {
        return Some(all);
    }
    // How far past the answer a program got before its time ran out depends on the machine.
    let in_time = lines(all).take(lines(expected).count());
    Some(&all[..in_time.map(<[u8]>::len).sum()])
}
