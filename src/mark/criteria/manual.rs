//! Points that a person gives.

use serde::{Deserialize, Serialize};

use super::kind::{CriterionKind, Evidence, MaxPoints, Phase};
use crate::mark::tally::Tally;
use crate::model::{CaseLabel, Points};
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
        criteria.collect()
    }

    fn worth(&self) -> MaxPoints {
        MaxPoints::Points(self.points.clone())
    }

    /// Until it is marked it has no line, which would read as a zero.
    fn apply(&self, evidence: &Evidence, tally: &mut Tally) {
        let scored = evidence.by_hand.criterion(&self.name);
        if let Some(scored) = scored.filter(|scored| scored.mark.is_some()) {
            let label = self.name.rsplit('/').next().unwrap_or_default();
            tally.earn(label, scored.points.into(), &self.points, scored.reason());
        }
    }
}
