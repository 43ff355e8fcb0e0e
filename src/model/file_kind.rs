//! What a file's name says of it.

use super::evidence::NamedFile;
use super::path::base_name;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FileKind {
    C,
    Cpp,
    /// Code that is included, and not compiled by itself.
    Header,
    Other,
}

impl FileKind {
    /// The name may also be a pattern, such as `*.c`.
    pub fn of(name: &str) -> Self {
        let ending = base_name(name).rsplit_once('.').map(|(_, ending)| ending);
        match ending.unwrap_or_default().to_ascii_lowercase().as_str() {
            "c" => Self::C,
            "cpp" | "cc" | "cxx" => Self::Cpp,
            "h" | "hpp" | "hh" | "hxx" | "inc" | "inl" | "tpp" | "def" => Self::Header,
            _ => Self::Other,
        }
    }

    pub fn is_source(self) -> bool {
        matches!(self, Self::C | Self::Cpp)
    }
}

impl NamedFile {
    pub fn kind(&self) -> FileKind {
        FileKind::of(&self.name)
    }

    pub fn is_source(&self) -> bool {
        self.kind().is_source()
    }

    pub fn is_header(&self) -> bool {
        self.kind() == FileKind::Header
    }

    pub fn is_code(&self) -> bool {
        self.kind() != FileKind::Other
    }

    pub fn base_name(&self) -> &str {
        base_name(&self.name)
    }
}

/// Whether `make` or CMake reads a file of this name by itself.
pub fn is_build_file(name: &str) -> bool {
    is_makefile(name) || base_name(name) == "CMakeLists.txt"
}

pub fn is_makefile(name: &str) -> bool {
    ["Makefile", "makefile", "GNUmakefile"].contains(&base_name(name))
}

/// Whether a lab that asks for these files takes a student's whole folder.
pub fn is_project(wanted: &[String]) -> bool {
    wanted
        .iter()
        .any(|name| name.contains('/') || is_build_file(name))
}
