//! `labgrade gen`

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::labs;
use super::machine::{self, Machine};
use crate::build::Cache;
use crate::cases::{self, ClassProgram, ReferencePrograms, StoredTests};
use crate::console::tell;
use crate::error::{Error, Result, bail};
use crate::files::{ensure_unused, write_new_folder};
use crate::grade;
use crate::intake::Class;
use crate::model::NamedFile;
use crate::rubric::{Rubric, RubricReader};
use crate::run::Runner;
use crate::sandbox::Containment;
use crate::store::Options;
use crate::text::plural;

const EXAMPLES: &str = "\
Examples:
  labgrade gen risk --out hidden --seed 7
  labgrade gen lab3/rubric.toml --against download.zip --out hidden";

/// Write hidden tests, with their expected output
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[arg(help = labs::RUBRIC_HELP)]
    rubric: PathBuf,
    /// A new or empty folder
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The same seed gives the same tests [default: a fresh one, which is recorded in the folder]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Add cases for the programs in this class that are wrong, and would pass
    #[arg(long, value_name = "SUBMISSIONS")]
    against: Option<PathBuf>,
    #[command(flatten)]
    machine: Machine,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let rubric = labs::load(&args.rubric, RubricReader::Ta)?;
    rubric.ensure_has_cases("`gen`")?;
    if !rubric.programs().iter().any(cases::generates_hidden) {
        bail!(
            "{} generates no hidden cases. Give a set of [[cases]] a `pattern` or a `generator`.",
            rubric.path.display()
        );
    }
    ensure_unused(&args.out)?;
    args.machine.start_jobs()?;
    let seed = args.seed.map_or_else(fresh_seed, Ok)?;
    let class = args.read_class(&rubric)?;
    let containment = match &args.against {
        Some(submissions) => args.containment_of_students(submissions)?,
        None => machine::own_containment(),
    };
    let mut files = Vec::new();
    let mut cases = 0;
    for (place, part) in rubric.programs().iter().enumerate() {
        if !cases::generates_hidden(part) {
            continue;
        }
        let runner = Runner::new(part, containment, Cache::default())?;
        let references = ReferencePrograms::new(part, &runner)?;
        let stored = match &class {
            Some(class) => StoredTests::against(&references, seed, &entrants(class, place))?,
            None => StoredTests::generate(&references, seed)?,
        };
        if rubric.has_parts() && !stored.remarks.is_empty() {
            tell(format_args!("{}:", part.name));
        }
        stored.remarks.iter().for_each(tell);
        cases += stored.cases;
        let folder = rubric.tests_of(part, Path::new(""));
        files.extend(stored.files.into_iter().map(|file| NamedFile {
            name: folder.join(file.name).to_string_lossy().into_owned(),
            ..file
        }));
    }
    write_new_folder(&args.out, files)?;
    tell(format_args!(
        "Wrote {} to {}, from seed {seed}.",
        plural(cases, "case"),
        args.out.display()
    ));
    Ok(ExitCode::SUCCESS)
}

impl Args {
    fn read_class(&self, rubric: &Rubric) -> Result<Option<Class>> {
        let Some(submissions) = &self.against else {
            return Ok(None);
        };
        let options = Options {
            submissions: submissions.clone().into(),
            ..Options::default()
        };
        grade::read_class(rubric, &options, &Default::default(), &self.out).map(Some)
    }

    fn containment_of_students(&self, submissions: &Path) -> Result<Containment> {
        let secrets = [submissions, &self.out, &self.rubric];
        grade::containment(self.machine.no_containment, &secrets)
    }
}

/// The students who handed in a program for the part at this place.
fn entrants(class: &Class, part: usize) -> Vec<ClassProgram<'_>> {
    let entrants = class.submissions.iter().filter_map(|student| {
        Some(ClassProgram {
            id: &student.id,
            sources: student.works.get(part)?.sources()?,
        })
    });
    entrants.collect()
}

pub fn fresh_seed() -> Result<u64> {
    // 53 bits survive any JSON reader.
    let random =
        getrandom::u64().map_err(|error| Error::grader(format!("no random seed: {error}")))?;
    Ok(random >> 11)
}
