//! The built-in labs, and loading a rubric that may be one of them or name one.

use std::path::Path;
use std::sync::Arc;

use include_dir::{Dir, include_dir};
use itertools::Itertools;

use crate::error::{Error, Result, nearest};
use crate::reference::coins::Coins;
use crate::reference::risk::Risk;
use crate::rubric::{self, BuiltInLabs, LabFolder, Rubric, RubricReader};

static RUBRICS: Dir = include_dir!("$CARGO_MANIFEST_DIR/rubrics");
const CATALOGUE: &BuiltInLabs = &BuiltInLabs {
    references: &[("risk", |rand| Box::new(Risk::new(rand)))],
    games: &[("coins", |setup| Ok(Arc::new(Coins::new(setup)?)))],
};

pub fn is_built_in(name: &Path) -> bool {
    built_in(&name.to_string_lossy()).is_ok()
}

/// Each lab's name, with the first sentence of the comment at the top of its rubric.
pub fn summaries() -> Vec<(String, String)> {
    let labs = RUBRICS.dirs().filter_map(|lab| {
        let rubric = lab.get_file(lab.path().join(rubric::FILE_NAME))?;
        let lines = rubric.contents_utf8()?.lines();
        let comment = lines.map_while(|line| line.strip_prefix("# ")).join(" ");
        let sentence = comment.split_inclusive(". ").next()?.trim_end();
        Some((lab.path().display().to_string(), sentence.to_owned()))
    });
    let mut labs: Vec<_> = labs.collect();
    labs.sort();
    labs
}

pub fn built_in(name: &str) -> Result<LabFolder> {
    let mut names: Vec<_> = RUBRICS
        .dirs()
        .filter_map(|dir| dir.path().to_str())
        .collect();
    names.sort_unstable();
    RUBRICS
        .get_dir(name)
        .filter(|_| names.contains(&name))
        .map(LabFolder::Embedded)
        .ok_or_else(|| {
            let hint = nearest(name, names.iter().copied())
                .map_or(String::new(), |near| format!(" Did you mean `{near}`?"));
            Error::input(format!(
                "`{name}` is not a rubric's file, nor a built-in lab ({}).{hint}",
                names.join(", ")
            ))
        })
}

/// The rubric that a student would read, if this one's file held `text`.
pub fn load_variant(rubric: &Rubric, text: String) -> Result<Rubric> {
    rubric.with_text(text, CATALOGUE)
}

/// A bare name is always the built-in lab's, whatever lies in the working folder; `./risk` is a
/// path.
pub fn load(rubric: &Path, reader: RubricReader) -> Result<Rubric> {
    let file = if rubric.is_dir() {
        rubric.join(rubric::FILE_NAME)
    } else {
        rubric.to_owned()
    };
    let (folder, name) = match built_in(&rubric.to_string_lossy()) {
        Ok(folder) => (folder, rubric::FILE_NAME.into()),
        Err(error) if !rubric.exists() && rubric.extension().is_none() => return Err(error),
        Err(_) => {
            let folder = file.parent().unwrap_or(Path::new("")).to_owned();
            (
                LabFolder::Disk(folder),
                file.file_name().unwrap_or_default().to_string_lossy(),
            )
        }
    };
    Rubric::load(folder, &name, CATALOGUE, reader)
}
