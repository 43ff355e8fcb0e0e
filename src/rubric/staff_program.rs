//! A reference, a known mistake, a generator, a checker or a validator.

use serde::Serialize;

use crate::model::{FileKind, NamedFile};

#[derive(Debug, Clone, Serialize)]
pub struct StaffProgram {
    /// As the rubric spells it.
    pub path: String,
    pub files: Vec<NamedFile>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Language {
    C,
    Cpp,
    Rust,
    Python,
    /// Anything that starts with `#!`.
    Script,
}

impl StaffProgram {
    /// Outside C and C++, the first file is the one that is started.
    pub fn language(&self) -> Option<Language> {
        let first = self.files.first()?;
        let has = |kind| self.files.iter().any(|file| file.kind() == kind);
        match () {
            () if first.name.ends_with(".rs") => Some(Language::Rust),
            () if has(FileKind::Cpp) => Some(Language::Cpp),
            () if has(FileKind::C) => Some(Language::C),
            () if first.bytes.starts_with(b"#!") => Some(Language::Script),
            () => first.name.ends_with(".py").then_some(Language::Python),
        }
    }
}
