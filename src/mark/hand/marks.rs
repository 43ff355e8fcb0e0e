//! What stands of all that the markers said. `fold` makes it; `mark` and the review page read it.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::model::*;

#[derive(Debug, Clone, Default)]
pub struct HandMarks {
    /// The rubric's, then the markers' own, the oldest first, and then the retired ones.
    pub remarks: Vec<KnownRemark>,
    pub wordings: Vec<Entry<RemarkEdit>>,
    pub group_remarks: Vec<Entry<GroupRemark>>,
    /// By the id of the student, or of the first member of the team.
    pub works: BTreeMap<String, WorkMarks>,
    /// For each member of a team, the ids of all of them, sorted.
    pub teams: BTreeMap<String, Vec<String>>,
    /// By student, the marker who is to mark them.
    pub markers: BTreeMap<String, String>,
    /// They name the entries that no longer fit the class or the rubric.
    pub warnings: Vec<String>,
}

#[derive(Debug, Clone, Serialize)]
pub struct KnownRemark {
    /// As it reads now.
    pub remark: Remark,
    /// Its place among the page's keys. One that has left the rubric has none.
    pub key: Option<usize>,
    pub dispute: Option<Dispute>,
}

/// All that was said of the work of one student, or one team.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct WorkMarks {
    /// A criterion has several if their markers did not see each other's.
    pub marks: Vec<Entry<Mark>>,
    pub comments: Vec<Entry<Note>>,
    pub settled: Vec<Entry<Settled>>,
}

impl HandMarks {
    /// A team is marked once, for all its members.
    pub fn work_of<'a>(&'a self, student: &'a str) -> &'a str {
        self.teams.get(student).map_or(student, |team| &team[0])
    }

    /// One who works alone is a team of one.
    pub fn team_of(&self, student: &str) -> Vec<String> {
        let team = self.teams.get(student).cloned();
        team.unwrap_or_else(|| vec![student.to_owned()])
    }

    pub fn said_of(&self, student: &str) -> Option<&WorkMarks> {
        self.works.get(self.work_of(student))
    }

    pub fn remark(&self, id: &str) -> Option<&Remark> {
        let mut remarks = self.remarks.iter().map(|known| &known.remark);
        remarks.find(|remark| remark.id == id)
    }

    /// What a mark comes to by itself, with its remarks at today's costs.
    pub fn points_of(&self, mark: &Mark, rule: &ManualRule) -> Score {
        let remarks = mark.remarks.iter();
        let remarks = remarks.filter_map(|given| self.remark(&given.remark.id));
        less_costs(mark.points.unwrap_or(mark.out_of), rule, remarks)
    }
}

pub fn less_costs<'a>(
    start: Score,
    rule: &ManualRule,
    remarks: impl Iterator<Item = &'a Remark>,
) -> Score {
    let left = remarks.fold(start.0, |left, remark| left.saturating_sub(remark.cost.0));
    Score(left).clamp(*rule.range().start(), rule.points)
}
