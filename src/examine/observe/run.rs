//! Recording a program on one input, and making sure that it went as the marked run did.

use super::account::{Moment, tell};
use super::departure::Departure;
use super::walk::walk;
use crate::build::Variant;
use crate::c::recorder::{LOG, LOG_SIZE, Outline, Recording, Stop, empty_log, instrument};
use crate::c::sanitizer;
use crate::error::{Error, Result, if_possible};
use crate::model::*;
use crate::run::{Program, Repeat};

/// The runtime's own count of work ends a run long before this.
const SLOWDOWN: u32 = 2;
const LONGEST_INPUT: usize = 40;
/// Output would be put down to the wrong one of a program's threads or processes.
const STARTERS: [&str; 4] = ["fork", "pthread_create", "thrd_create", "pragma omp"];

/// A case that a program fails, and how.
pub struct Example<'a> {
    pub case: &'a Case,
    pub outcome: &'a CaseOutcome,
    pub run: &'a Run,
    /// The program's, from all of its cases.
    pub findings: &'a [Finding],
}

struct Recorder<'a> {
    program: &'a Program<'a>,
    example: &'a Example<'a>,
    files: &'a [NamedFile],
    outline: &'a Outline,
}

/// Fails with [`Error::CannotLook`] where no faithful recording can be made.
pub fn observe(program: &Program, example: &Example) -> Result<(Vec<String>, Account)> {
    let starts_others = |file: &NamedFile| STARTERS.iter().any(|it| file.mentions(it));
    if example.case.input.command.is_some() || program.runner.is_interactive {
        return Err(Error::cannot_look("a command or a validator runs it"));
    }
    if program.runner.rules.limits.processes > 1 && program.own().iter().any(starts_others) {
        return Err(Error::cannot_look("it starts threads or processes"));
    }
    let (files, outline) = instrument(program.own(), &program.executables.rules.provided);
    if outline.sites.is_empty() || !example.run.was_built() {
        return Err(Error::cannot_look("none of its code is plain C"));
    }
    let recorder = Recorder {
        program,
        example,
        files: &files,
        outline: &outline,
    };
    let account = match if_possible(recorder.up_to_fault())?.unwrap_or_default() {
        Some(account) => account,
        None => recorder.as_marked()?,
    };
    Ok((outline.files, account))
}

