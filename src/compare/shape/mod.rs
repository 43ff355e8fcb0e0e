//! The shape of a lab's output, learnt from its cases: what varies with the input is a value, and
//! the rest is fixed text. The same is learnt of each program from its own outputs.

mod forms;
mod layout;
mod prompts;
mod sample;
mod slots;
mod vocabulary;

use std::collections::HashSet;
use std::ops::Range;

use itertools::Itertools;

use self::forms::{Forms, LinePart};
use self::layout::ColumnLayout;
use self::prompts::PromptWords;
use self::slots::{Filling, Slots};
use self::vocabulary::Vocabulary;
use super::tokens::{Text, TokenKey, TokenKind, TokenRole, key_of};
use super::words::{is_filler, is_prose};
use crate::rubric::ShapeRules;

pub use self::sample::{OutputSample, TokenSample};

/// With fewer cases, words that never vary may still be an answer.
const ENOUGH_CASES: usize = 3;

/// Made by a `Comparer`, which reads expected outputs with the lab's and a program's with its own.
pub struct Shape {
    pub layout: ColumnLayout,
    pub vocabulary: Vocabulary,
    pub slots: Slots,
    pub cases: usize,
    /// The words and symbols that every one of several outputs has.
    pub constant_words: HashSet<TokenKey>,
    prompts: PromptWords,
    forms: Forms,
    corrections: ShapeRules,
}

impl Shape {
    pub fn of_lab(samples: &[OutputSample], corrections: &ShapeRules) -> Self {
        let prompts = PromptWords::named(&corrections.prompts);
        let (mut shape, mut examples) = Self::learn(samples, prompts, corrections.clone());
        // Whether the answers are free text decides what a message's small words are, and they
        // help to decide it. So all count at first.
        shape.vocabulary.makes_words = true;
        for _ in 0..2 {
            examples.iter_mut().for_each(|it| shape.give_roles(it));
            shape.vocabulary = Vocabulary::learn(&examples);
        }
        let learnt = ColumnLayout::learn(&shape.forms, &examples);
        shape.layout = ColumnLayout {
            order: corrections.order.unwrap_or(learnt.order),
            rows: corrections.layout.unwrap_or(learnt.rows || learnt.spaces),
            spaces: corrections.layout.unwrap_or(learnt.spaces),
        };
        shape
    }

    /// The shape of one program's outputs in this lab.
    pub fn of_program(&self, samples: &[OutputSample]) -> Self {
        let (mut shape, _) = Self::learn(samples, self.prompts.clone(), ShapeRules::default());
        shape.vocabulary.makes_words = self.vocabulary.makes_words;
        shape
    }

    fn learn<'a>(
        samples: &[OutputSample<'a>],
        prompts: PromptWords,
        corrections: ShapeRules,
    ) -> (Self, Vec<TokenSample<'a>>) {
        let examples = samples.iter().map(|sample| sample.shortened().tokenised());
        let mut examples: Vec<_> = examples.collect();
        let prompts = prompts.learn(&examples);
        examples.iter_mut().for_each(|it| prompts.mark(it));
        let keys = examples
            .iter()
            .map(|it| HashSet::from_iter(it.text.all().map(|at| it.text.key(at))));
        let in_all = keys.reduce(|all, own| &all & &own);
        let forms = Forms::learn(&examples);
        let shape = Self {
            layout: ColumnLayout::default(),
            vocabulary: Vocabulary::default(),
            slots: Slots::learn(&forms, &examples),
            cases: examples.len(),
            constant_words: in_all.filter(|_| examples.len() > 1).unwrap_or_default(),
            prompts,
            forms,
            corrections,
        };
        (shape, examples)
    }

