//! Whether tests that were generated earlier are this lab's, and fit it as it is now.

use std::path::Path;

use super::files::{FoundCase, MANIFEST};
use super::generate::generated_sets;
use super::manifest::TestsManifest;
use crate::error::{Result, bail};
use crate::model::Origin;
use crate::rubric::{Recipe, Rubric};

/// Gives a remark if they still fit a rubric that has changed. A case that the TA added, under a
/// name of their own, need not fit a pattern.
pub fn ensure_tests_belong(
    rubric: &Rubric,
    folder: &Path,
    tests: &[FoundCase],
) -> Result<Option<String>> {
    let Some(manifest) = TestsManifest::of(folder) else {
        return Ok(None);
    };
    let shown = folder.display();
    let fix = format!(
        "Remove {shown} and have new ones generated. To keep them all the same, remove only its {MANIFEST}."
    );
    if !manifest.is_outdated(rubric) {
        return Ok(None);
    }
    if manifest.lab != rubric.name {
        bail!(
            "the tests in {shown} were generated for the lab \"{}\", and this is \"{}\". {fix}",
            manifest.lab,
            rubric.name
        );
    }
    let sets = generated_sets(rubric, Origin::Hidden);
    for test in tests {
        let own = test
            .case
            .name
            .rsplit_once('-')
            .filter(|(_, number)| number.parse::<u32>().is_ok());
        let Some((set, recipe)) = sets
            .iter()
            .find(|(set, _)| own.is_some_and(|(name, _)| name == set.name))
        else {
            continue;
        };
        let given = &test.case.input;
        let problem = match recipe {
            Recipe::Pattern { input, args, .. } => {
                let main = String::from_utf8_lossy(given.main(rubric.run.input.as_deref()));
                let quoted =
                    shlex::try_join(given.args.iter().map(String::as_str)).unwrap_or_default();
                let mut lines =
                    [given.args.join(" ") + "\n", quoted + "\n", String::new()].into_iter();
                // Quotes and spacing are gone from stored arguments, so only plain ones can be told.
                let args_fit = lines.any(|line| args.read(&line).is_some())
                    || given.args.iter().any(|it| it.contains(' '));
                (input.read(&main).is_none() || !args_fit)
                    .then_some("does not fit the pattern that")
            }
            Recipe::Program { generator, .. } => {
                (!manifest.came_from(generator)).then_some("may not be from the generator that")
            }
            Recipe::BuiltIn => None,
        };
        if let Some(problem) = problem {
            bail!(
                "{} {problem} \"{}\" has now. The hidden tests are from before the rubric changed. {fix}",
                test.path.display(),
                set.name
            );
        }
    }
    Ok(Some(format!(
        "The hidden tests in {shown} are from before the rubric changed, and still fit it. Remove them to have new ones generated."
    )))
}
