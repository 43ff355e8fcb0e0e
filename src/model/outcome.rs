//! How one case went, whichever driver ran it.

use super::{Digest, Example, Exhibit, Points, Verdict};

/// What a case is worth, and who may see it.
#[derive(Debug, Clone)]
pub struct Stake {
    pub name: String,
    pub group: String,
    pub hidden: bool,
    pub points: Points,
}

#[derive(Debug, Clone)]
pub struct CaseOutcome {
    pub stake: Stake,
    pub verdict: Verdict,
    /// Of the case's points.
    pub share: Points,
    /// Whether the format is off, whatever the values are.
    pub slipped: bool,
    /// Holds nothing of the case: a student may read it for a hidden one.
    pub reason: String,
    pub exhibit: Option<Exhibit>,
    pub example: Option<Example>,
    /// Equal for programs that went wrong in the same way here.
    pub signature: Digest,
}

impl CaseOutcome {
    /// With all of the points for a pass, and otherwise none.
    pub fn new(stake: &Stake, verdict: Verdict, reason: impl Into<String>) -> Self {
        Self {
            stake: stake.clone(),
            verdict,
            share: if verdict == Verdict::Pass {
                Points::one()
            } else {
                Points::zero()
            },
            slipped: false,
            reason: reason.into(),
            exhibit: None,
            example: None,
            signature: Digest::of(&verdict),
        }
    }

    pub fn points(&self) -> Points {
        self.stake.points.clone() * self.share.clone()
    }

    /// Whether more than the format is wrong.
    pub fn is_wrong(&self) -> bool {
        !matches!(self.verdict, Verdict::Pass | Verdict::WrongFormat)
    }
}
