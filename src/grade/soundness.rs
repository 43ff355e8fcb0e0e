//! Whether a lab gives the marks that are known beforehand.

use itertools::Itertools;

use crate::error::{Result, bail};
use crate::mark::{PartScheme, mark_automatically};
use crate::model::{Examination, LabRecord, MarkItem, Points, Score};
use crate::rubric::Rubric;
use crate::text::some_of;

/// The reference has to get full marks, and a program that does nothing less than half.
pub fn ensure_sound(rubric: &Rubric, lab: &LabRecord) -> Result<()> {
    let scheme = PartScheme::new(rubric, &lab.cases, false);
    let path = rubric.path.display();
    if let Some(reference) = &lab.reference {
        let items = mark_automatically(reference, &scheme);
        let losses = items
            .iter()
            .filter(|it| it.score < it.max_score.unwrap_or(Score(0)));
        let losses = losses.map(|MarkItem { label, reason, .. }| format!("{label}: {reason}"));
        let faults = reference
            .failure
            .clone()
            .map_or_else(|| losses.collect_vec(), |why| vec![why]);
        if !faults.is_empty() {
            bail!(
                "the reference of {path} would not get full marks as a student's program, so nobody was marked.\n  {}\nMend the reference, or the rubric.",
                faults.into_iter().chain(details(reference)).join("\n  ")
            );
        }
    }
    let worth = scheme
        .case_sets()
        .flat_map(|set| set.cases.iter().map(|case| set.points_for(case)))
        .collect_vec()
        .into_iter();
    let earned =
        (worth.clone().zip(&lab.idle)).map(|(points, case)| points * scheme.costs.share(case));
    let (earned, most): (Points, Points) = (earned.sum(), worth.sum());
    if earned > most.clone() * Points::ratio(1, 2) {
        let cases = lab
            .idle
            .iter()
            .filter(|it| !scheme.costs.share(it).is_zero());
        bail!(
            "a program that does nothing gets {earned} of {most} from the cases of {path} ({}), so nobody was marked.\nCheck their expected output and [compare], or add cases that need an answer.",
            some_of(cases.map(|it| &it.label.name).collect_vec().iter(), 5)
        );
    }
    Ok(())
}

fn details(reference: &Examination) -> impl Iterator<Item = String> {
    let warnings = reference.build.iter().flat_map(|build| &build.diagnostics);
    let warnings = warnings.map(|it| (&it.location, it.message.as_str()));
    let findings = reference
        .findings
        .iter()
        .map(|it| (&it.location, it.advice.for_staff()));
    let said = findings.chain(warnings).map(|(place, words)| match place {
        Some(at) => format!("{}:{}: {words}", at.file, at.line),
        None => words.to_owned(),
    });
    let failed = reference.cases.iter().filter(|it| !it.passed());
    let failed = failed.map(|it| format!("{}: {}", it.label.name, it.reason.for_staff()));
    failed.take(3).chain(said.take(5))
}
