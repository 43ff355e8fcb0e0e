//! The TA's files that run a student's functions in place of their `main`.

use regex::bytes::regex;

use std::ops::RangeInclusive;

use serde::Serialize;

use super::frameworks::Framework;
use crate::c::tree::SyntaxTree;
use crate::model::{FileKind, NamedFile};

/// Whatever fails a test mentions one of these.
const WAYS_TO_FAIL: [&str; 5] = ["assert", "TEST_ASSERT", "TEST_FAIL", "exit", "abort"];

/// Tests with parameters, which only their framework's own tools can start: a sign of the
/// framework, and the macro.
const UNSUPPORTED: [(&str, &str); 5] = [
    ("unity.h", "TEST_CASE("),
    ("unity.h", "TEST_RANGE("),
    ("unity.h", "TEST_MATRIX("),
    ("criterion/", "ParameterizedTest("),
    ("criterion/", "Theory("),
];

/// Read from `unit` or `driver`. `suite` makes cases from it, and `run` builds it.
#[derive(Debug, Clone, Serialize)]
pub struct HarnessFile {
    pub file: NamedFile,
    pub kind: HarnessKind,
    /// None in a driver.
    pub tests: Vec<UnitTest>,
}

#[derive(Debug, Clone, Copy, Serialize)]
pub enum HarnessKind {
    /// With `assert`, Unity or checks of its own. Each test is called by a `main` of ours.
    Unit,
    /// Its tests are known once it is built.
    Framework(&'static Framework),
    /// It has a `main`, and the cases of its set are run through that.
    Driver,
}

#[derive(Debug, Clone, Serialize)]
pub struct UnitTest {
    pub function: String,
    /// That of its case.
    pub name: String,
    pub description: Option<String>,
    pub lines: RangeInclusive<u32>,
    /// Whether an `#if` may leave it out.
    pub is_conditional: bool,
}

/// Why a file cannot serve as unit tests.
pub struct Unfit {
    pub problem: String,
    pub fix: &'static str,
}

impl HarnessFile {
    pub fn driver(file: NamedFile) -> Self {
        Self {
            file,
            kind: HarnessKind::Driver,
            tests: Vec::new(),
        }
    }

    pub fn unit(file: NamedFile, provided: &[NamedFile]) -> Result<Self, Unfit> {
        if let Some(kind) = UNSUPPORTED
            .iter()
            .find(|(sign, word)| file.mentions(sign) && file.mentions(word))
        {
            return Err(Unfit {
                problem: format!("labgrade cannot run tests that use {})", kind.1),
                fix: "write each as a test of its own, or run the file with a `command`",
            });
        }
        if let Some(framework) = Framework::of(&file) {
            return Ok(Self {
                file,
                kind: HarnessKind::Framework(framework),
                tests: Vec::new(),
            });
        }
        if file.kind() == FileKind::Cpp {
            return Err(Unfit {
                problem: "this file uses no framework for C++ that labgrade knows".to_owned(),
                fix: "use doctest, Catch2 or GoogleTest, or call the functions from a `driver`",
            });
        }
        let (tests, reports_otherwise) = tests_in(&file)?;
        let includes_unity = file.mentions("unity.h\"") || file.mentions("unity.h>");
        if includes_unity && !provided.iter().any(defines_unity) {
            return Err(Unfit {
                problem: "these tests need Unity".to_owned(),
                fix: "add the folder that holds unity.c and its headers to `provided` under \
                    [build]",
            });
        }
        if let Some(name) = counting_macro(&file).filter(|_| !reports_otherwise) {
            return Err(Unfit {
                problem: format!("{name} only counts a failure, and no test would fail by it"),
                fix: "have `main` return the count, or have the macro call exit(1)",
            });
        }
        let can_fail = |file: &NamedFile| {
            let code = regex!(r"(?-u)#\s*include.*").replace_all(&file.bytes, b"");
            has_way_to_fail(&String::from_utf8_lossy(&code))
        };
        let mut helpers = provided.iter().filter(|file| file.is_code());
        if !reports_otherwise && !can_fail(&file) && !helpers.any(can_fail) {
            return Err(Unfit {
                problem: "nothing in this file can make a test fail".to_owned(),
                fix: "a test passes if it returns; check with `assert` or Unity, or call exit(1)",
            });
        }
        Ok(Self {
            file,
            kind: HarnessKind::Unit,
            tests,
        })
    }

