//! Where things lie in an output folder.

use std::path::{Path, PathBuf};

use crate::files::lies_in;
use crate::model::folder_name;

pub const RESULTS: &str = "results.json";
pub const GRADES: &str = "grades.csv";
pub const CLASS_PAGE: &str = "index.html";
pub const OVERRIDES: &str = "overrides.toml";
pub const GENERATED_TESTS: &str = "tests";
/// The only part that students are given.
pub const STUDENTS: &str = "students";
pub const DETAILS: &str = "details";
/// Where a student's report goes that someone edited by hand, when a new one takes its place.
pub const EDITED: &str = "edited";
/// The log of what was done in the review page. It is the one part that cannot be made again.
pub const MARKING: &str = "marking";
/// labgrade's own files.
pub const PRIVATE: &str = ".labgrade";

/// In [`PRIVATE`].
pub const STATE: &str = "state";

/// Whether a path is that of a file about one student.
pub fn is_report(path: &str) -> bool {
    let folder = path.split('/').next();
    folder == Some(STUDENTS) || folder == Some(DETAILS)
}

/// Whether a path is one of those that an output folder keeps for itself.
pub fn is_own_place(path: &Path, folder: &Path) -> bool {
    let names = [
        RESULTS,
        GRADES,
        CLASS_PAGE,
        OVERRIDES,
        GENERATED_TESTS,
        STUDENTS,
        DETAILS,
        EDITED,
        MARKING,
        PRIVATE,
    ];
    names.iter().any(|name| lies_in(path, &folder.join(name)))
}

pub fn unsent_text_path(folder: &Path, marker: &str) -> PathBuf {
    folder
        .join(PRIVATE)
        .join("unsent")
        .join(folder_name(&marker.to_lowercase()))
}

pub struct ReportPaths {
    pub student_text: String,
    pub student_page: String,
    pub staff_text: String,
    pub staff_page: String,
}

impl ReportPaths {
    pub fn of(id: &str) -> Self {
        let name = folder_name(id);
        Self {
            student_text: format!("{STUDENTS}/{name}/report.txt"),
            student_page: format!("{STUDENTS}/{name}/report.html"),
            staff_text: format!("{DETAILS}/{name}.txt"),
            staff_page: format!("{DETAILS}/{name}.html"),
        }
    }
}
