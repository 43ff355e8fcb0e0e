//! Rewrites a program into a normal form, so that a disguised copy comes out as its original does.
//!
//! The rewrites are an optimising compiler's, without its caution: the result is compared and never
//! run, so it matters only that a copy and its original are rewritten alike.

mod chain;
mod dead;
mod effects;
mod flow;
mod fold;
mod inline;
mod library;
mod stores;

use super::sketch::Sketch;

/// Each rewrite can uncover work for the others. Real programs settle in three or four rounds.
const MOST_ROUNDS: usize = 6;

pub fn normalise(sketch: &mut Sketch) {
    flow::tidy(sketch);
    for _ in 0..MOST_ROUNDS {
        let mut has_changed = dead::drop_unused_statements(sketch);
        stores::drop_unused_first_values(sketch);
        has_changed |= inline::wrappers(sketch) | inline::constants(sketch);
        // Temporaries wait until dead code has gone, since it hides that one is read only once.
        if !has_changed && !dead::drop_unused_functions(sketch) && !inline::temporaries(sketch) {
            break;
        }
        flow::tidy(sketch);
    }
}
