//! Judging one run of a batch lab.

use std::collections::BTreeSet;

use super::{Comparer, Credit, Difference};
use crate::model::*;
use crate::rubric::Rubric;
use crate::text::{escape, lines, plural, shorten};

/// The longest line of an example on the class page.
const EXAMPLE_WIDTH: usize = 120;

/// However few of its values are wrong.
const MOST_PERCENT_FOR_WRONG: usize = 90;

pub struct BatchJudge<'a> {
    rubric: &'a Rubric,
    /// For standard output, and then for each file that the program has to write.
    streams: Vec<(Option<&'a str>, Comparer<'a>)>,
}

/// What a checker made of a run's standard output.
#[derive(Debug, Clone)]
pub struct Ruling {
    pub verdict: Verdict,
    pub hint: String,
}

impl Ruling {
    /// From what a checker printed.
    pub fn parse(output: &[u8]) -> Option<Self> {
        let output = String::from_utf8_lossy(output);
        let (word, hint) = output
            .trim()
            .split_once(char::is_whitespace)
            .unwrap_or((output.trim(), ""));
        let verdict = [Verdict::Pass, Verdict::WrongFormat, Verdict::WrongAnswer]
            .into_iter()
            .find(|v| v.to_string() == word)?;
        Some(Self {
            verdict,
            hint: hint.trim().to_owned(),
        })
    }
}

pub struct Judgement {
    pub outcome: CaseOutcome,
    /// What is wrong with this case in general terms.
    pub causes: BTreeSet<Cause>,
}

struct Stream<'a> {
    file: Option<&'a str>,
    expected: &'a [u8],
    /// `None` for a file that was not written.
    actual: Option<&'a [u8]>,
    /// It is the same in every case, as "Done" is, and the answer is in another stream.
    is_fixed_text: bool,
    difference: Option<Difference>,
}

impl Stream<'_> {
    fn credit(&self) -> Option<&Credit> {
        self.difference.as_ref()?.credit.as_ref()
    }

    /// What is wrong with its values. A count can be a hidden input, so it is given only if `counted`.
    fn summary(&self, counted: bool) -> Option<String> {
        let &Credit {
            right,
            asked,
            extra,
            ..
        } = self.credit()?;
        let place = self
            .file
            .map_or(String::new(), |name| format!(" in {name}"));
        let values = match (self.actual, right) {
            (None, _) => format!("It did not write {}.", self.file.unwrap_or_default()),
            (Some([]), _) => format!("It printed nothing{place}."),
            (_, 0) => return Some(format!("The answer{place} is wrong.")),
            _ if right < asked && counted => {
                format!(
                    "It gets {right} of {}{place} right.",
                    plural(asked, "value")
                )
            }
            _ if right < asked => {
                format!("Only some of the values{place} are right, and those count.")
            }
            _ if extra > 0 => format!("The values asked for{place} are right."),
            _ => format!("What had to be worked out{place} is right, but the rest is not."),
        };
        Some(match extra {
            0 => values,
            _ if counted => format!("{values} It printed {} too many.", plural(extra, "value")),
            _ => format!("{values} It printed too many values."),
        })
    }
}

fn has_wrong_values(streams: &[Stream]) -> bool {
    streams.iter().any(|stream| stream.credit().is_some())
}

fn stream_of<'a>(file: Option<&str>, stdout: &'a [u8], files: &'a [NamedFile]) -> Option<&'a [u8]> {
    file.map_or(Some(stdout), |name| NamedFile::find(files, name))
}

fn as_many_lines<'a>(expected: &[u8], actual: &'a [u8]) -> &'a [u8] {
    &actual[..lines(actual)
        .take(lines(expected).count())
        .map(<[u8]>::len)
        .sum()]
}

