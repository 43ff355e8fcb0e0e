//! Making cases from a seed: fair to every correct solution, and hard on wrong ones.

mod choose;
mod more;
mod offers;
mod series;
mod traits;

use self::more::Adder;
use self::series::Series;
use super::inputs::{Fairness, Source};
use super::staff::Staff;
use crate::compare::BatchJudge;
use crate::error::Result;
use crate::model::Case;
use crate::rubric::{CaseSet, Recipe};
use crate::run::Program;

#[derive(Default)]
pub struct Generated {
    /// In the order of the sets.
    pub cases: Vec<Vec<Case>>,
    /// What the TA should know.
    pub remarks: Vec<String>,
}

/// Hidden sets get more cases, to catch wrong programs. Public ones are only examples.
pub fn generate(
    staff: &Staff,
    sets: &[(&CaseSet, &Recipe)],
    seed: u64,
    hidden: bool,
) -> Result<Generated> {
    let mut generated = Generated::default();
    if sets.is_empty() {
        return Ok(generated);
    }
    let fairness = Fairness::new(staff)?;
    let mut all = Vec::new();
    for &(set, recipe) in sets {
        let mut series = Series::new(Source::new(staff, set, recipe, seed)?, &fairness);
        series.fill()?;
        all.push(series);
    }
    if hidden {
        generated.remarks = catch_wrong_programs(&mut all, &fairness)?;
    }
    for series in all {
        generated.cases.push(series.finish(&mut generated.remarks)?);
    }
    fairness.save()?;
    Ok(generated)
}

/// Returns a remark on each known mistake that still passes.
fn catch_wrong_programs(all: &mut [Series], fairness: &Fairness) -> Result<Vec<String>> {
    let staff = fairness.staff;
    let mut passing = Vec::new();
    for (_, mistake) in &staff.mistakes {
        let mut caught = catches(staff, all, mistake)?;
        for series in &mut *all {
            caught = caught || series.seek(mistake)?;
        }
        passing.extend((!caught).then_some(mistake));
    }
    // A built-in lab knows its own mistakes, and has made its cases for them.
    if staff.solution().is_some() {
        let first: Vec<_> = all.iter().flat_map(Series::cases).collect();
        let mut adder = Adder::new(fairness, &first, &passing)?;
        all.iter_mut().try_for_each(|series| adder.add_to(series))?;
    }
    let mut remarks = Vec::new();
    for (name, mistake) in &staff.mistakes {
        if !catches(staff, all, mistake)? {
            remarks.push(format!(
                "No generated case catches the known mistake {name}, so a written one has to."
            ));
        }
    }
    Ok(remarks)
}

fn catches(staff: &Staff, all: &[Series], mistake: &Program) -> Result<bool> {
    let cases = all.iter().flat_map(Series::cases);
    let judge = BatchJudge::new(staff.rubric, cases.clone());
    staff.catches(&judge, mistake, cases)
}
