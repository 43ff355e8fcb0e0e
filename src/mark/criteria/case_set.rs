//! The points for one set of cases.

use serde::{Deserialize, Serialize};

use super::kind::{CriterionKind, Evidence, MaxPoints, Phase};
use crate::mark::tally::Tally;
use crate::model::{CaseLabel, Points};
use crate::rubric::Rubric;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct CaseSet {
    pub name: String,
    pub cases: Vec<CaseLabel>,
    /// For the average case.
    points: Points,
    pub extra: bool,
}

impl CaseSet {
    pub fn points_for(&self, case: &CaseLabel) -> Points {
        let Some(weight) = &case.weight else {
            return self.points.clone();
        };
        self.total() * weight.clone() / self.cases.iter().filter_map(|it| it.weight.clone()).sum()
    }

    fn total(&self) -> Points {
        self.points.clone() * Points::whole(self.cases.len() as i64)
    }
}

impl CriterionKind for CaseSet {
    const PHASE: Phase = Phase::Earn;

    fn all_in(rubric: &Rubric, cases: &[CaseLabel]) -> Vec<Self> {
        let share = equal_share(rubric, cases);
        let sets = cases.chunk_by(|a, b| a.set == b.set).map(|cases| {
            let rules = rubric.set_named(&cases[0].set);
            let own = rules.and_then(|rules| rules.points.clone());
            Self {
                name: cases[0].set.clone(),
                cases: cases.to_vec(),
                points: own.map_or(share.clone(), |own| own * Points::ratio(1, cases.len())),
                extra: rules.is_some_and(|rules| rules.extra),
            }
        });
        sets.collect()
    }

    fn worth(&self) -> MaxPoints {
        match self.extra {
            true => MaxPoints::Extra(self.total()),
            false => MaxPoints::Points(self.total()),
        }
    }

    fn apply(&self, evidence: &Evidence, tally: &mut Tally) {
        let all = evidence.cases.iter();
        let cases: Vec<_> = all
            .filter(|case| case.outcome.label.set == self.name)
            .collect();
        let failed = cases.iter().filter(|case| !case.outcome.passed()).count();
        let reason = match (failed, cases.len()) {
            (0, _) => String::new(),
            (_, 1) => "The case did not pass.".to_owned(),
            (_, all) => format!("{failed} of {all} cases did not pass."),
        };
        let kind = if self.extra { "Extra credit" } else { "Cases" };
        let label = format!("{kind}: {}", self.name);
        let earned = cases
            .iter()
            .map(|case| case.share.clone() * self.points_for(&case.outcome.label));
        let earned: Points = earned.sum();
        tally.lost_in_cases = tally.lost_in_cases.clone() + self.total() - earned.clone();
        tally.earn(&label, earned, &self.total(), reason);
    }
}

/// What a case is worth in a set without points of its own.
fn equal_share(rubric: &Rubric, cases: &[CaseLabel]) -> Points {
    if rubric.shares_with_withheld() {
        return Points::one();
    }
    let regular = rubric.sets().iter().filter(|set| !set.extra);
    let given: Points = regular.filter_map(|set| set.points.clone()).sum();
    let sharing = cases.iter().filter(|case| rubric.takes_a_share(case));
    (rubric.points_for_cases() - given) * Points::ratio(1, sharing.count())
}