impl Recorder<'_> {
    /// A fault often shows far from where it happens, so the sanitizers stop the run there.
    fn up_to_fault(&self) -> Result<Option<Account>> {
        let mut findings = self.example.findings.iter();
        let is_seen = findings.any(|it| {
            it.location.is_some()
                && matches!(
                    it.cause(),
                    Some(Cause::MemoryError | Cause::UndefinedBehaviour)
                )
        });
        if !is_seen {
            return Ok(None);
        }
        let run = self.run(Variant::RecordedToFault, None, None)?;
        let recording = self.recording(&run)?;
        let moment = match (recording.stop, sanitizer::what_happened(&run.stderr)) {
            (None, Some(what)) => Moment::Fault(what),
            (Some(Stop::TooDeep), _) if self.example.outcome.verdict == Verdict::Crash => {
                Moment::Unfinished
            }
            _ => return Ok(None),
        };
        Ok(self.account(
            &recording,
            &moment,
            &run.stdout,
            &self.example.case.expected.stdout,
        ))
    }

    fn as_marked(&self) -> Result<Account> {
        let Example {
            case, run: real, ..
        } = self.example;
        let mismatch = self.mismatch();
        let file = mismatch.and_then(|it| it.file.as_deref());
        let printed = watched(real, file);
        let departure = mismatch.and_then(|it| {
            let first = Departure::of(it, printed)?;
            Some(self.past_prompt(it, &first).unwrap_or(first))
        });
        let run = self.run(Variant::Recorded, departure.as_ref().map(|it| it.at), file)?;
        let recording = self.recording(&run)?;
        let output = watched(&run, file);
        let agrees = output.starts_with(printed) || printed.starts_with(output);
        let is_endless = !real.ending.is_exit() && !matches!(real.ending, Ending::Signalled(_));
        let has_ended_alike = recording.stop.is_none()
            && (run.ending.verdict(), output) == (real.ending.verdict(), printed);
        let moment = match (departure, recording.stop) {
            // A framework prints its times.
            _ if case.input.is_self_judged() && real.ending.is_exit() => {
                (recording.stop.is_none() && run.test == real.test).then_some(Moment::FailedTest)
            }
            _ if !agrees && !case.input.is_self_judged() => None,
            (Some(it), _) if it.at < output.len() || has_ended_alike => Some(Moment::Output(it)),
            (_, Some(Stop::TooDeep)) if !real.ending.is_exit() => Some(Moment::Unfinished),
            _ if is_endless => {
                (recording.stop.is_some() || !run.ending.is_exit()).then_some(Moment::Unfinished)
            }
            // The run that was marked met other contents in memory.
            _ if self.example.outcome.ended_badly && real.ending == Ending::Exited(0) => None,
            (_, None) if run.ending == real.ending => Some(Moment::End(real.ending)),
            _ => None,
        };
        let mut findings = self.example.findings.iter();
        let reads_unset = findings.any(|it| it.is(Cause::UninitialisedMemory));
        let expected = match file {
            Some(name) => NamedFile::find(&case.expected.files, name).unwrap_or_default(),
            None => &case.expected.stdout,
        };
        let moments = reads_unset
            .then_some(Moment::Unset)
            .into_iter()
            .chain(moment);
        let mut accounts = moments.filter_map(|it| self.account(&recording, &it, output, expected));
        (accounts.next()).ok_or_else(|| {
            Error::cannot_look("it goes another way, or on for too long, when it is recorded")
        })
    }

    /// A prompt that the lab lacks is a slip of format, even if it holds a number.
    fn past_prompt(&self, mismatch: &Mismatch, first: &Departure) -> Option<Departure> {
        let Example { case, run, .. } = self.example;
        let length = |reads: &[Read]| reads.first().map_or(0, |it| it.printed as usize);
        let prompt = length(&run.trace.reads);
        let is_in_prompt = mismatch.file.is_none() && first.at < prompt;
        let rest = Mismatch {
            actual: run.stdout.get(prompt..).filter(|_| is_in_prompt)?.to_vec(),
            expected: case
                .expected
                .stdout
                .get(length(&case.expected.reads)..)?
                .to_vec(),
            focus: None,
            actual_line: 0,
            ..mismatch.clone()
        };
        Departure::of(&rest, &run.stdout)
    }

    /// The wrong output of a run that ended. With a checker, the expected one is only an example.
    fn mismatch(&self) -> Option<&Mismatch> {
        let Example { outcome, run, .. } = self.example;
        let Exhibit::Run(exhibit) = outcome.exhibit.as_ref()?.open(Clearance::STAFF) else {
            return None;
        };
        let is_compared = run.ending.is_exit() && self.program.runner.checker.is_none();
        (exhibit.mismatches.iter()).find(|it| is_compared && !it.is_stderr)
    }

    fn run(&self, variant: Variant, mark: Option<usize>, file: Option<&str>) -> Result<Run> {
        let mut input = self.example.case.input.clone();
        input.files.push(NamedFile::new(LOG, empty_log(mark, file)));
        let mut limits =
            sanitizer::with_overhead(self.program.runner.limits_for(self.example.case));
        limits.disk += 2 * LOG_SIZE;
        limits.time *= SLOWDOWN;
        let program = self.program.rebuilt_from(self.files, variant)?;
        Ok(Run::clone(&*program.run(&input, limits, Repeat::First)?))
    }

    fn recording(&self, run: &Run) -> Result<Recording<'_>> {
        let log = NamedFile::find(&run.files, LOG).unwrap_or_default();
        Recording::read(self.outline, log)
            .ok_or_else(|| Error::cannot_look("none of its lines was recorded"))
    }

    fn account(
        &self,
        recording: &Recording,
        moment: &Moment,
        output: &[u8],
        expected: &[u8],
    ) -> Option<Account> {
        let told = tell(recording, moment)?;
        let is_judged = self.example.case.input.is_self_judged();
        Some(Account {
            input: in_brief(&self.example.case.input),
            walk: match is_judged {
                true => walk(recording, &told, &[], &[]),
                false => walk(recording, &told, output, expected),
            },
            values: told.values,
            unset: recording.unset_names(),
            lines: told.lines,
        })
    }
}

fn watched<'r>(run: &'r Run, file: Option<&str>) -> &'r [u8] {
    file.map_or(&run.stdout, |name| {
        NamedFile::find(&run.files, name).unwrap_or_default()
    })
}

fn in_brief(input: &Input) -> Option<String> {
    let text = str::from_utf8(&input.stdin).ok()?;
    let text = text.strip_suffix('\n').unwrap_or(text);
    let is_all = input.args.is_empty() && input.files.is_empty();
    let is_plain = text.len() <= LONGEST_INPUT && !text.contains(char::is_control);
    (is_all && is_plain && !text.is_empty() && text == text.trim()).then(|| text.to_owned())
}
