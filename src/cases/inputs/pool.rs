//! The many inputs that a few more cases are chosen from.

use std::collections::HashSet;

use rayon::prelude::*;

use super::source::{Drawn, Source};
use crate::error::Result;
use crate::model::Digest;
use crate::rubric::Recipe;

/// How many inputs are drawn for each case that a set asks for, within these limits.
const DRAWS_FOR_EACH: usize = 50;
const MOST_FROM_PATTERN: usize = 600;
/// Each of these costs two runs of a program, which may be a script.
const MOST_FROM_GENERATOR: usize = 128;
/// Drawing stops once the inputs hold this much.
const MOST_BYTES: usize = 1 << 20;
const DRAWN_AT_ONCE: usize = 8;

/// Distinct inputs, in the order drawn: enough to choose this many cases from.
pub fn draw_pool(source: &Source, cases: usize) -> Result<Vec<Drawn>> {
    let most = match source.recipe {
        Recipe::Pattern { .. } => MOST_FROM_PATTERN,
        Recipe::Program { .. } => MOST_FROM_GENERATOR,
        Recipe::BuiltIn => return Ok(Vec::new()),
    };
    let draws = (cases * DRAWS_FOR_EACH).min(most).max(2 * cases);
    let mut pool = Vec::new();
    let mut seen = HashSet::new();
    let mut bytes = 0;
    for start in (0..draws).step_by(DRAWN_AT_ONCE) {
        if bytes > MOST_BYTES {
            break;
        }
        let numbers = (start..start + DRAWN_AT_ONCE).into_par_iter();
        let drawn: Result<Vec<_>> = numbers.map(|number| source.pooled(number)).collect();
        for drawn in drawn?.into_iter().flatten() {
            bytes += drawn.input.size();
            if seen.insert(Digest::of(&drawn.input)) {
                pool.push(drawn);
            }
        }
    }
    Ok(pool)
}
