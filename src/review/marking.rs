//! Commands about one student's work: remarks, points, comments and the last word in a dispute.

use itertools::Itertools;
use serde::Deserialize;

use super::draft::Draft;
use super::remarks::words;
use super::session::{OpenStudent, ReviewSession};
use crate::error::{Error, Result, bail};
use crate::mark::OverrideTopic;
use crate::mark::hand::*;
use crate::model::*;

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum MarkingRequest {
    Give {
        remark: String,
        at: Option<Cursor>,
    },
    Take {
        remark: String,
    },
    /// Makes a remark, and gives it.
    GiveNew {
        criterion: String,
        text: String,
        cost: Score,
        at: Option<Cursor>,
    },
    /// By criterion, the points that it comes to, or `None` to leave it unmarked.
    Points(Vec<(String, Option<Score>)>),
    /// Every criterion is marked as it stands.
    Accept,
    /// Settles a dispute for this side, or with `adds_up` for all of them.
    Keep {
        change: String,
        #[serde(default)]
        adds_up: bool,
    },
    Comment {
        text: String,
        at: Option<Cursor>,
        replaces: Option<String>,
    },
    /// Takes back a comment or an override.
    Remove(String),
    /// All of the student's notices of one kind.
    Settle {
        kind: NoticeKind,
    },
}

/// A line on the screen.
#[derive(Deserialize)]
pub struct Cursor {
    /// Its place among the student's files.
    file: usize,
    line: u32,
}

pub struct Marking<'a> {
    session: &'a ReviewSession,
    student: &'a OpenStudent,
    by_hand: ByHand<'a>,
    seen: &'a [String],
}

impl OpenStudent {
    /// Whether a TA has yet to say which files count, or they have yet to be graded.
    pub fn awaits_work(&self, session: &ReviewSession) -> bool {
        let result = &self.sheet.result;
        let mut works = self.record.parts.iter().map(|part| &part.work);
        let mut open = result.notices.iter().filter(|it| !it.settled);
        session.entries.awaiting_files.contains(&result.id)
            || result.files.is_empty() && open.any(|it| it.kind == NoticeKind::FilesLeftOut)
            || result.score.is_none() && works.any(|work| matches!(work, Work::Undecided(_)))
    }

    /// What an unmarked criterion starts from: all of its points, unless its program is not there.
    pub fn starting_points(&self, rule: &ManualRule, session: &ReviewSession) -> Option<Score> {
        let owner = rule.name.split_once('/').map(|(part, _)| part);
        let record =
            crate::mark::counted_attempt(&self.record, &session.state.scheme, &session.entries);
        let parts = record.parts.iter().zip(&session.state.scheme.parts);
        let mut own =
            parts.filter(|(_, scheme)| owner.is_none() || scheme.name.as_deref() == owner);
        own.all(|(part, _)| part.work.sources().is_none())
            .then_some(Score(0))
    }
}

impl<'a> Marking<'a> {
    pub fn new(session: &'a ReviewSession, student: &'a OpenStudent, seen: &'a [String]) -> Self {
        Self {
            by_hand: session.by_hand(student),
            session,
            student,
            seen,
        }
    }

    pub fn drafts(&self, request: MarkingRequest) -> Result<Vec<Draft>> {
        if !self.seen.contains(&self.student.work_seen()) {
            bail!("This student's work has just changed. Look at it first.");
        }
        Ok(match request {
            MarkingRequest::Give { remark, at } => {
                vec![self.give(self.session.remark(&remark)?, at)?]
            }
            MarkingRequest::Take { remark } => vec![self.take(self.session.remark(&remark)?)?],
            MarkingRequest::GiveNew {
                criterion,
                text,
                cost,
                at,
            } => {
                let remark = self.session.new_remark(&criterion, &text, cost)?;
                if self.session.remark(&remark.id).is_ok() {
                    bail!("There is already a remark with these words.");
                }
                let given = self.give(&remark, at)?;
                vec![self.session.wording(remark), given]
            }
            MarkingRequest::Points(all) => {
                let drafts = all.iter().map(|(name, points)| self.set(name, *points));
                drafts.collect::<Result<_>>()?
            }
            MarkingRequest::Accept => self.accept()?,
            MarkingRequest::Keep { change, adds_up } => vec![self.keep(&change, adds_up)?],
            MarkingRequest::Comment { text, at, replaces } => {
                vec![self.comment(&text, at, replaces)?]
            }
            MarkingRequest::Remove(change) => vec![self.remove(change)],
            MarkingRequest::Settle { kind } => self.settle(kind)?,
        })
    }