impl<'a> BatchJudge<'a> {
    pub fn new(rubric: &'a Rubric, cases: impl Iterator<Item = &'a Case> + Clone) -> Self {
        let files = [None]
            .into_iter()
            .chain(rubric.run.writes.iter().map(|name| Some(name.as_str())));
        let comparer = |file| {
            let pair = |case: &'a Case| {
                let expected = stream_of(file, &case.expected.stdout, &case.expected.files);
                (
                    case.input.main(rubric.run.input.as_deref()),
                    expected.unwrap_or_default(),
                )
            };
            (
                file,
                Comparer::new(&rubric.compare, cases.clone().map(pair).collect()),
            )
        };
        Self {
            rubric,
            streams: files.map(comparer).collect(),
        }
    }

    pub fn verdict(&self, case: &Case, run: &Run, ruling: Option<&Ruling>) -> Verdict {
        self.verdict_of(
            &self.compare(&case.input, &case.expected, run, ruling),
            &case.expected,
            run,
        )
    }

    /// Whether a run does what a known mistake did, with the same words.
    pub fn repeats(&self, input: &Input, mistake: &Run, run: &Run, format_aside: bool) -> bool {
        if !mistake.ending.is_exit() || !run.ending.is_exit() {
            return mistake.ending.verdict() == run.ending.verdict();
        }
        let expected = Expected::from(mistake);
        let is_slip = |d: &Difference| {
            format_aside && d.credit.is_none() && !d.slips.causes.contains(&Cause::Wording)
        };
        let streams = self.compare(input, &expected, run, None);
        !self.has_wrong_status(&expected, run)
            && (mistake.behaves_like(run)
                || streams
                    .iter()
                    .all(|stream| stream.difference.as_ref().is_none_or(is_slip)))
    }

    pub fn judge(
        &self,
        label: &CaseLabel,
        case: &Case,
        run: &Run,
        ruling: Option<&Ruling>,
    ) -> Judgement {
        let streams = self.compare(&case.input, &case.expected, run, ruling);
        let verdict = self.verdict_of(&streams, &case.expected, run);
        let mut outcome = CaseOutcome::new(label, verdict, "");
        if verdict == Verdict::Pass {
            if run.ending != Ending::Exited(case.expected.status) && !label.hidden {
                outcome.reason =
                    format!("Your program {}, which this lab does not mark.", run.ending);
            }
            return Judgement {
                outcome,
                causes: BTreeSet::new(),
            };
        }
        let differing: Vec<_> = streams
            .iter()
            .filter_map(|stream| Some((stream, stream.difference.as_ref()?)))
            .collect();
        let mut causes: BTreeSet<_> = differing
            .iter()
            .flat_map(|(_, d)| d.slips.causes.iter().copied())
            .collect();
        outcome.slipped = !causes.is_empty() || verdict == Verdict::WrongFormat;
        if run.ending.is_exit() {
            let is_silent = streams.iter().all(|stream| {
                stream
                    .actual
                    .is_none_or(|text| text.trim_ascii().is_empty())
            });
            match is_silent && has_wrong_values(&streams) && self.rubric.run.writes.is_empty() {
                true => causes.extend([Cause::NoOutput]),
                false => causes.extend(
                    differing
                        .iter()
                        .filter_map(|(_, difference)| difference.kind),
                ),
            }
            causes.extend(
                self.has_wrong_status(&case.expected, run)
                    .then_some(Cause::WrongExitStatus),
            );
        } else {
            // Output that was cut short is bound to look odd at its end.
            (causes, outcome.slipped) = (cause_of(run.ending).into_iter().collect(), false);
        }
        if outcome.is_wrong() && !case.input.files.is_empty() && !run.trace.opened_file {
            causes.extend(
                run.trace
                    .missing_file
                    .as_ref()
                    .map(|_| Cause::CannotOpenFile),
            );
            causes.extend(
                (run.trace.read_stdin
                    && run.trace.missing_file.is_none()
                    && case.input.stdin.is_empty())
                .then_some(Cause::ReadsKeyboard),
            );
        }
        outcome.ended_badly = !run.ending.is_exit() || self.has_wrong_status(&case.expected, run);
        outcome.right = self.share_right(&streams, verdict, run);
        explain(&mut outcome, &streams, run);
        outcome.signature = Digest::of(&(
            verdict,
            differing.iter().map(|(_, d)| d.values).collect::<Vec<_>>(),
        ));
        outcome.example = Some(example(&label.name, differing.first().copied(), run));
        outcome.exhibit = Some(Exhibit::Run(RunExhibit {
            input: case.input.clone(),
            mismatches: differing
                .iter()
                .map(|(stream, difference)| mismatch(stream, difference))
                .collect(),
            stderr: run.stderr.clone(),
            hints: self.hints(&streams, case, run, ruling),
        }));
        Judgement { outcome, causes }
    }

    fn compare<'r>(
        &'r self,
        input: &Input,
        expected: &'r Expected,
        run: &'r Run,
        ruling: Option<&Ruling>,
    ) -> Vec<Stream<'r>> {
        let input = input.main(self.rubric.run.input.as_deref());
        let streams = self.streams.iter().filter_map(|&(file, ref comparer)| {
            let right = stream_of(file, &expected.stdout, &expected.files)?;
            // How far past the answer a program got before its time ran out depends on the machine.
            let in_time = |actual| {
                if run.ending.is_timeout() {
                    as_many_lines(right, actual)
                } else {
                    actual
                }
            };
            let actual = stream_of(file, &run.stdout, &run.files).map(in_time);
            let is_fixed_text = file.is_none()
                && ruling.is_none()
                && !self.rubric.compare.regex
                && self.streams.iter().skip(1).any(|(_, file)| file.varies())
                && !comparer.varies();
            let difference = match (
                actual,
                ruling
                    .filter(|_| file.is_none())
                    .map(|ruling| ruling.verdict),
            ) {
                (None, _) => Some(Difference {
                    kind: Some(Cause::MissingOutputFile),
                    ..Difference::wrong(b"")
                }),
                (_, Some(Verdict::Pass)) => None,
                (Some(actual), Some(Verdict::WrongFormat)) => {
                    Some(Difference::format(actual, None))
                }
                (Some(actual), Some(_)) => Some(Difference::wrong(actual)),
                (Some(actual), None)
                    if file.is_none() && expected.stdout_as_saved.as_deref() == Some(actual) =>
                {
                    None
                }
                (Some(actual), None) => comparer.compare(input, right, actual).map(|found| {
                    if is_fixed_text {
                        found.in_fixed_text(right)
                    } else {
                        found
                    }
                }),
            };
            Some(Stream {
                file,
                expected: right,
                actual,
                is_fixed_text,
                difference,
            })
        });
        streams.collect()
    }

    fn has_wrong_status(&self, expected: &Expected, run: &Run) -> bool {
        self.rubric.compare.exit_status
            && run.ending.is_exit()
            && run.ending != Ending::Exited(expected.status)
    }

    fn verdict_of(&self, streams: &[Stream], expected: &Expected, run: &Run) -> Verdict {
        let mut differences = streams
            .iter()
            .filter_map(|stream| stream.difference.as_ref())
            .peekable();
        match run.ending.verdict() {
            Some(verdict) => verdict,
            None if self.has_wrong_status(expected, run) => Verdict::WrongAnswer,
            None if differences.peek().is_none() => Verdict::Pass,
            None if differences.all(|difference| difference.credit.is_none()) => {
                Verdict::WrongFormat
            }
            None => Verdict::WrongAnswer,
        }
    }

    fn share_right(&self, streams: &[Stream], verdict: Verdict, run: &Run) -> Points {
        if verdict == Verdict::WrongFormat {
            return Points::one();
        }
        // A checker is not asked about a run that did not finish.
        if self.rubric.compare.checker.is_some() && !run.ending.is_exit() {
            return Points::zero();
        }
        // Printing nothing where nothing is asked for earns nothing.
        let asked = streams
            .iter()
            .filter(|stream| !stream.expected.is_empty() && !stream.is_fixed_text);
        let shares: Vec<_> = asked
            .map(|stream| {
                stream
                    .credit()
                    .map_or(Points::one(), |credit| credit.share.clone())
            })
            .collect();
        let mut share = Points::ratio(1, shares.len()) * shares.into_iter().sum();
        if has_wrong_values(streams) {
            share = share.min(Points::ratio(MOST_PERCENT_FOR_WRONG, 100));
        }
        share
    }

    fn hints(
        &self,
        streams: &[Stream],
        case: &Case,
        run: &Run,
        ruling: Option<&Ruling>,
    ) -> Vec<String> {
        let differences = streams
            .iter()
            .filter_map(|stream| stream.difference.as_ref());
        let misspelt = differences
            .flat_map(|difference| &difference.slips.misspelt)
            .take(3);
        let mut hints: Vec<_> = misspelt
            .map(|word| format!("Check the spelling of \"{word}\"."))
            .collect();
        hints.extend(
            ruling
                .map(|ruling| shorten(&ruling.hint, 500))
                .filter(|hint| !hint.is_empty()),
        );
        hints.extend(
            run.trace
                .missing_file
                .iter()
                .map(|name| format!("It tried to open \"{name}\", and there is no such file.")),
        );
        if self.has_wrong_status(&case.expected, run) {
            hints.push(format!(
                "It {}; the right status is {}.",
                run.ending, case.expected.status
            ));
        }
        if self.rubric.compare.regex {
            hints.push(
                "The expected output is a regular expression, which has to match all of yours."
                    .to_owned(),
            );
        }
        hints
    }
}

