//! `labgrade init`

use std::path::PathBuf;
use std::process::ExitCode;

use super::{labs, schema, tell};
use crate::error::Result;
use crate::folder::write_new_folder;
use crate::model::NamedFile;
use crate::rubric;

const STARTER: &str = "max3";
/// A comment on the first line of the rubric points editors at it.
const SCHEMA: &str = "rubric.schema.json";

/// Start a new lab that grades at once, or copy out a built-in one to edit
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  labgrade init mylab\n  labgrade init myrisk --from risk")]
pub struct Args {
    /// A new or empty folder
    dir: PathBuf,
    /// The built-in lab to copy
    #[arg(long, value_name = "LAB", default_value = STARTER)]
    from: String,
}

pub fn run(Args { dir, from }: Args) -> Result<ExitCode> {
    let mut files = labs::built_in(&from)?.tree("")?;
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
    let (rubric, class) = (
        dir.join(rubric::FILE_NAME),
        if has_class {
            dir.join("submissions")
        } else {
            "SUBMISSIONS".into()
        },
    );
    let (rubric, class) = (rubric.display(), class.display());
    tell(format_args!(
        "Wrote {rubric}. Next:\n  labgrade verify {rubric}\n  labgrade grade {rubric} {class}"
    ));
    Ok(ExitCode::SUCCESS)
}
