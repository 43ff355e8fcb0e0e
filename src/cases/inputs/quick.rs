//! The reference's answers from trials, for the many inputs that a search tries and never shows.

use crate::build::Variant;
use crate::error::{Result, if_possible};
use crate::model::{Case, Ending, Expected, Input, Run};
use crate::run::{Program, StandIn};

/// Between them, the two builds show an overflow and a use of memory that was never set.
pub struct QuickReference<'a> {
    trapping: StandIn<'a>,
    zeroed: StandIn<'a>,
}

impl<'a> QuickReference<'a> {
    /// `None` unless its trials give the answers of these cases, which come from real runs.
    pub fn of(solution: &Program<'a>, known: &[Case]) -> Result<Option<Self>> {
        let Some(first) = known.first() else {
            return Ok(None);
        };
        let harness = first.input.harness.as_ref().map(|it| it.file.as_str());
        let build = |variant| Ok(if_possible(StandIn::of(solution, variant, harness))?.ok());
        let built: [Result<_>; 2] = [Variant::TrappingMutants, Variant::Screening].map(build);
        let [trapping, zeroed] = built;
        let (Some(trapping), Some(zeroed)) = (trapping?, zeroed?) else {
            return Ok(None);
        };
        let quick = Self { trapping, zeroed };
        for case in known {
            let answer = quick.answer(&case.input)?;
            if answer.is_some_and(|it| Expected::from(&it) != case.expected) {
                return Ok(None);
            }
        }
        Ok(Some(quick))
    }

    /// `None` where anything is amiss, which real runs then look into.
    pub fn answer(&self, input: &Input) -> Result<Option<Run>> {
        let run = self.trapping.run(input)?;
        let Some(run) = run.filter(|it| it.ending == Ending::Exited(0)) else {
            return Ok(None);
        };
        let zeroed = self.zeroed.run(input)?;
        Ok(zeroed.filter(|it| it.behaves_like(&run)).map(|_| run))
    }
}
