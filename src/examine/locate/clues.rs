//! Lines for which there is strong evidence, where no change was shown to work.

use super::context::SearchContext;
use super::search_cases::SearchCases;
use crate::c::mutants::Catalogue;
use crate::error::Result;
use crate::model::{
    Case, CaseOutcome, Clearance, Ending, Exhibit, Location, Mismatch, NamedFile, Read, Suspect,
    Verdict,
};
use crate::run::{MutantRun, StandIn};

/// A loop is blamed once one run of it has gone round this often without ending.
const ENDLESS_TURNS: u64 = 10_000;
/// So many bytes show that an output goes on as another does.
const SIGN_LENGTH: usize = 8;
/// How gcc and clang warn of a number that is used as an address.
const NUMBER_AS_POINTER: [&str; 2] = [
    "makes pointer from integer",
    "integer to pointer conversion",
];

fn suspect(catalogue: &Catalogue, file: usize, line: u32, advice: &str) -> Suspect {
    Suspect {
        location: Location {
            file: catalogue.files[file].name.clone(),
            line,
        },
        advice: advice.to_owned(),
        change: None,
    }
}

/// The loop that the program is stuck in, on a case where it never ended.
pub fn endless_loop(catalogue: &Catalogue, cases: &SearchCases) -> Option<Suspect> {
    let stuck = cases.failed().find(|sample| {
        let ending = sample.trial.run.ending;
        matches!(sample.marked, Some(Verdict::Timeout | Verdict::OutputLimit))
            && matches!(ending, Ending::CpuLimit | Ending::OutputLimit)
    })?;
    let hits = &stuck.trial.hits;
    let loops = catalogue
        .statements
        .iter()
        .zip(hits)
        .filter_map(|(body, turns)| {
            let place = body.repeated_by?;
            Some((
                turns.checked_div(*hits.get(place)?)?,
                &catalogue.statements[place],
            ))
        });
    let (_, endless) = loops
        .filter(|(turns, _)| *turns >= ENDLESS_TURNS)
        .max_by_key(|(turns, _)| *turns)?;
    let advice = "Your program was still going round this loop when we stopped it.";
    Some(suspect(catalogue, endless.file, endless.line, advice))
}

/// In a program that crashes, where the compiler saw a number passed for an address. The crash
/// itself comes later, in code that may be right.
pub fn false_pointer(lab: SearchContext) -> Option<Suspect> {
    lab.failed()
        .find(|(_, verdict)| *verdict == Verdict::Crash)?;
    let mut said = lab.program.build.diagnostics.iter();
    let warning = said.find(|it| {
        NUMBER_AS_POINTER
            .iter()
            .any(|sign| it.message.contains(sign))
    })?;
    let location = warning.location.clone()?;
    NamedFile::find(lab.program.sources, &location.file).map(|_| Suspect {
        location,
        advice: "This line gives a value where an address is needed, and your program crashes. \
                 Look at its uses of &, * and []."
            .to_owned(),
        change: None,
    })
}

/// The call that printed the first slip of format in a case's standard output.
pub fn slip(catalogue: &Catalogue, bare: &StandIn, lab: SearchContext) -> Result<Option<Suspect>> {
    let mut slips = lab
        .ran
        .iter()
        .filter(|(case, _)| bare.binary.serves(&case.input))
        .filter_map(|(case, outcome)| Some((case, in_stdout(outcome)?)));
    let Some((case, mismatch)) = slips.next() else {
        return Ok(None);
    };
    let trial = bare.watch(&case.input, 10_000_000)?;
    if let Some((prompt, printed)) = missing_prompt(case, mismatch) {
        let is_next = |it: &Read| (it.printed as usize, it.taken) == (printed, prompt.taken);
        let before = trial.prints.iter().rfind(|it| it.length <= printed);
        let read = catalogue.read_after(before.map(|it| it.print));
        let advice = "The lab prints a prompt before this line reads its input.";
        let read = read.filter(|_| trial.run.trace.reads.iter().any(is_next));
        return Ok(read.map(|read| suspect(catalogue, read.file, read.line, advice)));
    }
    let print = printer_of(&trial, mismatch).and_then(|print| catalogue.prints.get(print));
    let advice = "Your output first differs from the lab's in what this line prints.";
    Ok(print.map(|print| suspect(catalogue, print.file, print.line, advice)))
}

/// The reference's read whose prompt the output first differs by lacking, and where that starts.
fn missing_prompt(case: &Case, mismatch: &Mismatch) -> Option<(Read, usize)> {
    let (expected, actual) = (&case.expected.stdout, &mismatch.actual);
    let at = expected
        .iter()
        .zip(actual)
        .take_while(|(a, b)| a == b)
        .count();
    let read = *case
        .expected
        .reads
        .iter()
        .find(|it| it.printed as usize > at)?;
    let after = expected.get(read.printed as usize..)?;
    let next = &after[..after.len().min(SIGN_LENGTH)];
    // The prompt may begin as what follows it does.
    let start =
        (at.saturating_sub(SIGN_LENGTH)..=at).rfind(|&it| actual[it..].starts_with(next))?;
    Some((read, start))
}

fn in_stdout(outcome: &CaseOutcome) -> Option<&Mismatch> {
    let Exhibit::Run(run) = outcome.exhibit.as_ref()?.open(Clearance::STAFF) else {
        return None;
    };
    run.mismatches
        .iter()
        .find(|mismatch| mismatch.file.is_none() && !mismatch.is_stderr)
}

fn printer_of(trial: &MutantRun, mismatch: &Mismatch) -> Option<usize> {
    let Mismatch {
        expected, actual, ..
    } = mismatch;
    if trial.run.stdout != *actual {
        return None;
    }
    let at = expected
        .iter()
        .zip(actual)
        .take_while(|(ours, theirs)| ours == theirs)
        .count();
    // No line printed what is missing at the end.
    if at == actual.len() && !expected[at..].trim_ascii().is_empty() {
        return None;
    }
    // A space or a newline that is missing belongs with what came before it on its line.
    let lacks_separator = actual.get(at).is_none_or(|printed| {
        printed.is_ascii_graphic()
            && expected.get(at).is_some_and(u8::is_ascii_whitespace)
            && !actual[..at].ends_with(b"\n")
    });
    let byte = at.saturating_sub(lacks_separator.into());
    Some(
        trial
            .prints
            .iter()
            .find(|printed| printed.length > byte)?
            .print,
    )
}
