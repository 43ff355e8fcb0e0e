//! How near a wrong output is to the right one. It steers the search, and decides nothing.

use crate::model::{Expected, NamedFile, Run};

/// Only the start of a long output is looked at.
const MOST_WORDS: usize = 400;

/// From 0 to 1: the share of words in common, and of those in order from either end.
pub fn closeness(expected: &Expected, run: &Run) -> f32 {
    let mut wanted = words(&expected.stdout, &expected.files);
    let mut printed = words(&run.stdout, &run.files);
    let longest = wanted.len().max(printed.len()).max(1);
    let from_start = in_common(wanted.iter(), printed.iter());
    let from_end = in_common(
        wanted[from_start..].iter().rev(),
        printed[from_start..].iter().rev(),
    );
    wanted.sort_unstable();
    printed.sort_unstable();
    (from_start + from_end + shared(&wanted, &printed)) as f32 / (2 * longest) as f32
}

fn words<'a>(stdout: &'a [u8], files: &'a [NamedFile]) -> Vec<&'a [u8]> {
    let texts = files
        .iter()
        .map(|file| file.bytes.as_slice())
        .chain([stdout]);
    let words = texts.flat_map(|text| text.split(|byte| b" \t\r\n,:;=()".contains(byte)));
    words
        .filter(|word| !word.is_empty())
        .take(MOST_WORDS)
        .collect()
}

fn in_common<T: PartialEq>(
    ours: impl Iterator<Item = T>,
    theirs: impl Iterator<Item = T>,
) -> usize {
    ours.zip(theirs)
        .take_while(|(ours, theirs)| ours == theirs)
        .count()
}

/// Both lists are sorted.
fn shared(wanted: &[&[u8]], printed: &[&[u8]]) -> usize {
    let mut printed = printed.iter().peekable();
    let found = wanted.iter().filter(|word| {
        while printed.next_if(|other| other < word).is_some() {}
        printed.next_if_eq(word).is_some()
    });
    found.count()
}
