//! `labgrade verify`

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anstyle::AnsiColor;
use itertools::Itertools;

use super::{labs, machine, print, status};
use crate::cases::{self, LabCheck, MissingCase, ReferencePrograms, Strength, Suite, UntestedLine};
use crate::error::{Error, Result, if_possible};
use crate::examine::{BatchDriver, Driver};
use crate::games::driver::GameDriver;
use crate::model::{Case, CaseLabel};
use crate::rubric::{Rubric, RubricReader};
use crate::run::checks;
use crate::text::{escape, plural, shorten};
use crate::{grade, report};

const EXAMPLES: &str = "\
Examples:
  labgrade verify mylab/rubric.toml
  labgrade verify risk --tests hidden";
/// About one edit in this many changes nothing that a test could see.
const UNTOLD_ONE_IN: usize = 5;
const INDENT: &str = "        ";
/// Any further edits that one input would catch are given by their lines alone.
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
    claims: Vec<LabCheck>,
    /// Or why it cannot be measured. A game has a claim of its own.
    strength: Option<Result<Strength, String>>,
    /// How outputs are compared, ready to print.
    shape: String,
    remarks: Vec<String>,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let rubric = labs::load(&args.rubric, RubricReader::Ta)?;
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

/// The line on how strong its cases are. Fails unless the lab would grade.
pub fn strength_of_sound_lab(rubric: &Rubric) -> Result<String> {
    let verified = verify(rubric, None)?;
    if let Some(fault) = verified.claims.iter().flat_map(|it| &it.faults).next() {
        return Err(Error::input(fault));
    }
    Ok(match &verified.strength {
        Some(Ok(strength)) => describe_strength(strength)
            .split_inclusive('\n')
            .take(1)
            .collect(),
        Some(Err(why)) => note(&format!("the cases' strength was not measured: {why}")),
        None => String::new(),
    })
}

fn verify(rubric: &Rubric, tests: Option<&Path>) -> Result<Verified> {
    let runner = machine::own_runner(rubric)?;
    runner.toolchain.flags()?;
    checks::ensure_checks_work(&runner)?;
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
    let references = ReferencePrograms::new(rubric, &runner)?;
    let suite = Suite::load(&references, labs::hidden(tests))?;
    let public = suite.cases().filter(|case| !case.hidden);
    let borrowed = public
        .map(|case| &case.name)
        .filter(|name| suite.completed.contains(name))
        .map(|name| {
            format!(
                "`check` needs the reference for {name}: its expected file is missing, or \
                 differs at the end"
            )
        });
    let mut claims = cases::verify(&references, &suite)?;
    if claims.iter().all(|claim| claim.faults.is_empty()) {
        let tested = grade::self_test(rubric, &runner, &BatchDriver::new(&references, &suite)?);
        claims.push(LabCheck {
            statement: "the lab passes the test that `grade` gives it".to_owned(),
            faults: match tested {
                Err(Error::Input(why)) => why.lines().map(String::from).collect(),
                other => other.map(|()| Vec::new())?,
            },
        });
    }
    Ok(Verified {
        cases: suite.cases().map(Case::label).collect(),
        claims,
        strength: Some(if_possible(cases::strength(
            &references,
            &suite.cases().collect_vec(),
        ))?),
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
        report.extend(self.strength.iter().map(|strength| match strength {
            Ok(strength) => describe_strength(strength),
            Err(why) => note(&format!("the cases' strength was not measured: {why}")),
        }));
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
    // Unit tests have no inputs to vary, so nothing shows which survivors are harmless.
    let untold = if strength.inputs_tried == 0 {
        strength.harmless.len()
    } else {
        0
    };
    let wrong = strength.caught + strength.missed() + untold;
    let statement = format!(
        "the cases catch {} of {} made by editing the reference ({}%)",
        strength.caught,
        plural(wrong, "wrong program"),
        (100 * strength.caught).checked_div(wrong).unwrap_or(0),
    );
    let mut text = match (
        wrong,
        strength.gaps.is_empty() && UNTOLD_ONE_IN * untold <= wrong,
    ) {
        (0, _) => String::new(),
        (_, true) => heading("ok", AnsiColor::Green, &statement),
        (_, false) => heading("weak", AnsiColor::Yellow, &statement),
    };
    text.extend(strength.gaps.iter().map(|MissingCase { input, edits }| {
        describe_edits(
            &format!("this input would catch {} more: {input}", edits.len()),
            edits,
        )
    }));
    if !strength.idle_tests.is_empty() {
        let tests = escape(strength.idle_tests.join(", "));
        text += &heading(
            "weak",
            AnsiColor::Yellow,
            &format!("no edit of the reference fails these tests: {tests}"),
        );
    }
    let tried = match strength.are_varied {
        true => "variations of your cases",
        false => "generated inputs",
    };
    let tried = format!("{} {tried}", strength.inputs_tried);
    if strength.are_varied && !strength.gaps.is_empty() {
        text +=
            &note("those inputs are variations of your cases: add the ones that the lab allows");
    }
    if untold > 0 {
        text += &describe_edits(
            "these pass every case, though some may change nothing:",
            &strength.harmless,
        );
    } else if !strength.harmless.is_empty() {
        text += &note(&format!(
            "not counted: {} that changed no answer, in the cases or in {tried} ({})",
            plural(strength.harmless.len(), "edit"),
            places(&strength.harmless),
        ));
    }
    for UntestedLine {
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

fn describe_edits(title: &str, edits: &[UntestedLine]) -> String {
    let mut text = format!("{INDENT}{title}\n");
    let (in_full, others) = edits.split_at(edits.len().min(EDITS_IN_FULL));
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
fn places(lines: &[UntestedLine]) -> String {
    let files: BTreeSet<&str> = lines.iter().map(|line| line.file.as_str()).collect();
    let mut each = files.into_iter().map(|file| {
        let here = lines.iter().filter(|line| line.file == file);
        let numbers: BTreeSet<u32> = here.map(|line| line.line).collect();
        let numbers: Vec<_> = numbers.iter().map(u32::to_string).collect();
        format!("{file}:{}", numbers.join(", "))
    });
    each.join("; ")
}
