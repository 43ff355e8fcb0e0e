//! The TA's files that run a student's functions in place of their `main`.

use std::ops::RangeInclusive;

use serde::Serialize;

use crate::c::tree::SyntaxTree;
use crate::model::NamedFile;

/// Whatever fails a test mentions one of these.
const WAYS_TO_FAIL: [&str; 5] = ["assert", "TEST_ASSERT", "TEST_FAIL", "exit", "abort"];

/// Read from `unit` or `driver`. `suite` makes cases from it, and `run` builds it.
#[derive(Debug, Clone, Serialize)]
pub struct HarnessFile {
    pub file: NamedFile,
    pub kind: HarnessKind,
    /// None in a driver.
    pub tests: Vec<UnitTest>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub enum HarnessKind {
    Unit,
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
        let tests = tests_in(&file)?;
        let includes_unity = file.mentions("unity.h\"") || file.mentions("unity.h>");
        if includes_unity && !provided.iter().any(defines_unity) {
            return Err(Unfit {
                problem: "these tests need Unity".to_owned(),
                fix: "add the folder that holds unity.c and its headers to `provided` under \
                    [build]",
            });
        }
        let can_fail = |file: &NamedFile| WAYS_TO_FAIL.iter().any(|word| file.mentions(word));
        let mut headers = provided.iter().filter(|file| file.is_header());
        if !can_fail(&file) && !headers.any(can_fail) {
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

    pub fn is_driver(&self) -> bool {
        self.kind == HarnessKind::Driver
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

fn defines_unity(file: &NamedFile) -> bool {
    file.is_source() && file.mentions("void UnityBegin")
}

fn tests_in(file: &NamedFile) -> Result<Vec<UnitTest>, Unfit> {
    let text = String::from_utf8_lossy(&file.bytes);
    let tree = SyntaxTree::parse(&text).map_err(|why| Unfit {
        problem: format!("this file {why}"),
        fix: "split it into several, each in a [[cases]] of its own",
    })?;
    let mut tests: Vec<UnitTest> = Vec::new();
    for test in tree.unit_tests() {
        // The arms of an #if may each define it.
        if tests.iter().all(|earlier| earlier.name != test.name()) {
            tests.push(UnitTest {
                function: test.function.to_owned(),
                name: test.name().to_owned(),
                description: tree.description(&test),
                lines: test.lines(),
            });
        }
    }
    if tests.is_empty() {
        return Err(Unfit {
            problem: "this file has no tests".to_owned(),
            fix: "write each as `void test_NAME(void) { ... }`; a file with only a main is a \
                `driver`",
        });
    }
    Ok(tests)
}