/// Says what went wrong. `mark` adds what that costs.
fn explain(outcome: &mut CaseOutcome, streams: &[Stream], run: &Run) {
    if outcome.verdict == Verdict::WrongFormat {
        outcome.reason = "Your values are right.".to_owned();
        return;
    }
    let summaries = streams
        .iter()
        .filter_map(|stream| stream.summary(!outcome.label.hidden));
    let mut reason = Vec::new();
    let mut earned_for = Vec::new();
    if run.ending.is_exit() {
        reason.extend((outcome.ended_badly).then(|| "The exit status is wrong.".to_owned()));
        reason.extend(summaries);
    } else {
        reason.push(format!("Your program {}.", run.ending));
        earned_for.extend(summaries);
    }
    if outcome.right == Points::ratio(MOST_PERCENT_FOR_WRONG, 100) && has_wrong_values(streams) {
        earned_for.push(format!(
            "A wrong answer earns at most {MOST_PERCENT_FOR_WRONG}%."
        ));
    }
    outcome.reason = reason.join(" ");
    outcome.earned_for = earned_for.join(" ");
}

pub fn cause_of(ending: Ending) -> Option<Cause> {
    match ending {
        Ending::Signalled(_) => Some(Cause::Crashes),
        Ending::CpuLimit | Ending::Asleep => Some(Cause::DoesNotFinish),
        Ending::OutputLimit | Ending::DiskLimit => Some(Cause::EndlessOutput),
        Ending::MemoryLimit => Some(Cause::TooMuchMemory),
        Ending::Exited(_) | Ending::ProcessLimit => None,
    }
}

