//! What the hand marks come to for one student.

use itertools::Itertools;

use super::marks::{HandMarks, KnownRemark, less_costs};
use crate::mark::changes::Present;
use crate::model::*;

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
    pub dispute: Option<Dispute>,
    pub remarks: Vec<HeldRemark<'a>>,
    /// Before it is marked, what it would come to.
    pub points: Score,
}

/// A remark that a student has.
pub struct HeldRemark<'a> {
    pub remark: &'a Remark,
    pub known: &'a KnownRemark,
    pub line: Option<&'a CodeLine>,
    /// The entries that give it to the student's group, unless the student is spared.
    pub from_group: Vec<&'a Entry<GroupRemark>>,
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
    pub fn write_on(&self, now: &Present, sheet: &mut Marksheet) {
        let has_earned = (self.criteria.iter()).any(|it| it.mark.is_some() && it.points > Score(0));
        if sheet.result.status == Status::NoSubmission && has_earned {
            sheet.result.status = Status::Graded;
        }
        for scored in &self.criteria {
            let result = &mut sheet.result;
            let listed = scored.listed(result);
            result.notices.extend(scored.doubts(&listed, now));
            sheet.disputes.extend(scored.disputes().cloned());
            result.hand_marks.push(listed);
            for held in scored.remarks.iter().filter(|held| held.line.is_some()) {
                let comment = placed(&priced(held.remark), held.line, &sheet.report);
                sheet.report.comments.push(comment);
            }
        }
        let said = self.hand.said_of(self.student);
        let stranded = self
            .stranded()
            .sorted_by_key(|it| it.at)
            .rev()
            .unique_by(|it| &it.says.criterion);
        let last = self
            .criteria
            .iter()
            .filter_map(|it| Some(it.mark?.at))
            .max();
        sheet.result.notices.extend(stranded.map(
            |Entry {
                 id, by, says, at, ..
             }| {
                let name = &says.criterion;
                let text = format!("{by} marked {name}, which the rubric no longer has.");
                // One that came after the marks that count may be a correction of them.
                Notice {
                    holds_mark: last.is_some_and(|last| *at > last),
                    ..NoticeKind::Stranded.notice(text).about(id)
                }
            },
        ));
        for note in said.iter().flat_map(|work| &work.comments) {
            let comment = placed(&note.says.text, note.says.line.as_ref(), &sheet.report);
            sheet.report.comments.push(comment);
        }
        sheet.report.comments.sort_by_key(|it| it.location.clone());
    }

    /// The marks for criteria that the rubric no longer has.
    pub fn stranded(&self) -> impl Iterator<Item = &'a Entry<Mark>> {
        let marks = self
            .hand
            .said_of(self.student)
            .into_iter()
            .flat_map(|work| &work.marks);
        marks.filter(|mark| self.criterion(&mark.says.criterion).is_none())
    }

    /// Whether a mark is still to come. Nobody has to mark what was not handed in.
    pub fn is_awaited(&self, status: Status) -> bool {
        let mut unmarked = self.criteria.iter().filter(|it| it.is_open());
        unmarked.any(|it| status != Status::NoSubmission || it.dispute.is_some())
    }

    /// Leaves the student without a mark, rather than with one that is too low.
    pub fn withhold(&self, so_far: Score, sheet: &mut Marksheet) {
        let unmarked = self.criteria.iter().filter(|it| it.is_open());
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
    pub fn settle(&self, now: &Present, result: &mut StudentResult) {
        let said = self.hand.said_of(self.student);
        let settled = said.iter().flat_map(|work| &work.settled);
        for entry in settled.filter(|it| {
            it.written_for(&it.says.student) == Some(&now.source) && !now.has_new_uploads(it)
        }) {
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
        let dispute = dispute_among(&marks, rule, hand);
        let fullest = marks.iter().max_by_key(|mark| mark.says.remarks.len());
        let mark = fullest.copied().filter(|_| dispute.is_none());

        let says = mark.map(|mark| &mark.says);
        let remarks = hand
            .remarks
            .iter()
            .filter(|it| it.remark.criterion == rule.name);
        let remarks: Vec<_> = remarks
            .filter_map(|remark| held(remark, says, student, group, hand))
            .collect();
        let start = says.map_or(rule.points, |mark| mark.points.unwrap_or(mark.out_of));
        Self {
            points: less_costs(start, rule, remarks.iter().map(|held| held.remark)),
            rule,
            marks,
            mark,
            dispute,
            remarks,
        }
    }

    /// Whether a marker has yet to speak, or to have the last word.
    pub fn is_open(&self) -> bool {
        self.disputes().next().is_some() || self.mark.is_none() && !self.rule.is_penalty()
    }

    /// Whether giving `mark` again, as it stands, answers a notice.
    pub fn is_confirmed_by_marking(&self, mark: &Entry<Mark>, notice: &Notice) -> bool {
        let about = notice.id.split_once('/').map_or("", |(_, about)| about);
        let name = &self.rule.name;
        let mut to_group = self.remarks.iter().flat_map(|held| &held.from_group);
        match notice.kind {
            NoticeKind::Resubmitted => about == name || to_group.any(|it| it.id == about),
            NoticeKind::Rescaled => about == format!("{name}/{}", self.rule.points),
            NoticeKind::Regrouped => about.split('/').next() == Some(&mark.id),
            _ => false,
        }
    }

    /// On the mark, and on the remarks that it has.
    fn disputes(&self) -> impl Iterator<Item = &Dispute> {
        let on_remarks = self.remarks.iter().flat_map(|held| &held.known.dispute);
        self.dispute.iter().chain(on_remarks)
    }

    /// Why points were lost, for the student.
    pub fn reason(&self) -> String {
        let remarks = self.remarks.iter().map(|held| priced(held.remark));
        let mut sentences: Vec<_> = remarks.collect();
        let remarks = self.remarks.iter().map(|held| held.remark);
        if self.points != less_costs(self.rule.points, self.rule, remarks) {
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
            score: (!self.is_open()).then_some(self.points),
            max_score: self.rule.points,
            by: self.mark.map(|mark| mark.by.clone()),
            written_for: self.mark.and_then(saw),
        }
    }

    /// What a TA should know before this mark goes out.
    fn doubts(&self, listed: &HandMark, now: &Present) -> Vec<Notice> {
        let name = &self.rule.name;
        let mut doubts = Vec::new();
        if let Some(mark @ Entry { by, says, .. }) = self.mark {
            let since = &format!("{by} marked {name}.");
            let work = || {
                Some(
                    now.other_work(mark, &listed.written_for, since)?
                        .about(name),
                )
            };
            doubts.extend(now.other_team(mark, since).or_else(work));
            let (then, most) = (says.out_of, self.rule.points);
            if then != most {
                let text =
                    format!("{by} marked {name} out of {then}, and it is now out of {most}.");
                doubts.push(
                    NoticeKind::Rescaled
                        .notice(text)
                        .about(&format!("{name}/{most}")),
                );
            }
        }
        for held in &self.remarks {
            let Remark { id, text, cost, .. } = held.remark;
            if held.known.key.is_none() {
                let text = format!(
                    "Has the remark \"{text}\", which the rubric no longer has. It still counts."
                );
                doubts.push(NoticeKind::Stranded.notice(text).about(id));
            }
            // Marking the student again, with the remark on the screen, confirms it.
            let is_confirmed = |given: &Entry<GroupRemark>| {
                self.mark
                    .is_some_and(|mark| mark.at > given.at && listed.written_for == now.source)
            };
            for &given in &held.from_group {
                let since = &format!("{} gave the group the remark \"{text}\".", given.by);
                let seen = given.written_for(now.id).unwrap_or(&now.source);
                let doubt = match now.other_work(given, seen, since) {
                    Some(notice) => Some(notice.about(&given.id)).filter(|_| !is_confirmed(given)),
                    None => now.other_group(given, &given.says.group, since),
                };
                doubts.extend(doubt.map(|notice| Notice {
                    holds_mark: notice.holds_mark && *cost > Score(0),
                    ..notice
                }));
            }
        }
        doubts
    }
}

/// Marks agree if one of them can stand for all: the same points, and no remark lost.
fn dispute_among(marks: &[&Entry<Mark>], rule: &ManualRule, hand: &HandMarks) -> Option<Dispute> {
    let all = marks.iter().map(|mark| &mark.says);
    let with_remarks = all.clone().filter(|mark| !mark.remarks.is_empty());
    let agree = marks.len() < 2
        || all
            .map(|mark| (hand.points_of(mark, rule), &mark.spared))
            .all_equal()
            && with_remarks
                .map(|mark| {
                    mark.remarks
                        .iter()
                        .map(|it| &it.remark.id)
                        .sorted()
                        .collect_vec()
                })
                .all_equal();
    let in_words = |mark: &Mark| {
        let remarks = mark
            .remarks
            .iter()
            .map(|it| format!(" with \"{}\"", it.remark.text));
        let spared = mark.spared.iter().filter_map(|id| hand.remark(id));
        let mut both = remarks.chain(spared.map(|it| format!(" without \"{}\"", it.text)));
        let is_of_several = marks.iter().any(|it| it.says.student != mark.student);
        let whose = is_of_several.then(|| format!(" for {}", mark.student));
        format!(
            "{}{}{}",
            hand.points_of(mark, rule),
            whose.unwrap_or_default(),
            both.join("")
        )
    };
    (!agree).then(|| Dispute::new(rule.name.clone(), marks.iter().copied(), in_words))
}

fn held<'a>(
    known: &'a KnownRemark,
    mark: Option<&'a Mark>,
    student: &str,
    group: Option<&str>,
    hand: &'a HandMarks,
) -> Option<HeldRemark<'a>> {
    let remark = &known.remark;
    let mut own = mark.into_iter().flat_map(|mark| &mark.remarks);
    let own = own.find(|given| given.remark.id == remark.id);
    let is_spared = mark.is_some_and(|mark| mark.spared.contains(&remark.id));
    let from_group = hand.group_remarks.iter().filter(|it| {
        !is_spared
            && it.says.remark.id == remark.id
            && it.reaches_member(&it.says.group, student, group)
    });
    let from_group = from_group.collect_vec();
    (own.is_some() || !from_group.is_empty()).then(|| HeldRemark {
        remark,
        known,
        line: own.and_then(|given| given.line.as_ref()),
        from_group,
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

fn placed(text: &str, line: Option<&CodeLine>, report: &Report) -> Comment {
    let location = line.and_then(|line| line.locate(report.files()));
    let text = match line.filter(|_| location.is_none()) {
        Some(gone) => format!("{text} (On a line of an earlier version: {})", gone.code),
        None => text.to_owned(),
    };
    Comment { text, location }
}
