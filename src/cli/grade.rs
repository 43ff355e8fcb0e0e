//! `labgrade grade`

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::machine::{self, Machine};
use super::{labs, print, status, tell};
use crate::error::{Error, Result};
use crate::folder::{OutputFolder, holds_other, read_results};
use crate::grade::{self, Assessor, Grading};
use crate::intake::{self, Class, Work};
use crate::model::{Digest, Shard};
use crate::report::{self, Reveal};
use crate::rubric::{LabFolder, Overrides, Reader, Rubric, parse_deadline};
use crate::run::Runner;
use crate::run::store::Store;
use crate::suite::{self, Hidden, Staff, Suite};
use crate::text::{escape, plural};

const DEFAULT_OUT: &str = "graded";
const EXAMPLES: &str = "\
Examples:
  labgrade grade risk submissions/risk --out graded
  labgrade grade lab3/rubric.toml download.zip --roster class.csv --reveal none";

/// Grade a folder of submissions, or an LMS's download
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[arg(help = labs::RUBRIC_HELP)]
    rubric: PathBuf,
    /// A folder, or a zip or tar of one
    submissions: PathBuf,
    /// Where marks and reports go; a regrade there runs only what changed [default: graded/LAB]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Use these hidden tests [default: generated once into tests/ in the output folder]
    #[arg(long, value_name = "DIR")]
    tests: Option<PathBuf>,
    /// Which failed hidden cases a student's report shows
    #[arg(long, value_enum, default_value = "first")]
    reveal: Reveal,
    /// The class list: absentees get a row, and strangers a warning
    #[arg(long, value_name = "CSV")]
    roster: Option<PathBuf>,
    /// Your comments and changes of marks [default: overrides.toml in the output folder]
    #[arg(long, value_name = "FILE")]
    overrides: Option<PathBuf>,
    /// In place of the rubric's, as in 2005-03-02T23:59:59[Asia/Singapore]
    #[arg(long, value_name = "TIME", value_parser = parse_deadline)]
    deadline: Option<jiff::ZonedDateTime>,
    /// Grade part K of N, counting from 1; `labgrade merge` joins the parts
    #[arg(long, value_name = "K/N", value_parser = machine::parse_shard)]
    shard: Option<Shard>,
    /// Only list who handed in what; run and write nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    machine: Machine,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let mut rubric = labs::load_before(&args.rubric, &args.submissions, Reader::Ta)?;
    if args.tests.is_some() {
        rubric.ensure_has_cases("--tests")?;
    }
    rubric.late.deadline = args.deadline.clone().or(rubric.late.deadline);
    let out = args
        .out
        .clone()
        .unwrap_or_else(|| Path::new(DEFAULT_OUT).join(&rubric.name));
    let overrides = overrides(args.overrides.as_deref(), &out, &rubric)?;
    let class = class(
        &rubric,
        &args.submissions,
        &overrides,
        args.roster.as_deref(),
        &out,
        args.tests.as_deref(),
    )?;
    if args.dry_run {
        return print(listing(&class));
    }

    let on_disk = if let LabFolder::Disk(_) = rubric.folder {
        Some(rubric.path.as_path())
    } else {
        None
    };
    let secrets = [
        Some(args.submissions.as_path()),
        Some(&out),
        args.tests.as_deref(),
        on_disk,
    ];
    let containment = args
        .machine
        .prepare(&secrets.into_iter().flatten().collect::<Vec<_>>())?;
    let output = OutputFolder::open(&out, &grade::job(&rubric.name))?;
    let runner = Runner::new(&rubric, containment, output.store.clone())?;
    runner.ensure_checks_work()?;
    let earlier = read_results(&out).ok();
    if let Some(other) = earlier
        .as_ref()
        .filter(|earlier| earlier.lab != rubric.name)
    {
        return Err(holds_other(&out, &grade::job(&other.lab)));
    }

    let suite = |staff: &Staff| match &args.tests {
        Some(folder) => Suite::load(staff, Hidden::From(folder)),
        None => kept_suite(
            staff,
            &out.join("tests"),
            grade::class_digest(&class).as_seed(),
        ),
    };
    let results = labs::with_driver(&rubric, &runner, suite, |driver| {
        let grading = Grading {
            assessor: Assessor {
                rubric: &rubric,
                runner: &runner,
                driver,
            },
            class: &class,
            overrides: &overrides,
            output: &output,
            earlier: earlier.as_ref(),
            reveal: args.reveal,
            shard: args.shard,
            warnings: machine::warnings(containment),
        };
        let bar = machine::progress(grading.submissions().len(), "Grading");
        grading.run(|| bar.inc(1))
    })?;
    tell_of_dropped_flags(&args, &output.store)?;
    print(report::summary(
        &results,
        earlier
            .as_ref()
            .filter(|earlier| earlier.shard == results.shard),
    ))?;
    tell(format_args!(
        "\nMarks and reports are in {0}. Start at {0}/index.html.",
        out.display()
    ));
    status(results.all_have_marks())
}

