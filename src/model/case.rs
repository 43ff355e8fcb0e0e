//! One test of a batch lab.

use serde::Serialize;

use super::digest::Digest;
use super::disclosure::Origin;
use super::outcome::CaseLabel;
use super::{Input, NamedFile, Read, ReportedTest, Run};

#[derive(Debug, Clone, Default, Serialize)]
pub struct Case {
    pub name: String,
    /// The name of the set by whose rules it is compared; empty for the lab's own.
    pub set: String,
    pub hidden: bool,
    pub description: Option<String>,
    pub input: Input,
    pub expected: Expected,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
pub struct Expected {
    pub stdout: Vec<u8>,
    pub files: Vec<NamedFile>,
    pub status: i32,
    pub stderr: Vec<u8>,
    /// Where standard output waits for input, if the reference or a transcript shows it.
    #[serde(skip)]
    pub reads: Vec<Read>,
    /// For each expected file that reading has changed, a digest of it with its saved bytes.
    pub as_saved: Vec<Digest>,
    /// Which of a command's tests it is, as the reference did it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub test: Option<ReportedTest>,
    /// The TA's files that a command's run may change.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub may_change: Vec<String>,
}

impl Case {
    pub fn origin(&self) -> Origin {
        if self.hidden {
            Origin::Hidden
        } else {
            Origin::Public
        }
    }

    pub fn label(&self) -> CaseLabel {
        CaseLabel {
            name: self.name.clone(),
            set: self.set.clone(),
            hidden: self.hidden,
            description: self.description.clone(),
            name_quotes_input: self.name_quotes_input(),
            weight: self.expected.test.as_ref().map(|it| it.score.clone()),
        }
    }

    /// All that the program is given, and all that it has to print and write.
    pub fn texts(&self) -> impl Iterator<Item = &[u8]> {
        let written = self.expected.files.iter().map(|file| &file.bytes[..]);
        (self.input_texts().chain(written)).chain([&self.expected.stdout[..]])
    }

    fn input_texts(&self) -> impl Iterator<Item = &[u8]> {
        let args = self.input.args.iter().map(String::as_bytes);
        let files = self.input.files.iter().map(|file| &file.bytes[..]);
        args.chain(files).chain([&self.input.stdin[..]])
    }

    fn name_quotes_input(&self) -> bool {
        let is_gap = |byte: &u8| byte.is_ascii() && !byte.is_ascii_alphanumeric();
        let own = self
            .name
            .strip_prefix(&format!("{}-", self.set))
            .unwrap_or(&self.name);
        let named: Vec<_> = own.as_bytes().split(is_gap).collect();
        let mut words = self.input_texts().flat_map(|text| text.split(is_gap));
        words.any(|word| word.len() > 1 && named.iter().any(|it| it.eq_ignore_ascii_case(word)))
    }
}

impl Expected {
    /// The bytes that a program has to print and write.
    pub fn size(&self) -> usize {
        self.stdout.len()
            + self
                .files
                .iter()
                .map(|file| file.bytes.len())
                .sum::<usize>()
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
            ..Self::default()
        }
    }
}

impl Input {
    /// An order, the smallest first, that owes nothing to the cases' names or places.
    pub fn rank(&self) -> (usize, Digest) {
        (self.size(), Digest::of(self))
    }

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
