//! A program whose result hangs on something that the sandbox refused gets no mark, and the TA is told
//! what to allow.

use crate::model::{Cause, Examination, Finding, Refusal, Status};
use crate::text::{escape, shorten};

const LONGEST_NAME: usize = 80;

/// Leaves the examination alone if there are no refusals, or the rubric forbids what was called.
pub fn withhold_mark(examination: Examination, refusals: &[Refusal]) -> Examination {
    let has = |cause| examination.findings.iter().any(|it| it.is(cause));
    if refusals.is_empty() || has(Cause::ForbiddenFunction) {
        return examination;
    }
    let remedies: Vec<_> = refusals.iter().map(remedy).collect();
    let cases = &examination.cases;
    let failure = format!(
        "The sandbox refused this program something that its result hangs on: it passed {} of {} \
         cases. {} If the handout rules that out, give the mark in an override.",
        cases.iter().filter(|case| case.passed()).count(),
        cases.len(),
        remedies.join(" ")
    );
    // The other findings describe runs that were not fair.
    let mut findings = vec![Finding::from(Cause::RefusedCall)];
    if has(Cause::StartsThreads) {
        findings.push(Cause::StartsThreads.into());
    }
    Examination {
        build: examination.build,
        findings,
        failure: Some(failure),
        ..Examination::new(examination.basis, Status::NotGraded)
    }
}

fn remedy(refusal: &Refusal) -> String {
    const NO_KEY: &str = "which only --no-containment allows.";
    match refusal {
        Refusal::Task => {
            "It starts a process or a thread: raise `processes` under [run].".to_owned()
        }
        Refusal::Program(path) => {
            format!(
                "It starts {}: add that to `may_run` under [run].",
                shown(path)
            )
        }
        Refusal::Command(command) => format!(
            "It has a shell run {}: add \"sh\" and the command's programs to `may_run` under \
             [run].",
            shown(command)
        ),
        Refusal::Path(path) => format!(
            "It uses {}, outside its folder: a file in `provided` is there under its plain name, \
             and only --no-containment allows others.",
            shown(path)
        ),
        Refusal::Socket => format!("It uses a socket, {NO_KEY}"),
        Refusal::SharedObject => "It uses shared memory, a semaphore or a queue, which this \
                                  machine cannot keep private to a run: see `labgrade doctor`."
            .to_owned(),
        Refusal::FileAttributes => format!("It changes a file's mode, owner or times, {NO_KEY}"),
        Refusal::SpecialFile => format!("It makes a symbolic link or a device, {NO_KEY}"),
        Refusal::Signal => format!("It signals a process that it did not start, {NO_KEY}"),
        Refusal::Call(number) => format!("It makes system call {number}, {NO_KEY}"),
    }
}

fn shown(name: &str) -> String {
    format!("\"{}\"", shorten(&escape(name), LONGEST_NAME))
}
