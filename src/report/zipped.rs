//! A zip made in memory: the same bytes for the same files.

use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::error::{Error, Result};

pub struct ZipBuilder(ZipWriter<Cursor<Vec<u8>>>);

impl ZipBuilder {
    pub fn new() -> Self {
        Self(ZipWriter::new(Cursor::default()))
    }

    /// A script or a program is marked as executable.
    pub fn add(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        let is_program = bytes.starts_with(b"#!") || bytes.starts_with(b"\x7fELF");
        let options =
            SimpleFileOptions::default().unix_permissions(if is_program { 0o755 } else { 0o644 });
        self.0.start_file(name, options).map_err(failure)?;
        self.0.write_all(bytes).map_err(failure)
    }

    pub fn finish(self) -> Result<Vec<u8>> {
        self.0.finish().map(Cursor::into_inner).map_err(failure)
    }
}

fn failure(error: impl std::fmt::Display) -> Error {
    Error::grader(format!("cannot make the zip: {error}"))
}
