//! The tests in a TA's file, as cases.

use super::files::Draft;
use super::staff::Staff;
use crate::c::harness::HarnessFile;
use crate::compare::unit;
use crate::error::{Error, Result};
use crate::model::{Case, Harness, Input, Verdict};
use crate::run::Repeat;
use crate::text::escape;

pub fn drafts(harness: &HarnessFile) -> Vec<Draft> {
    let drafts = harness.tests.iter().map(|test| {
        let input = Input {
            harness: Some(Harness {
                file: harness.file.name.clone(),
                test: Some(test.function.clone()),
            }),
            ..Input::default()
        };
        let mut draft = Draft::generated(Case {
            name: test.name.clone(),
            input,
            ..Case::default()
        });
        draft.description = test.description.clone();
        draft
    });
    drafts.collect()
}

/// A test that the reference fails is as likely to be wrong as the reference.
pub fn ensure_reference_passes(staff: &Staff, case: &Case) -> Result<()> {
    let Some(solution) = staff.solution() else {
        return Ok(());
    };
    let run = solution.run(&case.input, staff.runner.limits_for(case), Repeat::First)?;
    if unit::verdict(case, &run) == Some(Verdict::Pass) {
        return Ok(());
    }
    let details = [
        vec![unit::reason(&run)],
        unit::hints(staff.rubric, case, &run),
    ]
    .concat();
    Err(Error::input(format!(
        "the reference fails the unit test {}, so nobody was marked. A student would be told:\n  \
         {}",
        case.name,
        Vec::from_iter(details.iter().map(escape)).join("\n  ")
    )))
}
