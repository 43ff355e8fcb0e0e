//! What is served: the page's own files, which are in the binary, and answers to its questions.
//! No path of a request is ever opened as a file.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::commands::PageCommand;
use super::draft::Done;
use super::http::Response;
use super::panel::{self, Panel};
use super::session::{ReviewSession, SharedSession};
use super::student_list::StudentRow;
use super::work::{WorkPanel, work};
use super::{files, unsent};
use crate::error::Result;
use crate::model::Score;
use crate::report;

macro_rules! page_files {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("page/", $name)))),*] };
}

const PAGE_FILES: [(&str, &str); 13] = page_files!(
    "index.html",
    "review.css",
    "actions.js",
    "dialogs.js",
    "dom.js",
    "forms.js",
    "main.js",
    "names.js",
    "notices.js",
    "panel.js",
    "roll.js",
    "session.js",
    "work.js"
);

/// One key press is one question: do this, and then show that.
#[derive(Deserialize)]
struct Question {
    command: Option<PageCommand>,
    /// The same for a command that is sent again, because its answer was lost.
    request: Option<String>,
    /// The ids of the work and of the entries that were on the screen.
    #[serde(default)]
    seen: Vec<String>,
    show: Option<String>,
    /// The student who is on the screen.
    showing: Option<String>,
    /// The key of the work that is on the screen, which need not be sent again.
    has_work: Option<String>,
    /// The version of the roll that the page has.
    #[serde(default)]
    since: u64,
}

#[derive(Serialize)]
struct ApiAnswer<'a> {
    done: Option<Done>,
    /// Why the command was not carried out.
    refused: Option<String>,
    title: &'a str,
    max_score: Score,
    marker: &'a str,
    has_criteria: bool,
    /// Whether the reports have yet to catch up with the log.
    is_behind: bool,
    troubles: Vec<&'a str>,
    /// They name the entries that fit nobody, or nothing in the rubric.
    strays: &'a [String],
    version: u64,
    /// Whether `rows` is the whole class, and not only those that have changed.
    is_whole: bool,
    rows: Vec<&'a StudentRow>,
    panel: Option<Panel>,
    work: Option<WorkPanel>,
}

#[derive(Deserialize)]
struct About {
    student: String,
}

pub fn respond(
    session: &SharedSession,
    method: &str,
    page: &str,
    body: &[u8],
) -> Result<Response, Response> {
    match (method, page) {
        ("GET", "") => page_file("index.html"),
        ("GET", "report.css") => Ok(Response::ok("text/css", report::STYLE)),
        ("GET", name) => page_file(name),
        ("POST", "ask") => answer(parse(body)?, &mut session.lock()).map_err(Response::failed),
        ("POST", "files") => {
            let About { student } = parse(body)?;
            let files = files::handed_in(session, &student).map_err(Response::failed)?;
            Ok(Response::json(&files))
        }
        ("POST", "unsent") => {
            let texts =
                unsent::exchange(&session.lock(), parse(body)?).map_err(Response::failed)?;
            Ok(Response::json(&texts))
        }
        _ => Err(Response::not_found()),
    }
}

fn parse<T: DeserializeOwned>(body: &[u8]) -> Result<T, Response> {
    serde_json::from_slice(body).map_err(Response::bad_request)
}

fn page_file(name: &str) -> Result<Response, Response> {
    let found = PAGE_FILES.iter().find(|(own, _)| *own == name);
    let (_, text) = found.ok_or_else(Response::not_found)?;
    let content_type = match name.rsplit('.').next() {
        Some("js") => "text/javascript",
        Some("css") => "text/css",
        _ => "text/html",
    };
    Ok(Response::ok(content_type, *text))
}

fn answer(question: Question, session: &mut ReviewSession) -> Result<Response> {
    session.catch_up()?;
    let is_repeat = question
        .request
        .as_ref()
        .is_some_and(|it| session.has_carried_out(it));
    let outcome = question.command.map(|command| match is_repeat {
        true => Ok(Done::default()),
        false => command.carry_out(session, &question.seen),
    });
    if let (Some(Ok(_)), Some(request)) = (&outcome, question.request) {
        session.note_carried_out(request);
    }
    let (done, refused) = match outcome.transpose() {
        Ok(done) => (done, None),
        Err(refusal) => (None, Some(refusal.to_string())),
    };
    // A refusal stays with the student whom it is about.
    let wanted = question.show.filter(|_| refused.is_none());
    let undone = done.as_ref().and_then(|done| done.student.clone());
    let mut candidates = [undone, wanted, question.showing].into_iter().flatten();
    let shown = candidates.find(|id| session.has(id));
    let student = shown.map(|id| session.student(&id)).transpose()?;
    let (is_whole, rows) = session.roll.since(question.since);
    let work_key = student.as_ref().map(|student| session.work_key(student));
    let unseen = student.as_ref().filter(|_| work_key != question.has_work);
    Ok(Response::json(&ApiAnswer {
        done,
        refused,
        title: &session.state.scheme.title,
        max_score: session.state.scheme.full_marks().rounded(),
        marker: &session.marker,
        has_criteria: !session.state.scheme.manual.is_empty(),
        is_behind: session.is_behind(),
        troubles: session.troubles(),
        strays: &session.entries.hand.warnings,
        version: session.roll.version,
        is_whole,
        rows,
        panel: student
            .as_ref()
            .map(|student| panel::panel(session, student)),
        work: unseen.map(|student| work(session, student)),
    }))
}
