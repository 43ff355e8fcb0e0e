//! `labgrade gradescope`, and `labgrade autograde`, which the zip that it makes runs there.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::{generate, labs, machine, status, tell};
use crate::cases::{self, ReferencePrograms, Suite};
use crate::error::{Error, IoContext, Result};
use crate::examine::with_driver;
use crate::files::{write_file, write_named, write_new_folder};
use crate::gradescope::{self, Autograder};
use crate::intake::lms;
use crate::intake::lms::gradescope::Page;
use crate::model::{NamedFile, NoticeKind, Record, Work};
use crate::rubric::{Rubric, RubricReader, read_tree};
use crate::run::checks;
use crate::sandbox::Containment;
use crate::text::plural;
use crate::{grade, report};

/// Pack a rubric, its hidden tests and the grader as an autograder for Gradescope
#[derive(clap::Args)]
#[command(after_help = "Example:\n  labgrade gradescope risk --out autograder.zip")]
pub struct Args {
    #[arg(help = labs::RUBRIC_HELP)]
    rubric: PathBuf,
    /// The zip to write
    #[arg(long, value_name = "ZIP")]
    out: PathBuf,
    /// Use these hidden tests [default: generated from a fresh seed]
    #[arg(long, value_name = "DIR")]
    tests: Option<PathBuf>,
    /// A build of labgrade for x86-64 Linux, where this one would not start on Ubuntu 22.04
    #[arg(long, value_name = "FILE")]
    binary: Option<PathBuf>,
    /// If Gradescope has no Landlock, run with limits only. A submission can then read the hidden
    /// tests and forge its mark
    #[arg(long)]
    no_containment: bool,
}

pub fn pack(args: Args) -> Result<ExitCode> {
    let rubric = labs::load(&args.rubric, RubricReader::Ta)?;
    let grader = gradescope::grader(args.binary.as_deref())?;
    let scratch = tempfile::tempdir().writing(&std::env::temp_dir())?;
    let mut cases = 0;
    for part in rubric.programs() {
        let given = args.tests.as_deref();
        let given = given.and_then(|folder| rubric.given_tests_of(part, folder));
        cases += gather_tests(
            part,
            given.as_deref(),
            &rubric.tests_of(part, scratch.path()),
        )?;
    }
    let tests = Some(read_tree(scratch.path())?).filter(|files| !files.is_empty());
    let autograder = Autograder {
        rubric: &rubric,
        tests,
        grader,
        may_run_uncontained: args.no_containment,
    };
    write_named(&args.out, &autograder.zip()?, |there| {
        NamedFile::new("", there).mentions("run_autograder") && there.starts_with(b"PK")
    })?;
    let (out, cases) = (args.out.display(), plural(cases, "case"));
    tell(format_args!(
        "Wrote {out}, with {cases}. Give the autograder {} points.",
        rubric.automatic_points()
    ));
    tell(match args.no_containment {
        true => "If Gradescope has no Landlock, submissions will run there with limits only.",
        false => {
            "If Gradescope has no Landlock, it will say so and mark nobody: use Test Autograder \
             first."
        }
    });
    if rubric.late.deadline.is_some() {
        tell(
            "The rubric's deadline does not apply there, as Gradescope keeps its own, with its \
             extensions.",
        );
    }
    Ok(ExitCode::SUCCESS)
}

/// Copies or generates one program's hidden tests into `folder`, and counts all of its cases.
fn gather_tests(rubric: &Rubric, given: Option<&Path>, folder: &Path) -> Result<usize> {
    let runner = machine::own_runner(rubric)?;
    let mut tests = given;
    if let Some(given) = given {
        write_new_folder(folder, read_tree(given)?)?;
    } else if cases::generates_hidden(rubric) {
        let references = ReferencePrograms::new(rubric, &runner)?;
        let stored = cases::store_generated(&references, generate::fresh_seed()?, folder)?;
        stored.remarks.iter().for_each(tell);
        tests = Some(folder);
    }
    // A fault in the lab is better met here than by the first student.
    with_driver(
        rubric,
        &runner,
        |references| Suite::load(references, labs::hidden(tests)),
        |driver| {
            grade::self_test(rubric, &runner, driver)?;
            driver.warnings().iter().for_each(tell);
            Ok(driver.labels().len())
        },
    )
}

/// Mark the submission in an autograder's folder
#[derive(clap::Args)]
pub struct AutogradeArgs {
    /// The folder that holds submission/ and results/
    root: PathBuf,
    rubric: PathBuf,
    #[arg(long)]
    tests: Option<PathBuf>,
    #[arg(long)]
    no_containment: bool,
}

pub fn autograde(args: AutogradeArgs) -> Result<ExitCode> {
    let marked = mark(&args);
    let results = match &marked {
        Ok(page) => lms::gradescope::results(page),
        Err(error) => lms::gradescope::results(&report::gradescope::failure(error)),
    };
    write_file(
        &args.root.join("results/results.json"),
        format!("{results:#}\n").as_bytes(),
    )?;
    let page = marked?;
    page.for_staff.iter().for_each(tell);
    status(page.score.is_some())
}

fn mark(args: &AutogradeArgs) -> Result<Page> {
    let rubric = labs::load(&args.rubric, RubricReader::Ta)?;
    let mut record = grade::read_own(&rubric, &[args.root.join("submission")])?;
    for part in &record.parts {
        if let Work::Undecided(why) = &part.work {
            record.notes.push(why.clone());
        }
    }
    let containment = containment(args, &mut record)?;
    let notes = record.notes.clone();
    let sheet = grade::mark_own(&rubric, record, containment, |references| {
        checks::ensure_checks_work(references.runner)?;
        let given = args.tests.as_deref();
        let tests = given.and_then(|folder| rubric.given_tests_of(references.rubric, folder));
        Suite::load(references, labs::hidden(tests.as_deref()))
    })?;
    Ok(report::gradescope::page(&sheet, &notes))
}

fn containment(args: &AutogradeArgs, record: &mut Record) -> Result<Containment> {
    match Containment::probe() {
        Ok(containment) => Ok(containment),
        Err(why) if args.no_containment => {
            let risk = format!("It ran with limits only, and could have read the tests. {why}");
            record.attention.push(NoticeKind::Uncontained.notice(risk));
            Ok(Containment::LimitsOnly)
        }
        Err(why) => Err(Error::grader(format!(
            "submissions cannot be contained here. {why}\nTo run them with limits only, pack the \
             autograder again with --no-containment."
        ))),
    }
}
