//! The tests that a command reports on its standard output, which may hold other text too, and
//! may be cut short.

use std::collections::HashMap;

use itertools::Itertools;
use junit_parser::{TestStatus, TestSuite};
use regex::regex;
use serde_json::Value;

use crate::model::{Points, ReportedTest, ResultsFormat};
use crate::text::shorten;

const LONGEST_MESSAGE: usize = 2000;
const LONGEST_NAME: usize = 120;

pub fn read(format: ResultsFormat, output: &str) -> Vec<ReportedTest> {
    let mut tests = match format {
        ResultsFormat::Exit => Vec::new(),
        ResultsFormat::Tap => tap(output),
        ResultsFormat::Junit => told_apart(junit(output)),
        ResultsFormat::Gradescope => gradescope(output),
    };
    for test in &mut tests {
        test.name = shorten(test.name.trim(), LONGEST_NAME);
        test.message = shorten(test.message.trim(), LONGEST_MESSAGE);
    }
    tests
}

/// A test is known by its number, since a script may word a failure differently. The crates for
/// TAP refuse a stream with no version line, or one that ends early.
fn tap(output: &str) -> Vec<ReportedTest> {
    let result =
        regex!(r"^(not )?ok\b *([0-9]+\b)? *(?:- *)?(.*?)(?: *# *((?i:skip|todo).*))?\r?$");
    let mut tests: Vec<ReportedTest> = Vec::new();
    let (mut stream, mut follows_plan) = (0, false);
    for line in output.lines() {
        if let Some(found) = result.captures(line) {
            let number = found
                .get(2)
                .map_or((tests.len() + 1).to_string(), |it| it.as_str().to_owned());
            // Each of several streams in a row counts from 1.
            stream += usize::from(std::mem::take(&mut follows_plan) && !tests.is_empty());
            let directive = found.get(4).map_or("", |it| it.as_str());
            let is_skipped = directive.to_lowercase().starts_with("skip")
                || !directive.is_empty() && found.get(1).is_some();
            tests.push(ReportedTest {
                key: format!("{stream}/{number}"),
                name: Some(&found[3])
                    .filter(|it| !it.is_empty())
                    .map_or(format!("test {number}"), String::from),
                score: Points::whole((found.get(1).is_none() && !is_skipped).into()),
                is_skipped,
                ..ReportedTest::default()
            });
        } else if line.starts_with("1..") {
            follows_plan = true;
        } else if let Some(last) = tests.last_mut()
            && line.starts_with(['#', ' ', '\t'])
            && !["---", "..."].contains(&line.trim())
        {
            last.message += &format!("{}\n", line.trim_start_matches('#').trim());
        }
    }
    tests
}

fn junit(output: &str) -> Vec<ReportedTest> {
    let documents =
        regex!(r"(?s)<testsuites\b.*?</testsuites>|<testsuite\b.*</testsuite>").find_iter(output);
    let parsed = documents.filter_map(|it| junit_parser::from_reader(it.as_str().as_bytes()).ok());
    parsed.flat_map(|it| it.suites).flat_map(tests_in).collect()
}

fn tests_in(suite: TestSuite) -> Vec<ReportedTest> {
    let own = suite.cases.into_iter().map(|case| ReportedTest {
        score: Points::whole(case.status.is_success().into()),
        is_skipped: case.status.is_skipped(),
        message: match &case.status {
            TestStatus::Failure(it) => [&it.message, &it.text].into_iter().dedup().join("\n"),
            TestStatus::Error(it) => [&it.message, &it.text].into_iter().dedup().join("\n"),
            _ => String::new(),
        },
        name: case.name,
        ..ReportedTest::default()
    });
    own.chain(suite.suites.into_iter().flat_map(tests_in))
        .collect()
}

