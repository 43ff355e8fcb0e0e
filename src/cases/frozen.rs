//! Generated cases written to a folder, so that every regrade meets the same ones.

use std::fs;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::against::{Entrant, Placed, harden};
use super::files::{self, MANIFEST};
use super::{Hidden, Staff, Suite, Test, generate_hidden, generated_sets};
use crate::error::{IoContext, Result};
use crate::files::write_new_folder;
use crate::model::{Case, Digest, NamedFile};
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

/// One program's generated hidden cases, as the files of a folder.
pub struct Frozen {
    pub cases: usize,
    pub files: Vec<NamedFile>,
    /// What the TA should know.
    pub remarks: Vec<String>,
}

impl Frozen {
    pub fn generate(staff: &Staff, seed: u64) -> Result<Self> {
        let generated = generate_hidden(staff, seed)?;
        let cases = generated.cases.concat();
        Self::of(staff.rubric, seed, &cases, generated.remarks)
    }

    /// With more cases, for the faults that these programs turn out to have.
    pub fn against(staff: &Staff, seed: u64, class: &[Entrant]) -> Result<Self> {
        let suite = Suite::load(staff, Hidden::Generated(seed))?;
        let sets = generated_sets(staff.rubric, true);
        let mut cases = Vec::new();
        for Test { label, mut case } in suite.tests {
            let set = sets.iter().position(|(set, _)| set.name == label.set);
            // Where names repeat among sets, a suite puts the set's name in front of each.
            let own_name = case.name.strip_prefix(&format!("{}/", label.set));
            case.name = own_name.unwrap_or(&case.name).to_owned();
            cases.push(Placed { case, set });
        }
        let hardened = harden(staff, &sets, cases, seed, class)?;
        let remarks = [suite.remarks, hardened.remarks].concat();
        Self::of(staff.rubric, seed, &hardened.cases, remarks)
    }

    fn of(rubric: &Rubric, seed: u64, cases: &[Case], remarks: Vec<String>) -> Result<Self> {
        let manifest = Manifest {
            format: FORMAT,
            lab: rubric.name.clone(),
            seed,
            recipe: recipe(rubric),
        };
        let manifest = NamedFile {
            name: MANIFEST.to_owned(),
            bytes: serde_json::to_vec_pretty(&manifest)
                .map_err(std::io::Error::other)
                .writing(Path::new(MANIFEST))?,
        };
        let files = cases.iter().flat_map(|case| files::write(case, rubric));
        Ok(Self {
            cases: cases.len(),
            files: files.chain([manifest]).collect(),
            remarks,
        })
    }
}

/// Writes the generated hidden cases into a folder that is new or empty.
pub fn freeze(staff: &Staff, seed: u64, folder: &Path) -> Result<Frozen> {
    let frozen = Frozen::generate(staff, seed)?;
    write_new_folder(folder, frozen.files.iter().cloned())?;
    Ok(frozen)
}

pub fn generates_hidden(rubric: &Rubric) -> bool {
    !generated_sets(rubric, true).is_empty()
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
    let sets: Vec<_> = generated_sets(rubric, true)
        .into_iter()
        .map(|(set, recipe)| (&set.name, recipe))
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
        sets,
        mistakes,
        &rubric.also_correct,
        &rubric.run.input,
    ))
    .to_string()
}
