//! Marking one person's work on the spot, with no output folder.

use std::path::PathBuf;

use itertools::Itertools;

use super::enrol::unexamined;
use super::inputs::parts;
use crate::cases::{ReferencePrograms, Suite};
use crate::error::Result;
use crate::examine::{Driver, Examiner, lab_digest, machine_digest, with_driver};
use crate::intake;
use crate::mark::{Entries, Scheme, mark};
use crate::model::{CacheKey, CaseLabel, ManualRule, Marksheet, PartRecord, Record};
use crate::rubric::Rubric;
use crate::run::Runner;
use crate::sandbox::Containment;

pub fn read_own(rubric: &Rubric, paths: &[PathBuf]) -> Result<Record> {
    unexamined(&intake::read_own(paths, &parts(rubric))?)
}

/// `suite` loads the cases of each program. Nothing is late here, or marked by hand.
pub fn mark_own(
    rubric: &Rubric,
    mut record: Record,
    containment: Containment,
    suite: impl Fn(&ReferencePrograms) -> Result<Suite>,
) -> Result<Marksheet> {
    let mut cases = Vec::new();
    for (rubric, part) in rubric.programs().iter().zip(&mut record.parts) {
        cases.push(examine(rubric, part, containment, &suite)?);
    }
    let mut scheme = Scheme::new(rubric, cases.iter().map(Vec::as_slice));
    scheme.late.deadline = None;
    if !scheme.manual.is_empty() {
        let names = scheme.manual.iter().map(|rule| &*rule.name).join(", ");
        let points = ManualRule::total(&scheme.manual);
        let note = format!("Another {points} of the lab's points are given by hand: {names}.");
        record.notes.push(note);
        scheme.drop_hand_marks();
    }
    if scheme.full_marks() != rubric.automatic_points() {
        scheme.drop_prices();
    }
    Ok(mark(&record, &scheme, &Entries::default()))
}

/// Gives the program's cases.
fn examine(
    rubric: &Rubric,
    part: &mut PartRecord,
    containment: Containment,
    suite: impl Fn(&ReferencePrograms) -> Result<Suite>,
) -> Result<Vec<CaseLabel>> {
    let basis = CacheKey {
        lab: lab_digest(rubric, None),
        machine: machine_digest(rubric, containment)?,
    };
    let runner = &Runner::new(rubric, containment, Default::default())?;
    runner.toolchain.flags()?;
    with_driver(rubric, runner, suite, |driver| {
        let examiner = Examiner {
            rubric,
            runner,
            driver,
            basis,
        };
        if let Some(files) = part.work.sources() {
            let examination = part.examination.insert(examiner.examine(&files.sources)?);
            examiner.locate_early(&files.sources, examination)?;
        }
        Ok(driver.labels())
    })
}

/// Fails unless the lab gives the marks that are known beforehand.
pub fn self_test(rubric: &Rubric, runner: &Runner, driver: &dyn Driver) -> Result<()> {
    let basis = CacheKey {
        lab: lab_digest(rubric, None),
        machine: machine_digest(rubric, runner.sandbox.containment())?,
    };
    let examiner = Examiner {
        rubric,
        runner,
        driver,
        basis,
    };
    super::ensure_sound(rubric, &examiner.lab_record()?)
}
