//! The ways in which a command fails, and the exit status of each.

use std::io;
use std::ops::Range;
use std::path::Path;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, Clone, thiserror::Error, serde::Serialize, serde::Deserialize)]
pub enum Error {
    /// The call, or a file that the user gave, is wrong.
    #[error("{0}")]
    Input(String),
    /// The grader or its machine failed. Never a student's fault, and never stored.
    #[error("{0}")]
    Grader(String),
    /// The grader cannot write. It would go the same way for every student, so the run stops.
    #[error("{0}")]
    Disk(String),
    /// A check or a search could not be made, which is not the same as finding nothing.
    #[error("{0}")]
    CannotLook(String),
}

impl Error {
    pub fn input(message: impl Into<String>) -> Self {
        Self::Input(message.into())
    }

    pub fn grader(message: impl Into<String>) -> Self {
        Self::Grader(message.into())
    }

    pub fn cannot_look(why: impl Into<String>) -> Self {
        Self::CannotLook(why.into())
    }

    /// A fault at the bytes `span` of a file, shown with its line and what to do about it.
    pub fn at(file: &Path, source: &str, span: Range<usize>, problem: &str, fix: &str) -> Self {
        let within = |at: usize| (0..=at.min(source.len())).rfind(|&i| source.is_char_boundary(i));
        let span = within(span.start).unwrap_or(0)..within(span.end).unwrap_or(0);
        let path = file.display().to_string();
        let snippet = Snippet::source(source)
            .path(&path)
            .annotation(AnnotationKind::Primary.span(span));
        let mut group = Level::ERROR
            .no_name()
            .primary_title(problem)
            .element(snippet);
        if !fix.is_empty() {
            group = group.element(Level::HELP.message(fix));
        }
        Self::Input(Renderer::plain().render(&[group]))
    }

    /// As [`Error::at`], for a whole line, counted from 1.
    pub fn at_line(file: &Path, source: &str, line: usize, problem: &str, fix: &str) -> Self {
        let start: usize = source
            .split_inclusive('\n')
            .take(line.saturating_sub(1))
            .map(str::len)
            .sum();
        let length = source[start..].find('\n').unwrap_or(source.len() - start);
        Self::at(file, source, start..start + length, problem, fix)
    }

    pub fn exit_status(&self) -> u8 {
        match self {
            Self::Grader(_) | Self::Disk(_) | Self::CannotLook(_) => 1,
            Self::Input(_) => 2,
        }
    }
}

/// Names the file in an I/O error, and says whose fault it is.
pub trait IoContext<T> {
    /// For a file that the user named.
    fn reading(self, path: &Path) -> Result<T>;
    /// For a file that the grader makes.
    fn writing(self, path: &Path) -> Result<T>;
}

impl<T> IoContext<T> for io::Result<T> {
    fn reading(self, path: &Path) -> Result<T> {
        self.map_err(|error| Error::input(format!("cannot read {}: {error}", path.display())))
    }

    fn writing(self, path: &Path) -> Result<T> {
        self.map_err(|error| {
            let fix = match error.kind() {
                io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => {
                    "\nThe disk is full. Free some space and run the same command again."
                }
                _ => "",
            };
            Error::Disk(format!("cannot write {}: {error}{fix}", path.display()))
        })
    }
}

/// The candidate that `word` is most likely a misspelling of.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase();
    candidates
        .into_iter()
        .map(|candidate| {
            (
                strsim::jaro_winkler(&word, &candidate.to_lowercase()),
                candidate,
            )
        })
        .filter(|(likeness, _)| *likeness > 0.75)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, candidate)| candidate)
}

/// Sets apart a search that could not be made, for a caller that can do without it.
pub fn if_possible<T>(search: Result<T>) -> Result<Result<T, String>> {
    match search {
        Err(Error::CannotLook(why)) => Ok(Err(why)),
        other => other.map(Ok),
    }
}

/// Returns an [`Error::Input`], with a message as `format!` takes it.
macro_rules! bail {
    ($($message:tt)*) => {
        return Err($crate::error::Error::Input(format!($($message)*)))
    };
}
pub(crate) use bail;
