//! What a student and the staff see of one mark on Gradescope.

use super::safe;
use super::view::View;
use super::words::in_words;
use crate::error::Error;
use crate::intake::lms::gradescope::{Mark, Page, Test, Visibility};
use crate::model::{
    CaseDetail, CaseResult, Category, Finding, Located, Marksheet, Reveal, Score, StudentResult,
    Verdict,
};

/// Until marks are published a student sees only the public cases, and `notes`, which are about
/// the files. A student who is not graded has no score.
pub fn page(sheet: &Marksheet, notes: &[String]) -> Page {
    let own_report = View::for_student(sheet, Reveal::None).text();
    let full_report = View::for_ta(sheet).text();
    let score = sheet.result.score;
    let cases = sheet.result.cases.iter().zip(&sheet.cases);
    let marked = cases.filter(|_| score.is_some());
    let mut tests: Vec<_> = marked.map(|(case, about)| test(case, about)).collect();
    if tests.iter().all(|it| it.visibility == Visibility::Visible) {
        return Page {
            score,
            output: own_report,
            tests,
            for_staff: Some(full_report),
        };
    }
    tests.push(text("Report", own_report, Visibility::AfterPublished));
    tests.push(text("Report for staff", full_report, Visibility::Hidden));
    Page {
        score,
        output: View::for_student(&public_part(sheet, notes), Reveal::None).text(),
        tests,
        for_staff: None,
    }
}

/// With no score. The cause may quote a hidden case, so it is for staff.
pub fn failure(error: &Error) -> Page {
    let output = "The grader could not run, so there is no mark. That is not a zero: tell your TA.";
    Page {
        score: None,
        output: output.to_owned(),
        tests: Vec::new(),
        for_staff: Some(error.to_string()),
    }
}

fn test(case: &CaseResult, about: &CaseDetail) -> Test {
    let output = format!("{}. {}", in_words(case.verdict), safe::prose(&about.reason));
    Test {
        name: safe::name(&case.name),
        output: output.trim_end().to_owned(),
        visibility: match case.hidden {
            true => Visibility::Hidden,
            false => Visibility::Visible,
        },
        mark: Some(Mark {
            score: case.score,
            max_score: case.max_score,
            has_passed: case.verdict == Verdict::Pass,
        }),
    }
}

fn text(name: &str, output: String, visibility: Visibility) -> Test {
    Test {
        name: name.to_owned(),
        output,
        visibility,
        mark: None,
    }
}

/// The mark without the hidden cases, or anything that tells how they went. Each field is named,
/// so that a new one is not passed on unseen.
fn public_part(sheet: &Marksheet, notes: &[String]) -> Marksheet {
    let all = sheet.result.cases.iter().cloned().zip(sheet.cases.clone());
    let (results, cases): (Vec<_>, Vec<_>) = all.filter(|(case, _)| !case.hidden).unzip();
    let findings = sheet.findings.iter();
    let findings = findings.filter(|finding| is_public(finding, &sheet.result.cases));
    let counted = results.iter().filter(|case| !case.extra);
    let not_final = "This is not your final mark: the hidden cases count too.".to_owned();
    Marksheet {
        title: format!("{}, public cases", sheet.title),
        max_score: Score(counted.map(|case| case.max_score.0).sum()),
        result: StudentResult {
            score: Some(Score(results.iter().map(|case| case.score.0).sum())),
            cases: results,
            ..sheet.result.clone()
        },
        group: None,
        items: Vec::new(),
        comments: Vec::new(),
        notes: [notes, &[not_final]].concat(),
        findings: findings.cloned().collect(),
        located: sheet
            .located
            .iter()
            .map(Located::without_hidden_cases)
            .collect(),
        sources: sheet.sources.clone(),
        build: sheet.build.clone(),
        cases,
    }
}

/// Whether the source, the build or a public case shows it.
fn is_public(finding: &Finding, cases: &[CaseResult]) -> bool {
    // A remark, such as that one change mends it, is about every case.
    finding.category() != Category::Remark
        && (finding.cases.is_empty() || finding.cases.iter().any(|it| names_public_case(it, cases)))
}

/// Two sets may each have a case of one name. The public one then shows something only by failing.
fn names_public_case(name: &str, cases: &[CaseResult]) -> bool {
    let mut namesakes = cases.iter().filter(|case| case.name == name);
    let has_hidden = namesakes.clone().any(|case| case.hidden);
    namesakes.any(|case| !case.hidden && (!has_hidden || case.verdict != Verdict::Pass))
}
