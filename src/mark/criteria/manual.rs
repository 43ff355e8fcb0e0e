//! Points that a person gives.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::kind::{CriterionKind, Evidence, MaxPoints, Phase};
use crate::mark::tally::Tally;
use crate::model::{CaseLabel, Points, Score};
use crate::rubric::Rubric;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Manual {
    name: String,
    points: Points,
}

impl CriterionKind for Manual {
    const PHASE: Phase = Phase::ByHand;

    fn all_in(rubric: &Rubric, _: &[CaseLabel]) -> Vec<Self> {
        let criteria = rubric.manual.iter().map(|rule| Self {
            name: rule.name.clone(),
            points: rule.points.into(),
        });
        // A penalty comes off all that the others gave.
        criteria.sorted_by_key(|it| it.points.is_zero()).collect()
    }

    fn worth(&self) -> MaxPoints {
        MaxPoints::Points(self.points.clone())
    }

    /// Until it is marked it has no line, which would read as a zero.
    fn apply(&self, evidence: &Evidence, tally: &mut Tally) {
        let label = self.name.rsplit('/').next().unwrap_or_default();
        let scored = evidence.by_hand.criterion(&self.name);
        match scored.filter(|scored| !scored.is_open()) {
            Some(it) if !it.rule.is_penalty() => {
                tally.earn(label, it.points.into(), &self.points, it.reason());
            }
            Some(it) if it.points < Score(0) || !it.remarks.is_empty() => {
                tally.change(label, &it.points.into(), &it.reason());
            }
            _ => {}
        }
    }
}
