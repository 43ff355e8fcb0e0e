//! Frameworks whose tests run under their authors' own `main`, one test in each run.
//!
//! The framework lists its tests and says how one went. Where it has no way to list or to choose
//! them, `gates.h` and `glue.h` give it one.

use regex::Regex;

use crate::model::{Ending, NamedFile, TestReport};

/// What `gates.h` prints.
const LISTED: &str = r"(?m)^labgrade-test: (.+)$";
const RETURNED: &str = "(?m)^labgrade-done$";

#[derive(Debug, serde::Serialize)]
pub struct Framework {
    pub name: &'static str,
    /// A pattern that its tests match.
    sign: &'static str,
    /// Those that the machine has are linked.
    pub libraries: &'static [&'static str],
    /// Debian's, for a machine that lacks it.
    pub package: Option<&'static str>,
    /// The macros that start a test, and the place of the test's name among their arguments.
    gates: (&'static str, usize),
    list: &'static [&'static str],
    /// A pattern for each test in the list. Two groups are a suite's name, and a test's.
    listed: &'static str,
    /// `{}` is the test's name, and `{#}` its place in the list, from 1.
    run: &'static [&'static str],
    /// The characters of a name that need a backslash there.
    escaped: &'static str,
    /// Patterns for what it prints. A pass needs the first, none of the second, and status 0.
    success: &'static str,
    failure: &'static str,
}

const GATED: Framework = Framework {
    name: "",
    sign: "",
    libraries: &[],
    package: None,
    gates: ("", 0),
    list: &[],
    listed: LISTED,
    run: &[],
    escaped: "",
    success: RETURNED,
    failure: "",
};

const CATCH: Framework = Framework {
    name: "Catch2",
    package: Some("catch2"),
    sign: r#"include\s*[<"].*\bcatch\.hpp"#,
    libraries: &["Catch2WithMain"],
    list: &["--list-test-names-only"],
    listed: r"(?m)^(\S.*)$",
    run: &["{}"],
    escaped: "\\,[]*~\"",
    success: "All tests passed",
    ..GATED
};

static FRAMEWORKS: [Framework; 11] = [
    Framework {
        name: "acutest",
        sign: r"\bTEST_LIST\s*=",
        list: &["--list"],
        listed: r"(?m)^  (.+)$",
        run: &["--no-exec", "--", "{}"],
        success: "(?m)^SUCCESS:",
        ..GATED
    },
    Framework {
        name: "greatest",
        sign: r#"include\s*[<"].*\bgreatest\.h"#,
        gates: ("(?:GREATEST_)?RUN_TEST[1p]?", 0),
        failure: "(?m)^(FAIL|SKIP) ",
        ..GATED
    },
    Framework {
        name: "minunit",
        sign: r"\bMU_RUN_TEST\s*\(",
        gates: ("MU_RUN_TEST", 0),
        failure: r"(?m)^\w+ failed:$",
        ..GATED
    },
    Framework {
        name: "Check",
        package: Some("check"),
        sign: r"\bSTART_TEST\s*\(",
        libraries: &["check_pic", "check", "subunit", "rt"],
        gates: (r"tcase_add_\w*test\w*", 1),
        success: "100%: Checks: [1-9]",
        ..GATED
    },
    Framework {
        name: "cmocka",
        package: Some("libcmocka-dev"),
        sign: r"\bcmocka_run_group_tests",
        libraries: &["cmocka"],
        failure: r"\[  (FAILED|ERROR|SKIPPED) +\]",
        ..GATED
    },
    Framework {
        name: "CUnit",
        package: Some("libcunit1-dev"),
        sign: r"\bCU_(add_test|ADD_TEST)\s*\(",
        libraries: &["cunit"],
        success: r"tests +[1-9][0-9]* +[1-9][0-9]* +[0-9]+ +0 ",
        ..GATED
    },
    Framework {
        name: "Criterion",
        package: Some("libcriterion-dev"),
        sign: r"include\s*<criterion/",
        libraries: &["criterion"],
        ..GATED
    },
    Framework {
        name: "doctest",
        package: Some("doctest-dev"),
        sign: r#"include\s*[<"].*\bdoctest\.h"#,
        list: &["--list-test-cases", "--no-intro"],
        listed: r"(?m)^(?:\[doctest\].*|={79}|(.*))\n",
        // Its names may repeat, and its filters have no way to escape a `*`.
        run: &["--no-intro", "--first={#}", "--last={#}"],
        success: r"test cases: +[1-9][0-9]* \| +[1-9][0-9]* passed \| +0 failed",
        ..GATED
    },
    CATCH,
    Framework {
        sign: r"include\s*<catch2/catch_",
        libraries: &["Catch2Main", "Catch2"],
        list: &["--list-tests", "--verbosity", "quiet"],
        ..CATCH
    },
    Framework {
        name: "GoogleTest",
        package: Some("libgmock-dev"),
        sign: r#"include\s*[<"]g(test|mock)/"#,
        libraries: &["gmock", "gtest_main", "gtest", "pthread"],
        list: &["--gtest_list_tests"],
        listed: r"(?m)^(?:(\S+\.)(?: +#.*)?|  (\S+).*)$",
        run: &["--gtest_filter={}", "--gtest_also_run_disabled_tests"],
        success: r"\[  PASSED  \] 1 test",
        failure: r"\[  SKIPPED \]",
        ..GATED
    },
];

