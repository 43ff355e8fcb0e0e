//! Lines for which there is strong evidence, where no change was shown to work.

use super::bench::Bench;
use super::lab::Lab;
use super::search::{Candidate, Search};
use crate::error::Result;
use crate::model::{CaseOutcome, Ending, Exhibit, Location, Mismatch, Suspect};
use crate::run::trials::{Bounds, Trial, Trials};
use crate::syntax::edits::Catalogue;

/// A loop is blamed once one run of it has gone round this often without ending.
const ENDLESS_TURNS: u64 = 10_000;
/// Some edit or other mends any one case by chance.
const FEWEST_MENDED: usize = 2;
/// How many edits that mend some samples are tried on all.
const MOST_PARTIAL: usize = 60;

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
pub fn endless_loop(catalogue: &Catalogue, bench: &Bench) -> Option<Suspect> {
    let stuck = bench.failed().find(|sample| {
        let ending = sample.trial.run.ending;
        sample.is_marked && matches!(ending, Ending::CpuLimit | Ending::OutputLimit)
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
    let advice = "This loop goes round and round, and your program does not get past it in time. \
                  Look at what should end it.";
    Some(suspect(catalogue, endless.file, endless.line, advice))
}

/// The edit that makes the most samples right, and none wrong.
pub fn partial_mend(search: &mut Search) -> Result<Option<Candidate>> {
    let failed = search.bench.failed().count();
    let samples = search.bench.samples.len();
    let mut helpful = search.singles.clone();
    helpful.retain(|single| mended(single, failed) >= FEWEST_MENDED);
    helpful.sort_by_key(|single| (std::cmp::Reverse(mended(single, failed)), single.cost));
    helpful.truncate(MOST_PARTIAL);
    search.complete(&mut helpful)?;
    helpful.retain(|single| (failed..samples).all(|sample| single.is_right_on(sample)));
    helpful.sort_by_key(|single| (std::cmp::Reverse(mended(single, failed)), single.cost));
    Ok(helpful.into_iter().next())
}

fn mended(candidate: &Candidate, failed: usize) -> usize {
    (0..failed)
        .filter(|&sample| candidate.is_right_on(sample))
        .count()
}

/// The call that printed the first slip of format in a case's standard output.
pub fn slip(catalogue: &Catalogue, bare: &Trials, lab: Lab) -> Result<Option<Suspect>> {
    let mut slips = lab
        .ran
        .iter()
        .filter_map(|(case, outcome)| Some((case, in_stdout(outcome)?)));
    let Some((case, mismatch)) = slips.next() else {
        return Ok(None);
    };
    let output = mismatch.actual.len() as u64 + 1;
    let trial = bare.watch(
        &case.input,
        Bounds {
            steps: 10_000_000,
            output,
            work: 0,
        },
    )?;
    let print = printer_of(&trial, mismatch).and_then(|print| catalogue.prints.get(print));
    let advice = "Your output first differs from the lab's in what this line prints.";
    Ok(print.map(|print| suspect(catalogue, print.file, print.line, advice)))
}

fn in_stdout(outcome: &CaseOutcome) -> Option<&Mismatch> {
    let Some(Exhibit::Run(run)) = &outcome.exhibit else {
        return None;
    };
    run.mismatches
        .iter()
        .find(|mismatch| mismatch.file.is_none() && !mismatch.is_stderr)
}

fn printer_of(trial: &Trial, mismatch: &Mismatch) -> Option<usize> {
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
    // A space or a newline that is missing belongs with what came before it.
    let lacks_separator = actual.get(at).is_none_or(|printed| {
        printed.is_ascii_graphic() && expected.get(at).is_some_and(u8::is_ascii_whitespace)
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
