//! The least that a program gets when it is one change from right.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::kind::{CriterionKind, Evidence, Phase};
use crate::mark::tally::Tally;
use crate::model::{CaseLabel, Category, Cause, Points};
use crate::rubric::Rubric;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Floor {
    least: Points,
}

impl CriterionKind for Floor {
    const PHASE: Phase = Phase::Floor;

    fn all_in(rubric: &Rubric, _: &[CaseLabel]) -> Vec<Self> {
        let rule = rubric.findings.get(Cause::OneChangeAway.name());
        rule.and_then(|rule| {
            Some(Self {
                least: rule.floor.clone()?,
            })
        })
        .into_iter()
        .collect_vec()
    }

    fn apply(&self, evidence: &Evidence, tally: &mut Tally) {
        let name = Cause::OneChangeAway.name();
        // The change mends the output. It does not undo a broken rule.
        let breaks_rule = evidence
            .findings
            .iter()
            .any(|found| found.category() == Category::Rule);
        // It gives no more than passing every case would have.
        let least = self
            .least
            .clone()
            .min(tally.total.clone() + tally.lost_in_cases.clone());
        if evidence.has_finding(name) && !breaks_rule && tally.total < least {
            let reason = format!(
                "One small change gets every value right, so the rubric gives at least {least}."
            );
            tally.change(name, &(least - tally.total.clone()), &reason);
        }
    }
}
