//! Reading the file that describes a term.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::error::{Result, bail};
use crate::model::Points;
use crate::rubric::toml_file::{At, TomlFile, TomlNumber};
use crate::text;

const MOST_SLIP_DAYS: f64 = 365.0;
const MOST_WEIGHT: f64 = 1e6;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct TermKeys {
    #[serde(rename = "format")]
    _format: Option<u32>,
    title: Option<String>,
    roster: Option<PathBuf>,
    slip_days: Option<At<u32>>,
    drop_lowest: Option<At<usize>>,
    #[serde(default, rename = "lab")]
    labs: Vec<LabKeys>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct LabKeys {
    folder: At<PathBuf>,
    weight: TomlNumber,
}

pub struct TermFile {
    pub title: String,
    pub roster: Option<PathBuf>,
    pub slip_days: u32,
    pub drop_lowest: usize,
    /// Each output folder, with its weight if it has one of its own.
    pub labs: Vec<(PathBuf, Option<Points>)>,
}

impl TermFile {
    pub fn read(path: &Path) -> Result<Self> {
        let file = TomlFile {
            path: path.to_owned(),
            text: text::read_text(path, 1)?,
        };
        let keys: TermKeys = file.parse()?;
        if keys.labs.is_empty() {
            bail!(
                "{} has no labs. Add a [[lab]] with `folder` and `weight` for each.",
                path.display()
            );
        }
        if let Some(at) = keys
            .drop_lowest
            .as_ref()
            .filter(|it| ***it >= keys.labs.len())
        {
            return Err(file.fault(at, "this would drop every lab", "use a smaller number"));
        }
        if let Some(at) = keys
            .slip_days
            .as_ref()
            .filter(|it| f64::from(***it) > MOST_SLIP_DAYS)
        {
            return Err(file.fault(at, "this is more than a year", "use a smaller number"));
        }
        let home = path.parent().unwrap_or(Path::new(""));
        let mut labs: Vec<(PathBuf, _)> = Vec::new();
        for lab in &keys.labs {
            let folder = home.join(&*lab.folder);
            if labs.iter().any(|(other, _)| {
                *other == folder || crate::grade::inputs::is_same_folder(other, &folder)
            }) {
                return Err(file.fault(
                    &lab.folder,
                    "this folder is listed twice",
                    "remove one [[lab]]",
                ));
            }
            if lab.weight.is_some() != keys.labs[0].weight.is_some() {
                return Err(file.fault(
                    &lab.folder,
                    "only some labs have a `weight`",
                    "give each one, or none to go by their points",
                ));
            }
            labs.push((
                folder,
                file.number(&lab.weight, 0.01, MOST_WEIGHT)?
                    .map(Points::decimal),
            ));
        }
        Ok(Self {
            title: keys.title.unwrap_or("The term".to_owned()),
            roster: keys.roster.map(|it| home.join(it)),
            slip_days: keys.slip_days.map_or(0, |it| *it),
            drop_lowest: keys.drop_lowest.map_or(0, |it| *it),
            labs,
        })
    }
}
