//! A run as a terminal shows it, with what is typed among what is printed.

use std::ops::Range;

use super::shape::Shape;
use super::tokens::{Text, TokenRole};
use super::words;
use crate::model::Read;
use crate::text::lines;

const MARKS: &[u8] = b":?>";

/// `None` unless the program was seen to print something before it read.
pub fn transcript(input: &[u8], output: &[u8], reads: &[Read]) -> Option<Vec<u8>> {
    let mut shown = Vec::with_capacity(input.len() + output.len());
    let mut printed = 0;
    let mut typed = 0;
    for (index, read) in reads.iter().enumerate() {
        shown.extend(output.get(printed..read.printed as usize)?);
        printed = read.printed as usize;
        // A terminal hands over whole lines.
        let taken = reads
            .get(index + 1)
            .map_or(input.len(), |next| next.taken as usize);
        while let Some(line) = lines(&input[typed..]).next().filter(|_| typed < taken) {
            shown.extend(line);
            shown.extend((!line.ends_with(b"\n")).then_some(b'\n'));
            typed += line.len();
        }
    }
    shown.extend(&output[printed..]);
    (reads.first()?.printed > 0 && !input.is_empty()).then_some(shown)
}

/// What a program printed, and where it read.
pub struct PrintedText {
    pub output: Vec<u8>,
    pub reads: Vec<Read>,
}

/// `None` unless `shown` has each line of the input in turn, at the end of a line of its own, and
/// after printed text that `may_ask`.
pub fn without_typed(
    input: &[u8],
    shown: &[u8],
    may_ask: fn(&[u8]) -> bool,
) -> Option<PrintedText> {
    let mut printed = PrintedText {
        output: Vec::new(),
        reads: Vec::new(),
    };
    let mut typed = lines(input.trim_ascii_end()).peekable();
    let mut taken = 0;
    for line in lines(shown) {
        let prompt = typed
            .peek()
            .and_then(|it| line.trim_ascii_end().strip_suffix(it.trim_ascii()));
        let prompt = prompt.filter(|prompt| match prompt.last() {
            None => may_ask(&printed.output),
            Some(last) => !last.is_ascii_alphanumeric() && may_ask(prompt),
        });
        printed.output.extend(prompt.unwrap_or(line));
        if prompt.is_some() {
            printed.reads.push(Read {
                printed: printed.output.len() as u32,
                taken,
            });
            taken += typed.next()?.len() as u32;
        }
    }
    typed.peek().is_none().then_some(printed)
}

pub fn ends_in_mark(printed: &[u8]) -> bool {
    printed
        .trim_ascii_end()
        .last()
        .is_some_and(|it| MARKS.contains(it))
}

/// What was typed in a transcript, going by its `prompts`, or with none by its questions. If that
/// is not plain, the first line in doubt, from 1.
pub fn typed_lines(shown: &[u8], prompts: &[String]) -> Result<Vec<u8>, usize> {
    let mut typed = Vec::new();
    let last = lines(shown.trim_ascii_end()).count();
    for (number, line) in (1..).zip(lines(shown)) {
        let mut named = prompts.iter();
        let mut answer = named.find_map(|it| line.strip_prefix(it.trim_end().as_bytes()));
        let mark = line
            .windows(2)
            .rposition(|it| MARKS.contains(&it[0]) && it[1] == b' ');
        if prompts.is_empty() && number < last {
            let question = mark.map(|mark| line.split_at(mark + 1));
            let asks = |(it, _): &(&[u8], _)| !it.ends_with(b":") || is_request(it) || number == 1;
            answer = question.filter(asks).map(|(_, answer)| answer);
            if answer.is_none() && (mark.is_some() || ends_in_mark(line) || is_request(line)) {
                return Err(number);
            }
        }
        if let Some(answer) = answer {
            typed.extend(answer.trim_ascii().iter().chain(b"\n"));
        }
    }
    if typed.is_empty() { Err(1) } else { Ok(typed) }
}

fn is_request(line: &[u8]) -> bool {
    let first = line.split(|byte| !byte.is_ascii_alphabetic()).next();
    first.is_some_and(|word| words::is_request(&String::from_utf8_lossy(word)))
}

/// How much goes with a prompt.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Cut {
    PromptsAlone,
    /// The lines of fixed text that lead up to it as well, such as a menu.
    WithLeadIn,
}

/// An output without its prompts, and without the blank lines around them.
pub fn without_prompts(text: &Text, lab: &Shape, cut: Cut) -> Vec<u8> {
    let mut kept = Vec::with_capacity(text.bytes.len());
    let mut from = 0;
    let mut lead_in = None;
    for line in text.lines() {
        let tokens = &text.tokens[line.clone()];
        if tokens.iter().all(|token| token.role == TokenRole::Prompt) {
            let prompt = around(text, lead_in.take().unwrap_or(line.start)..line.end);
            kept.extend(&text.bytes[from..prompt.start.max(from)]);
            from = prompt.end;
            continue;
        }
        let has_answer = line
            .clone()
            .any(|at| lab.vocabulary.answer(text.at(at)).is_some());
        let is_fixed = !has_answer && !tokens.iter().any(|token| token.is_value());
        lead_in = lead_in
            .or(Some(line.start))
            .filter(|_| is_fixed && cut == Cut::WithLeadIn);
    }
    kept.extend(&text.bytes[from..]);
    kept
}

/// The bytes of some tokens, with the white space that belongs to no others.
fn around(text: &Text, tokens: Range<usize>) -> Range<usize> {
    let before = text.before(tokens.start);
    let line_end = text.bytes[before.clone()]
        .iter()
        .position(|&byte| byte == b'\n');
    let start = match tokens.start {
        0 => 0,
        _ => line_end.map_or(before.end, |newline| before.start + newline + 1),
    };
    let after = text.before(tokens.end);
    let line_start = text.bytes[after.clone()]
        .iter()
        .rposition(|&byte| byte == b'\n');
    let indent = text
        .tokens
        .get(tokens.end)
        .map_or(0, |next| next.space as usize);
    let end = after.end - indent.min(after.len());
    start..line_start.map_or(end, |newline| after.start + newline + 1)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::fuzz::{mangled, seeded};

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn a_mangled_session_is_refused_at_a_line_or_parted(shown in mangled(&[
            "How many? 2\nValue: 7\nValue: -1\nSum: 6\n",
            "Name\n> Ann Lee\nHello, Ann Lee.\n>\nBye",
        ])) {
            let shown = shown.as_bytes();
            match typed_lines(shown, &["Value: ".to_owned()]) {
                Err(line) => prop_assert!((1..=lines(shown).count().max(1)).contains(&line)),
                Ok(typed) => {
                    if let Some(PrintedText { output, reads }) = without_typed(&typed, shown, |_| true) {
                        prop_assert!(reads.iter().all(|it| it.printed as usize <= output.len()));
                        prop_assert!(reads.iter().all(|it| it.taken as usize <= typed.len()));
                    }
                }
            }
        }
    }
}
