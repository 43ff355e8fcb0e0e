//! Which text asks for input. Where a program's reads were observed, a prompt is the phrase that
//! it had just printed; an expected file alone shows its prompts by how they recur.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::sample::TokenSample;
use crate::compare::tokens::{Text, TokenKey, TokenKind, TokenRole, mix};
use crate::compare::words;
use crate::model::Read;

#[derive(Default, Clone)]
pub struct PromptWords {
    known: HashSet<TokenKey>,
    /// Whether the same is printed before the first read, whatever the arguments are.
    opens_alike: bool,
}

/// Words up to a mark or to the end of a line: a prompt, a label or a statement.
struct Phrase {
    tokens: Range<usize>,
    key: TokenKey,
}

impl PromptWords {
    /// As the rubric names them.
    pub fn named(prompts: &[String]) -> Self {
        let mut known = HashSet::new();
        for prompt in prompts {
            let text = Text::new(prompt.as_bytes());
            known.extend(phrases(&text).iter().map(|phrase| phrase.key));
        }
        Self {
            known,
            opens_alike: false,
        }
    }

    pub fn learn(mut self, examples: &[TokenSample]) -> Self {
        let openings = examples.iter().filter_map(|it| it.sample.opening());
        let openings: Vec<_> = openings.collect();
        self.opens_alike = openings.len() > 1 && openings.iter().all(|it| *it == openings[0]);
        let all: Vec<_> = examples.iter().map(|it| phrases(&it.text)).collect();
        let mut cases = HashMap::<TokenKey, usize>::new();
        for phrases in &all {
            for key in HashSet::<TokenKey>::from_iter(phrases.iter().map(|phrase| phrase.key)) {
                *cases.entry(key).or_default() += 1;
            }
        }
        // The second round finds the prompts that stand right before those of the first.
        for (example, phrases) in examples.iter().zip(&all).cycle().take(2 * all.len()) {
            let text = &example.text;
            for (index, phrase) in phrases.iter().enumerate() {
                let end = phrase.tokens.end;
                let next = phrases.get(index + 1).filter(|next| {
                    next.tokens.start == end && !text.starts_line(end) && ends_in_mark(text, next)
                });
                let is_everywhere = cases[&phrase.key] == examples.len();
                let recurs = is_everywhere || cases[&phrase.key] > 1;
                let is_prompt = is_request(text, phrase)
                    || ends_in_mark(text, phrase)
                        && (is_answered(example, end, recurs)
                            || recurs && is_question(text, end)
                            || next
                                .is_some_and(|it| is_everywhere || self.known.contains(&it.key))
                            || is_everywhere && index == 0 && opens_a_drawing(text, end));
                let mut words = phrase
                    .tokens
                    .clone()
                    .filter(|&at| text.is(at, TokenKind::Word));
                let is_echo = words.clone().count() > 0 && words.all(|at| example.is_in_input(at));
                if is_prompt && (!is_echo || is_everywhere) {
                    self.known.insert(phrase.key);
                }
            }
        }
        self
    }

    /// Gives each prompt its role, and a line of its own.
    pub fn mark(&self, example: &mut TokenSample) {
        let text = &mut example.text;
        // What comes before the first read can depend on nothing but the arguments.
        let is_no_answer = example.sample.args.is_empty() || self.opens_alike;
        let first_read = example.sample.reads.first().filter(|_| is_no_answer);
        let first_read = first_read.map_or(0, |read| read.printed);
        let opening = text.tokens.partition_point(|token| token.end <= first_read);
        let known = phrases(text).into_iter();
        let known = known.filter(|it| it.tokens.end > opening && self.known.contains(&it.key));
        let prompts = known.map(|phrase| phrase.tokens.start.max(opening)..phrase.tokens.end);
        let mut breaks = HashSet::new();
        for prompt in prompts.chain((opening > 0).then_some(0..opening)) {
            for token in &mut text.tokens[prompt.clone()] {
                token.role = TokenRole::Prompt;
            }
            if !text.starts_line(prompt.end) {
                let gap = text.before(prompt.end);
                let read = read_within(example.sample.reads, &gap);
                let own = read.map_or(1, |read| read.printed as usize - gap.start);
                let next = &mut text.tokens[prompt.end];
                next.space = next.space.saturating_sub(own as u16);
            }
            breaks.extend(
                [prompt.start, prompt.end]
                    .into_iter()
                    .filter(|&at| !text.starts_line(at)),
            );
        }
        let mut added = 0;
        for (index, token) in text.tokens.iter_mut().enumerate() {
            added += u32::from(!breaks.is_empty() && breaks.contains(&index));
            token.line += added;
        }
    }
}

