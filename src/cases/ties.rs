//! Finding answers that lie halfway between two roundings, such as 2.675 under `%.2f`. The last
//! digit then hangs on the order of the arithmetic, so correct programs differ.

use regex::bytes::{Captures, regex};

use crate::model::{NamedFile, Run};
use crate::rubric::{Reference, Rubric};

const MORE_DECIMALS: u8 = 6;
/// Follows each number that has them.
const END: char = '`';

/// The reference's sources, changed to print more decimals. `None` if it rounds nothing, or the
/// rubric allows for rounding.
pub fn with_more_decimals(rubric: &Rubric) -> Option<Vec<NamedFile>> {
    let rounded = regex!(r"%[-+0-9]*\.([0-9])([lL]?f)");
    let Some(Reference::Program(reference)) = &rubric.reference else {
        return None;
    };
    let mut rules = rubric.sets().iter().map(|set| &set.compare);
    rules.find(|rules| rules.tolerance.is_none() && rules.checker.is_none())?;
    let mut files = reference.files.clone();
    for file in &mut files {
        let changed = rounded.replace_all(&file.bytes, |found: &Captures| {
            let decimals = found[1][0] - b'0' + MORE_DECIMALS;
            let letters = String::from_utf8_lossy(&found[2]);
            format!("%.{decimals}{letters}{END}")
        });
        file.bytes = changed.into_owned();
    }
    (files != reference.files).then_some(files)
}

/// The run has to be one of those sources.
pub fn shows_a_tie(run: &Run) -> bool {
    let half = format!("{:0<1$}{END}", 5, MORE_DECIMALS.into());
    let files = run.files.iter().map(|file| &file.bytes);
    let mut outputs = files.chain([&run.stdout]);
    outputs.any(|output| output.windows(half.len()).any(|it| it == half.as_bytes()))
}
