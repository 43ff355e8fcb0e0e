//! Validating `floor` under `[findings]`.

use super::Rubric;
use super::keys::FindingKeys;
use super::validate::Validator;
use crate::error::Result;
use crate::model::{Cause, Hints, Points};

impl Validator {
    pub fn floor(
        &self,
        finding: &str,
        keys: &FindingKeys,
        rubric: &Rubric,
    ) -> Result<Option<Points>> {
        let Some(at) = &keys.floor else {
            return Ok(None);
        };
        let floor = self.points(&keys.floor, 0.0, f64::MAX)?;
        let (problem, fix) = if finding != Cause::OneChangeAway.name() {
            (
                "`floor` is only for one-change-away",
                "use `credit`, `deduct` or `cap`",
            )
        } else if rubric.hints == Hints::Off {
            (
                "with hints = \"off\", no change is looked for",
                "use hints = \"staff\", or remove the floor",
            )
        } else if floor.as_ref() > Some(&rubric.points) {
            (
                "this is more than full marks",
                "give it in points, and not as a percentage",
            )
        } else {
            return Ok(floor);
        };
        Err(self.file.fault(at, problem, fix))
    }
}
