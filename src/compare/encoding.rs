//! Outputs that are the expected text, but were saved or printed in another encoding.

use std::borrow::Cow;

use crate::model::{Case, Digest, NamedFile, Run};
use crate::text::decode;

/// The run with each output as the expected one would have it.
pub fn in_expected_encoding<'r>(case: &Case, run: &'r Run) -> Cow<'r, Run> {
    let mut run = Cow::Borrowed(run);
    if let Some(stdout) = recoded(case, &case.expected.stdout, &run.stdout) {
        run.to_mut().stdout = stdout;
        run.to_mut().trace.reads.clear();
    }
    if let Some(stderr) = recoded(case, &case.expected.stderr, &run.stderr) {
        run.to_mut().stderr = stderr;
    }
    for place in 0..run.files.len() {
        let NamedFile { name, bytes } = &run.files[place];
        let expected = NamedFile::find(&case.expected.files, name).unwrap_or_default();
        if let Some(bytes) = recoded(case, expected, bytes) {
            run.to_mut().files[place].bytes = bytes;
        }
    }
    run
}

fn recoded(case: &Case, expected: &[u8], actual: &[u8]) -> Option<Vec<u8>> {
    let saved = &case.expected.as_saved;
    if !saved.is_empty() && saved.contains(&Digest::of(&(expected, actual))) {
        return Some(expected.to_vec());
    }
    let is_utf8 = |bytes| str::from_utf8(bytes).is_ok();
    if expected.is_ascii() || actual.is_ascii() || is_utf8(expected) == is_utf8(actual) {
        return None;
    }
    // Where the input is in another encoding than the answer, converting it is the task.
    let files = case.input.files.iter().map(|file| &file.bytes);
    let mut inputs = files.chain([&case.input.stdin]);
    if inputs.any(|input| !input.is_ascii() && is_utf8(input) != is_utf8(expected)) {
        return None;
    }
    let (wanted, printed) = (decode(expected)?.encoding, decode(actual)?.text);
    Some(wanted.encode(&printed).0.into_owned())
}
