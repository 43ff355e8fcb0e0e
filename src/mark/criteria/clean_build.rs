//! Points for a build without warnings.

use std::collections::BTreeSet;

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
        // A header's warning comes once for each source that includes it.
        let warnings = (diagnostics.filter(|found| self.counts(found)))
            .map(|found| (&found.location, &found.message));
        let (earned, reason) = match warnings.collect::<BTreeSet<_>>().len() {
            0 => (self.points.clone(), String::new()),
            count => (
                Points::zero(),
                format!("The compiler gave {}.", plural(count, "warning")),
            ),
        };
        tally.earn("Build without warnings", earned, &self.points, reason);
    }
}
