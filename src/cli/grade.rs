//! `labgrade grade`

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use itertools::Itertools;

use super::machine::{self, Machine};
use super::{labs, print, status, tell};
use crate::error::Result;
use crate::grade::{DEFAULT_OUT, Graded, Grading, MachineNeed, ensure_same_lab};
use crate::intake::{Class, HandedInWork};
use crate::model::{Reveal, Shard};
use crate::report;
use crate::rubric::{RubricReader, parse_deadline};
use crate::store::{Options, State, StoredPath};
use crate::text::{escape, plural};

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
    #[command(flatten)]
    flags: Flags,
}

/// Those that `grade` and `regrade` share.
#[derive(clap::Args)]
pub struct Flags {
    /// Use these hidden tests [default: generated once into tests/ in the output folder]
    #[arg(long, value_name = "DIR")]
    tests: Option<PathBuf>,
    /// Which failed hidden cases a student's report shows [default: fresh]
    #[arg(long, value_enum)]
    reveal: Option<Reveal>,
    /// The class list: absentees get a row, and strangers a warning
    #[arg(long, value_name = "CSV")]
    roster: Option<PathBuf>,
    /// Who works together, in columns `id` and `team`: one submission counts for the team
    #[arg(long, value_name = "CSV")]
    teams: Option<PathBuf>,
    /// When work was handed in: columns `id` and `time`; or `git`, for each clone's last commit
    #[arg(long, value_name = "CSV|git")]
    times: Option<PathBuf>,
    /// Changes of marks, extensions and excusals, as TOML or CSV, besides overrides.toml in the output folder. May repeat
    #[arg(long, value_name = "FILE")]
    overrides: Vec<PathBuf>,
    /// Hand marks: columns `id`, one for each [[manual]] name, and `comment`. May repeat
    #[arg(long, value_name = "CSV")]
    marks: Vec<PathBuf>,
    /// In place of the rubric's, as in 2005-03-02T23:59:59[Asia/Singapore]
    #[arg(long, value_name = "TIME", value_parser = parse_deadline)]
    deadline: Option<jiff::ZonedDateTime>,
    /// Grade part K of N, counting from 1; `labgrade merge` joins the parts
    #[arg(long, value_name = "K/N", value_parser = machine::parse_shard)]
    shard: Option<Shard>,
    /// Drop a file that the folder remembers, or one of: tests, roster, teams, times, deadline. May repeat
    #[arg(long, value_name = "WHAT")]
    forget: Vec<PathBuf>,
    /// Only list who handed in what; run and write nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    machine: Machine,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let rubric = labs::load_before(&args.rubric, &args.submissions, RubricReader::Ta)?;
    let out = (args.out).unwrap_or_else(|| Path::new(DEFAULT_OUT).join(&rubric.name));
    let before = State::read_if_sound(&out)?;
    before
        .iter()
        .try_for_each(|before| ensure_same_lab(&rubric, before, &out))?;
    let remembered = before.map(|state| state.options).unwrap_or_default();
    // A shard, and doing without containment, are choices for one run.
    let options = args.flags.over(Options {
        rubric: args.rubric.into(),
        submissions: args.submissions.into(),
        shard: None,
        no_containment: false,
        ..remembered
    })?;
    let grading = Grading::of_download(rubric, options, &out)?;
    args.flags.carry_out(&grading, MachineNeed::Always, &out)
}

impl Flags {
    /// Each flag that was given takes the place of that option, or adds a file to it.
    pub fn over(&self, mut earlier: Options) -> Result<Options> {
        self.forget
            .iter()
            .try_for_each(|what| earlier.forget(what))?;
        let place = |path: &Option<PathBuf>| path.clone().map(StoredPath::from);
        let places = |paths: &[PathBuf]| paths.iter().cloned().map(StoredPath::from).collect();
        let given = Options {
            tests: place(&self.tests),
            roster: place(&self.roster),
            teams: place(&self.teams),
            times: place(&self.times),
            overrides: places(&self.overrides),
            marks: places(&self.marks),
            reveal: self.reveal.unwrap_or(earlier.reveal),
            deadline: self.deadline.clone(),
            shard: self.shard.or(earlier.shard),
            no_containment: self.machine.no_containment || earlier.no_containment,
            ..earlier.clone()
        };
        Ok(given.keeping_flags_of(&earlier))
    }

    pub fn carry_out(&self, grading: &Grading, need: MachineNeed, out: &Path) -> Result<ExitCode> {
        if self.dry_run {
            return print(listing(grading.class()?));
        }
        self.machine.start_jobs()?;
        let graded = grading.run(need)?;
        let status = announce(&graded)?;
        let out = out.display();
        tell(format_args!(
            "\nMarks and reports are in {out}. Start at {out}/index.html."
        ));
        let students = graded.results.students.iter();
        let unmarked = students.filter(|it| it.score_so_far.is_some()).count();
        if unmarked > 0 {
            let who = plural(unmarked, "student");
            tell(format_args!(
                "Still to mark by hand: {who}. Run `labgrade review {out}`."
            ));
        }
        let disputed = graded
            .results
            .disputes()
            .unique_by(|(student, _)| &student.id)
            .count();
        if disputed > 0 {
            let who = plural(disputed, "student");
            tell(format_args!(
                "Entries disagree on {who}. Choose between them in `labgrade review {out}`, or correct one file."
            ));
        }
        let held = graded
            .results
            .students
            .iter()
            .flat_map(|it| &it.held)
            .counts();
        if !held.is_empty() {
            let kinds = held
                .iter()
                .sorted()
                .map(|(kind, count)| format!("{kind} ({count})"));
            let kind = held
                .keys()
                .exactly_one()
                .map_or("KIND".to_owned(), ToString::to_string);
            tell(format_args!(
                "`export` holds back the marks that hang on: {}. Let them stand with `labgrade settle {out} {kind}`.",
                kinds.format(", ")
            ));
        }
        Ok(status)
    }
}

pub fn announce(Graded { results, earlier }: &Graded) -> Result<ExitCode> {
    print(report::summary(results, earlier.as_ref()))?;
    status(results.all_have_marks())
}

fn listing(class: &Class) -> String {
    let mut lines = vec![format!(
        "{}: {}",
        class.record.layout,
        plural(class.submissions.len(), "student")
    )];
    for student in &class.submissions {
        let works = student.works.iter().map(describe).join("; ");
        let team = student.team.iter().map(|team| format!("[{team}]  "));
        let team: String = team.collect();
        lines.push(format!("  {}  {}  {team}{works}", student.id, student.name));
        lines.extend(
            student
                .attention
                .iter()
                .map(|note| format!("    {}", note.text)),
        );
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

fn describe(work: &HandedInWork) -> String {
    match work {
        HandedInWork::Found(sources) => sources.paths().join(", "),
        HandedInWork::Misnamed(sources) => format!("misnamed: {}", sources.paths().join(", ")),
        HandedInWork::Missing => "the file is missing".to_owned(),
        HandedInWork::Absent => "no submission".to_owned(),
        HandedInWork::Undecided(why) => format!("undecided: {why}"),
    }
}
