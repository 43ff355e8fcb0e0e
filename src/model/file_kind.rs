//! What a file's name says of it.

use super::evidence::NamedFile;

const CPP_SOURCES: [&str; 3] = [".cpp", ".cc", ".cxx"];

/// Whether a name, or a pattern, is that of a C++ source.
pub fn is_cpp_name(name: &str) -> bool {
    CPP_SOURCES.iter().any(|ending| name.ends_with(ending))
}

impl NamedFile {
    /// Of C or of C++.
    pub fn is_source(&self) -> bool {
        self.is_c_source() || is_cpp_name(&self.name)
    }

    pub fn is_header(&self) -> bool {
        self.name.ends_with(".h") || self.name.ends_with(".hpp")
    }

    /// Without its folders.
    pub fn base_name(&self) -> &str {
        self.name.rsplit('/').next().unwrap_or_default()
    }
}
