//! The file in which `runtime.c` says how a test went.

use super::HarnessFile;
use crate::model::{Digest, TestReport};

/// Its name, in the folder of the run.
pub const REPORT: &str = ".labgrade-test";

/// A program that has not seen the tests cannot write this by itself.
pub fn passed(harness: &HarnessFile) -> String {
    format!("passed {}", Digest::of(&("passed", &harness.file)))
}

pub fn missing(function: &str) -> String {
    format!("missing {function}")
}

pub fn uncompilable(error: &str) -> String {
    format!("uncompilable {error}")
}

/// `None` for what no harness wrote.
pub fn read_report(bytes: &[u8], harness: Option<&HarnessFile>) -> Option<TestReport> {
    let text = String::from_utf8_lossy(bytes);
    if harness.is_some_and(|harness| text == passed(harness)) {
        return Some(TestReport::Passed);
    }
    let (word, rest) = text.split_once(' ').unwrap_or((&text, ""));
    match word {
        "failed" => Some(failure(rest).unwrap_or(TestReport::FrameworkFailed)),
        "missing" => Some(TestReport::MissingFunction(rest.to_owned())),
        "uncompilable" => Some(TestReport::DoesNotCompile(rest.to_owned())),
        "absent" => Some(TestReport::Absent),
        _ => None,
    }
}

fn failure(details: &str) -> Option<TestReport> {
    let mut parts = details.split('\0');
    Some(TestReport::AssertionFailed {
        line: parts.next()?.parse().ok()?,
        values: parts.map(str::to_owned).collect(),
    })
}