    /// An output with the role of each token.
    pub fn read<'a>(&self, sample: OutputSample<'a>) -> TokenSample<'a> {
        let mut example = sample.tokenised();
        self.prompts.mark(&mut example);
        self.give_roles(&mut example);
        example
    }

    /// The same for an expected output, which always has something to be worked out.
    pub fn read_expected<'a>(&self, sample: OutputSample<'a>) -> TokenSample<'a> {
        let mut example = self.read(sample);
        let tokens = &mut example.text.tokens;
        if tokens.iter().all(|token| token.role != TokenRole::Computed) {
            let words_count = self.cases < ENOUGH_CASES || !tokens.iter().any(|it| it.is_value());
            let has_words = tokens
                .iter()
                .any(|it| it.role == TokenRole::Fixed && it.kind == TokenKind::Word);
            let counted = if has_words {
                TokenKind::Word
            } else {
                TokenKind::Symbol
            };
            for token in tokens
                .iter_mut()
                .filter(|token| token.role != TokenRole::Prompt)
            {
                if token.is_value() || (words_count && token.kind == counted) {
                    token.role = TokenRole::Computed;
                }
            }
            self.correct(&mut example.text);
        }
        example
    }

    fn give_roles(&self, example: &mut TokenSample) {
        let mut constants = Vec::new();
        for line in example.text.lines().collect_vec() {
            let roles = self.roles(example, line.clone(), &mut constants);
            for (token, role) in example.text.tokens[line].iter_mut().zip(roles) {
                token.role = role;
            }
        }
        fix_constants_in_labels(&mut example.text, constants);
        self.correct(&mut example.text);
    }

    /// Also appends the places of the line's constant values to `constants`.
    fn roles(
        &self,
        example: &TokenSample,
        line: Range<usize>,
        constants: &mut Vec<usize>,
    ) -> Vec<TokenRole> {
        let text = &example.text;
        let (form, parts) = self.forms.read(example, line.clone());
        let is_prompt = text.tokens[line.clone()]
            .iter()
            .any(|it| it.role == TokenRole::Prompt);
        let choices = Choices::new(example, line.start, &parts, self.vocabulary.makes_words);
        let has_twin = self.forms.all[form].has_twin;
        let last_value = parts.iter().rposition(|&part| part != LinePart::Text);
        let mut roles = Vec::with_capacity(parts.len());
        let mut slot = 0;
        for (place, (at, &part)) in line.clone().zip(&parts).enumerate() {
            let filling = (part == LinePart::Slot).then(|| self.slots.filling(form, slot));
            slot += usize::from(filling.is_some());
            roles.push(match filling {
                Some(Filling::Varying) => TokenRole::Computed,
                _ if is_prompt => TokenRole::Prompt,
                Some(Filling::Echo) => TokenRole::Echo,
                Some(Filling::Constant) => {
                    constants.push(at);
                    TokenRole::Given
                }
                Some(Filling::Counter) if Some(place) != last_value => TokenRole::Given,
                Some(Filling::Counter) => TokenRole::Computed,
                None if part == LinePart::Choice && (has_twin || choices.matters(at)) => {
                    TokenRole::Computed
                }
                None => TokenRole::Fixed,
            });
        }
        // Words that only lead up to a computed number name it, and earn nothing themselves.
        let computed_number = |&place: &usize| {
            roles[place] == TokenRole::Computed && text.is(line.start + place, TokenKind::Number)
        };
        if let Some(number) = (0..roles.len()).rfind(computed_number) {
            for (place, role) in roles.iter_mut().enumerate() {
                match (parts[place], *role) {
                    (LinePart::Choice, _) if self.forms.all[form].is_label => {
                        *role = TokenRole::Fixed
                    }
                    (LinePart::Choice, TokenRole::Computed) if place < number => {
                        *role = TokenRole::Given
                    }
                    _ => {}
                }
            }
        }
        roles
    }

    fn correct(&self, text: &mut Text) {
        let ShapeRules { fixed, values, .. } = &self.corrections;
        for (phrases, role) in [(fixed, TokenRole::Fixed), (values, TokenRole::Computed)] {
            for phrase in phrases {
                let phrase = Text::new(phrase.as_bytes());
                for start in 0..(text.tokens.len() + 1).saturating_sub(phrase.tokens.len()) {
                    if phrase
                        .all()
                        .all(|at| key_of(phrase.at(at)) == key_of(text.at(start + at)))
                    {
                        phrase
                            .all()
                            .for_each(|at| text.tokens[start + at].role = role);
                    }
                }
            }
        }
    }
}

/// The tokens of a line that the input chose, of which some only come along with the others.
struct Choices<'e> {
    example: &'e TokenSample<'e>,
    is_free_text: bool,
    has_prose: bool,
    has_only_numbers: bool,
}

impl<'e> Choices<'e> {
    fn new(example: &'e TokenSample, start: usize, parts: &[LinePart], is_free_text: bool) -> Self {
        let text = &example.text;
        let chosen = (start..)
            .zip(parts)
            .filter(|(_, part)| **part != LinePart::Text);
        let mut chosen = chosen.map(|(at, _)| at);
        let is_telling =
            |at| text.is(at, TokenKind::Word) && is_prose(text.at(at)) && !is_filler(text.at(at));
        Self {
            example,
            is_free_text,
            has_prose: chosen.clone().any(is_telling),
            has_only_numbers: chosen.clone().any(|at| text.is(at, TokenKind::Number))
                && chosen.all(|at| text.is(at, TokenKind::Number) || text.is_punctuation(at)),
        }
    }

    /// Not so the full stop or the "the" of a message, or the commas of a list.
    fn matters(&self, at: usize) -> bool {
        let text = &self.example.text;
        match text.tokens[at].kind {
            TokenKind::Stray => false,
            TokenKind::Word => self.is_free_text || !self.has_prose || !is_filler(text.at(at)),
            _ if !text.is_punctuation(at) => true,
            _ if self.is_free_text && self.example.is_in_input(at) => true,
            // The dots of a board are its empty cells.
            _ if self.has_only_numbers => text.at(at).starts_with('.') && !text.starts_line(at + 1),
            _ => !self.has_prose,
        }
    }
}

/// A constant is part of the text if it leads up to a label's end, as in "Tax (7%):", or to a
/// prompt, as the numbers of a menu do.
fn fix_constants_in_labels(text: &mut Text, mut constants: Vec<usize>) {
    let mut before_prompt = false;
    let mut before_mark = false;
    for at in text.all().rev() {
        before_mark &= !text.starts_line(at + 1);
        let is_constant = constants.pop_if(|last| *last == at).is_some();
        let is_labelled = !text.starts_line(at) && text.is_mark(at - 1);
        if is_constant && (before_prompt || before_mark) && !is_labelled && is_in_words(text, at) {
            text.tokens[at].role = TokenRole::Fixed;
        }
        let token = text.tokens[at];
        before_prompt = token.role == TokenRole::Prompt || (before_prompt && !token.is_value());
        before_mark = !token.is_value() && (before_mark || text.is_mark(at));
    }
}

/// Whether a word stands at most two tokens from it on its line.
fn is_in_words(text: &Text, at: usize) -> bool {
    let near = &text.tokens[at.saturating_sub(2)..text.tokens.len().min(at + 3)];
    let line = text.tokens[at].line;
    near.iter()
        .any(|it| it.kind == TokenKind::Word && it.line == line)
}
