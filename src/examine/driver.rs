//! What the pipeline needs from a way of exercising programs: batch runs, or games.

use crate::error::Result;
use crate::model::CaseOutcome;
use crate::model::Stake;
use crate::model::{Digest, Finding};
use crate::run::Program;

pub struct Examination {
    /// One for each stake, in order.
    pub cases: Vec<CaseOutcome>,
    /// In the order of a report.
    pub findings: Vec<Finding>,
}

pub trait Driver: Sync {
    /// Group by group.
    fn stakes(&self) -> Vec<Stake>;

    /// For a program that built. An error makes the student `not-graded`.
    fn examine(&self, program: &Program) -> Result<Examination>;

    /// Of the cases.
    fn digest(&self) -> Digest;

    /// What the TA should know about the cases.
    fn warnings(&self) -> Vec<String>;

    /// What the class page says about the lab.
    fn notes(&self) -> Vec<String>;
}
