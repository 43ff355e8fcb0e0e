//! Judging a case by what the TA's command reported.

use crate::model::{Case, Ending, Explanation, Points, ReportedTest, ResultsFormat, Run, Verdict};

const LAST_LINES: usize = 8;

/// The case's test, or where no reference has named them, the worst of all. Of two reports on one
/// test the worse counts, since a program's output may have found its way among them.
fn reported<'r>(case: &Case, run: &'r Run) -> Option<&'r ReportedTest> {
    let tests = run.command_report()?.tests.iter();
    match &case.expected.test {
        Some(own) => tests
            .filter(|it| it.key == own.key)
            .min_by_key(|it| &it.score),
        None => tests
            .filter(|it| !it.is_skipped)
            .min_by_key(|it| share_of(it, None)),
    }
}

fn share_of(test: &ReportedTest, full: Option<&Points>) -> Points {
    let full = full
        .or(test.max_score.as_ref())
        .cloned()
        .unwrap_or(Points::one());
    (test.score.clone() / full).min(Points::one())
}

fn goes_by_status(case: &Case) -> bool {
    case.input.command.as_ref().and_then(|it| it.results) == Some(ResultsFormat::Exit)
}

/// `None` for a test that is not reported.
pub fn share(case: &Case, run: &Run) -> Option<Points> {
    Some(share_of(
        reported(case, run)?,
        case.expected.test.as_ref().map(|it| &it.score),
    ))
}

pub fn verdict(case: &Case, run: &Run) -> Verdict {
    let is_cut_short = case.expected.test.is_none() && !run.ending.is_exit();
    match share(case, run).filter(|_| !is_cut_short) {
        Some(share) if share == Points::one() => Verdict::Pass,
        Some(_) => Verdict::WrongAnswer,
        None if goes_by_status(case) && run.ending == Ending::Exited(0) => Verdict::Pass,
        None => run.ending.verdict().unwrap_or(Verdict::WrongAnswer),
    }
}

pub fn reason(case: &Case, run: &Run) -> Explanation {
    let ending = match run.ending {
        Ending::Exited(_) => "ended".to_owned(),
        ending => ending.to_string(),
    };
    Explanation::public(match share(case, run) {
        None if goes_by_status(case) && run.ending.is_exit() => "The lab's test fails.".to_owned(),
        None if goes_by_status(case) => format!("The lab's test {ending}."),
        None => format!("The lab's tests {ending} before they came to this one."),
        Some(share) if share.is_zero() => "The lab's test fails.".to_owned(),
        Some(share) => format!("The lab's test gives {}%.", share.percent()),
    })
}

/// What the test says.
pub fn hints(case: &Case, run: &Run) -> Vec<String> {
    let said = match reported(case, run) {
        Some(test)
            if case
                .expected
                .test
                .as_ref()
                .is_some_and(|own| own.name == test.name) =>
        {
            test.message.clone()
        }
        Some(test) => format!("{}\n{}", test.name, test.message),
        None if goes_by_status(case) => String::from_utf8_lossy(&run.stdout).into_owned(),
        None => String::new(),
    };
    let lines: Vec<_> = said
        .lines()
        .filter(|it| !it.trim().is_empty())
        .map(String::from)
        .collect();
    lines[lines.len().saturating_sub(LAST_LINES)..].to_vec()
}
