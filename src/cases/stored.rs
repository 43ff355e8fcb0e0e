//! Generated cases written to a folder, so that every regrade meets the same ones.

use std::fs;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::against::{ClassProgram, harden};
use super::files::{self, MANIFEST};
use super::generate::{generate_cases, generated_sets};
use super::references::ReferencePrograms;
use super::suite::{Hidden, Suite};
use crate::error::{IoContext, Result};
use crate::files::write_new_folder;
use crate::model::{Case, Digest, NamedFile, Origin};
use crate::rubric::{DEFAULT_COUNT, Recipe, Reference, Rubric, StaffProgram};

const FORMAT: u32 = 2;
/// What `count` was by default when format 1 was written.
const COUNT_IN_FORMAT_1: usize = 10;

#[derive(Serialize, Deserialize)]
pub struct TestsManifest {
    format: u32,
    pub lab: String,
    seed: u64,
    /// Changes with the parts of the rubric that the cases came from.
    recipe: String,
    /// A digest of each.
    #[serde(default)]
    generators: Vec<String>,
}

/// One program's generated hidden cases, as the files of a folder.
pub struct StoredTests {
    pub cases: usize,
    pub files: Vec<NamedFile>,
    /// What the TA should know.
    pub remarks: Vec<String>,
}

impl StoredTests {
    pub fn generate(references: &ReferencePrograms, seed: u64) -> Result<Self> {
        let generated = generate_cases(references, Origin::Hidden, seed)?;
        Self::of(references.rubric, seed, &generated.cases, generated.remarks)
    }

    /// With more cases, for the faults that these programs turn out to have.
    pub fn against(
        references: &ReferencePrograms,
        seed: u64,
        class: &[ClassProgram],
    ) -> Result<Self> {
        let suite = Suite::load(references, Hidden::Generated(seed))?;
        let sets = generated_sets(references.rubric, Origin::Hidden);
        let mut cases = suite.cases;
        for case in &mut cases {
            // Where names repeat among sets, a suite puts the set's name in front of each.
            let own_name = case.name.strip_prefix(&format!("{}/", case.set));
            case.name = own_name.unwrap_or(&case.name).to_owned();
        }
        let hardened = harden(references, &sets, cases, seed, class)?;
        let remarks = [suite.remarks, hardened.remarks].concat();
        Self::of(references.rubric, seed, &hardened.cases, remarks)
    }

    fn of(rubric: &Rubric, seed: u64, cases: &[Case], remarks: Vec<String>) -> Result<Self> {
        let sets = generated_sets(rubric, Origin::Hidden).into_iter();
        let generators = sets.filter_map(|(_, recipe)| match recipe {
            Recipe::Program { generator, .. } => Some(Digest::of(&generator.files).to_string()),
            _ => None,
        });
        let manifest = TestsManifest {
            generators: generators.collect(),
            format: FORMAT,
            lab: rubric.name.clone(),
            seed,
            recipe: recipe(rubric, DEFAULT_COUNT),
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
pub fn store_generated(
    references: &ReferencePrograms,
    seed: u64,
    folder: &Path,
) -> Result<StoredTests> {
    let stored = StoredTests::generate(references, seed)?;
    write_new_folder(folder, stored.files.iter().cloned())?;
    Ok(stored)
}

pub fn generates_hidden(rubric: &Rubric) -> bool {
    !generated_sets(rubric, Origin::Hidden).is_empty()
}

impl TestsManifest {
    /// `None` for tests that were written by hand.
    pub fn of(folder: &Path) -> Option<Self> {
        serde_json::from_slice(&fs::read(folder.join(MANIFEST)).ok()?).ok()
    }

    /// Whether the rubric's programs or patterns have changed since.
    pub fn is_outdated(&self, rubric: &Rubric) -> bool {
        let made_from = |count| self.recipe == recipe(rubric, count);
        !(made_from(DEFAULT_COUNT) || self.format == 1 && made_from(COUNT_IN_FORMAT_1))
    }

    pub fn came_from(&self, generator: &StaffProgram) -> bool {
        self.generators
            .contains(&Digest::of(&generator.files).to_string())
    }
}

fn recipe(rubric: &Rubric, default_count: usize) -> String {
    let solution = match &rubric.reference {
        Some(Reference::Program(program)) => Some(&program.files),
        _ => None,
    };
    let sets: Vec<_> = generated_sets(rubric, Origin::Hidden)
        .into_iter()
        .map(|(set, recipe)| {
            let mut recipe = recipe.clone();
            if let Recipe::Pattern { count, .. } | Recipe::Program { count, .. } = &mut recipe
                && *count == DEFAULT_COUNT
            {
                *count = default_count;
            }
            (&set.name, recipe)
        })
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