    fn give(&self, remark: &Remark, at: Option<Cursor>) -> Result<Draft> {
        let scored = self.agreed(&remark.criterion)?;
        self.ensure_handed_in(scored)?;
        let mut mark = self.as_it_stands(scored);
        mark.spared.retain(|id| *id != remark.id);
        mark.remarks.retain(|given| given.remark.id != remark.id);
        mark.remarks.push(GivenRemark {
            remark: remark.clone(),
            line: at.map(|at| self.line(&at)).transpose()?,
        });
        Ok(replacing(scored, mark))
    }

    fn take(&self, remark: &Remark) -> Result<Draft> {
        let scored = self.agreed(&remark.criterion)?;
        let mut mark = self.as_it_stands(scored);
        mark.remarks.retain(|given| given.remark.id != remark.id);
        let mut held = scored.remarks.iter();
        if held.any(|held| held.remark.id == remark.id && !held.from_group.is_empty()) {
            mark.spared.push(remark.id.clone());
        }
        Ok(replacing(scored, mark))
    }

    fn set(&self, criterion: &str, points: Option<Score>) -> Result<Draft> {
        let scored = self.criterion(criterion)?;
        let Some(points) = points else {
            let marks = scored.marks.iter().map(|mark| mark.id.clone());
            return Ok(Draft::removing(marks, Some(self.team())));
        };
        self.ensure_handed_in(scored)?;
        if !scored.rule.range().contains(&points) {
            bail!(
                "{criterion} takes a number {}.",
                scored.rule.range_in_words()
            );
        }
        // Kept as the points before the remarks, so that a change of their costs still counts.
        let costs: i64 = scored.remarks.iter().map(|held| held.remark.cost.0).sum();
        let mark = Mark {
            points: Some(Score(points.0 + costs)),
            ..self.as_it_stands(scored)
        };
        Ok(replacing(scored, mark))
    }

    /// A mark under which something has changed is confirmed for how things are now.
    fn accept(&self) -> Result<Vec<Draft>> {
        let result = &self.student.sheet.result;
        if self.student.awaits_work(self.session) {
            return Ok(Vec::new());
        }
        let mut drafts = Vec::new();
        for rule in &self.session.state.scheme.manual {
            let scored = self.agreed(&rule.name)?;
            let is_due = match scored.mark {
                Some(mark) => result
                    .notices
                    .iter()
                    .any(|it| !it.settled && scored.is_confirmed_by_marking(mark, it)),
                None => {
                    !matches!(result.status, Status::NoSubmission | Status::Excused)
                        && !rule.is_penalty()
                }
            };
            if is_due {
                drafts.push(replacing(scored, self.as_it_stands(scored)));
            }
        }
        Ok(drafts)
    }

    fn keep(&self, change: &str, adds_up: bool) -> Result<Draft> {
        let changed = || Error::input("That has been changed meanwhile. Look at it again.");
        let mut disputes = self.student.sheet.disputes.iter();
        let dispute = disputes
            .find(|it| it.has_side(change))
            .ok_or_else(changed)?;
        let sides = dispute
            .sides
            .iter()
            .map(|it| it.change.clone())
            .collect_vec();
        let kept = self.session.history.iter().find(|it| it.id == change);
        let kept = kept
            .filter(|_| sides.iter().all(|id| self.seen.contains(id)))
            .ok_or_else(changed)?;
        let mut draft = match &kept.says {
            Decision::Mark(mark) => {
                let student = self.student.record.id.clone();
                Decision::Mark(Mark {
                    student,
                    ..mark.clone()
                })
                .into()
            }
            Decision::Override(says) => {
                let topic = OverrideTopic::ALL
                    .into_iter()
                    .find(|it| it.name() == dispute.topic);
                let part = topic.and_then(|it| it.part_of(says)).ok_or_else(changed)?;
                Draft::restating(kept, Decision::Override(part))
            }
            says => says.clone().into(),
        };
        if !(adds_up && dispute.can_add_up) {
            draft.replaces = sides;
        }
        draft.knew = self
            .session
            .overrides_of(self.student)
            .map(|it| it.id.clone())
            .collect();
        Ok(draft)
    }

