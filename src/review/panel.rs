//! One student as the page shows them: their work, which seldom changes, and the panel of marks.

use itertools::Itertools;
use serde::Serialize;

use super::highlight::{HighlightSpan, highlight};
use super::marking::starting_points;
use super::session::{OpenStudent, ReviewSession};
use crate::mark::hand::{Scored, locate};
use crate::model::*;
use crate::report::{ReportView, SourceView, safe};
use crate::text::escape;

#[derive(Serialize)]
pub struct WorkPanel {
    key: String,
    files: Vec<FilePanel>,
    /// Markup from the report's own templates, which escape all that a student wrote.
    findings: String,
    cases: String,
    cases_failed: usize,
    cases_run: usize,
    /// By which the student could be recognised, for hiding.
    names: Vec<String>,
}

#[derive(Serialize)]
struct FilePanel {
    name: String,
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

#[derive(Serialize)]
pub struct Panel {
    id: String,
    status: Status,
    score: Option<Score>,
    score_so_far: Option<Score>,
    would_score: Option<Score>,
    late_days: u32,
    notes: Vec<String>,
    attention: Vec<NoticeView>,
    /// The lines of the mark that are not given by hand.
    items: Vec<MarkLine>,
    criteria: Vec<CriterionView>,
    remarks: Vec<RemarkView>,
    comments: Vec<CommentPanel>,
    overrides: Vec<OverrideView>,
    /// The ids of the marks in this panel.
    seen: Vec<String>,
}

#[derive(Serialize)]
struct NoticeView {
    id: String,
    reason: String,
    kind: NoticeKind,
    can_settle: bool,
}

#[derive(Serialize)]
struct MarkLine {
    label: String,
    score: Score,
    max_score: Option<Score>,
    reason: String,
}

#[derive(Serialize)]
struct CriterionView {
    name: String,
    points: Score,
    max_score: Score,
    /// `None` until it is marked.
    by: Option<String>,
    /// Only while markers disagree.
    sides: Vec<DisputeSide>,
}

#[derive(Serialize)]
struct DisputeSide {
    change: String,
    by: String,
    points: Score,
    remarks: Vec<String>,
}

#[derive(Serialize)]
struct RemarkView {
    #[serde(flatten)]
    remark: Remark,
    is_held: bool,
    /// Whether the student's group has it.
    is_groups: bool,
    at: Option<CodePlace>,
}

#[derive(Serialize)]
struct CommentPanel {
    change: String,
    by: String,
    text: String,
    at: Option<CodePlace>,
}

#[derive(Serialize)]
struct OverrideView {
    change: String,
    by: String,
    effect: String,
    reason: String,
}

#[derive(Serialize)]
struct CodePlace {
    file: usize,
    line: u32,
}

pub fn work(session: &ReviewSession, student: &OpenStudent) -> WorkPanel {
    // The page draws the comments itself, since they can be edited.
    let mut sheet = student.sheet.clone();
    sheet.report.comments.clear();
    let view = ReportView::for_ta(&sheet);
    let cases = student.sheet.result.cases.iter();
    let run = cases.filter(|case| case.verdict != Verdict::Skipped);
    WorkPanel {
        key: session.work_key(student),
        files: view.sources().iter().map(file).collect(),
        findings: view.findings_html(),
        cases: view.cases_html(),
        cases_failed: run.clone().filter(|it| it.verdict != Verdict::Pass).count(),
        cases_run: run.count(),
        names: names(session, &student.record),
    }
}

fn file(source: &SourceView) -> FilePanel {
    let spans = highlight(&source.lines.iter().map(|line| &*line.text).collect_vec());
    let lines = source
        .lines
        .iter()
        .zip(spans)
        .map(|(line, spans)| FileLine {
            number: line.number,
            spans,
            messages: (line.messages.iter().map(|it| (it.kind, it.text.clone()))).collect(),
        });
    FilePanel {
        name: source.name.clone(),
        lines: lines.collect(),
        note: source.note.clone(),
    }
}

fn names(session: &ReviewSession, record: &Record) -> Vec<String> {
    let hand = &session.entries.hand;
    let class = session.state.class.members.iter();
    let team = class.filter(|member| hand.work_of(&member.id) == hand.work_of(&record.id));
    let names = team.flat_map(|it| [&it.id, &it.name].into_iter().chain(it.lms.values()));
    names.chain(&record.team).cloned().collect()
}

pub fn panel(session: &ReviewSession, student: &OpenStudent) -> Panel {
    let OpenStudent { record, sheet, .. } = student;
    let result = &sheet.result;
    let by_hand = session.by_hand(student);
    let criteria = by_hand.criteria.iter();
    let marks = criteria.clone().flat_map(|scored| &scored.marks);
    Panel {
        id: result.id.clone(),
        status: result.status,
        score: result.score,
        score_so_far: result.score_so_far,
        would_score: result.would_score,
        late_days: result.late_days,
        notes: record.notes.iter().map(escape).collect(),
        attention: notices(student),
        items: items(sheet),
        seen: marks.map(|mark| mark.id.clone()).collect(),
        criteria: (criteria.map(|scored| criterion(session, student, scored))).collect(),
        remarks: remarks(session, student, &by_hand.criteria),
        comments: comments(session, student),
        overrides: overrides(session, student),
    }
}

fn notices(student: &OpenStudent) -> Vec<NoticeView> {
    let open = student.sheet.result.notices.iter().filter(|it| !it.settled);
    open.map(|it| NoticeView {
        id: it.id.clone(),
        reason: safe::prose(&it.text),
        kind: it.kind,
        can_settle: it.kind.can_be_settled(),
    })
    .collect()
}

fn items(sheet: &Marksheet) -> Vec<MarkLine> {
    let by_hand = sheet.result.hand_marks.iter();
    let labels: Vec<_> = by_hand
        .map(|mark| mark.name.replacen('/', ": ", 1))
        .collect();
    let others = sheet
        .report
        .items
        .iter()
        .filter(|it| !labels.contains(&it.label));
    let items = others.map(|item| MarkLine {
        label: item.label.clone(),
        score: item.score,
        max_score: item.max_score,
        reason: item.reason.clone(),
    });
    items.collect()
}

fn criterion(session: &ReviewSession, student: &OpenStudent, scored: &Scored) -> CriterionView {
    let disputed = scored.marks.iter().filter(|_| scored.dispute.is_some());
    let unread = starting_points(student).filter(|_| scored.mark.is_none());
    CriterionView {
        name: scored.rule.name.clone(),
        points: unread.unwrap_or(scored.points),
        max_score: scored.rule.points,
        by: scored.mark.map(|mark| mark.by.clone()),
        sides: disputed
            .map(|mark| side(session, mark, scored.rule))
            .collect(),
    }
}

fn side(session: &ReviewSession, mark: &Entry<Mark>, rule: &ManualRule) -> DisputeSide {
    let remarks = mark.says.remarks.iter();
    DisputeSide {
        change: mark.id.clone(),
        by: mark.by.clone(),
        points: session.entries.hand.points_of(&mark.says, rule.points),
        remarks: remarks.map(|given| given.remark.text.clone()).collect(),
    }
}

fn remarks(session: &ReviewSession, student: &OpenStudent, criteria: &[Scored]) -> Vec<RemarkView> {
    let hand = &session.entries.hand;
    let views = hand.remarks.iter().map(|remark| {
        let mut held = criteria.iter().flat_map(|scored| &scored.remarks);
        let held = held.find(|held| held.remark.id == remark.id);
        let mut to_groups = hand.group_remarks.iter().map(|change| &change.says);
        RemarkView {
            remark: remark.clone(),
            is_held: held.is_some(),
            is_groups: to_groups
                .any(|it| it.remark.id == remark.id && Some(&it.group) == student.group.as_ref()),
            at: spot(held.and_then(|held| held.line), student),
        }
    });
    views.collect()
}

fn comments(session: &ReviewSession, student: &OpenStudent) -> Vec<CommentPanel> {
    let said = session.entries.hand.said_of(&student.record.id);
    let comments = said.iter().flat_map(|work| &work.comments);
    let views = comments.map(|note| CommentPanel {
        change: note.id.clone(),
        by: note.by.clone(),
        text: note.says.text.clone(),
        at: spot(note.says.line.as_ref(), student),
    });
    views.collect()
}

fn overrides(
    session: &ReviewSession,
    OpenStudent { record, group, .. }: &OpenStudent,
) -> Vec<OverrideView> {
    let all = session.entries.overrides.iter();
    let own = all
        .filter(|it| it.typed_in == TypedIn::Page && it.says.applies_to(record, group.as_deref()));
    let views = own.map(|change| OverrideView {
        change: change.id.clone(),
        by: change.by.clone(),
        effect: change
            .says
            .effects()
            .chain(change.says.team.iter().map(|_| "for the team".to_owned()))
            .chain(change.says.group.iter().map(|_| "for the group".to_owned()))
            .join(" "),
        reason: change.says.reason.clone(),
    });
    views.collect()
}

fn spot(line: Option<&CodeLine>, student: &OpenStudent) -> Option<CodePlace> {
    let sources = &student.sheet.report.sources;
    let location = locate(line?, sources)?;
    Some(CodePlace {
        file: sources.iter().position(|it| it.name == location.file)?,
        line: location.line,
    })
}
