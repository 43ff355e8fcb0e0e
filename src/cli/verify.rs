//! `labgrade verify`

use std::path::PathBuf;
use std::process::ExitCode;

use anstyle::AnsiColor;

use super::{labs, machine, print, status};
use crate::error::Result;
use crate::grade::{Driver, GameDriver};
use crate::rubric::Reader;
use crate::suite::{self, Staff, Suite};
use crate::text::{escape, plural};

/// Test a rubric and its cases, before any student meets them
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  labgrade verify mylab/rubric.toml\n  labgrade verify risk --tests hidden"
)]
pub struct Args {
    #[arg(help = labs::RUBRIC_HELP)]
    rubric: PathBuf,
    /// Verify these hidden tests [default: newly generated ones]
    #[arg(long, value_name = "DIR")]
    tests: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let rubric = labs::load(&args.rubric, Reader::Ta)?;
    if args.tests.is_some() {
        rubric.ensure_has_cases("--tests")?;
    }
    let runner = machine::own_runner(&rubric)?;
    runner.toolchain.flags()?;
    runner.ensure_checks_work()?;
    let (stakes, (claims, remarks)) = if let Some(rules) = &rubric.game {
        let driver = GameDriver::new(&rubric, rules, &runner)?;
        (driver.stakes(), driver.verify()?)
    } else {
        let staff = Staff::new(&rubric, &runner)?;
        let suite = Suite::load(&staff, labs::hidden(args.tests.as_deref()))?;
        let claims = suite::verify(&staff, &suite)?;
        let public = suite.tests.iter().filter(|test| !test.stake.hidden);
        let borrowed = public.filter(|test| suite.completed.contains(&test.case.name)).map(|test| {
            format!(
                "`check` needs the reference for {}: its expected file is missing, or differs at the end",
                test.case.name
            )
        });
        let remarks = borrowed.chain(suite.remarks.iter().cloned()).collect();
        (
            suite.tests.into_iter().map(|test| test.stake).collect(),
            (claims, remarks),
        )
    };

    let hidden = stakes.iter().filter(|stake| stake.hidden).count();
    let mut report = format!(
        "{}: {}, {hidden} hidden, for {} points\n",
        rubric.name,
        plural(stakes.len(), "case"),
        rubric.points
    );
    for claim in &claims {
        let (word, colour) = if claim.faults.is_empty() {
            ("ok  ", AnsiColor::Green)
        } else {
            ("FAIL", AnsiColor::Red)
        };
        let style = colour.on_default();
        report += &format!("{style}{word}{style:#}  {}\n", claim.statement);
        report.extend(
            claim
                .faults
                .iter()
                .map(|fault| format!("        {}\n", escape(fault))),
        );
    }
    report.extend(
        remarks
            .iter()
            .map(|remark| format!("note  {}\n", escape(remark))),
    );
    print(report)?;
    status(claims.iter().all(|claim| claim.faults.is_empty()))
}
