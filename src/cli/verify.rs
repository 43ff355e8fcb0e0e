//! `labgrade verify`

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anstyle::AnsiColor;

use super::{labs, machine, print, status};
use crate::cases::{self, Claim, Gap, SourceLine, Staff, Strength, Suite};
use crate::error::Result;
use crate::examine::Driver;
use crate::games::driver::GameDriver;
use crate::model::CaseLabel;
use crate::report;
use crate::rubric::{Reader, Rubric};
use crate::text::{escape, plural, shorten};

const EXAMPLES: &str = "\
Examples:
  labgrade verify mylab/rubric.toml
  labgrade verify risk --tests hidden";
const INDENT: &str = "        ";
/// Of the edits that one input would catch, the others are given by their lines alone.
const EDITS_IN_FULL: usize = 4;

/// Test a rubric and its cases, before any student meets them
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[arg(help = labs::RUBRIC_HELP)]
    rubric: PathBuf,
    /// Verify these hidden tests [default: newly generated ones]
    #[arg(long, value_name = "DIR")]
    tests: Option<PathBuf>,
}

/// What was found of one program's rubric and cases.
struct Verified {
    cases: Vec<CaseLabel>,
    claims: Vec<Claim>,
    strength: Option<Strength>,
    /// How outputs are compared, ready to print.
    shape: String,
    remarks: Vec<String>,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let rubric = labs::load(&args.rubric, Reader::Ta)?;
    if args.tests.is_some() {
        rubric.ensure_has_cases("--tests")?;
    }
    let mut all_hold = true;
    for part in rubric.programs() {
        let tests = args.tests.as_deref();
        let tests = tests.and_then(|folder| rubric.given_tests_of(part, folder));
        let verified = verify(part, tests.as_deref())?;
        all_hold &= verified.claims.iter().all(|claim| claim.faults.is_empty());
        print(verified.report(part))?;
    }
    status(all_hold)
}

fn verify(rubric: &Rubric, tests: Option<&Path>) -> Result<Verified> {
    let runner = machine::own_runner(rubric)?;
    runner.toolchain.flags()?;
    runner.ensure_checks_work()?;
    if let Some(rules) = rubric.game() {
        let driver = GameDriver::new(rubric, rules, &runner)?;
        let (claims, remarks) = driver.verify()?;
        return Ok(Verified {
            cases: driver.labels(),
            claims,
            strength: None,
            shape: String::new(),
            remarks,
        });
    }
    let staff = Staff::new(rubric, &runner)?;
    let suite = Suite::load(&staff, labs::hidden(tests))?;
    let public = suite.tests.iter().filter(|test| !test.label.hidden);
    let borrowed = public
        .map(|test| &test.case.name)
        .filter(|name| suite.completed.contains(name))
        .map(|name| {
            format!(
                "`check` needs the reference for {name}: its expected file is missing, or \
                 differs at the end"
            )
        });
    Ok(Verified {
        cases: suite.tests.iter().map(|test| test.label.clone()).collect(),
        claims: cases::verify(&staff, &suite)?,
        strength: cases::strength(&staff, &Vec::from_iter(suite.cases()))?,
        shape: report::shape::describe(rubric, suite.cases()),
        remarks: borrowed.chain(suite.remarks.iter().cloned()).collect(),
    })
}

impl Verified {
    fn report(&self, rubric: &Rubric) -> String {
        let hidden = self.cases.iter().filter(|case| case.hidden).count();
        let mut report = format!(
            "{}: {}, {hidden} hidden, for {} points\n",
            rubric.name,
            plural(self.cases.len(), "case"),
            rubric.points
        );
        for claim in &self.claims {
            report += &match claim.faults.is_empty() {
                true => heading("ok", AnsiColor::Green, &claim.statement),
                false => heading("FAIL", AnsiColor::Red, &claim.statement),
            };
            let faults = claim.faults.iter();
            report.extend(faults.map(|fault| format!("{INDENT}{}\n", escape(fault))));
        }
        report.extend(self.strength.iter().map(describe_strength));
        report.extend(self.remarks.iter().map(|remark| note(remark)));
        report + &self.shape
    }
}

fn heading(word: &str, colour: AnsiColor, statement: &str) -> String {
    let style = colour.on_default();
    format!("{style}{word:4}{style:#}  {statement}\n")
}

fn note(remark: &str) -> String {
    format!("note  {}\n", escape(remark))
}

/// Weak cases are no failure: a lab may mean to leave an input out.
fn describe_strength(strength: &Strength) -> String {
    let wrong = strength.caught + strength.missed();
    let statement = format!(
        "the cases catch {} of {} made by editing the reference ({}%)",
        strength.caught,
        plural(wrong, "wrong program"),
        (100 * strength.caught).checked_div(wrong).unwrap_or(0),
    );
    let mut text = match (wrong, strength.gaps.is_empty()) {
        (0, _) => String::new(),
        (_, true) => heading("ok", AnsiColor::Green, &statement),
        (_, false) => heading("weak", AnsiColor::Yellow, &statement),
    };
    text.extend(strength.gaps.iter().map(describe_gap));
    let tried = match strength.are_varied {
        true => "variations of your cases",
        false => "generated inputs",
    };
    let tried = format!("{} {tried}", strength.inputs_tried);
    if strength.are_varied && !strength.gaps.is_empty() {
        text +=
            &note("those inputs are variations of your cases: add the ones that the lab allows");
    }
    if !strength.harmless.is_empty() {
        text += &note(&format!(
            "not counted: {} that changed no answer, in the cases or in {tried} ({})",
            plural(strength.harmless.len(), "edit"),
            places(&strength.harmless),
        ));
    }
    for SourceLine {
        file,
        line,
        text: code,
    } in &strength.unreached
    {
        text += &note(&format!(
            "no case, and none of {tried}, reaches the branch at {file}:{line}: {}",
            shorten(code, 80)
        ));
    }
    if strength.cases_left_out > 0 {
        text += &note(&format!(
            "the edits could not be tried on {}, which may catch more",
            plural(strength.cases_left_out, "case")
        ));
    }
    text
}

fn describe_gap(gap: &Gap) -> String {
    let count = gap.edits.len();
    let mut text = format!(
        "{INDENT}this input would catch {count} more: {}\n",
        gap.input
    );
    let (in_full, others) = gap.edits.split_at(count.min(EDITS_IN_FULL));
    for edit in in_full {
        let code = match edit.text.as_str() {
            "" => "(taken out)".to_owned(),
            code => shorten(&escape(code), 80),
        };
        text += &format!("{INDENT}  {}:{}  {code}\n", escape(&edit.file), edit.line);
    }
    if !others.is_empty() {
        text += &format!(
            "{INDENT}  and {} at {}\n",
            others.len(),
            escape(places(others))
        );
    }
    text
}

/// As in `list.c:4, 9; main.c:2`.
fn places(lines: &[SourceLine]) -> String {
    let files: BTreeSet<&str> = lines.iter().map(|line| line.file.as_str()).collect();
    let each = files.into_iter().map(|file| {
        let here = lines.iter().filter(|line| line.file == file);
        let numbers: BTreeSet<u32> = here.map(|line| line.line).collect();
        let numbers: Vec<_> = numbers.iter().map(u32::to_string).collect();
        format!("{file}:{}", numbers.join(", "))
    });
    each.collect::<Vec<_>>().join("; ")
}
