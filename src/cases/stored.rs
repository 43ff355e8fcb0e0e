//! Generated cases written to a folder, so that every regrade meets the same ones.

use std::path::Path;

use super::against::{ClassProgram, harden};
use super::files::MANIFEST;
use super::generate::{generate_cases, generated_sets};
use super::manifest::TestsManifest;
use super::references::ReferencePrograms;
use super::suite::{Hidden, Suite};
use super::written::case_files;
use crate::error::{IoContext, Result};
use crate::files::write_new_folder;
use crate::model::{Case, NamedFile, Origin};
use crate::rubric::Rubric;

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
        let manifest = TestsManifest::new(rubric, seed);
        let manifest = NamedFile {
            name: MANIFEST.to_owned(),
            bytes: serde_json::to_vec_pretty(&manifest)
                .map_err(std::io::Error::other)
                .writing(Path::new(MANIFEST))?,
        };
        let files = cases.iter().flat_map(|case| case_files(case, rubric));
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
