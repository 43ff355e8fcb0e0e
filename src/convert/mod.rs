//! Converting a course's tests or a model solution, once, into a rubric and plain files.

mod autotest;
mod check50;
mod classroom;
mod draft;
mod kattis;
mod pairs;
pub mod solution;
mod starter;
#[cfg(test)]
mod tests;
mod vpl;

use std::path::Path;

use self::draft::{Course, Draft};
use crate::error::{Result, bail};
use crate::model::NamedFile;
use crate::rubric::read_tree;

/// `None` for a folder that is not in its layout.
type Reader = fn(&Course) -> Result<Option<Draft>>;

/// The first that fits is taken.
const LAYOUTS: [(&str, Reader); 6] = [
    ("a Kattis package", kattis::read),
    ("GitHub Classroom's autograding.json", classroom::read),
    ("VPL's vpl_evaluate.cases", vpl::read),
    ("autotest's tests.txt", autotest::read),
    ("check50's .cs50.yml", check50::read),
    ("files of input and output", pairs::read),
];

pub struct Converted {
    pub layout: &'static str,
    pub tests: usize,
    /// The rubric, and all that it names.
    pub files: Vec<NamedFile>,
    /// All that could not be carried over, and all that was guessed.
    pub remarks: Vec<String>,
}

pub fn convert(folder: &Path) -> Result<Converted> {
    let mut files = read_tree(folder)?;
    files.sort();
    let course = Course { folder, files };
    for (layout, read) in LAYOUTS {
        let Some(draft) = read(&course)? else {
            continue;
        };
        if draft.tests.is_empty() {
            bail!(
                "{} holds {layout}, but none of its tests can be carried over.\n{}",
                folder.display(),
                draft.remarks.join("\n")
            );
        }
        let (tests, remarks) = (draft.tests.len(), draft.remarks.clone());
        return Ok(Converted {
            layout,
            tests,
            files: draft.into_files(&course.name()),
            remarks,
        });
    }
    bail!(
        "{} holds no tests in a layout that labgrade knows: {}.",
        folder.display(),
        LAYOUTS.map(|(layout, _)| layout).join(", ")
    )
}
