//! The marks of one student, and all that was said of them, as the page shows them.

use itertools::Itertools;
use serde::Serialize;

use super::session::{OpenStudent, ReviewSession};
use crate::mark::hand::{ByHand, Scored};
use crate::model::*;
use crate::report::safe;
use crate::text::escape;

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
    disputes: Vec<Dispute>,
    carriable: Vec<Carriable>,
    /// Whether marking has to wait for a choice of files.
    awaits_work: bool,
    /// The ids of the work and of the entries in this panel.
    seen: Vec<String>,
}

#[derive(Serialize)]
struct NoticeView {
    id: String,
    reason: String,
    /// Stands for the reason while names are hidden.
    meaning: String,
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
    is_open: bool,
    is_disputed: bool,
}

/// Marks or a remark that can be carried over to what the rubric has now.
#[derive(Serialize)]
#[serde(rename_all = "kebab-case")]
enum Carriable {
    Criterion { name: String, out_of: Score },
    Remark(Remark),
}

#[derive(Serialize)]
struct RemarkView {
    #[serde(flatten)]
    remark: Remark,
    key: Option<usize>,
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

pub fn panel(session: &ReviewSession, student: &OpenStudent) -> Panel {
    let OpenStudent { record, sheet, .. } = student;
    let result = &sheet.result;
    let by_hand = session.by_hand(student);
    let criteria = by_hand.criteria.iter();
    let marks = criteria
        .clone()
        .flat_map(|scored| &scored.marks)
        .map(|it| &it.id);
    let sides = sheet
        .disputes
        .iter()
        .flat_map(|it| &it.sides)
        .map(|it| &it.change);
    let seen = marks
        .chain(sides)
        .chain(session.overrides_of(student).map(|it| &it.id));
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
        seen: seen.cloned().chain([student.work_seen()]).collect(),
        disputes: sheet.disputes.clone(),
        carriable: carriable(&by_hand),
        awaits_work: student.awaits_work(session),
        criteria: (criteria.map(|scored| criterion(session, student, scored))).collect(),
        remarks: remarks(session, student, &by_hand.criteria),
        comments: comments(session, student),
        overrides: overrides(session, student),
    }
}

fn notices(student: &OpenStudent) -> Vec<NoticeView> {
    let open = student
        .sheet
        .result
        .notices
        .iter()
        .filter(|it| !it.settled && it.kind != NoticeKind::Dispute);
    open.map(|it| NoticeView {
        id: it.id.clone(),
        reason: safe::prose(&it.text),
        meaning: it.kind.meaning(),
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
    let unread = scored
        .mark
        .is_none()
        .then(|| student.starting_points(scored.rule, session));
    CriterionView {
        name: scored.rule.name.clone(),
        points: unread.flatten().unwrap_or(scored.points).min(scored.points),
        max_score: scored.rule.points,
        by: scored.mark.map(|mark| mark.by.clone()),
        is_open: scored.is_open(),
        is_disputed: scored.dispute.is_some(),
    }
}

fn carriable(by_hand: &ByHand) -> Vec<Carriable> {
    let rescaled = by_hand
        .criteria
        .iter()
        .filter_map(|it| it.mark.filter(|mark| mark.says.out_of != it.rule.points));
    let marks = by_hand
        .stranded()
        .chain(rescaled)
        .unique_by(|it| &it.says.criterion);
    let criteria = marks.map(|it| Carriable::Criterion {
        name: it.says.criterion.clone(),
        out_of: it.says.out_of,
    });
    let held = by_hand.criteria.iter().flat_map(|it| &it.remarks);
    let retired = held.filter(|it| it.known.key.is_none());
    criteria
        .chain(retired.map(|it| Carriable::Remark(it.remark.clone())))
        .collect()
}

/// One that has left the rubric is shown only to those who have it.
fn remarks(session: &ReviewSession, student: &OpenStudent, criteria: &[Scored]) -> Vec<RemarkView> {
    let hand = &session.entries.hand;
    let views = hand.remarks.iter().filter_map(|known| {
        let remark = &known.remark;
        let mut held = criteria.iter().flat_map(|scored| &scored.remarks);
        let held = held.find(|held| held.remark.id == remark.id);
        (known.key.is_some() || held.is_some()).then(|| RemarkView {
            remark: remark.clone(),
            key: known.key,
            is_held: held.is_some(),
            is_groups: hand.group_remarks.iter().any(|it| {
                it.says.remark.id == remark.id
                    && it.reaches_member(
                        &it.says.group,
                        &student.record.id,
                        student.group.as_deref(),
                    )
            }),
            at: spot(held.and_then(|held| held.line), student),
        })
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

fn overrides(session: &ReviewSession, student: &OpenStudent) -> Vec<OverrideView> {
    let own = session.overrides_of(student);
    let views = own.map(|change| OverrideView {
        change: change.id.clone(),
        by: change.by.clone(),
        effect: change
            .says
            .effects()
            .chain(change.says.team.iter().map(|_| "for the team".to_owned()))
            .chain(change.says.group.iter().map(|_| "for the group".to_owned()))
            .join(" "),
        reason: [&change.says.reason]
            .into_iter()
            .chain(&change.says.comment)
            .join(" "),
    });
    views.collect()
}

fn spot(line: Option<&CodeLine>, student: &OpenStudent) -> Option<CodePlace> {
    let report = &student.sheet.report;
    let location = line?.locate(report.files())?;
    Some(CodePlace {
        file: report.files().position(|it| it.name == location.file)?,
        line: location.line,
    })
}