    fn comment(&self, text: &str, at: Option<Cursor>, replaces: Option<String>) -> Result<Draft> {
        let mut note = Note {
            student: self.student.record.id.clone(),
            text: words(text)?,
            line: at.map(|at| self.line(&at)).transpose()?,
        };
        // One whose line is gone goes on quoting it.
        let old = self
            .session
            .history
            .iter()
            .find(|it| Some(&it.id) == replaces.as_ref());
        if let Some(Decision::Comment(old)) = old.map(|it| &it.says) {
            note.line = note.line.or(old.line.clone());
        }
        Ok(Draft::new(Decision::Comment(note), replaces))
    }

    /// An override goes for everybody, unless this student has left its team or group.
    fn remove(&self, change: String) -> Draft {
        let OpenStudent { record, group, .. } = self.student;
        let is_named = self.session.overrides_of(self.student).any(|it| {
            let own = [&Some(record.id.clone()), &record.team, group];
            let mut both = it.says.subjects().into_iter().zip(own);
            it.id == change && both.any(|(named, own)| named.is_some() && named == own)
        });
        Draft::removing([change], (!is_named).then(|| self.team()))
    }

    fn settle(&self, kind: NoticeKind) -> Result<Vec<Draft>> {
        if !kind.can_be_settled() {
            bail!("This notice needs a decision, and not only a look.");
        }
        let notices = self.student.sheet.result.notices.iter();
        let drafts = notices
            .filter(|it| it.kind == kind && !it.settled)
            .map(|notice| {
                Decision::Settled(Settled {
                    student: self.student.record.id.clone(),
                    notice: notice.id.clone(),
                })
            });
        Ok(drafts.map(Draft::from).collect())
    }

    /// Nobody replaces a mark that they have not seen, or marks work that is not there to see.
    fn criterion(&self, name: &str) -> Result<&Scored<'a>> {
        if self.student.awaits_work(self.session) {
            bail!("There is no work to mark yet. Choose the files first, with f.");
        }
        let rule = self.session.rule(name)?;
        let scored = self.by_hand.criterion(name);
        let scored = scored.ok_or_else(|| Error::input("The rubric has changed."))?;
        if let Some(unseen) = scored.marks.iter().find(|it| !self.seen.contains(&it.id)) {
            let points = self.session.entries.hand.points_of(&unseen.says, rule);
            bail!(
                "{} has just marked {name} here: {points}. If you still mean yours, give it again.",
                unseen.by
            );
        }
        Ok(scored)
    }

    fn ensure_handed_in(&self, scored: &Scored) -> Result<()> {
        if scored.marks.is_empty()
            && self
                .student
                .record
                .parts
                .iter()
                .all(|it| matches!(it.work, Work::Absent))
        {
            bail!(
                "Nothing was handed in, so there is nothing to mark. To give a mark all the same, press o."
            );
        }
        Ok(())
    }

    fn agreed(&self, name: &str) -> Result<&Scored<'a>> {
        let scored = self.criterion(name)?;
        match scored.dispute {
            Some(_) => Err(Error::input(format!(
                "Markers disagree on {name}. Keep one of their marks, or give points."
            ))),
            None => Ok(scored),
        }
    }

    fn as_it_stands(&self, scored: &Scored) -> Mark {
        let old = scored.mark.map(|mark| &mark.says);
        let start = || self.student.starting_points(scored.rule, self.session);
        Mark {
            student: self.student.record.id.clone(),
            criterion: scored.rule.name.clone(),
            points: old.map_or_else(start, |old| old.points.or(Some(old.out_of))),
            out_of: scored.rule.points,
            remarks: old.map_or(Vec::new(), |old| old.remarks.clone()),
            spared: old.map_or(Vec::new(), |old| old.spared.clone()),
        }
    }

    fn team(&self) -> Vec<String> {
        self.session.entries.hand.team_of(&self.student.record.id)
    }

    fn line(&self, at: &Cursor) -> Result<CodeLine> {
        let file = self.student.sheet.report.files().nth(at.file);
        let line = file.and_then(|file| CodeLine::at(file, at.line));
        line.ok_or_else(|| Error::input("The student's work has no such line."))
    }
}

fn replacing(scored: &Scored, mark: Mark) -> Draft {
    Draft::new(
        Decision::Mark(mark),
        scored.marks.iter().map(|old| old.id.clone()),
    )
}
