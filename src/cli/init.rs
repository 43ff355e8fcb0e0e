//! `labgrade init`

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::init_solution::{self, Drafted};
use super::output::{print, schema};
use crate::console::tell;
use crate::convert::{Converted, convert};
use crate::error::{Error, Result};
use crate::files::{ensure_unused, write_new_folder};
use crate::model::NamedFile;
use crate::text::{escape, escape_lines, plural};
use crate::{catalogue, rubric};

const STARTER: &str = "max3";
/// A comment on the first line of the rubric points editors at it.
const SCHEMA: &str = "rubric.schema.json";

/// Start a lab from a model solution, from a course's tests, or from a built-in one
#[derive(clap::Args)]
#[command(after_help = "Examples:
  labgrade init mylab --from solution.c
  labgrade init mylab
  labgrade init --from
  labgrade init myrisk --from risk
  labgrade init mylab --from course/tests")]
pub struct Args {
    /// A new or empty folder
    #[arg(required_unless_present = "from")]
    dir: Option<PathBuf>,
    /// A model solution, a folder that holds a course's tests, or a built-in lab; by default max3. With no name, list those
    #[arg(long, value_name = "PATH|LAB")]
    from: Option<Option<String>>,
}

pub fn run(Args { dir, from }: Args) -> Result<ExitCode> {
    match (dir, from) {
        (_, Some(None)) => print(list()),
        (Some(dir), lab) => copy(dir, lab.flatten().as_deref().unwrap_or(STARTER)),
        (None, _) => Err(Error::input(
            "name the new folder too: labgrade init DIR --from LAB",
        )),
    }
}

fn list() -> String {
    let mut list = String::new();
    for (name, summary) in catalogue::summaries() {
        let label = format!("{name:16}");
        let margin = " ".repeat(label.len());
        let layout = textwrap::Options::new(100)
            .initial_indent(&label)
            .subsequent_indent(&margin);
        list += &(textwrap::fill(&summary, layout) + "\n");
    }
    list
}

fn copy(dir: PathBuf, lab: &str) -> Result<ExitCode> {
    ensure_unused(&dir)?;
    let mut drafted = None;
    let (mut files, summary) = match catalogue::built_in(lab) {
        Err(_)
            if Path::new(lab).extension().is_some() && !Path::new(lab).is_dir()
                || Path::new(lab).is_file() =>
        {
            let draft = drafted.insert(init_solution::draft(Path::new(lab), &dir)?);
            (std::mem::take(&mut draft.files), Vec::new())
        }
        Err(_) if Path::new(lab).is_dir() => {
            let Converted {
                layout,
                tests,
                files,
                remarks,
            } = convert(Path::new(lab))?;
            let first = format!("Converted {} from {layout}.", plural(tests, "test"));
            (files, [first].into_iter().chain(remarks).collect())
        }
        built_in => (built_in?.tree("")?, Vec::new()),
    };
    for rubric in files
        .iter_mut()
        .filter(|file| file.name == rubric::FILE_NAME)
    {
        rubric
            .bytes
            .splice(..0, format!("#:schema {SCHEMA}\n").into_bytes());
    }
    files.push(NamedFile {
        name: SCHEMA.to_owned(),
        bytes: schema().into_bytes(),
    });
    let has_class = files
        .iter()
        .any(|file| file.name.starts_with("submissions/"));
    write_new_folder(&dir, files)?;
    summary.iter().map(escape).for_each(tell);
    let (rubric, class) = (
        dir.join(rubric::FILE_NAME),
        if has_class {
            dir.join("submissions")
        } else {
            "SUBMISSIONS".into()
        },
    );
    let (rubric, class) = (rubric.display(), class.display());
    if let Some(Drafted {
        summary, to_write, ..
    }) = drafted
    {
        print(summary)?;
        tell(match &to_write {
            Some(advice) => format!(
                "Wrote {rubric}. {}\nThen:\n  labgrade verify {rubric}",
                escape_lines(advice)
            ),
            None => format!(
                "Wrote {rubric}. Check each GUESS in it against your handout. Next:\n  labgrade grade {rubric} {class}"
            ),
        });
        return super::status(to_write.is_none());
    }
    tell(format_args!(
        "Wrote {rubric}. Next:\n  labgrade verify {rubric}\n  labgrade grade {rubric} {class}"
    ));
    Ok(ExitCode::SUCCESS)
}
