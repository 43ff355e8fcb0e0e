//! What the rubric takes off for a finding.

use serde::{Deserialize, Serialize};

use super::kind::{CriterionKind, Evidence, Phase};
use crate::mark::tally::Tally;
use crate::model::{CaseLabel, Points};
use crate::rubric::Rubric;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Deduction {
    finding: String,
    points: Points,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Cap {
    finding: String,
    pub most: Points,
}

impl CriterionKind for Deduction {
    const PHASE: Phase = Phase::Deduct;

    fn all_in(rubric: &Rubric, _: &[CaseLabel]) -> Vec<Self> {
        let deductions = rubric.findings.iter().filter_map(|(name, rule)| {
            Some(Self {
                finding: name.clone(),
                points: rule.deduct.clone()?,
            })
        });
        deductions.collect()
    }

    fn apply(&self, evidence: &Evidence, tally: &mut Tally) {
        if evidence.has_finding(&self.finding) {
            let reason = format!("The rubric takes off {} for this.", self.points);
            tally.change(&self.finding, &-self.points.clone(), &reason);
        }
    }
}

impl CriterionKind for Cap {
    const PHASE: Phase = Phase::Cap;

    fn all_in(rubric: &Rubric, _: &[CaseLabel]) -> Vec<Self> {
        let caps = rubric.findings.iter().filter_map(|(name, rule)| {
            Some(Self {
                finding: name.clone(),
                most: rule.cap.clone()?,
            })
        });
        caps.collect()
    }

    fn apply(&self, evidence: &Evidence, tally: &mut Tally) {
        if evidence.has_finding(&self.finding) && self.most < tally.total {
            let reason = format!("With this, the rubric gives at most {}.", self.most);
            let excess = tally.total.clone() - self.most.clone();
            tally.change(&self.finding, &-excess, &reason);
        }
    }
}
