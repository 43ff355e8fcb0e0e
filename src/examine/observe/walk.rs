//! The steps of a recording that a report's page lets its reader go through.

use std::collections::BTreeMap;
use std::ops::Range;

use super::account::Told;
use crate::c::recorder::Recording;
use crate::model::{Walk, WalkStep};
use crate::text::{escape_lines, lines, shorten};

const STEPS_BEFORE: usize = 250;
const STEPS_AFTER: usize = 30;
const LINES_BEFORE: usize = 8;
const LINES_AFTER: usize = 8;
/// For all that was printed before the first step, and for the expected output.
const LONGEST_OUTPUT: usize = 4_000;
const LONGEST_PRINT: usize = 400;

pub fn walk(run: &Recording, told: &Told, output: &[u8], expected: &[u8]) -> Walk {
    let first = told.focus.saturating_sub(STEPS_BEFORE);
    let end = run.steps.len().min(told.focus + STEPS_AFTER + 1);
    let text = |Range { start, end }| {
        let bytes = output.get(start..output.len().min(end));
        bytes.unwrap_or_default()
    };
    let before = text(0..run.steps[first].printed.start);
    let skipped = lines(before).count().saturating_sub(LINES_BEFORE);
    let shown = lines(text(0..run.steps[end - 1].printed.end))
        .count()
        .saturating_sub(skipped);
    let excerpt = |text: &[u8], count| {
        let bytes: Vec<_> = lines(text).skip(skipped).take(count).collect();
        shorten(&escape_lines(bytes.concat()), LONGEST_OUTPUT)
    };

    let (mut in_view, mut printed) = (BTreeMap::<String, &str>::new(), before.len());
    let steps = (first..end).map(|step| {
        let now = variables(run, step);
        let gone = in_view.keys().filter(|it| !now.contains_key(*it));
        let gone = gone.map(|name: &String| (name.clone(), None));
        let changed = now
            .iter()
            .filter(|(name, it)| in_view.get(*name) != Some(*it));
        let changed = changed.map(|(name, it)| (name.clone(), Some(it.to_string())));
        let changes = gone.chain(changed).collect();
        in_view = now;
        let from = std::mem::replace(&mut printed, run.steps[step].printed.end);
        WalkStep {
            place: match told.lines.last().filter(|_| step == told.focus) {
                Some(line) => line.clone(),
                None => run.line(step, run.describe(step)),
            },
            changes,
            printed: shorten(&escape_lines(text(from..printed)), LONGEST_PRINT),
        }
    });
    Walk {
        steps: steps.collect(),
        focus: told.focus - first,
        starts_late: first > 0 || !run.is_whole,
        printed: excerpt(before, LINES_BEFORE),
        expected: excerpt(expected, shown + LINES_AFTER),
    }
}

fn variables<'r>(run: &'r Recording, step: usize) -> BTreeMap<String, &'r str> {
    let variables = run.steps[step].variables.iter().map(|(variable, text)| {
        let it = &run.outline.variables[*variable];
        match it.is_in_view_of(&run.site(step).function) {
            true => (it.name.clone(), &**text),
            false => (format!("{} in {}", it.name, it.function), &**text),
        }
    });
    variables.collect()
}
