//! All that earns or costs a program marks. A new kind is a file here, and a line in the list.

mod case_set;
mod clean_build;
mod finding_cost;
mod floor;
mod kind;
mod manual;

use serde::{Deserialize, Serialize};

use self::clean_build::CleanBuild;
use self::finding_cost::{Cap, Deduction};
use self::floor::Floor;
use self::kind::CriterionKind;
use self::manual::Manual;
use super::tally::Tally;
use crate::model::CaseLabel;
use crate::rubric::Rubric;

pub use self::case_set::CaseSet;
pub use self::kind::{Evidence, MaxPoints, Phase};

macro_rules! criteria {
    ($($kind:ident,)*) => {
        #[derive(Debug, Clone, Serialize, Deserialize)]
        #[serde(rename_all = "kebab-case")]
        pub enum Criterion { $($kind($kind)),* }

        impl Criterion {
            pub fn all_in(rubric: &Rubric, cases: &[CaseLabel]) -> Vec<Self> {
                let mut all = Vec::new();
                $(all.extend($kind::all_in(rubric, cases).into_iter().map(Self::$kind));)*
                all
            }

            pub fn phase(&self) -> Phase {
                match self { $(Self::$kind(_) => $kind::PHASE),* }
            }

            pub fn needs_a_run(&self) -> bool {
                self.phase() != Phase::ByHand
            }

            pub fn worth(&self) -> MaxPoints {
                match self { $(Self::$kind(criterion) => criterion.worth()),* }
            }

            pub fn apply(&self, evidence: &Evidence, tally: &mut Tally) {
                match self { $(Self::$kind(criterion) => criterion.apply(evidence, tally)),* }
            }
        }
    };
}

// Within a phase, they apply in this order.
criteria! {
    CleanBuild,
    CaseSet,
    Manual,
    Deduction,
    Cap,
    Floor,
}
