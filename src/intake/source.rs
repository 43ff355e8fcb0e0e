//! Students' files, copied once into a spool. No file is made under a name that a student chose.

use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::{Arc, LazyLock};

use encoding_rs::{Encoding, UTF_8};
use itertools::Itertools;
use parking_lot::Mutex;
use regex::bytes::Regex;
use tempfile::SpooledTempFile;

use crate::error::{IoContext, Result};
use crate::model::{Digest, NamedFile};
use crate::text;

/// Beyond this, a spool moves from memory to an unnamed temporary file.
pub const SPOOL_MEMORY: usize = 8 << 20;

#[derive(Debug, Clone)]
pub struct Spool(Arc<Mutex<SpooledTempFile>>);

impl Spool {
    pub fn new() -> Self {
        Self(Arc::new(Mutex::new(SpooledTempFile::new(SPOOL_MEMORY))))
    }

    fn with<T>(&self, action: impl FnOnce(&mut SpooledTempFile) -> io::Result<T>) -> Result<T> {
        let done = action(&mut self.0.lock());
        done.or_else(|error| Err(error).writing(&std::env::temp_dir()))
    }

    /// Keeps a file as clean text, or as it is if it is not text.
    pub fn keep(&self, bytes: Vec<u8>) -> Result<SpooledFile> {
        let marked = text::marked_encoding(&bytes);
        let bytes = text::cleaned(bytes);
        let encoding = if str::from_utf8(&bytes).is_ok() {
            marked
        } else {
            UTF_8
        };
        let offset = self.with(|file| {
            let end = file.seek(SeekFrom::End(0))?;
            file.write_all(&bytes).map(|()| end)
        })?;
        Ok(SpooledFile {
            spool: self.clone(),
            offset,
            size: bytes.len(),
            digest: Digest::of_bytes(&bytes),
            encoding,
            outline: SourceOutline::of(&bytes),
        })
    }
}

/// A file in a [`Spool`].
#[derive(Debug, Clone)]
pub struct SpooledFile {
    spool: Spool,
    offset: u64,
    pub size: usize,
    pub digest: Digest,
    /// What it was converted from, if its byte-order mark named another encoding than UTF-8.
    pub encoding: &'static Encoding,
    pub outline: SourceOutline,
}

impl SpooledFile {
    pub fn empty() -> Self {
        Self {
            spool: Spool::new(),
            offset: 0,
            size: 0,
            digest: Digest::of_bytes(&[]),
            encoding: UTF_8,
            outline: SourceOutline::default(),
        }
    }

    pub fn load(&self) -> Result<Vec<u8>> {
        let mut bytes = vec![0; self.size];
        self.spool.with(|file| {
            file.seek(SeekFrom::Start(self.offset))
                .and_then(|_| file.read_exact(&mut bytes))
        })?;
        Ok(bytes)
    }
}

/// What it takes to tell which files make one program.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct SourceOutline {
    pub defines_main: bool,
    /// The names in its `#include "..."` lines.
    pub includes: Vec<String>,
}

impl SourceOutline {
    const MOST_INCLUDES: usize = 64;

    fn of(code: &[u8]) -> Self {
        // Comments and literals are matched only to be passed over.
        static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
            let tokens = [
                r"//[^\n]*|/\*.*?(?:\*/|\z)",
                r#""(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)'"#,
                r#"#[ \t]*include[ \t]*"[^"\n]{1,200}""#,
                r"\bmain\s*\([^();]*\)\s*(?:[{A-Za-z]|/[/*])",
            ];
            Regex::new(&format!("(?s-u){}", tokens.join("|"))).expect("the pattern is valid")
        });
        let mut outline = Self::default();
        for token in TOKEN.find_iter(code).map(|token| token.as_bytes()) {
            outline.defines_main |= token.starts_with(b"main");
            if token.starts_with(b"#") && outline.includes.len() < Self::MOST_INCLUDES {
                outline.includes.extend(
                    String::from_utf8_lossy(token)
                        .split('"')
                        .nth(1)
                        .map(Into::into),
                );
            }
        }
        outline
    }
}

/// One file of a program.
#[derive(Debug, Clone)]
pub struct ProgramFile {
    /// In the download.
    pub path: String,
    /// As the compiler sees it.
    pub name: String,
    /// As the student called it.
    pub own_name: String,
    pub source: SpooledFile,
}

/// The files of one program, sorted by name.
#[derive(Debug, Clone, Default)]
pub struct Sources(pub(super) Vec<ProgramFile>);

impl Sources {
    /// Where the files are in the download.
    pub fn paths(&self) -> Vec<String> {
        self.0.iter().map(|file| file.path.clone()).collect()
    }

    pub fn own_names(&self) -> Vec<String> {
        self.0.iter().map(|file| file.own_name.clone()).collect()
    }

    /// Changes with the names and the clean contents.
    pub fn digest(&self) -> Digest {
        Digest::of(
            &self
                .0
                .iter()
                .map(|file| (&file.name, file.source.digest))
                .collect_vec(),
        )
    }

    /// Named as the compiler should see them. A name is a relative path without `..`, and has a
    /// folder only where the student's program is spread over several.
    pub fn load(&self) -> Result<Vec<NamedFile>> {
        self.0.iter().map(ProgramFile::load).collect()
    }
}

impl ProgramFile {
    pub fn load(&self) -> Result<NamedFile> {
        Ok(NamedFile {
            name: self.name.clone(),
            bytes: self.source.load()?,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_definition_of_main_counts() {
        for code in [
            "int main(void){",
            "main (c, v)\nint c;",
            "char q = '\"'; int main() // go\n{",
        ] {
            assert!(SourceOutline::of(code.as_bytes()).defines_main, "{code}");
        }
        for code in [
            "int main(void);",
            "/* int main() { */",
            "// main() {",
            "s = \"main() {\";",
            "domain() {",
        ] {
            assert!(!SourceOutline::of(code.as_bytes()).defines_main, "{code}");
        }
    }

    #[test]
    fn a_spool_gives_back_clean_files_from_memory_and_from_disk() {
        let spool = Spool::new();
        let first = spool.keep(b"caf\xe9\r\n".to_vec()).unwrap();
        assert_eq!(first.load().unwrap(), b"caf\xe9\n");
        let binary = spool.keep(vec![0; SPOOL_MEMORY]).unwrap();
        assert_eq!(first.load().unwrap(), b"caf\xe9\n");
        assert!(binary.load().unwrap() == vec![0; SPOOL_MEMORY]);
    }
}
