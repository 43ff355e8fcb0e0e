//! Other readings of a case or a source, for a program that fails on the bytes that it was given.
//!
//! A reading counts only if the program then does better, so a wrong guess costs nothing.

use crate::model::{Case, Examination, NamedFile, Original, Points, Status};
use crate::run::Program;
use crate::text::{Reading, lines};

/// The case with its files exactly as they were saved, and as UTF-8.
pub fn other_forms(case: &Case, program: &Program) -> Vec<Case> {
    let mut forms = Vec::new();
    let originals = &case.expected.originals;
    if !originals.is_empty() {
        let saved = converted(case, |bytes| as_saved(bytes, originals));
        forms.extend([mixed(&saved, case), mixed(case, &saved), saved]);
    }
    // A program without such text of its own passes on what it reads, or is meant to convert it.
    if program.sources.iter().any(has_foreign_text) {
        for reading in Reading::ALL {
            forms.push(converted(case, |bytes| reading.to_utf8(bytes)));
        }
    }
    forms.retain(|form| form.input != case.input || form.expected != case.expected);
    forms
}

/// The sources as UTF-8, in each reading that could change how they do.
pub fn other_sources(sources: &[NamedFile], examination: &Examination) -> Vec<Vec<NamedFile>> {
    let is_clean = (examination.build.iter()).all(|build| build.diagnostics.is_empty());
    let is_right = examination.cases.iter().all(|case| case.passed());
    let is_built = examination.status != Status::CompileError;
    if is_built && ((is_clean && is_right) || !sources.iter().any(has_foreign_text)) {
        return Vec::new();
    }
    let mut others = Vec::from(Reading::ALL.map(|reading| {
        let mut other = sources.to_vec();
        for file in other
            .iter_mut()
            .filter(|file| file.is_source() || file.is_header())
        {
            file.bytes = reading.to_utf8(&file.bytes);
        }
        other
    }));
    others.dedup();
    others.retain(|other| other != sources);
    others
}

/// Orders the examinations of one source by what they earn.
pub fn merit(examination: &Examination) -> (bool, usize, Points, bool) {
    let cases = &examination.cases;
    (
        examination.status != Status::CompileError,
        cases.iter().filter(|case| case.passed()).count(),
        cases.iter().map(|case| case.right.clone()).sum(),
        (examination.build.iter()).all(|build| build.diagnostics.is_empty()),
    )
}

/// Whether a string or a character may hold more than ASCII. A comment alone changes no output.
fn has_foreign_text(file: &NamedFile) -> bool {
    lines(&file.bytes).any(|line| !line.is_ascii() && line.iter().any(|byte| b"\"'".contains(byte)))
}

fn as_saved(bytes: &[u8], originals: &[Original]) -> Vec<u8> {
    let original = originals.iter().find(|original| original.cleaned == bytes);
    original.map_or(bytes, |original| &original.saved).to_vec()
}

fn mixed(input_of: &Case, expected_of: &Case) -> Case {
    Case {
        input: input_of.input.clone(),
        ..expected_of.clone()
    }
}

fn converted(case: &Case, convert: impl Fn(&[u8]) -> Vec<u8>) -> Case {
    let mut other = case.clone();
    for bytes in other.contents_mut() {
        *bytes = convert(bytes);
    }
    if other.expected.stdout != case.expected.stdout {
        other.expected.reads.clear();
    }
    other
}