fn mismatch(stream: &Stream, difference: &Difference) -> Mismatch {
    Mismatch {
        file: stream.file.map(str::to_owned),
        expected: stream.expected.to_vec(),
        actual: stream.actual.unwrap_or_default().to_vec(),
        focus: Some(difference.focus.0 + 1),
    }
}

fn example(case: &str, first: Option<(&Stream, &Difference)>, run: &Run) -> Example {
    let Some((stream, Difference { focus, .. })) = first.filter(|_| run.ending.is_exit()) else {
        return Example {
            place: format!("{case}: it {}", run.ending),
            expected: None,
            actual: None,
        };
    };
    let line = |bytes, number| lines(bytes).nth(number);
    let lines = [
        line(stream.expected, focus.0),
        line(stream.actual.unwrap_or_default(), focus.1),
    ];
    // The newline is shown only where it would otherwise be hard to see the difference.
    let [expected, actual] = lines.map(|line| line.map(<[u8]>::trim_ascii_end));
    let shown = if expected == actual
        || expected.is_some_and(<[u8]>::is_empty)
        || actual.is_some_and(<[u8]>::is_empty)
    {
        lines
    } else {
        [expected, actual]
    };
    let [expected, actual] = shown.map(|line| {
        line.map(|line| {
            shorten(
                &escape(&line[..line.len().min(4 * EXAMPLE_WIDTH)]),
                EXAMPLE_WIDTH,
            )
        })
    });
    Example {
        place: format!("{case}, line {}", focus.0 + 1),
        expected,
        actual,
    }
}
