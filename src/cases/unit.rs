//! The tests in a TA's file, as cases.

use itertools::Itertools;

use super::files::FoundCase;
use super::references::ReferencePrograms;
use crate::c::harness::HarnessFile;
use crate::compare::unit;
use crate::error::{Error, Result};
use crate::model::{Case, Harness, Input, Verdict};
use crate::run::Repeat;
use crate::text::escape;

pub fn drafts(harness: &HarnessFile) -> Vec<FoundCase> {
    let drafts = harness.tests.iter().map(|test| {
        let input = Input {
            harness: Some(Harness {
                file: harness.file.name.clone(),
                test: Some(test.function.clone()),
            }),
            ..Input::default()
        };
        FoundCase::generated(Case {
            name: test.name.clone(),
            description: test.description.clone(),
            input,
            ..Case::default()
        })
    });
    drafts.collect()
}

/// A test that the reference fails is as likely to be wrong as the reference.
pub fn ensure_reference_passes(references: &ReferencePrograms, case: &Case) -> Result<()> {
    let Some(solution) = references.solution() else {
        return Ok(());
    };
    let run = solution.run(
        &case.input,
        references.runner.limits_for(case),
        Repeat::First,
    )?;
    if unit::verdict(case, &run) == Some(Verdict::Pass) {
        return Ok(());
    }
    let details = [
        vec![unit::reason(references.rubric, &run).for_staff().to_owned()],
        unit::hints(references.rubric, case, &run),
    ]
    .concat();
    Err(Error::input(format!(
        "the reference fails the unit test {}, so nobody was marked. A student would be told:\n  \
         {}",
        case.name,
        details.iter().map(escape).join("\n  ")
    )))
}
