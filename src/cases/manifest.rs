//! The record, kept among generated tests, of what they were made from.

use std::fs;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::files::MANIFEST;
use super::generate::generated_sets;
use crate::model::{Digest, Origin};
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

impl TestsManifest {
    pub fn new(rubric: &Rubric, seed: u64) -> Self {
        let sets = generated_sets(rubric, Origin::Hidden).into_iter();
        let generators = sets.filter_map(|(_, recipe)| match recipe {
            Recipe::Program { generator, .. } => Some(Digest::of(&generator.files).to_string()),
            _ => None,
        });
        Self {
            generators: generators.collect(),
            format: FORMAT,
            lab: rubric.name.clone(),
            seed,
            recipe: recipe(rubric, DEFAULT_COUNT),
        }
    }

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
        Some(Reference::Program(program) | Reference::Tool(program)) => Some(&program.files),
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
