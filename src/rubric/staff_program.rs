//! A reference, a known mistake, a generator or a checker.

use serde::Serialize;

use crate::model::NamedFile;

#[derive(Debug, Clone, Serialize)]
pub struct StaffProgram {
    /// As the rubric spells it.
    pub path: String,
    pub files: Vec<NamedFile>,
}
