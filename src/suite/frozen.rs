//! Generated cases written to a folder, so that every regrade meets the same ones.

use std::fs;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::files::{self, MANIFEST};
use super::{Staff, generate_hidden, generated_groups};
use crate::error::{Error, IoContext, Result};
use crate::folder::write_new_folder;
use crate::model::{Digest, NamedFile};
use crate::rubric::{Reference, Rubric};

const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Manifest {
    format: u32,
    lab: String,
    seed: u64,
    /// Of the parts of the rubric that the cases came from.
    recipe: String,
}

pub struct Frozen {
    pub cases: usize,
    pub remarks: Vec<String>,
}

/// Writes the generated hidden cases into a folder that is new or empty.
pub fn freeze(staff: &Staff, seed: u64, folder: &Path) -> Result<Frozen> {
    let rubric = staff.rubric;
    if !generates_hidden(rubric) {
        return Err(Error::input(format!(
            "{} generates no hidden cases. Give a group of [[cases]] a `pattern` or a `generator`.",
            rubric.path.display()
        )));
    }
    let generated = generate_hidden(staff, seed)?;
    let cases = generated.cases.concat();
    let manifest = Manifest {
        format: FORMAT,
        lab: rubric.name.clone(),
        seed,
        recipe: recipe(rubric),
    };
    let bytes = serde_json::to_vec_pretty(&manifest)
        .map_err(std::io::Error::other)
        .writing(folder)?;
    let manifest = NamedFile {
        name: MANIFEST.to_owned(),
        bytes,
    };
    write_new_folder(
        folder,
        cases
            .iter()
            .flat_map(|case| files::write(case, rubric))
            .chain([manifest]),
    )?;
    Ok(Frozen {
        cases: cases.len(),
        remarks: generated.remarks,
    })
}

pub fn generates_hidden(rubric: &Rubric) -> bool {
    !generated_groups(rubric, true).is_empty()
}

/// Whether a folder was generated from a rubric whose programs or patterns have changed since.
pub fn is_outdated(rubric: &Rubric, folder: &Path) -> bool {
    let manifest = fs::read(folder.join(MANIFEST))
        .ok()
        .and_then(|bytes| serde_json::from_slice::<Manifest>(&bytes).ok());
    manifest.is_some_and(|manifest| manifest.format == FORMAT && manifest.recipe != recipe(rubric))
}

fn recipe(rubric: &Rubric) -> String {
    let solution = match &rubric.reference {
        Some(Reference::Program(program)) => Some(&program.files),
        _ => None,
    };
    let groups: Vec<_> = generated_groups(rubric, true)
        .into_iter()
        .map(|(group, recipe)| (&group.name, recipe))
        .collect();
    let mistakes: Vec<_> = rubric
        .findings
        .values()
        .filter_map(|rule| rule.program.as_ref())
        .collect();
    let build = (
        &rubric.build.provided,
        &rubric.build.flags,
        rubric.build.rand,
    );
    Digest::of(&(
        solution,
        build,
        groups,
        mistakes,
        &rubric.also_correct,
        &rubric.run.input,
    ))
    .to_string()
}
