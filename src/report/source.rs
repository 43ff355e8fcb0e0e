//! A student's source, with the compiler's messages, findings and comments at their lines.

use std::collections::BTreeMap;

use super::safe;
use crate::model::{Location, NamedFile, Report, Severity, Suspect};
use crate::text::{decode, plural};

const FILES: usize = 20;
/// Past this many, only lines with a message are shown.
const LINES: usize = 1500;
const MESSAGES: usize = 100;

#[derive(Debug)]
pub struct SourceView {
    pub name: String,
    pub lines: Vec<SourceLine>,
    /// What is not shown, and why.
    pub note: Option<String>,
}

#[derive(Debug)]
pub struct SourceLine {
    pub number: usize,
    pub text: String,
    pub messages: Vec<Message>,
}

#[derive(Debug, PartialEq)]
pub struct Message {
    /// `error`, `warning`, `finding`, `hint` or `TA`.
    pub kind: &'static str,
    pub text: String,
}

/// A line that a report quotes and links to.
#[derive(Debug, Clone)]
pub struct Quote {
    pub file: String,
    pub line: u32,
    /// The file's index among the sources and the line's text, if the line is shown.
    pub found: Option<(usize, String)>,
}

impl Quote {
    pub fn new(location: &Location, sources: &[SourceView]) -> Self {
        let file = safe::name(&location.file);
        let found = sources
            .iter()
            .position(|source| source.name == file)
            .and_then(|index| {
                let line = sources[index]
                    .lines
                    .iter()
                    .find(|line| line.number == location.line as usize)?;
                Some((index, line.text.trim().to_owned()))
            });
        Self {
            file,
            line: location.line,
            found,
        }
    }
}

/// How much of a student's files is shown.
#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    /// The start of the program, and whatever has a message.
    Report,
    Whole,
}

/// `suspects` are those that the reader may see.
pub fn annotated(report: &Report, suspects: &[&Suspect], extent: Extent) -> Vec<SourceView> {
    let files = report.files().enumerate().filter_map(|(place, file)| {
        let messages = messages(report, suspects, &file.name);
        let is_shown = extent == Extent::Whole
            || place < FILES.min(report.sources.len())
            || !messages.is_empty();
        is_shown.then(|| annotate(file, messages, extent))
    });
    files.collect()
}

fn messages(report: &Report, suspects: &[&Suspect], file: &str) -> BTreeMap<usize, Vec<Message>> {
    let findings = report.findings.iter().map(|finding| {
        (
            finding.location.as_ref(),
            "finding",
            finding.advice.read(None),
        )
    });
    let hints = suspects
        .iter()
        .map(|suspect| (Some(&suspect.location), "hint", suspect.advice.as_str()));
    let diagnostics = report
        .build
        .iter()
        .flat_map(|build| &build.diagnostics)
        .map(|diagnostic| {
            let kind = if diagnostic.severity == Severity::Error {
                "error"
            } else {
                "warning"
            };
            (
                diagnostic.location.as_ref(),
                kind,
                diagnostic.message.as_str(),
            )
        });
    let comments = report.comments.iter();
    let comments = comments.map(|comment| (comment.location.as_ref(), "TA", comment.text.as_str()));
    let mut by_line = BTreeMap::<_, Vec<_>>::new();
    let ours = findings.chain(hints).chain(diagnostics).take(MESSAGES);
    for (location, kind, text) in comments.chain(ours) {
        if let Some(location) = location.filter(|location| location.file == file) {
            let message = Message {
                kind,
                text: if kind == "TA" {
                    safe::written(text)
                } else {
                    safe::prose(text)
                },
            };
            let messages = by_line.entry(location.line as usize).or_default();
            if !messages.contains(&message) {
                messages.push(message);
            }
        }
    }
    by_line
}

fn annotate(
    file: &NamedFile,
    mut messages: BTreeMap<usize, Vec<Message>>,
    extent: Extent,
) -> SourceView {
    let name = safe::name(&file.name);
    let Some(decoded) = decode(&file.bytes) else {
        return SourceView {
            name,
            lines: Vec::new(),
            note: Some("This file is not text.".to_owned()),
        };
    };
    let mut lines = Vec::new();
    for (text, number) in decoded.text.lines().zip(1..) {
        let messages = messages.remove(&number).unwrap_or_default();
        if extent == Extent::Whole || number <= LINES || !messages.is_empty() {
            lines.push(SourceLine {
                number,
                text: match extent {
                    Extent::Report => safe::line(text.as_bytes()),
                    Extent::Whole => safe::whole_line(text.as_bytes()),
                },
                messages,
            });
        }
    }
    let note = match decoded.text.lines().count() {
        0 => Some("This file is empty.".to_owned()),
        total if total > lines.len() => {
            Some(format!("Cut: the file has {}.", plural(total, "line")))
        }
        _ => None,
    };
    SourceView { name, lines, note }
}
