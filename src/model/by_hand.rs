//! What people mark: the rubric's criteria for it, and what they gave and wrote.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::digest::Digest;
use super::evidence::Location;
use super::points::{Points, Score};

/// A `[[manual]]` table. `rubric` makes it, and the scheme keeps it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ManualRule {
    /// `PART/NAME` for one in a part's rubric.
    pub name: String,
    pub points: Score,
    pub remarks: Vec<Remark>,
}

/// Something said of many students, at one cost. The rubric or a marker makes it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Remark {
    /// It comes from the first wording, and outlasts a marker's edits.
    pub id: String,
    pub criterion: String,
    pub text: String,
    pub cost: Score,
}

/// One criterion of one student in `results.json`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct HandMark {
    pub name: String,
    /// `None` until it is marked.
    pub score: Option<Score>,
    pub max_score: Score,
    /// The marker, or the spreadsheet.
    pub by: Option<String>,
    /// The `source_digest` that the student had when it was marked.
    pub written_for: Option<String>,
}

/// A marker's words to one student. `mark` puts it on the marksheet, and `report` shows it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Comment {
    pub text: String,
    pub location: Option<Location>,
}

/// One of the class, in any shard. The folder keeps them, to tell whom a hand mark is for.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Member {
    pub id: String,
    pub name: String,
    pub lms: BTreeMap<String, String>,
    pub team: Option<String>,
}

impl ManualRule {
    /// One that is out of 0 holds only penalties, and needs no marking where there are none.
    pub fn is_penalty(&self) -> bool {
        self.points == Score(0)
    }

    /// The marks that it can give. A penalty is bounded by what the student has earned.
    pub fn range(&self) -> std::ops::RangeInclusive<Score> {
        Score(if self.is_penalty() { i64::MIN / 4 } else { 0 })..=self.points
    }

    pub fn range_in_words(&self) -> String {
        match self.is_penalty() {
            true => "of 0 or less".to_owned(),
            false => format!("from 0 to {}", self.points),
        }
    }

    pub fn total<'a>(rules: impl IntoIterator<Item = &'a Self>) -> Points {
        rules.into_iter().map(|rule| rule.points.into()).sum()
    }

    /// Named so that it differs from another part's.
    pub fn within(&self, part: &str) -> Self {
        let name = format!("{part}/{}", self.name);
        let remarks = self.remarks.iter();
        Self {
            remarks: (remarks.map(|old| Remark::new(&name, &old.text, old.cost))).collect(),
            points: self.points,
            name,
        }
    }
}

impl Remark {
    /// Two markers who write the same words have made the same remark.
    pub fn new(criterion: &str, text: &str, cost: Score) -> Self {
        Self {
            id: Digest::of(&(criterion, text)).short(),
            criterion: criterion.to_owned(),
            text: text.to_owned(),
            cost,
        }
    }
}

impl From<Score> for Points {
    fn from(score: Score) -> Self {
        Self::whole(score.0) / Self::whole(100)
    }
}