    pub fn framework(&self) -> Option<&'static Framework> {
        match self.kind {
            HarnessKind::Framework(framework) => Some(framework),
            _ => None,
        }
    }

    /// Whether its framework has to start a process for some test.
    pub fn forks(&self) -> bool {
        ["_raise_signal", "_exit_test", "_DEATH", "_EXIT("]
            .iter()
            .any(|it| self.file.mentions(it))
    }

    pub fn is_driver(&self) -> bool {
        matches!(self.kind, HarnessKind::Driver)
    }

    /// The statement that starts on a line, on one line.
    pub fn statement_at(&self, line: u32) -> String {
        const MOST_LINES: usize = 6;
        let text = String::from_utf8_lossy(&self.file.bytes);
        let mut statement = Vec::new();
        let from_there = text.lines().skip((line as usize).saturating_sub(1));
        for line in from_there.take(MOST_LINES) {
            statement.push(line.trim());
            if line.contains(';') {
                break;
            }
        }
        statement.join(" ")
    }
}

fn has_way_to_fail(code: &str) -> bool {
    WAYS_TO_FAIL.iter().any(|word| code.contains(word))
}

/// A macro that tests something, says that it failed and goes on.
fn counting_macro(file: &NamedFile) -> Option<String> {
    let macros = regex!(r"(?-u)#\s*define\s+(\w+)\(((?:.*\\\r?\n)*.*)").captures_iter(&file.bytes);
    let counts = regex!(r"(?is-u)\bif\b.*(fail.*(\+\+|\+=)|(\+\+|\+=).*fail)");
    macros
        .filter(|it| counts.is_match(&it[2]))
        .find(|it| !has_way_to_fail(&String::from_utf8_lossy(&it[2])))
        .map(|it| String::from_utf8_lossy(&it[1]).into_owned())
}

fn defines_unity(file: &NamedFile) -> bool {
    file.is_source() && file.mentions("void UnityBegin")
}

/// Also says whether a test can fail by what it returns, or by what `main` does.
fn tests_in(file: &NamedFile) -> Result<(Vec<UnitTest>, bool), Unfit> {
    let text = String::from_utf8_lossy(&file.bytes);
    let tree = SyntaxTree::parse(&text).map_err(|why| Unfit {
        problem: format!("this file {why}"),
        fix: "split it into several, each in a [[cases]] of its own",
    })?;
    let mut tests: Vec<UnitTest> = Vec::new();
    for test in tree.unit_tests() {
        if test.passes_if().is_none() {
            return Err(Unfit {
                problem: format!(
                    "nothing shows what {} returns when it passes",
                    test.function
                ),
                fix: "end it with a plain `return 0;`, and return something else where it fails",
            });
        }
        // The arms of an #if may each define it.
        if tests.iter().all(|earlier| earlier.name != test.name()) {
            tests.push(UnitTest {
                function: test.function.to_owned(),
                name: test.name().to_owned(),
                description: tree.description(&test),
                lines: test.lines(),
                is_conditional: test.is_conditional(),
            });
        }
    }
    let main = tree.own_main();
    if let Some(first) = main.as_ref().and_then(|it| it.checks.first()) {
        tests.push(UnitTest {
            function: "main".to_owned(),
            name: "main".to_owned(),
            description: None,
            lines: first.line()..=first.line(),
            is_conditional: false,
        });
    }
    if tests.is_empty() {
        return Err(Unfit {
            problem: "this file has no tests".to_owned(),
            fix: "write each as `void test_NAME(void) { ... }`; a file with only a main is a \
                `driver`",
        });
    }
    let returns = tree.unit_tests().iter().any(|it| !it.is_void());
    Ok((tests, returns || main.is_some_and(|it| it.has_last_word)))
}
