//! What the hand marks come to for one student.

use super::marks::{Dispute, HandMarks, less_costs};
use crate::model::*;
use crate::text::decode;

/// `mark` applies it, and the review page shows it.
pub struct ByHand<'a> {
    /// In the rubric's order.
    pub criteria: Vec<Scored<'a>>,
    hand: &'a HandMarks,
    student: &'a str,
}

/// One criterion of one student.
pub struct Scored<'a> {
    pub rule: &'a ManualRule,
    /// All that stand. A new mark replaces them.
    pub marks: Vec<&'a Entry<Mark>>,
    /// The one that counts. `None` until it is marked, and while markers disagree.
    pub mark: Option<&'a Entry<Mark>>,
    pub dispute: Option<&'a Dispute>,
    pub remarks: Vec<HeldRemark<'a>>,
    /// Before it is marked, what it would come to.
    pub points: Score,
}

/// A remark that a student has.
pub struct HeldRemark<'a> {
    pub remark: &'a Remark,
    pub line: Option<&'a CodeLine>,
    pub is_from_group: bool,
}

impl<'a> ByHand<'a> {
    pub fn new(
        hand: &'a HandMarks,
        rules: &'a [ManualRule],
        student: &'a str,
        group: Option<&str>,
    ) -> Self {
        let criteria = rules.iter();
        Self {
            criteria: (criteria.map(|rule| Scored::new(hand, rule, student, group))).collect(),
            hand,
            student,
        }
    }

    pub fn criterion(&self, name: &str) -> Option<&Scored<'a>> {
        self.criteria.iter().find(|it| it.rule.name == name)
    }

    /// Adds the marks to the result, and the markers' words to the report.
    pub fn write_on(&self, sheet: &mut Marksheet) {
        let has_earned = (self.criteria.iter()).any(|it| it.mark.is_some() && it.points > Score(0));
        if sheet.result.status == Status::NoSubmission && has_earned {
            sheet.result.status = Status::Graded;
        }
        for scored in &self.criteria {
            let result = &mut sheet.result;
            let listed = scored.listed(result);
            result.notices.extend(scored.doubts(&listed, result));
            result.hand_marks.push(listed);
            for held in scored.remarks.iter().filter(|held| held.line.is_some()) {
                let comment = placed(&priced(held.remark), held.line, &sheet.report.sources);
                sheet.report.comments.push(comment);
            }
        }
        let said = self.hand.said_of(self.student);
        for note in said.iter().flat_map(|work| &work.comments) {
            let comment = placed(
                &note.says.text,
                note.says.line.as_ref(),
                &sheet.report.sources,
            );
            sheet.report.comments.push(comment);
        }
        sheet.report.comments.sort_by_key(|it| it.location.clone());
    }

    /// Whether a mark is still to come. Nobody has to mark what was not handed in.
    pub fn is_awaited(&self, status: Status) -> bool {
        let mut unmarked = self.criteria.iter().filter(|it| it.mark.is_none());
        unmarked.any(|it| status != Status::NoSubmission || it.dispute.is_some())
    }

    /// Leaves the student without a mark, rather than with one that is too low.
    pub fn withhold(&self, so_far: Score, sheet: &mut Marksheet) {
        let unmarked = self.criteria.iter().filter(|it| it.mark.is_none());
        let mut awaited = Vec::new();
        for ManualRule { name, points, .. } in unmarked.map(|scored| scored.rule) {
            awaited.push(format!("{name} (out of {points})"));
            let owner = name.split_once('/').map(|(part, _)| part);
            let mut parts = sheet.result.parts.iter_mut();
            if let Some(part) = parts.find(|part| Some(&*part.name) == owner) {
                part.status = Status::NotGraded;
                part.score = None;
            }
        }
        sheet.result.status = Status::NotGraded;
        sheet.result.score_so_far = Some(so_far);
        sheet.report.notes.push(format!(
            "You have {so_far} so far. A TA has still to mark {}.",
            awaited.join(", ")
        ));
    }

    /// Marks the notices that a marker has dealt with. A resubmission opens them again.
    pub fn settle(&self, result: &mut StudentResult) {
        let said = self.hand.said_of(self.student);
        let settled = said.iter().flat_map(|work| &work.settled);
        for entry in
            settled.filter(|it| it.written_for(&it.says.student) == Some(&result.source_digest))
        {
            for notice in result
                .notices
                .iter_mut()
                .filter(|it| it.kind.can_be_settled())
            {
                notice.settled |= notice.is_named_by(&entry.says.notice);
            }
        }
    }
}

