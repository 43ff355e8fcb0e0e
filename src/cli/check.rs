//! `labgrade check`

use std::path::PathBuf;
use std::process::ExitCode;

use super::{labs, machine, print, status, tell};
use crate::cases::{Hidden, ReferencePrograms, Suite};
use crate::error::{Error, Result, bail};
use crate::files::lies_in;
use crate::grade;
use crate::model::{CaseResult, Marksheet, Record, Reveal, Status, Verdict, Work};
use crate::report::ReportView;
use crate::rubric::{Check, Reference, Rubric, RubricReader, matcher};

/// Check your own program on the public cases, as a student
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  labgrade check risk risk.c\n  \
        labgrade check lab3/rubric.toml list.c list.h")]
pub struct Args {
    #[arg(help = labs::RUBRIC_HELP)]
    rubric: PathBuf,
    /// Your source files
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let mut rubric = labs::load_before(&args.rubric, &args.files[0], RubricReader::Student)?;
    ensure_not_the_reference(&rubric, &args.files)?;
    rubric.add_checks(&[Check::Sanitizers, Check::Uninitialised]);
    let mut record = grade::read_own(&rubric, &args.files)?;
    let to_rename = accept_misnamed(&mut record, &rubric);
    let sheet = grade::mark_own(&rubric, record, machine::own_containment(), public_cases)?;
    if sheet.result.status == Status::NotGraded {
        return Err(Error::grader(sheet.result.attention.join("\n")));
    }
    print(ReportView::for_student(&sheet.report, Reveal::All).coloured())?;
    tell_of_hidden_cases(&sheet, &rubric);
    for wanted in &to_rename {
        tell(format_args!(
            "\nRename your work to {wanted} before you hand it in."
        ));
    }
    let result = &sheet.result;
    status(to_rename.is_empty() && result.findings.is_empty() && result.cases.iter().all(is_fine))
}

/// Where the model solution has the name of the hand-in, a student's own file stands in its place.
fn ensure_not_the_reference(rubric: &Rubric, files: &[PathBuf]) -> Result<()> {
    for part in rubric.programs() {
        let Some(Reference::Program(reference)) = &part.reference else {
            continue;
        };
        let paths = reference
            .path
            .split(' ')
            .filter(|path| part.wanted.iter().any(|it| matcher(it)(path)));
        let mut paths = paths.map(|path| part.folder.path(path));
        if let Some(path) = paths.find(|path| files.iter().any(|file| lies_in(path, file))) {
            bail!(
                "{} is the rubric's `reference`, so it would be compared with itself. Keep the rubric in another folder than your work; or if this is the model solution, use `labgrade verify`.",
                path.display()
            );
        }
    }
    Ok(())
}

/// Gives the names that the misnamed files should have.
fn accept_misnamed(record: &mut Record, rubric: &Rubric) -> Vec<String> {
    let mut wanted = Vec::new();
    for (part, rubric) in record.parts.iter_mut().zip(rubric.programs()) {
        if let Work::Misnamed(files) = &part.work {
            part.work = Work::Found(files.clone());
            wanted.push(rubric.wanted.join(" and "));
        }
    }
    if !wanted.is_empty() {
        let note = "Handed in so, it gets no marks. This is its report once it is renamed.";
        record.notes.push(note.to_owned());
    }
    wanted
}

/// Whoever has the cases of a lab with no public ones can read them anyway.
fn public_cases(references: &ReferencePrograms) -> Result<Suite> {
    match references.rubric.sets().iter().any(|set| !set.hidden) {
        true => Suite::load(references, Hidden::Withheld),
        false => Suite::load(references, labs::hidden(None)),
    }
}

fn tell_of_hidden_cases(sheet: &Marksheet, rubric: &Rubric) {
    if rubric.programs().iter().any(Rubric::shares_with_withheld) {
        tell(format_args!(
            "\nThese are the public cases only, at 1 point each. The lab's {} points are shared \
             with hidden cases.",
            rubric.automatic_points()
        ));
    } else if sheet.report.max_score != rubric.automatic_points().rounded() {
        tell(format_args!(
            "\nThese are the public cases only. With the hidden ones, the lab is out of {}.",
            rubric.points
        ));
    }
}

fn is_fine(case: &CaseResult) -> bool {
    case.verdict == Verdict::Pass || case.extra
}
