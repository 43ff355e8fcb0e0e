//! What examining needs from a way of exercising programs: batch runs, or games.

use super::locate::Query;
use crate::error::Result;
use crate::model::{CaseLabel, CaseOutcome, Digest, Finding, Located, Refusal};
use crate::run::{Program, StandIn};

/// What a driver found out about a program.
pub struct DriverEvidence<'p> {
    /// One for each of the driver's cases, in order.
    pub cases: Vec<CaseOutcome>,
    /// In the order of a report.
    pub findings: Vec<Finding>,
    /// What the sandbox denied it where it failed.
    pub refusals: Vec<Refusal>,
    /// If one was built on the way, and did as the marked build did.
    pub stand_in: Option<StandIn<'p>>,
}

pub trait Driver: Sync {
    /// Set by set.
    fn labels(&self) -> Vec<CaseLabel>;

    /// For a program that built. An error makes the student `not-graded`.
    fn exercise<'p>(&self, program: &Program<'p>) -> Result<DriverEvidence<'p>>;

    /// How the cases go for a program that built, with no second run and no findings. Empty if
    /// a program cannot earn anything by doing nothing.
    fn glance(&self, _: &Program) -> Result<Vec<CaseOutcome>> {
        Ok(Vec::new())
    }

    /// Where a program is wrong, given how its cases went, if this driver can tell.
    fn locate(&self, _: &Program, _: Query) -> Result<Located> {
        Ok(Located::default())
    }

    /// Changes when any case does.
    fn digest(&self) -> Digest;

    /// What the TA should know about the cases.
    fn warnings(&self) -> Vec<String>;

    /// What the class page says about the lab.
    fn notes(&self) -> Vec<String>;
}
