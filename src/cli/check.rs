//! `labgrade check`

use std::path::PathBuf;
use std::process::ExitCode;

use super::{labs, machine, print, status, tell};
use crate::error::{Error, Result};
use crate::grade::{self, Assessor};
use crate::intake::{self, Work};
use crate::model::{Status, Verdict};
use crate::report::{self, Reveal, View};
use crate::rubric::{Check, Overrides, Reader};
use crate::suite::{Hidden, Staff, Suite};

/// Check your own program on the public cases, as a student
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  labgrade check risk risk.c\n  labgrade check lab3/rubric.toml list.c list.h"
)]
pub struct Args {
    #[arg(help = labs::RUBRIC_HELP)]
    rubric: PathBuf,
    /// Your source files
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let mut rubric = labs::load_before(&args.rubric, &args.files[0], Reader::Student)?;
    rubric.run.checks = vec![Check::Sanitizers, Check::Uninitialised];
    rubric.late.deadline = None;
    let class = intake::read_own(&args.files, &rubric.wanted, &rubric.provided_names())?;
    let mut submission = class
        .submissions
        .into_iter()
        .next()
        .ok_or_else(|| Error::input("give your source files"))?;
    let is_misnamed = matches!(submission.work, Work::Misnamed(_));
    if let Work::Misnamed(sources) = submission.work {
        submission.work = Work::Found(sources);
        submission.notes.push(
            "Handed in so, it gets no marks. This is its report once it is renamed.".to_owned(),
        );
    }
    let runner = machine::own_runner(&rubric)?;
    runner.toolchain.flags()?;
    // Whoever has the cases of a lab with no public ones can read them anyway.
    let has_public = rubric.groups.iter().any(|group| !group.hidden);
    let suite = |staff: &Staff| {
        Suite::load(
            staff,
            if has_public {
                Hidden::Withheld
            } else {
                labs::hidden(None)
            },
        )
    };
    let detail = labs::with_driver(&rubric, &runner, suite, |driver| {
        grade::mark(
            &Assessor {
                rubric: &rubric,
                runner: &runner,
                driver,
            },
            &submission,
            &Overrides::default(),
            None,
        )
    })?;
    let result = &detail.result;
    if result.status == Status::NotGraded {
        return Err(Error::grader(result.attention.join("\n")));
    }
    print(report::coloured(
        &View::for_student(&detail, Reveal::All).text(),
    ))?;
    if detail.max_score != rubric.points.rounded() {
        tell(format_args!(
            "\nThese are the public cases only. With the hidden ones, the lab is out of {}.",
            rubric.points
        ));
    }
    if is_misnamed {
        tell(format_args!(
            "\nRename your work to {} before you hand it in.",
            rubric.wanted.join(" and ")
        ));
    }
    let passes = result.findings.is_empty()
        && result
            .cases
            .iter()
            .all(|case| case.verdict == Verdict::Pass);
    status(passes && !is_misnamed)
}