fn phrases(text: &Text) -> Vec<Phrase> {
    let mut phrases = Vec::new();
    for line in text.lines() {
        let mut start = None;
        let mut brackets = 0;
        for at in line.clone() {
            match text.at(at) {
                "(" | "[" => brackets += 1,
                ")" | "]" => brackets = 0.max(brackets - 1),
                "." | "!" if brackets == 0 && text.is(at + 1, TokenKind::Word) => start = None,
                _ if text.is(at, TokenKind::Word) => {
                    let is_ordinal = at > line.start
                        && text.is(at - 1, TokenKind::Number)
                        && text.before(at).is_empty()
                        && words::ends_ordinal(text.at(at));
                    start = start.or(Some(at - usize::from(is_ordinal)));
                }
                _ => {}
            }
            if (brackets == 0 && text.is_mark(at)) || at + 1 == line.end {
                let is_bare_mark = at == line.start && text.at(at).ends_with('>');
                phrases.extend(
                    start
                        .take()
                        .or(is_bare_mark.then_some(at))
                        .map(|start| Phrase {
                            tokens: start..at + 1,
                            key: (start..=at).fold(0, |key, at| mix(key, text.key(at))),
                        }),
                );
            }
        }
    }
    phrases
}

/// A mark that stands apart at the end of a line, as in "Key is ?", may be a value.
fn ends_in_mark(text: &Text, phrase: &Phrase) -> bool {
    let last = phrase.tokens.end - 1;
    let ends_line = text.bytes[text.before(last + 1)].starts_with(b"\n");
    text.is_mark(last) && (!ends_line || text.tokens[last].space == 0)
}

fn is_request(text: &Text, phrase: &Phrase) -> bool {
    let first = text.at(phrase.tokens.start).to_lowercase();
    let words = phrase
        .tokens
        .clone()
        .filter(|&at| text.is(at, TokenKind::Word));
    let may_ask = ends_in_mark(text, phrase) || first == "enter";
    may_ask && words.count() > 1 && words::is_request(&first)
}

fn is_question(text: &Text, end: usize) -> bool {
    let is_arrow = end > 1 && text.before(end - 1).is_empty() && "-=".contains(text.at(end - 2));
    let asks = text.at(end - 1).ends_with(['?', '>']) && !is_arrow;
    let gap = &text.bytes[text.before(end)];
    gap.starts_with(b" ") && (asks || (end == text.tokens.len() && !gap.contains(&b'\n')))
}

/// Whether the program read its input here. A filter reads after every character that it prints,
/// so a phrase that does not recur has to wait on its line for a new line of input.
fn is_answered(example: &TokenSample, end: usize, recurs: bool) -> bool {
    let gap = example.text.before(end);
    read_within(example.sample.reads, &gap).is_some_and(|read| {
        let taken = read.taken as usize;
        let around = example.sample.input.get(taken.saturating_sub(1)..=taken);
        let waits = !example.text.bytes[gap.start..read.printed as usize].contains(&b'\n');
        recurs || (waits && around.is_none_or(|around| around.contains(&b'\n')))
    })
}

fn read_within(reads: &[Read], gap: &Range<usize>) -> Option<Read> {
    let first = reads.partition_point(|read| (read.printed as usize) < gap.start);
    let read = reads.get(first).copied();
    read.filter(|read| read.printed as usize <= gap.end)
}

fn opens_a_drawing(text: &Text, end: usize) -> bool {
    let mut rest = (end..text.tokens.len()).take_while(|&at| !text.starts_line(at));
    let goes_on = text.tokens.last().map(|last| last.line) != Some(text.tokens[0].line);
    goes_on && !text.starts_line(end) && rest.all(|at| text.is(at, TokenKind::Symbol))
}