impl Framework {
    pub fn of(file: &NamedFile) -> Option<&'static Self> {
        let text = String::from_utf8_lossy(&file.bytes);
        FRAMEWORKS
            .iter()
            .find(|it| pattern(it.sign).is_match(&text))
    }

    /// The arguments that run one test, or with no name, list them.
    pub fn args(&self, test: &str) -> Vec<String> {
        let escaped = test.chars().flat_map(|c| {
            self.escaped
                .contains(c)
                .then_some('\\')
                .into_iter()
                .chain([c])
        });
        let escaped: String = escaped.collect();
        let args = if test.is_empty() { self.list } else { self.run };
        args.iter()
            .map(|arg| arg.replace("{#}", test).replace("{}", &escaped))
            .collect()
    }

    /// Each test's name, and what it is chosen by.
    pub fn tests_in(&self, list: &[u8]) -> Vec<(String, String)> {
        let list = String::from_utf8_lossy(list);
        let listed = pattern(self.listed);
        let (mut tests, mut suite) = (Vec::new(), "");
        for found in listed.captures_iter(&list) {
            match (found.len(), found.get(1), found.get(2)) {
                (3, Some(name), _) => suite = name.as_str(),
                (_, name, other) => tests.extend(
                    name.or(other)
                        .map(|it| format!("{suite}{}", it.as_str().trim())),
                ),
            }
        }
        let is_by_place = self.run.iter().any(|it| it.contains("{#}"));
        let chosen = tests
            .into_iter()
            .zip(1..)
            .map(|(name, place)| match is_by_place {
                true => (name, format!("{place}")),
                false => (name.clone(), name),
            });
        chosen.collect()
    }

    /// `None` where the program ended before the framework had its say.
    pub fn report(&self, ending: Ending, stdout: &[u8], stderr: &[u8]) -> Option<TestReport> {
        let printed = [stdout, b"\n", stderr].concat();
        let printed = String::from_utf8_lossy(&printed);
        let has_failed = !self.failure.is_empty() && pattern(self.failure).is_match(&printed);
        match (
            ending == Ending::Exited(0) && !has_failed,
            pattern(self.success).is_match(&printed),
        ) {
            (true, true) => Some(TestReport::Passed),
            (true, false) if !printed.to_lowercase().contains("fail") => None,
            _ => Some(TestReport::FrameworkFailed),
        }
    }

    /// The tests' text, line for line, with a gate at each place that starts a test.
    pub fn gated(&self, text: &str) -> String {
        let (macros, place) = self.gates;
        if macros.is_empty() {
            return text.to_owned();
        }
        let call = pattern(&format!(r"(#\s*define\s+)?\b({macros})\s*\("));
        let gated = call.replace_all(text, |found: &regex::Captures| match found.get(1) {
            Some(_) => found[0].to_owned(),
            None => format!("LABGRADE_GATE_{place}({}, ", &found[2]),
        });
        gated.into_owned()
    }
}

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}
