//! What stands of all that the markers said. `fold` makes it; `mark` and the review page read it.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::model::{Entry, GroupRemark, Mark, Note, Remark, RemarkEdit, Score, Settled};

#[derive(Debug, Clone, Default)]
pub struct HandMarks {
    /// As they read now: the rubric's, and then the markers' own, the oldest first.
    pub remarks: Vec<Remark>,
    pub wordings: Vec<Entry<RemarkEdit>>,
    pub group_remarks: Vec<Entry<GroupRemark>>,

    /// By the id of the student, or of the first member of the team.
    pub works: BTreeMap<String, WorkMarks>,
    /// For each member of a team, the id of its first.
    pub first_members: BTreeMap<String, String>,
    /// By student, the marker who is to mark them.
    pub markers: BTreeMap<String, String>,
    pub disputes: Vec<Dispute>,
    /// They name the entries that no longer fit the class or the rubric.
    pub warnings: Vec<String>,
}

/// All that was said of the work of one student, or one team.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct WorkMarks {
    /// A criterion has several if their markers did not see each other's.
    pub marks: Vec<Entry<Mark>>,
    pub comments: Vec<Entry<Note>>,
    pub settled: Vec<Entry<Settled>>,
}

/// Markers who disagree. Nothing is exported until one of them has the last word.
#[derive(Debug, Clone)]
pub struct Dispute {
    /// The key in `works`, or `None` if it is about the cost of a remark.
    pub work: Option<String>,
    /// The name of the criterion, or the id of the remark.
    pub about: String,
    /// It names each place.
    pub message: String,
}

impl HandMarks {
    /// A team is marked once, for all its members.
    pub fn work_of<'a>(&'a self, student: &'a str) -> &'a str {
        self.first_members.get(student).map_or(student, |id| id)
    }

    pub fn said_of(&self, student: &str) -> Option<&WorkMarks> {
        self.works.get(self.work_of(student))
    }

    pub fn remark(&self, id: &str) -> Option<&Remark> {
        self.remarks.iter().find(|remark| remark.id == id)
    }

    /// What a mark comes to by itself, with its remarks at today's costs.
    pub fn points_of(&self, mark: &Mark, most: Score) -> Score {
        let remarks = mark.remarks.iter();
        let remarks = remarks.filter_map(|given| self.remark(&given.remark.id));
        less_costs(mark.points, most, remarks)
    }
}

/// `start` is `None` for all of the points.
pub fn less_costs<'a>(
    start: Option<Score>,
    most: Score,
    remarks: impl Iterator<Item = &'a Remark>,
) -> Score {
    let start = start.unwrap_or(most).0;
    let left = remarks.fold(start, |left, remark| left.saturating_sub(remark.cost.0));
    Score(left.clamp(0, most.0))
}
