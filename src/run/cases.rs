//! Running a program on many cases, without letting an endless loop cost the full limit on each.

use std::sync::Arc;

use super::{Program, Repeat, Runner};
use crate::error::Result;
use crate::model::{Case, Ending, Limits, Run};

/// After this many time-outs, a program has a fifth of the time for each further case. So it is with output.
pub const TIMEOUTS_IN_FULL: usize = 2;
/// After this many in a row, the rest are skipped.
const MOST_TIMEOUTS: usize = 12;

impl Runner {
    /// A run for each case, or `None` for one that was skipped.
    pub fn run_all<'c>(
        &self,
        program: &Program,
        cases: impl Iterator<Item = &'c Case>,
    ) -> Result<Vec<Option<Arc<Run>>>> {
        let (mut timeouts, mut floods, mut in_a_row) = (0, 0, 0);
        let run = |case: &Case| {
            if in_a_row >= MOST_TIMEOUTS {
                return Ok(None);
            }
            let mut limits = self.limits_for(case);
            if timeouts >= TIMEOUTS_IN_FULL {
                limits.time /= 5;
            }
            if floods >= TIMEOUTS_IN_FULL {
                limits.output = (limits.output / 5).max(room_for_answer(case));
            }
            let run = program.run(&case.input, limits, Repeat::First)?;
            timeouts += usize::from(run.ending.is_timeout());
            floods += usize::from(run.ending == Ending::OutputLimit);
            in_a_row = if run.ending.is_timeout() {
                in_a_row + 1
            } else {
                0
            };
            Ok(Some(run))
        };
        cases.map(run).collect()
    }

    /// The rubric's limits, with room for the case's own answer.
    pub fn limits_for(&self, case: &Case) -> Limits {
        let needed = room_for_answer(case);
        let limits = self.rules.limits;
        Limits {
            output: limits.output.max(needed),
            disk: limits.disk.max(needed),
            ..limits
        }
    }
}

fn room_for_answer(case: &Case) -> u64 {
    let files: usize = case
        .expected
        .files
        .iter()
        .map(|file| file.bytes.len())
        .sum();
    2 * (files + case.expected.stdout.len()) as u64
}
