//! Work that has not changed loses nothing because the compiler did.

use crate::model::{BuiltWith, Category, Examination, LabRecord, Severity, Status};

/// `before` is what the same sources gave, under the lab that `earlier` describes.
pub fn no_worse_for_upgrade(
    now: Examination,
    before: Option<Examination>,
    earlier: Option<&LabRecord>,
) -> Examination {
    let Some((mut before, new)) = before.zip(now.built_with.clone()) else {
        return now;
    };
    // A record of format 1 does not say.
    let old = before
        .built_with
        .get_or_insert_with(|| BuiltWith {
            compiler: earlier.map_or(&new.compiler, |lab| &lab.compiler).clone(),
            ..new.clone()
        })
        .clone();
    // One that is held back below has compiled too.
    if before.status == Status::CompileError
        || old.compiler == new.compiler
        || old.rules != new.rules
    {
        return now;
    }
    if before.status == Status::Graded
        && before.basis.lab == now.basis.lab
        && is_worse(&now, &before)
    {
        return Examination {
            basis: now.basis,
            ..before
        };
    }
    if now.status == Status::CompileError {
        return Examination {
            failure: Some(format!(
                "It compiled with {}, and does not with {}. Grade with the earlier compiler, or give the mark in an override.",
                old.compiler, new.compiler
            )),
            built_with: Some(old),
            ..Examination::new(now.basis, Status::NotGraded)
        };
    }
    match before.build.is_some() && warnings(&now) > warnings(&before) {
        true => Examination {
            build: before.build,
            built_with: Some(old),
            ..now
        },
        false => now,
    }
}

fn is_worse(now: &Examination, before: &Examination) -> bool {
    let is_new = |name| before.findings.iter().all(|old| old.name != name);
    let mut faults = now
        .findings
        .iter()
        .filter(|it| matches!(it.category(), Category::Fault | Category::Rule));
    now.status != Status::Graded
        || warnings(now) > warnings(before)
        || faults.any(|it| is_new(it.name.clone()))
        || (now.cases.iter().zip(&before.cases)).any(|(now, before)| now.merit() < before.merit())
}

fn warnings(examination: &Examination) -> usize {
    let diagnostics = examination
        .build
        .iter()
        .flat_map(|build| &build.diagnostics);
    diagnostics
        .filter(|it| it.severity == Severity::Warning)
        .count()
}