/// Those in `file`, or else in the output folder.
pub fn overrides(file: Option<&Path>, out: &Path, rubric: &Rubric) -> Result<Overrides> {
    match file
        .map(Path::to_owned)
        .or(Some(out.join(Overrides::FILE_NAME)).filter(|path| path.exists()))
    {
        Some(path) => Overrides::load(&path, &rubric.points),
        None => Ok(Overrides::default()),
    }
}

/// `out` and `tests` may lie among the submissions, and are no part of them.
pub fn class(
    rubric: &Rubric,
    submissions: &Path,
    overrides: &Overrides,
    roster: Option<&Path>,
    out: &Path,
    tests: Option<&Path>,
) -> Result<Class> {
    if out
        .canonicalize()
        .is_ok_and(|out| submissions.canonicalize().is_ok_and(|folder| folder == out))
    {
        return Err(Error::input(
            "--out is the folder of submissions, which is never written to. Give another.",
        ));
    }
    intake::read(&intake::Request {
        path: submissions,
        wanted: &rubric.wanted,
        provided: &rubric.provided_names(),
        picks: &overrides.picks(),
        roster,
        skip: &[out]
            .into_iter()
            .chain(
                out.parent()
                    .filter(|parent| *parent == Path::new(DEFAULT_OUT)),
            )
            .chain(tests)
            .map(Path::to_owned)
            .collect::<Vec<_>>(),
    })
}

/// A regrade does not remember flags, and leaving one out can show hidden cases or change marks.
fn tell_of_dropped_flags(args: &Args, store: &Store) -> Result<()> {
    let flags = [
        ("--reveal none", args.reveal == Reveal::None),
        ("--tests", args.tests.is_some()),
        ("--roster", args.roster.is_some()),
        ("--overrides", args.overrides.is_some()),
        ("--deadline", args.deadline.is_some()),
    ];
    let given: Vec<_> = flags
        .iter()
        .filter(|(_, is_given)| *is_given)
        .map(|(flag, _)| *flag)
        .collect();
    let key = Digest::of("flags");
    let before: Vec<String> = store.get(key).unwrap_or_default();
    for flag in before.iter().filter(|flag| !given.contains(&flag.as_str())) {
        tell(format_args!(
            "warning: the run before this one had {flag}, and this one does not."
        ));
    }
    if before == given {
        Ok(())
    } else {
        store.put(key, &given)
    }
}

/// Generated cases are written to `folder` on the first run, and kept for every regrade.
fn kept_suite(staff: &Staff, folder: &Path, seed: u64) -> Result<Suite> {
    let rubric: &Rubric = staff.rubric;
    if !suite::generates_hidden(rubric) {
        return Suite::load(staff, Hidden::Generated(seed));
    }
    if crate::folder::ensure_unused(folder).is_ok() {
        suite::freeze(staff, seed, folder)?
            .remarks
            .iter()
            .for_each(tell);
    }
    let mut suite = Suite::load(staff, Hidden::From(folder))?;
    if suite::is_outdated(rubric, folder) {
        let advice = format!("Remove {} to have new ones generated.", folder.display());
        if suite
            .tests
            .iter()
            .any(|test| test.stake.hidden && suite.disputed.contains(&test.case.name))
        {
            return Err(Error::input(format!(
                "the reference has changed, and no longer agrees with the hidden tests. {advice}"
            )));
        }
        suite.remarks.push(format!(
            "The hidden tests are kept from before the rubric's programs or patterns changed. {advice}"
        ));
    }
    Ok(suite)
}

fn listing(class: &Class) -> String {
    let mut lines = vec![format!(
        "{}: {}",
        class.record.layout,
        plural(class.submissions.len(), "student")
    )];
    for student in &class.submissions {
        let work = match &student.work {
            Work::Found(sources) => sources.paths().join(", "),
            Work::Misnamed(sources) => format!("misnamed: {}", sources.paths().join(", ")),
            Work::Missing => "the file is missing".to_owned(),
            Work::Absent => "no submission".to_owned(),
            Work::Undecided(why) => format!("undecided: {why}"),
        };
        lines.push(format!("  {}  {}  {work}", student.id, student.name));
        lines.extend(student.attention.iter().map(|note| format!("    {note}")));
    }
    lines.extend(
        class
            .record
            .ignored
            .iter()
            .map(|entry| format!("ignored {}: {}", entry.path, entry.reason)),
    );
    lines.extend(
        class
            .warnings
            .iter()
            .map(|warning| format!("warning: {warning}")),
    );
    lines.iter().map(|line| escape(line) + "\n").collect()
}
