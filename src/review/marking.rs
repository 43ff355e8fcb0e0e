//! Commands about one student's work: remarks, points and comments.

use itertools::Itertools;
use serde::Deserialize;

use super::session::{Draft, OpenStudent, ReviewSession};
use crate::error::{Error, Result, bail};
use crate::mark::hand::*;
use crate::model::{
    CodeLine, Decision, GivenRemark, Mark, Note, Remark, RemarkEdit, Score, Settled, Status,
};
use crate::text::decode;

/// A report shows no more of a comment.
const MOST_LETTERS: usize = 1500;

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
    /// Settles a dispute between marks.
    Keep {
        change: String,
    },
    Comment {
        text: String,
        at: Option<Cursor>,
        replaces: Option<String>,
    },
    Settle {
        notice: String,
    },
}

/// A line on the screen.
#[derive(Deserialize)]
pub struct Cursor {
    /// Its place among the student's sources.
    file: usize,
    line: u32,
}

pub struct Marking<'a> {
    session: &'a ReviewSession,
    student: &'a OpenStudent,
    by_hand: ByHand<'a>,
    seen: &'a [String],
}

/// What an unmarked criterion starts from: all of its points, unless there is nothing to read.
pub fn starting_points(student: &OpenStudent) -> Option<Score> {
    student.sheet.report.sources.is_empty().then_some(Score(0))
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
            MarkingRequest::Keep { change } => vec![self.keep(&change)?],
            MarkingRequest::Comment { text, at, replaces } => {
                vec![self.comment(&text, at, replaces)?]
            }
            MarkingRequest::Settle { notice } => vec![self.settle(notice)],
        })
    }

    fn give(&self, remark: &Remark, at: Option<Cursor>) -> Result<Draft> {
        let scored = self.agreed(&remark.criterion)?;
        let mut mark = self.as_it_stands(scored);
        mark.spared.retain(|id| *id != remark.id);
        mark.remarks.retain(|given| given.remark.id != remark.id);
        mark.remarks.push(GivenRemark {
            remark: remark.clone(),
            line: at.map(|at| self.line(&at)).transpose()?,
        });
        Ok(replacing(scored, Decision::Mark(mark)))
    }

    fn take(&self, remark: &Remark) -> Result<Draft> {
        let scored = self.agreed(&remark.criterion)?;
        let mut mark = self.as_it_stands(scored);
        mark.remarks.retain(|given| given.remark.id != remark.id);
        let mut held = scored.remarks.iter();
        if held.any(|held| held.remark.id == remark.id && held.is_from_group) {
            mark.spared.push(remark.id.clone());
        }
        Ok(replacing(scored, Decision::Mark(mark)))
    }

    fn set(&self, criterion: &str, points: Option<Score>) -> Result<Draft> {
        let scored = self.criterion(criterion)?;
        let most = scored.rule.points;
        let Some(points) = points else {
            return Ok(replacing(scored, Decision::Remove));
        };
        if !(Score(0)..=most).contains(&points) {
            bail!("{criterion} is from 0 to {most}.");
        }
        // Kept as the points before the remarks, so that a change of their costs still counts.
        let costs: i64 = scored.remarks.iter().map(|held| held.remark.cost.0).sum();
        let mark = Mark {
            points: Some(Score(points.0 + costs)).filter(|&start| start != most),
            ..self.as_it_stands(scored)
        };
        Ok(replacing(scored, Decision::Mark(mark)))
    }

    /// A mark that was given before a resubmission is confirmed for the new work.
    fn accept(&self) -> Result<Vec<Draft>> {
        let result = &self.student.sheet.result;
        let mut drafts = Vec::new();
        for listed in &result.hand_marks {
            let scored = self.agreed(&listed.name)?;
            let is_due = match scored.mark {
                Some(_) => listed.written_for != result.source_digest,
                None => result.status != Status::NoSubmission,
            };
            if is_due {
                drafts.push(replacing(scored, Decision::Mark(self.as_it_stands(scored))));
            }
        }
        Ok(drafts)
    }

    fn keep(&self, change: &str) -> Result<Draft> {
        let mut marks = self.by_hand.criteria.iter().flat_map(|it| &it.marks);
        let kept = marks.find(|mark| mark.id == change);
        let kept = kept.ok_or_else(|| Error::input("That mark has been changed meanwhile."))?;
        let mark = kept.says.clone();
        Ok(replacing(
            self.criterion(&mark.criterion)?,
            Decision::Mark(mark),
        ))
    }

    fn comment(&self, text: &str, at: Option<Cursor>, replaces: Option<String>) -> Result<Draft> {
        let note = Note {
            student: self.student.record.id.clone(),
            text: words(text)?,
            line: at.map(|at| self.line(&at)).transpose()?,
        };
        Ok(Draft {
            says: Decision::Comment(note),
            replaces: replaces.into_iter().collect_vec(),
        })
    }

    fn settle(&self, notice: String) -> Draft {
        let settled = Settled {
            student: self.student.record.id.clone(),
            notice,
        };
        Decision::Settled(settled).into()
    }

    /// Nobody replaces a mark that they have not seen.
    fn criterion(&self, name: &str) -> Result<&Scored<'a>> {
        let scored = self.by_hand.criterion(name);
        let scored = scored.ok_or_else(|| no_criterion(name))?;
        match scored.marks.iter().find(|it| !self.seen.contains(&it.id)) {
            Some(unseen) => Err(Error::input(format!(
                "{} has just marked {name} here. Look at that first.",
                unseen.by
            ))),
            None => Ok(scored),
        }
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
        Mark {
            student: self.student.record.id.clone(),
            criterion: scored.rule.name.clone(),
            points: old.map_or(starting_points(self.student), |old| old.points),
            out_of: scored.rule.points,
            remarks: old.map_or(Vec::new(), |old| old.remarks.clone()),
            spared: old.map_or(Vec::new(), |old| old.spared.clone()),
        }
    }

    fn line(&self, at: &Cursor) -> Result<CodeLine> {
        let line = self
            .student
            .sheet
            .report
            .sources
            .get(at.file)
            .and_then(|file| {
                let text = decode(&file.bytes)?.text;
                let code = text.lines().nth((at.line as usize).checked_sub(1)?)?;
                Some(CodeLine {
                    file: file.name.clone(),
                    number: at.line,
                    code: CodeLine::code_of(code),
                })
            });
        line.ok_or_else(|| Error::input("The student's work has no such line."))
    }
}

