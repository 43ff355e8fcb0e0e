//! What a failed build of a harness teaches the next attempt.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use regex::{Regex, regex};

use super::{HarnessFile, report};
use crate::model::{Build, Diagnostic, Severity};

/// As ld, gold and lld say it.
static UNDEFINED: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"undefined (?:reference to [`']|symbol: )([A-Za-z_][\w]*)"));
static DEFINED_TWICE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?:multiple definition of [`']|duplicate symbol: )([A-Za-z_][\w]*)")
});

#[derive(Default)]
pub struct LinkWorkarounds {
    /// Functions that nothing defines. Each gets a stub that fails the case which calls it.
    missing: BTreeSet<String>,
    /// Names that both the student and the tests define. The tests give way.
    clashing: BTreeSet<String>,
    /// The tests that do not compile, by function, with the first error in each.
    uncompilable: BTreeMap<String, String>,
}

impl LinkWorkarounds {
    /// Whether the build named anything new that can be mended.
    pub fn learn(&mut self, build: &Build, harness: Option<&HarnessFile>) -> bool {
        let before = self.count();
        let said = build.diagnostics.iter();
        for error in said.filter(|said| said.severity == Severity::Error) {
            self.missing.extend(name_in(&UNDEFINED, &error.message));
            self.clashing
                .extend(name_in(&DEFINED_TWICE, &error.message));
            self.clashing
                .extend(harness.and_then(|harness| defined_again(harness, error)));
            if let Some(test) = harness.and_then(|harness| test_at_fault(harness, error)) {
                let entry = self.uncompilable.entry(test.to_owned());
                entry.or_insert_with(|| with_place(error));
            }
        }
        self.count() > before
    }

    fn count(&self) -> usize {
        self.missing.len() + self.clashing.len() + self.uncompilable.len()
    }

    pub fn has_stubs(&self) -> bool {
        !self.missing.is_empty()
    }

    /// The label keeps a stub clear of any declaration of its name.
    pub fn stubs(&self) -> String {
        let stubs = self.missing.iter().map(|name| {
            format!(
                "void labgrade_for_{name}(void) __asm__(\"{name}\");\n\
                 void labgrade_for_{name}(void) {}\n",
                stopping_body(&report::missing(name))
            )
        });
        stubs.collect()
    }

    pub fn renamings(&self) -> String {
        let names = self.clashing.iter();
        names
            .map(|name| format!("#define {name} labgrade_tests_{name}\n"))
            .collect()
    }

    pub fn stand_in(&self, test: &str) -> Option<String> {
        let error = self.uncompilable.get(test)?;
        Some(stopping_body(&report::uncompilable(error)))
    }
}

pub fn is_from_linker(message: &str) -> bool {
    UNDEFINED.is_match(message) || DEFINED_TWICE.is_match(message)
}

pub fn with_place(error: &Diagnostic) -> String {
    match &error.location {
        Some(at) => format!("{}:{}: {}", at.file, at.line, error.message),
        None => error.message.clone(),
    }
}

/// A name that the harness defines, where it has the student's sources in view.
fn defined_again(harness: &HarnessFile, error: &Diagnostic) -> Option<String> {
    let said = regex!(
        r"^(?:conflicting types for|redefinition of|static declaration of) '(\w+)'|^'(\w+)' redeclared"
    );
    let name = said
        .captures(&error.message)?
        .iter()
        .flatten()
        .last()?
        .as_str();
    let at = error
        .location
        .as_ref()
        .filter(|at| at.file == harness.file.name)?;
    let statement = harness.statement_at(at.line);
    let is_prototype =
        statement.starts_with("extern") || statement.contains(");") && !statement.contains('{');
    (!is_prototype).then(|| name.to_owned())
}

fn test_at_fault<'h>(harness: &'h HarnessFile, error: &Diagnostic) -> Option<&'h str> {
    let at = error.location.as_ref()?;
    let test = (harness.tests.iter()).find(|test| test.lines.contains(&at.line))?;
    let is_inside = at.file == harness.file.name && !is_from_linker(&error.message);
    is_inside.then_some(&test.function)
}

fn stopping_body(report: &str) -> String {
    let escaped: String = report.bytes().map(|byte| format!("\\{byte:03o}")).collect();
    format!("{{ labgrade_stop(\"{escaped}\"); }}")
}

fn name_in(pattern: &Regex, message: &str) -> Option<String> {
    Some(pattern.captures(message)?[1].to_owned())
}

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}
