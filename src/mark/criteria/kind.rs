//! What each kind of criterion supplies.

use crate::mark::cases::MarkedCase;
use crate::mark::hand::ByHand;
use crate::mark::tally::Tally;
use crate::model::{Build, CaseLabel, Finding, Points};
use crate::rubric::Rubric;

/// The order in which one program's criteria apply. The parts are then added up, and `student`
/// goes on with overrides for a group, lateness, and overrides for the student.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    Earn,
    /// It raises only what the program earned, so it hides no hand mark and no cost.
    Floor,
    /// The only phase for a program that could not be run.
    ByHand,
    Deduct,
    Cap,
}

pub trait CriterionKind: Sized {
    const PHASE: Phase;

    /// Those that the rubric has. `cases` are all of the lab's, set by set.
    fn all_in(rubric: &Rubric, cases: &[CaseLabel]) -> Vec<Self>;

    fn worth(&self) -> MaxPoints {
        MaxPoints::Nothing
    }

    /// Adds its lines to a mark.
    fn apply(&self, evidence: &Evidence, tally: &mut Tally);
}

/// The most that a criterion gives.
pub enum MaxPoints {
    /// It only changes what others gave.
    Nothing,
    /// A part of full marks.
    Points(Points),
    /// On top of full marks.
    Extra(Points),
}

/// What a criterion may look at.
pub struct Evidence<'a> {
    pub build: Option<&'a Build>,
    pub cases: &'a [MarkedCase<'a>],
    pub findings: &'a [Finding],
    pub by_hand: &'a ByHand<'a>,
}

impl<'a> Evidence<'a> {
    pub fn without_a_run(by_hand: &'a ByHand<'a>) -> Self {
        Self {
            build: None,
            cases: &[],
            findings: &[],
            by_hand,
        }
    }

    pub fn has_finding(&self, name: &str) -> bool {
        let mut names = self.findings.iter().map(|finding| finding.name.as_str());
        names.any(|found| found == name)
    }
}
