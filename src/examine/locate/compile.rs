//! Small changes that make a program compile, so that the TA can see what it would score.

use super::mend::diff;
use crate::c::repairs::{MainLookalike, own_patches, pasted_character, retyped};
use crate::error::Result;
use crate::model::{Diagnostic, Effect, Mend, NamedFile, Secret};
use crate::run::Program;

/// Each mends one error, or every error of one kind.
const MOST_CHANGES: usize = 3;

/// The files with up to three small changes, if they then compile with warnings left as warnings.
pub fn mend_build(program: &Program) -> Result<Option<(Vec<NamedFile>, Mend)>> {
    let runner = program.runner;
    let mut files = program.sources.to_vec();
    for changes in 0..=MOST_CHANGES {
        let before = files.clone();
        let tried = Program::lenient(runner, &before)?;
        if tried.build.succeeded && changes > 0 {
            let mend = Mend {
                effect: Effect::Compiles,
                changes,
                gist: Secret::new("does not compile".to_owned()),
                diff: Secret::new(diff(program.sources, &files)),
                quotes_hidden: false,
            };
            return Ok(Some((files, mend)));
        }
        if changes == MOST_CHANGES || !mend_first_error(&tried, &mut files)? {
            break;
        }
    }
    Ok(None)
}

/// Whether there was anything to try.
fn mend_first_error(program: &Program, files: &mut [NamedFile]) -> Result<bool> {
    let Some(Diagnostic {
        location, message, ..
    }) = program.build.errors().next()
    else {
        return Ok(false);
    };
    let lookalike = MainLookalike::behind(message, files);
    let Some(location) = location
        .as_ref()
        .or(lookalike.as_ref().map(|found| &found.location))
    else {
        return Ok(false);
    };
    let Some(place) = files.iter().position(|file| file.name == location.file) else {
        return Ok(false);
    };
    let mut text = String::from_utf8_lossy(&files[place].bytes).into_owned();
    let mut patches = match &lookalike {
        Some(lookalike) => vec![(lookalike.range.clone(), "main".to_owned())],
        None if pasted_character(location, files).is_some() => retyped(&text),
        None => own_patches(&text, location.line, message).unwrap_or_default(),
    };
    if patches.is_empty() {
        let suggestion = program.suggested_fix(location)?;
        patches.extend(suggestion.filter(|(range, _)| text.get(range.clone()).is_some()));
    }
    patches.sort_by_key(|(range, _)| std::cmp::Reverse(range.start));
    for (range, new) in &patches {
        text.replace_range(range.clone(), new);
    }
    files[place].bytes = text.into_bytes();
    Ok(!patches.is_empty())
}