impl ReviewSession {
    pub fn remark(&self, id: &str) -> Result<&Remark> {
        let remark = self.entries.hand.remark(id);
        remark.ok_or_else(|| Error::input("That remark is no longer there."))
    }

    pub fn new_remark(&self, criterion: &str, text: &str, cost: Score) -> Result<Remark> {
        let mut rules = self.state.scheme.manual.iter();
        let rule = rules.find(|rule| rule.name == criterion);
        let most = rule.ok_or_else(|| no_criterion(criterion))?.points;
        if !(Score(0)..=most).contains(&cost) {
            bail!("A remark costs from 0 to {most}.");
        }
        Ok(Remark::new(criterion, &words(text)?, cost))
    }

    /// Makes `remark` the one with its id.
    pub fn wording(&self, remark: Remark) -> Draft {
        let rules = self.state.scheme.manual.iter();
        let written = (rules.flat_map(|rule| &rule.remarks)).find(|it| it.id == remark.id);
        let earlier = self.entries.hand.wordings.iter();
        let earlier = earlier.filter(|old| old.says.remark.id == remark.id);
        Draft {
            replaces: earlier.map(|change| change.id.clone()).collect(),
            says: Decision::Remark(RemarkEdit {
                in_rubric: written.map(|written| written.cost),
                remark,
            }),
        }
    }
}

fn replacing(scored: &Scored, says: Decision) -> Draft {
    let replaces = scored.marks.iter().map(|mark| mark.id.clone()).collect();
    Draft { says, replaces }
}

fn words(text: &str) -> Result<String> {
    match text.trim() {
        "" => Err(Error::input("Write something first.")),
        long if long.chars().count() > MOST_LETTERS => Err(Error::input(format!(
            "That is over {MOST_LETTERS} letters. Make two comments of it."
        ))),
        text => Ok(text.to_owned()),
    }
}

fn no_criterion(name: &str) -> Error {
    Error::input(format!("The rubric has no criterion \"{name}\"."))
}
