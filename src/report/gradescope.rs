//! What a student and the staff see of one mark on Gradescope.

use super::safe;
use super::view::ReportView;
use super::words::in_words;
use crate::error::Error;
use crate::intake::lms::gradescope::{Page, Test, UploadMark, Visibility};
use crate::model::{
    CaseReport, Category, Located, Marksheet, Origin, Report, Reveal, Score, Verdict,
};

/// Until marks are published a student sees only the public cases, and `notes`, which are about
/// the files. A student who is not graded has no score.
pub fn page(sheet: &Marksheet, notes: &[String]) -> Page {
    let own_report = ReportView::for_student(&sheet.report, Reveal::None).text();
    let full_report = ReportView::for_ta(sheet).text();
    let score = sheet.result.score;
    let marked = sheet.report.cases.iter().filter(|_| score.is_some());
    let mut tests: Vec<_> = marked.map(test).collect();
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
        output: ReportView::for_student(&public_part(&sheet.report, notes), Reveal::None).text(),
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

/// Students never see the test of a hidden case.
fn test(case: &CaseReport) -> Test {
    let output = format!(
        "{}. {}",
        in_words(case.verdict),
        safe::prose(case.reason.for_staff())
    );
    Test {
        name: safe::name(case.name.for_staff()),
        output: output.trim_end().to_owned(),
        visibility: match case.origin {
            Origin::Hidden => Visibility::Hidden,
            Origin::Public => Visibility::Visible,
        },
        mark: Some(UploadMark {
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

/// The report without the hidden cases, or anything that tells how they went.
fn public_part(report: &Report, notes: &[String]) -> Report {
    let cases = report.cases.iter().filter(|it| it.origin == Origin::Public);
    // A remark, such as that one change mends it, is about every case.
    let findings = (report.findings.iter())
        .filter(|it| it.origin == Origin::Public && it.category() != Category::Remark);
    let not_final = "This is not your final mark: the hidden cases count too.".to_owned();
    Report {
        title: format!("{}, public cases", report.title),
        id: report.id.clone(),
        name: report.name.clone(),
        score: Some(Score(cases.clone().map(|case| case.score.0).sum())),
        max_score: Score(
            cases
                .clone()
                .filter(|it| !it.extra)
                .map(|it| it.max_score.0)
                .sum(),
        ),
        notes: [notes, &[not_final]].concat(),
        findings: findings.cloned().collect(),
        located: report
            .located
            .iter()
            .map(Located::without_hidden_cases)
            .collect(),
        sources: report.sources.clone(),
        build: report.build.clone(),
        cases: cases.cloned().collect(),
        ..Report::default()
    }
}
