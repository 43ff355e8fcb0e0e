//! `labgrade gradescope`, and `labgrade autograde`, which the zip that it makes runs there.

use std::path::PathBuf;
use std::process::ExitCode;

use super::{generate, labs, machine, status, tell};
use crate::error::{Error, IoContext, Result};
use crate::folder::write_file;
use crate::grade::{self, Assessor};
use crate::gradescope::{self, Autograder};
use crate::intake;
use crate::model::{Detail, Status};
use crate::report;
use crate::rubric::{Overrides, Reader, read_tree};
use crate::run::Runner;
use crate::run::sandbox::Containment;
use crate::run::store::Store;
use crate::suite::{self, Staff, Suite};
use crate::text::plural;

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
    let rubric = labs::load(&args.rubric, Reader::Ta)?;
    let grader = gradescope::grader(args.binary.as_deref())?;
    let runner = machine::own_runner(&rubric)?;
    let scratch = tempfile::tempdir().writing(&std::env::temp_dir())?;
    let mut tests = args.tests;
    if tests.is_none() && suite::generates_hidden(&rubric) {
        let frozen = suite::freeze(
            &Staff::new(&rubric, &runner)?,
            generate::fresh_seed(),
            scratch.path(),
        )?;
        frozen.remarks.iter().for_each(tell);
        tests = Some(scratch.path().to_owned());
    }
    // A fault in the lab is better met here than by the first student.
    let suite = |staff: &Staff| Suite::load(staff, labs::hidden(tests.as_deref()));
    let cases = labs::with_driver(&rubric, &runner, suite, |driver| {
        driver.warnings().iter().for_each(tell);
        Ok(driver.stakes().len())
    })?;
    let tests = tests.as_deref().map(read_tree).transpose()?;
    let autograder = Autograder {
        rubric: &rubric,
        tests,
        grader,
        may_run_uncontained: args.no_containment,
    };
    write_file(&args.out, &autograder.zip()?)?;
    let (out, cases) = (args.out.display(), plural(cases, "case"));
    tell(format_args!(
        "Wrote {out}, with {cases}. Give the autograder {} points.",
        rubric.points
    ));
    tell(match args.no_containment {
        true => "If Gradescope has no Landlock, submissions will run there with limits only.",
        false => {
            "If Gradescope has no Landlock, it will say so and mark nobody: use Test Autograder first."
        }
    });
    if rubric.late.deadline.is_some() {
        tell(
            "The rubric's deadline does not apply there, as Gradescope keeps its own, with its extensions.",
        );
    }
    Ok(ExitCode::SUCCESS)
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
        Ok(detail) => report::gradescope::results(detail),
        Err(error) => report::gradescope::failure(error),
    };
    write_file(
        &args.root.join("results/results.json"),
        format!("{results:#}\n").as_bytes(),
    )?;
    status(marked?.result.status != Status::NotGraded)
}

fn mark(args: &AutogradeArgs) -> Result<Detail> {
    let mut rubric = labs::load(&args.rubric, Reader::Ta)?;
    rubric.late.deadline = None;
    let class = intake::read_own(
        &[args.root.join("submission")],
        &rubric.wanted,
        &rubric.provided_names(),
    )?;
    let mut submission = class
        .submissions
        .into_iter()
        .next()
        .ok_or_else(|| Error::input("nothing to mark"))?;
    if let intake::Work::Undecided(why) = &submission.work {
        submission.notes.push(why.clone());
    }
    let containment = match Containment::probe() {
        Ok(containment) => containment,
        Err(why) if args.no_containment => {
            submission.attention.push(format!(
                "It ran with limits only, and could have read the tests. {why}"
            ));
            Containment::LimitsOnly
        }
        Err(why) => {
            return Err(Error::grader(format!(
                "submissions cannot be contained here. {why}\nTo run them with limits only, pack the \
                 autograder again with --no-containment."
            )));
        }
    };
    let runner = Runner::new(&rubric, containment, Store::default())?;
    runner.ensure_checks_work()?;
    let suite = |staff: &Staff| Suite::load(staff, labs::hidden(args.tests.as_deref()));
    labs::with_driver(&rubric, &runner, suite, |driver| {
        let assessor = Assessor {
            rubric: &rubric,
            runner: &runner,
            driver,
        };
        grade::mark(&assessor, &submission, &Overrides::default(), None)
    })
}