impl<'a> Scored<'a> {
    fn new(hand: &'a HandMarks, rule: &'a ManualRule, student: &str, group: Option<&str>) -> Self {
        let said = hand.said_of(student);
        let mut marks: Vec<_> = said.iter().flat_map(|work| &work.marks).collect();
        marks.retain(|mark| mark.says.criterion == rule.name);
        let work = Some(hand.work_of(student));
        let mut disputes = hand.disputes.iter();
        let dispute = disputes.find(|it| it.work.as_deref() == work && it.about == rule.name);
        let fullest = marks.iter().max_by_key(|mark| mark.says.remarks.len());
        let mark = fullest.copied().filter(|_| dispute.is_none());

        let says = mark.map(|mark| &mark.says);
        let remarks = hand.remarks.iter().filter(|it| it.criterion == rule.name);
        let remarks: Vec<_> = remarks
            .filter_map(|remark| held(remark, says, group, hand))
            .collect();
        let start = says.and_then(|mark| mark.points);
        Self {
            points: less_costs(start, rule.points, remarks.iter().map(|held| held.remark)),
            rule,
            marks,
            mark,
            dispute,
            remarks,
        }
    }

    /// Why points were lost, for the student.
    pub fn reason(&self) -> String {
        let remarks = self.remarks.iter().map(|held| priced(held.remark));
        let mut sentences: Vec<_> = remarks.collect();
        let remarks = self.remarks.iter().map(|held| held.remark);
        if self.points != less_costs(None, self.rule.points, remarks) {
            sentences.push("The TA gave this mark by hand.".to_owned());
        }
        sentences.join(" ")
    }

    fn listed(&self, result: &StudentResult) -> HandMark {
        let saw = |mark: &Entry<Mark>| {
            mark.written_for(&mark.says.student)
                .unwrap_or(&result.source_digest)
                .clone()
        };
        HandMark {
            name: self.rule.name.clone(),
            score: self.mark.map(|_| self.points),
            max_score: self.rule.points,
            by: self.mark.map(|mark| mark.by.clone()),
            written_for: self.mark.and_then(saw),
        }
    }

    /// What a TA should know before this mark goes out.
    fn doubts(&self, listed: &HandMark, result: &StudentResult) -> Vec<Notice> {
        let name = &self.rule.name;
        let mut doubts = Vec::new();
        doubts.extend(
            self.dispute
                .map(|_| NoticeKind::Dispute.notice(format!("Markers disagree on {name}."))),
        );
        if let Some(Entry { by, says, .. }) = self.mark {
            if listed.written_for != result.source_digest {
                doubts.push(
                    NoticeKind::Resubmitted
                        .notice(format!("Has resubmitted since {by} marked {name}.")),
                );
            }
            let (then, now) = (says.out_of, self.rule.points);
            if says.points.is_some() && then != now {
                doubts.push(NoticeKind::Rescaled.notice(format!(
                    "{by} marked {name} out of {then}, and it is now out of {now}."
                )));
            }
        }
        doubts
            .into_iter()
            .map(|notice| notice.about(name))
            .collect()
    }
}

fn held<'a>(
    remark: &'a Remark,
    mark: Option<&'a Mark>,
    group: Option<&str>,
    hand: &HandMarks,
) -> Option<HeldRemark<'a>> {
    let mut own = mark.into_iter().flat_map(|mark| &mark.remarks);
    let own = own.find(|given| given.remark.id == remark.id);
    let mut to_groups = hand.group_remarks.iter().map(|change| &change.says);
    let is_from_group = to_groups.any(|it| it.remark.id == remark.id && Some(&*it.group) == group)
        && !mark.is_some_and(|mark| mark.spared.contains(&remark.id));
    (own.is_some() || is_from_group).then(|| HeldRemark {
        remark,
        line: own.and_then(|given| given.line.as_ref()),
        is_from_group,
    })
}

/// "Magic numbers (-2)."
fn priced(remark: &Remark) -> String {
    let text = remark.text.trim_end_matches('.');
    match remark.cost {
        Score(0) if text.ends_with(['!', '?']) => text.to_owned(),
        Score(0) => format!("{text}."),
        cost => format!("{text} (-{cost})."),
    }
}

fn placed(text: &str, line: Option<&CodeLine>, sources: &[NamedFile]) -> Comment {
    let location = line.and_then(|line| locate(line, sources));
    let text = match line.filter(|_| location.is_none()) {
        Some(gone) => format!("{text} (On a line of an earlier version: {})", gone.code),
        None => text.to_owned(),
    };
    Comment { text, location }
}

/// Where a line is now: the nearest that has the same text.
pub fn locate(line: &CodeLine, sources: &[NamedFile]) -> Option<Location> {
    let file = sources.iter().find(|file| file.name == line.file)?;
    let text = decode(&file.bytes)?.text;
    let numbered = text.lines().zip(1u32..);
    let alike = numbered.filter(|(code, _)| CodeLine::code_of(code) == line.code);
    let (_, number) = alike.min_by_key(|(_, number)| number.abs_diff(line.number))?;
    Some(Location {
        file: file.name.clone(),
        line: number,
    })
}
