//! One student's mark: the assessment, then lateness, then the TA's word.

use jiff::Span;

use crate::compare::findings;
use crate::error::Result;
use crate::examine::{Assessment, Assessor};
use crate::intake::Submission;
use crate::mark::lateness;
use crate::model::CaseOutcome;
use crate::model::*;
use crate::rubric::{LateRules, Override, Overrides};
use crate::text::{escape, plural, shorten};

/// `earlier` is the student's result from the run before, which dates the overrides.
pub fn mark(
    assessor: &Assessor,
    submission: &Submission,
    overrides: &Overrides,
    earlier: Option<&StudentResult>,
) -> Result<Detail> {
    let Assessment {
        mut status,
        mut tally,
        cases,
        findings,
        build,
        sources,
        would_score,
        failure,
    } = assessor.assess(&submission.work)?;
    let (rubric, mut notes, mut attention) = (
        assessor.rubric,
        submission.notes.clone(),
        submission.attention.clone(),
    );
    let handed_in = submission.work.sources();
    let source_digest = handed_in.map(|sources| sources.digest().to_string());
    let group = findings::group(status, &findings, &cases);
    let entries: Vec<_> = overrides
        .entries
        .iter()
        .filter(|entry| entry.applies_to(&submission.id, group.as_deref()))
        .collect();

    let late_days = late_days(&rubric.late, submission, &entries, &mut attention);
    if status == Status::Graded {
        tally.late(late_days, &rubric.late.points_per_day);
    }
    if status == Status::NotGraded && entries.iter().any(|entry| entry.score.is_some()) {
        status = Status::Graded;
    }
    entries
        .iter()
        .filter(|_| status != Status::NotGraded)
        .for_each(|entry| tally.apply(entry));
    let applied: Vec<_> = entries
        .iter()
        .flat_map(|entry| record(entry, source_digest.as_ref(), earlier))
        .collect();
    // A change of marks has its own line among the items.
    for entry in &entries {
        notes.extend(
            entry
                .comment
                .iter()
                .map(|comment| format!("From the TA: {comment}")),
        );
        notes.extend(
            concessions(entry).map(|effect| format!("From the TA: {effect}. {}", entry.reason)),
        );
    }
    for stale in applied
        .iter()
        .filter(|entry| entry.written_for != source_digest)
    {
        attention.push(format!(
            "Has resubmitted since this override was written: {} ({})",
            stale.effect, stale.reason
        ));
    }
    if let Some(why) = failure.filter(|_| status == Status::NotGraded) {
        attention.push(why);
        notes.push(
            "This submission has no mark yet: a TA has to look at it. That is not a zero."
                .to_owned(),
        );
    }

    if group
        .as_ref()
        .is_some_and(|group| group.starts_with(findings::BY_OUTPUT))
        && !findings.is_empty()
    {
        notes.push(
            "Some of your answers are wrong, for a reason that labgrade cannot name. Look at those first."
                .to_owned(),
        );
    }

    let example = example(build.as_ref(), &cases);
    let (results, cases) = cases.into_iter().map(split).unzip();
    let result = StudentResult {
        id: submission.id.clone(),
        name: submission.name.clone(),
        status,
        score: (status != Status::NotGraded).then(|| tally.total.rounded()),
        late_days,
        findings: findings
            .iter()
            .map(|finding| finding.name.clone())
            .collect(),
        group,
        cases: results,
        would_score: would_score.map(|points| points.rounded()),
        files: handed_in.map(|sources| sources.paths()).unwrap_or_default(),
        source_digest,
        lms: submission.lms.clone(),
        attention,
        overrides: applied,
        example,
    };
    let (title, max_score) = (rubric.title.clone(), assessor.full_marks().rounded());
    Ok(Detail {
        title,
        max_score,
        result,
        items: tally.items,
        notes,
        findings,
        sources,
        build,
        cases,
    })
}

