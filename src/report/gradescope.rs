//! One student's mark as Gradescope's `results.json`.

use serde_json::{Value, json};

use super::{Reveal, View, in_words, safe};
use crate::error::Error;
use crate::model::{CaseResult, Detail, Score, StudentResult, Verdict};

/// Until marks are published a student sees only the public cases. A student who is not graded has no score.
pub fn results(detail: &Detail) -> Value {
    let for_staff = page("Report for staff", &View::for_ta(detail).text(), "hidden");
    let own_report = View::for_student(detail, Reveal::None).text();
    let Some(score) = detail.result.score else {
        return document(&own_report, vec![for_staff]);
    };
    let cases = detail
        .result
        .cases
        .iter()
        .zip(&detail.cases)
        .map(|(case, about)| {
            let output = format!("{}. {}", in_words(case.verdict), safe::prose(&about.reason));
            let mut test = page(
                &safe::name(&case.name),
                output.trim_end(),
                if case.hidden { "hidden" } else { "visible" },
            );
            test["score"] = json!(case.score);
            test["max_score"] = json!(case.max_score);
            test["status"] = json!(if case.verdict == Verdict::Pass {
                "passed"
            } else {
                "failed"
            });
            test
        });
    let tests = cases
        .chain([page("Report", &own_report, "after_published"), for_staff])
        .collect();
    let mut results = document(
        &View::for_student(&public_part(detail), Reveal::None).text(),
        tests,
    );
    results["score"] = json!(score);
    results
}

/// With no score. The cause may quote a hidden case, so it is for staff.
pub fn failure(error: &Error) -> Value {
    let output = "The grader could not run, so there is no mark. That is not a zero: tell your TA.";
    document(
        output,
        vec![page("Why there is no mark", &error.to_string(), "hidden")],
    )
}

fn document(output: &str, tests: Vec<Value>) -> Value {
    // Gradescope's default formats render HTML, which a student's program could print.
    json!({
        "output": output,
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "stdout_visibility": "hidden",
        "tests": tests,
    })
}

fn page(name: &str, output: &str, visibility: &str) -> Value {
    json!({ "name": name, "output": output, "output_format": "text", "visibility": visibility })
}

/// The mark without the hidden cases, or anything that tells how they went.
fn public_part(detail: &Detail) -> Detail {
    if detail.result.cases.iter().all(|case| !case.hidden) {
        return detail.clone();
    }
    let cases = detail
        .result
        .cases
        .iter()
        .cloned()
        .zip(detail.cases.iter().cloned());
    let (results, cases): (Vec<_>, Vec<_>) = cases.filter(|(case, _)| !case.hidden).unzip();
    let sum =
        |marks: fn(&CaseResult) -> Score| Score(results.iter().map(|case| marks(case).0).sum());
    let has_failed = results.iter().any(|case| case.verdict != Verdict::Pass);
    let note = "This is not your final mark: the hidden cases count too.";
    Detail {
        title: format!("{}, public cases", detail.title),
        max_score: sum(|case| case.max_score),
        result: StudentResult {
            score: Some(sum(|case| case.score)),
            cases: results,
            ..detail.result.clone()
        },
        items: Vec::new(),
        notes: detail
            .notes
            .iter()
            .cloned()
            .chain([note.to_owned()])
            .collect(),
        findings: if has_failed {
            detail.findings.clone()
        } else {
            Vec::new()
        },
        cases,
        ..detail.clone()
    }
}
