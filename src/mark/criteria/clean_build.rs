//! Points for a build without warnings.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::kind::{CriterionKind, Evidence, MaxPoints, Phase};
use crate::mark::tally::Tally;
use crate::model::{CaseLabel, Diagnostic, Points, Severity};
use crate::rubric::Rubric;
use crate::text::plural;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct CleanBuild {
    points: Points,
    /// A warning in one of the TA's files is not the student's.
    provided: Vec<String>,
}

impl CleanBuild {
    fn counts(&self, diagnostic: &Diagnostic) -> bool {
        let place = diagnostic.location.as_ref();
        diagnostic.severity == Severity::Warning
            && !place.is_some_and(|place| self.provided.contains(&place.file))
    }
}

impl CriterionKind for CleanBuild {
    const PHASE: Phase = Phase::Earn;

    fn all_in(rubric: &Rubric, _: &[CaseLabel]) -> Vec<Self> {
        let criterion = Self {
            points: rubric.marks.no_warnings.clone(),
            provided: rubric.provided_names(),
        };
        (!criterion.points.is_zero())
            .then_some(criterion)
            .into_iter()
            .collect_vec()
    }

    fn worth(&self) -> MaxPoints {
        MaxPoints::Points(self.points.clone())
    }

    fn apply(&self, evidence: &Evidence, tally: &mut Tally) {
        let diagnostics = evidence.build.iter().flat_map(|build| &build.diagnostics);
        let (earned, reason) = match diagnostics.filter(|found| self.counts(found)).count() {
            0 => (self.points.clone(), String::new()),
            count => (
                Points::zero(),
                format!("The compiler gave {}.", plural(count, "warning")),
            ),
        };
        tally.earn("Build without warnings", earned, &self.points, reason);
    }
}