fn late_days(
    rules: &LateRules,
    submission: &Submission,
    entries: &[&Override],
    attention: &mut Vec<String>,
) -> u32 {
    let extension = entries
        .iter()
        .rev()
        .find_map(|entry| entry.extension_days)
        .unwrap_or(0);
    let deadline = rules
        .deadline
        .as_ref()
        .map(|deadline| deadline.saturating_add(Span::new().days(extension)));
    if submission.handed_in == HandedIn::MarkedLate
        && !entries
            .iter()
            .any(|entry| entry.student.is_some() && !entry.reason.is_empty())
    {
        attention.push(
            "The download marks this as late but gives no time, so nothing was taken off."
                .to_owned(),
        );
    }
    deadline
        .and_then(|deadline| lateness::late_days(&submission.handed_in, &deadline, rules.grace))
        .unwrap_or(0)
}

/// What an override grants, apart from marks.
fn concessions(entry: &Override) -> impl Iterator<Item = String> {
    let accepted =
        (!entry.files.is_empty()).then(|| format!("accepted {}", entry.files.join(", ")));
    accepted.into_iter().chain(
        entry
            .extension_days
            .map(|days| format!("an extension of {}", plural(days as usize, "day"))),
    )
}

fn record(
    entry: &Override,
    source: Option<&String>,
    earlier: Option<&StudentResult>,
) -> Vec<AppliedOverride> {
    let signed = |points: &Points| {
        format!(
            "{}{points} marks",
            if *points < Points::zero() { "" } else { "+" }
        )
    };
    let marks = entry.adjust.iter().map(signed).chain(
        entry
            .score
            .iter()
            .map(|score| format!("mark set to {score}")),
    );
    let changes = concessions(entry)
        .chain(marks)
        .map(|effect| (effect, entry.reason.clone()));
    let applied = |(effect, reason): (String, String)| {
        // A new override was written about the work that the TA last saw.
        let written_for = earlier.map_or(source.cloned(), |earlier| {
            let same = earlier
                .overrides
                .iter()
                .find(|old| old.effect == effect && old.reason == reason);
            same.map_or(earlier.source_digest.clone().or(source.cloned()), |old| {
                old.written_for.clone()
            })
        });
        // Choosing a file changes the source by itself, and an extension expects a resubmission.
        let is_new =
            earlier.is_none_or(|earlier| earlier.overrides.iter().all(|old| old.effect != effect));
        let follows_source = entry.extension_days.is_some()
            || (is_new && (!entry.files.is_empty() || entry.group.is_some()));
        AppliedOverride {
            written_for: if follows_source {
                source.cloned()
            } else {
                written_for
            },
            effect,
            reason,
        }
    };
    changes
        .chain(
            entry
                .comment
                .clone()
                .map(|comment| ("comment".to_owned(), comment)),
        )
        .map(applied)
        .collect()
}

fn example(build: Option<&Build>, cases: &[CaseOutcome]) -> Option<Example> {
    let error = build
        .filter(|build| !build.succeeded)
        .and_then(|build| build.diagnostics.iter().min_by_key(|d| d.severity));
    let from_build = error.map(|error| {
        let place = error
            .location
            .as_ref()
            .map_or(String::new(), |at| format!("{}:{}: ", at.file, at.line));
        Example {
            place: shorten(&escape(place + &error.message), 200),
            expected: None,
            actual: None,
        }
    });
    from_build.or_else(|| {
        cases
            .iter()
            .filter(|case| case.example.is_some())
            .min_by_key(|case| !case.is_wrong())?
            .example
            .clone()
    })
}

fn split(case: CaseOutcome) -> (CaseResult, CaseDetail) {
    let (score, max_score) = (case.points().rounded(), case.stake.points.rounded());
    let result = CaseResult {
        name: case.stake.name,
        hidden: case.stake.hidden,
        verdict: case.verdict,
        score,
        max_score,
    };
    (
        result,
        CaseDetail {
            reason: case.reason,
            exhibit: case.exhibit,
        },
    )
}
