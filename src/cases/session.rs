//! `CASE.session`: a terminal's transcript, parted into what was typed and what was printed.

use std::path::Path;

use super::references::ReferencePrograms;
use crate::compare::{PrintedText, typed_lines, without_typed};
use crate::error::{Error, Result};
use crate::model::{Case, Input, Limits, Run};
use crate::run::{Program, Repeat};
use crate::text::lines;

/// Gives a case the input and the expected output that `shown` holds. Its own input, if it has
/// one, says what was typed; or else the reference shows it; or else the prompts do.
pub fn fill(
    case: &mut Case,
    shown: &[u8],
    path: &Path,
    references: &ReferencePrograms,
) -> Result<()> {
    let fault = |line, problem, fix| {
        Error::at_line(path, &String::from_utf8_lossy(shown), line, problem, fix)
    };
    if case.input.stdin.is_empty() {
        if let Some(reference) = references.solution() {
            let limits = references.runner.limits_for(case);
            let run = replay(reference, &mut case.input, shown, limits)?.map_err(|line| {
                let fix = "make the transcript agree with it, or put what is typed in CASE.in";
                fault(
                    line,
                    "the reference prints something else from here on",
                    fix,
                )
            })?;
            case.expected.stdout = run.stdout;
            return Ok(());
        }
        let typed = typed_lines(shown, &references.rubric.compare.shape.prompts);
        case.input.stdin = typed.map_err(|line| {
            let fix = "name a `reference`, list the `prompts` under [compare.shape], or put what \
                       is typed in CASE.in";
            fault(line, "nothing shows whether this was typed or printed", fix)
        })?;
    }
    let PrintedText { output, reads } = without_typed(&case.input.stdin, shown, |_| true)
        .ok_or_else(|| {
            fault(
                1,
                "the case's input is not all typed here",
                "make the two agree",
            )
        })?;
    case.expected.stdout = output;
    case.expected.reads = reads;
    Ok(())
}

/// Types the transcript's next line wherever the reference waits, until it has printed the rest.
/// If it never does, the result is the line, from 1, where they part.
fn replay(
    reference: &Program,
    input: &mut Input,
    shown: &[u8],
    limits: Limits,
) -> Result<Result<Run, usize>> {
    let mut rest = shown;
    let mut printed = 0;
    let mut agreed = shown.len();
    // Each turn types one of the lines.
    for _ in 0..=lines(shown).count() {
        let run = reference.run(input, limits, Repeat::First)?;
        let news = run.stdout.get(printed..).unwrap_or_default();
        if after(rest, news).is_some_and(|rest| rest.trim_ascii().is_empty()) {
            return Ok(Ok(Run::clone(&run)));
        }
        let typed = input.stdin.trim_ascii_end().len();
        let mut waits = run
            .trace
            .reads
            .iter()
            .filter(|it| it.taken as usize >= typed);
        let wait = waits.find(|it| it.printed as usize > printed || input.stdin.is_empty());
        let prompt = wait.and_then(|it| run.stdout.get(printed..it.printed as usize));
        if let Some((prompt, later)) = prompt.and_then(|it| Some((it, after(rest, it)?))) {
            printed += prompt.len();
            rest = later;
            agreed = rest.len() - lines(rest).next().map_or(0, <[u8]>::len);
        }
        let Some(line) = lines(rest).next() else {
            break;
        };
        input.stdin.extend(line.strip_suffix(b"\n").unwrap_or(line));
        input.stdin.push(b'\n');
        rest = &rest[line.len()..];
    }
    let before = lines(&shown[..shown.len() - agreed]).count();
    Ok(Err((before + 1).min(lines(shown).count().max(1))))
}

/// What follows `printed` in a transcript that starts with it. A handout is loose with white space.
fn after<'s>(shown: &'s [u8], printed: &[u8]) -> Option<&'s [u8]> {
    let mut rest = shown;
    for byte in printed.iter().filter(|byte| !byte.is_ascii_whitespace()) {
        rest = rest.trim_ascii_start().strip_prefix(&[*byte])?;
    }
    let solid = printed.trim_ascii_end().len();
    if printed[solid..].contains(&b'\n') {
        return Some(rest.trim_ascii_start());
    }
    let spaces = rest
        .iter()
        .take_while(|byte| solid > 0 && b" \t".contains(byte));
    Some(&rest[spaces.count()..])
}
