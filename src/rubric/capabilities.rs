//! What a lab of each shape can do. A rubric that asks for more is refused at the key that asks.

use std::ops::Range;

use super::keys::RubricKeys;
use super::toml_file::{At, TomlFile};
use crate::error::{Error, Result};
use crate::model::{FileKind, Hints};

/// All else about a lab, such as its Makefile or its harnesses, is in the build plan, which every
/// feature follows.
#[derive(Debug, Clone, Copy)]
pub struct LabShape {
    pub is_cpp: bool,
    pub is_game: bool,
}

#[derive(Debug, Clone, Copy)]
pub enum Feature {
    /// Running the cases again with sanitizers, with other memory or in search of leaks.
    Checks,
    SourceRules,
    UnitTests,
    /// Editing a program: the search for the line at fault, and the strength of the cases.
    Mutants,
}

impl LabShape {
    pub fn of(keys: &RubricKeys) -> Self {
        let mut files = keys.file.iter().flat_map(|at| &at.0);
        Self {
            is_cpp: match &keys.build.compiler {
                Some(compiler) if compiler.contains("++") => true,
                _ => files.any(|name| FileKind::of(name) == FileKind::Cpp),
            },
            is_game: keys.game.is_some(),
        }
    }

    /// Fails with [`Error::CannotLook`].
    pub fn supports(self, feature: Feature) -> Result<()> {
        use Feature::*;
        match feature {
            Checks | UnitTests | Mutants if self.is_game => Err(Error::cannot_look(
                "that needs cases, and this lab is a game",
            )),
            SourceRules | Mutants if self.is_cpp => Err(Error::cannot_look(
                "that is only for C, and this lab is in C++",
            )),

            _ => Ok(()),
        }
    }

    pub(super) fn ensure_supports_keys(self, keys: &RubricKeys, file: &TomlFile) -> Result<()> {
        for (span, feature, fix) in features_asked_for(keys) {
            if let Err(why) = self.supports(feature) {
                return Err(file.fault_at(span, &format!("this cannot work: {why}"), fix));
            }
        }
        Ok(())
    }
}

/// Each with its place, and what to do if the lab cannot have it.
fn features_asked_for(keys: &RubricKeys) -> Vec<(Range<usize>, Feature, &'static str)> {
    let sets = keys.sets();
    let units = sets.filter_map(|set| set.unit.as_ref().map(At::span));
    let lines = keys.hints.iter().filter(|hints| ***hints >= Hints::Line);
    let floors = keys.findings.values().filter_map(|it| it.floor.as_ref());
    itertools::chain!(
        (keys.run.checks.iter()).map(|check| (check.span(), Feature::Checks, "remove it")),
        (keys.rules.iter()).map(|rule| (rule.name.span(), Feature::SourceRules, "remove the rule")),
        (keys.build.allow.iter()).map(|at| (at.span(), Feature::SourceRules, "use `forbid`")),
        keys.priced_checks()
            .map(|(_, at)| (at.span(), Feature::Checks, "remove it")),
        units.map(|span| (span, Feature::UnitTests, "remove it")),
        lines.map(|hints| (hints.span(), Feature::Mutants, "remove this line")),
        floors.map(|floor| (floor.span(), Feature::Mutants, "remove this line")),
    )
    .collect()
}