fn gradescope(output: &str) -> Vec<ReportedTest> {
    let starts = regex!(r"(?m)^[ \t]*\{").find_iter(output).take(100);
    let mut objects = starts.filter_map(|it| {
        serde_json::Deserializer::from_str(&output[it.start()..])
            .into_iter::<Value>()
            .next()?
            .ok()
    });
    let Some(whole) = objects.find(|it| it["tests"].is_array() || it["score"].is_number()) else {
        return Vec::new();
    };
    let read = |test: &Value| {
        let text = |key: &str| test[key].as_str().unwrap_or_default().to_owned();
        let number = |key: &str| {
            test[key]
                .as_f64()
                .map(|it| Points::decimal(it.clamp(0.0, 1e9)))
        };
        let max_score = number("max_score");
        let by_status = max_score.clone().unwrap_or(Points::one())
            * Points::whole((text("status") == "passed").into());
        ReportedTest {
            name: [text("name"), text("number"), "score".to_owned()]
                .into_iter()
                .find(|it| !it.is_empty())
                .unwrap_or_default(),
            score: number("score").unwrap_or(by_status),
            is_skipped: max_score.as_ref().is_some_and(Points::is_zero),
            max_score,
            is_hidden: !["", "visible"].contains(&&*text("visibility")),
            message: text("output"),
            key: String::new(),
        }
    };
    let listed = whole["tests"].as_array().into_iter().flatten();
    let mut tests = told_apart(listed.map(read).collect());
    // A score for the whole stands in place of the tests' sum.
    if whole["score"].is_number() {
        let mut total = ReportedTest {
            key: ReportedTest::TOTAL.to_owned(),
            ..read(&whole)
        };
        let sum: Points = tests.iter().map(|it| it.score.clone()).sum();
        total.is_skipped = !tests.is_empty() && total.score.rounded() == sum.rounded();
        tests
            .iter_mut()
            .for_each(|it| it.is_skipped |= !total.is_skipped);
        tests.push(total);
    }
    tests
}

/// Tests of one name are known by their order.
fn told_apart(mut tests: Vec<ReportedTest>) -> Vec<ReportedTest> {
    let mut seen = HashMap::<String, usize>::new();
    for test in &mut tests {
        let count = seen.entry(test.name.clone()).or_default();
        *count += 1;
        test.key = format!("{count}/{}", test.name);
    }
    tests
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::fuzz::seeded;

    #[test]
    fn a_skipped_test_is_no_pass() {
        let tests = tap("1..3\nok 1 - adds\nnot ok 2\n# got 3\nok 3 # SKIP no disk\nokay\n");
        let seen = tests
            .iter()
            .map(|it| (&*it.name, it.score.is_zero(), it.message.trim()));
        assert_eq!(
            seen.collect_vec(),
            [
                ("adds", false, ""),
                ("test 2", true, "got 3"),
                ("test 3", true, "")
            ]
        );
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn an_output_that_is_cut_short_gains_no_pass(passes in prop::collection::vec(any::<bool>(), 1..6), end in 0..400_usize) {
            let each = |line: fn(usize, bool) -> String, gap| passes.iter().enumerate().map(|(at, &it)| line(at + 1, it)).join(gap);
            for (format, output) in [
                (ResultsFormat::Tap, each(|at, it| format!("{}ok {at}", if it { "" } else { "not " }), "\n")),
                (ResultsFormat::Junit, format!("<testsuite>{}</testsuite>", each(|at, it| format!("<testcase name='t{at}'>{}</testcase>", if it { "" } else { "<failure/>" }), ""))),
                (ResultsFormat::Gradescope, format!("{{\"tests\":[{}]}}", each(|at, it| format!("{{\"name\":\"t{at}\",\"score\":{}}}", u8::from(it)), ","))),
            ] {
                let passed = |text| read(format, text).iter().map(|it| !it.score.is_zero()).collect_vec();
                prop_assert_eq!(&passed(&output), &passes);
                prop_assert!(passes.starts_with(&passed(&output[..end.min(output.len())])));
            }
        }
    }
}
