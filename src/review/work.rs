//! A student's work as the page shows it. It seldom changes, and is sent only when it does.

use itertools::Itertools;
use serde::Serialize;

use super::highlight::{HighlightSpan, highlight};
use super::session::{OpenStudent, ReviewSession};
use crate::mark::counted_attempt;
use crate::model::{FileKind, Verdict, base_name};
use crate::report::{ReportView, SourceView};
use crate::text::escape;

#[derive(Serialize)]
pub struct WorkPanel {
    key: String,
    files: Vec<FilePanel>,
    /// The paths of the files that are not text, or are too large.
    unshown: Vec<String>,
    /// Markup from the report's own templates, which escape all that a student wrote.
    findings: String,
    cases: String,
    cases_failed: usize,
    cases_run: usize,
    /// By which the student could be recognised, for hiding.
    names: Vec<String>,
    /// Likewise: the paths and names of their files, but for those that the lab asks for.
    paths: Vec<String>,
}

#[derive(Serialize)]
struct FilePanel {
    name: String,
    is_graded: bool,
    is_code: bool,
    lines: Vec<FileLine>,
    note: Option<String>,
}

#[derive(Serialize)]
struct FileLine {
    number: usize,
    spans: Vec<HighlightSpan>,
    /// Each with its kind.
    messages: Vec<(&'static str, String)>,
}

pub fn work(session: &ReviewSession, student: &OpenStudent) -> WorkPanel {
    // The page draws the comments itself, since they can be edited.
    let mut sheet = student.sheet.clone();
    sheet.report.comments.clear();
    let view = ReportView::for_ta(&sheet);
    let run = sheet
        .result
        .cases
        .iter()
        .filter(|case| case.verdict != Verdict::Skipped);
    let record = counted_attempt(&student.record, &session.state.scheme, &session.entries);
    let unshown = record.other_files.iter().filter(|it| it.text.is_none());
    let files = ReportView::all_files(&sheet.report).into_iter().enumerate();
    WorkPanel {
        key: session.work_key(student),
        files: files
            .map(|(place, it)| file(it, place < sheet.report.sources.len()))
            .collect(),
        unshown: unshown.map(|it| escape(&it.path)).collect(),
        findings: view.findings_html(),
        cases: view.cases_html(),
        cases_failed: run.clone().filter(|it| it.verdict != Verdict::Pass).count(),
        cases_run: run.count(),
        names: names(session, &student.record.id),
        paths: paths(session, student),
    }
}

fn file(source: SourceView, is_graded: bool) -> FilePanel {
    let is_code = FileKind::of(source.name.trim_end_matches(" (not graded)")) != FileKind::Other;
    let texts = source.lines.iter().map(|line| &*line.text).collect_vec();
    let spans = match is_code {
        true => highlight(&texts),
        false => texts
            .iter()
            .map(|text| vec![HighlightSpan::plain(text)])
            .collect(),
    };
    let lines = source
        .lines
        .into_iter()
        .zip(spans)
        .map(|(line, spans)| FileLine {
            number: line.number,
            spans,
            messages: line
                .messages
                .into_iter()
                .map(|it| (it.kind, it.text))
                .collect(),
        });
    FilePanel {
        name: source.name,
        is_graded,
        is_code,
        lines: lines.collect(),
        note: source.note,
    }
}

fn names(session: &ReviewSession, student: &str) -> Vec<String> {
    let team = session.entries.hand.team_of(student);
    let members = session
        .state
        .class
        .members
        .iter()
        .filter(|it| team.contains(&it.id));
    let names = members.flat_map(|it| {
        [&it.id, &it.name]
            .into_iter()
            .chain(it.lms.values())
            .chain(&it.team)
    });
    names.unique().cloned().collect()
}

fn paths(session: &ReviewSession, student: &OpenStudent) -> Vec<String> {
    let attempts = student.record.attempts();
    let graded = attempts.clone().flat_map(|it| it.files());
    let graded = graded.flat_map(|it| it.paths.iter().chain(&it.own_names));
    let others = attempts.flat_map(|it| &it.other_files).map(|it| &it.path);
    let all = graded
        .chain(others)
        .chain(student.sheet.report.files().map(|it| &it.name));
    let asked = session
        .state
        .scheme
        .parts
        .iter()
        .flat_map(|it| it.wanted.split(" and "))
        .collect_vec();
    let all = all.flat_map(|path| [path, base_name(path)]);
    all.filter(|path| !asked.contains(path))
        .unique()
        .map(escape)
        .collect()
}
