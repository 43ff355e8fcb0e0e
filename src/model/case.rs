//! One test of a batch lab.

use serde::Serialize;

use super::{Input, NamedFile, Read, Run};

#[derive(Debug, Clone, Default, Serialize)]
pub struct Case {
    pub name: String,
    pub input: Input,
    pub expected: Expected,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
pub struct Expected {
    pub stdout: Vec<u8>,
    pub files: Vec<NamedFile>,
    pub status: i32,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub stderr: Vec<u8>,
    /// Where standard output waits for input, if the reference or a transcript shows it.
    #[serde(skip)]
    pub reads: Vec<Read>,
    /// The name of the set by whose rules it is compared; empty for the lab's own.
    #[serde(skip)]
    pub set: String,
    /// Of the case's inputs and answers, those that reading has changed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub originals: Vec<Original>,
}

/// A file with and without what an editor adds.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Original {
    pub cleaned: Vec<u8>,
    pub saved: Vec<u8>,
}

impl Case {
    /// All that a program reads, and all that it has to write.
    pub fn contents_mut(&mut self) -> impl Iterator<Item = &mut Vec<u8>> {
        let Self {
            input, expected, ..
        } = self;
        let streams = [&mut input.stdin, &mut expected.stdout, &mut expected.stderr];
        let files = input.files.iter_mut().chain(&mut expected.files);
        streams.into_iter().chain(files.map(|file| &mut file.bytes))
    }
}

impl From<&Run> for Expected {
    fn from(run: &Run) -> Self {
        let status = if let super::Ending::Exited(status) = run.ending {
            status
        } else {
            0
        };
        Self {
            stdout: run.stdout.clone(),

            files: run.files.clone(),
            status,
            stderr: run.stderr.clone(),
            reads: run.trace.reads.clone(),
            set: String::new(),
            originals: Vec::new(),
        }
    }
}

impl Input {
    /// The input that a pattern or a generator writes: the file of this name, or else standard
    /// input.
    pub fn main(&self, file: Option<&str>) -> &[u8] {
        file.and_then(|name| NamedFile::find(&self.files, name))
            .unwrap_or(&self.stdin)
    }

    pub fn with_main(file: Option<&str>, bytes: Vec<u8>) -> Self {
        match file {
            Some(name) => Self {
                files: vec![NamedFile {
                    name: name.to_owned(),
                    bytes,
                }],
                ..Self::default()
            },
            None => Self {
                stdin: bytes,
                ..Self::default()
            },
        }
    }
}
