//! The many inputs that a few cases are chosen from.

use std::collections::HashSet;

use rayon::prelude::*;

use super::source::{Drawn, InputSource};
use crate::error::{Result, bail};
use crate::model::Digest;
use crate::rubric::Recipe;

/// How many inputs are drawn for each case that a set asks for, within these limits.
const DRAWS_FOR_EACH: usize = 50;
const MOST_FROM_PATTERN: usize = 600;
/// Each of these costs two runs of a program, which may be a script.
const MOST_FROM_GENERATOR: usize = 128;
/// Drawing stops once there are enough inputs, and they hold this much.
const MOST_BYTES: usize = 1 << 20;
/// As much as a folder of cases may hold.
const MOST_BYTES_OF_SET: usize = 512 << 20;
/// Draws repeat where few inputs are allowed, so a large set may take this many for each case.
const MOST_FOR_EACH: usize = 8;
const DRAWN_AT_ONCE: usize = 8;

/// Distinct inputs, in the order drawn: enough to choose this many cases from.
pub fn draw_pool(source: &InputSource, cases: usize) -> Result<Vec<Drawn>> {
    let most = match source.recipe {
        Recipe::Pattern { .. } => MOST_FROM_PATTERN,
        Recipe::Program { .. } => MOST_FROM_GENERATOR,
        Recipe::BuiltIn => cases,
    };
    let draws = (cases * DRAWS_FOR_EACH).min(most);
    let mut pool = Vec::new();
    let mut seen = HashSet::new();
    let mut bytes = 0;
    for start in (0..draws.max(MOST_FOR_EACH * cases)).step_by(DRAWN_AT_ONCE) {
        if (start >= draws || bytes > MOST_BYTES) && 2 * pool.len() >= 3 * cases {
            break;
        }
        let numbers = (start..start + DRAWN_AT_ONCE).into_par_iter();
        let drawn: Result<Vec<_>> = numbers.map(|number| source.draw(number)).collect();
        for drawn in drawn?.into_iter().flatten() {
            bytes += drawn.input.size();
            if seen.insert(Digest::of(&drawn.input)) {
                pool.push(drawn);
            }
        }
        if bytes > MOST_BYTES_OF_SET {
            bail!(
                "the inputs of \"{}\" come to over {} MB. Make them shorter, or lower its `count`.",
                source.set.name,
                MOST_BYTES_OF_SET >> 20
            );
        }
    }
    if pool.len() == 1 && cases > 1 && matches!(source.recipe, Recipe::Program { .. }) {
        bail!(
            "the generator of \"{}\" prints the same input whatever its seed. It is run as `generator SEED NUMBER`: seed it from argv[1].",
            source.set.name
        );
    }
    Ok(pool)
}
