//! What a lab's expected outputs have in common: which text is fixed, and which values only repeat
//! the input. It is learnt from the cases, so that a rubric need not say.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::regularity::{
    drawn_symbols, echoes, has_fixed_notes, is_constant, keeps_its_place, notes, word_places,
};
use super::sentences::{Sentences, statement};
use super::tokens::{Kind, Token, tokens};

/// Symbols that set values apart, and are values only where the input has them.
const PUNCTUATION: &str = ",.:;!?()[]{}\"'%|$£€°";
/// The most words that a misspelling is looked up in.
const MOST_RECURRING: usize = 300;

/// Where a value stands: after which label on its line, and how many values on.
pub type Slot<'t> = (Option<&'t str>, usize);

/// Of a word such as "not", and of its absence.
const TURNING_WORD: Slot = (Some(""), usize::MAX);

#[derive(Debug, Clone)]
pub struct Value<'a> {
    pub token: Token<'a>,
    /// A word in small letters and spelt right; else the token's text.
    pub canonical: String,
    pub slot: Slot<'a>,
    /// It comes from the input's words, so its capitals may be what the lab is about.
    pub is_data: bool,
}

impl Value<'_> {
    pub fn is_implied(&self) -> bool {
        self.token.text.is_empty()
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Role {
    /// Fixed text, such as "Total".
    Label,
    Value,
    /// In no expected output: a prompt, or the student's own wording.
    Foreign,
}

/// What reading one case's output depends on.
pub struct Context {
    /// The words and symbols of its input, in small letters.
    pub input_words: HashSet<String>,
    /// Whether its input has words.
    has_text: bool,
    /// Set where a case has no computed value, so that its wording is the answer.
    pub words_are_values: bool,
}

impl Context {
    pub fn new(input: &[u8]) -> Self {
        let input = tokens(input);
        let has_text = input.iter().any(|token| token.kind == Kind::Word);
        Self {
            input_words: words_of(&input),
            has_text,
            words_are_values: false,
        }
    }
}

#[derive(Default)]
pub struct Template {
    known: HashSet<String>,
    labels: HashSet<String>,
    /// Words that are worth correcting a misspelling to.
    recurring: Vec<String>,
    /// Words of one case only, where most words are so: they are made from the input.
    rare: HashSet<String>,
    drawn: HashSet<String>,
    sentences: Sentences,
    has_fixed_notes: bool,
    /// Labels that stand right before a value.
    leading: HashSet<String>,
    shapes: HashSet<String>,
    /// The outputs have words, and neither fixed text nor, as a rule, numbers.
    answers_are_words: bool,
    /// Slots whose values take no computing: they echo the input, or never change.
    given: HashSet<(Option<String>, usize)>,
}

fn words_of(tokens: &[Token]) -> HashSet<String> {
    let words = tokens
        .iter()
        .filter(|token| matches!(token.kind, Kind::Word | Kind::Symbol));
    words.map(|token| token.text.to_lowercase()).collect()
}

pub fn ends_prompt(token: &Token) -> bool {
    token.kind == Kind::Symbol && ":?>=".contains(token.text)
}

pub fn lines<'t, 'a>(tokens: &'t [Token<'a>]) -> impl Iterator<Item = &'t [Token<'a>]> {
    tokens.chunk_by(|a, b| a.line == b.line)
}

impl Template {
    /// From each case's input and expected output.
    pub fn learn(cases: &[(&[u8], Vec<u8>)]) -> Self {
        let outputs: Vec<_> = cases.iter().map(|(_, expected)| tokens(expected)).collect();
        let contexts: Vec<_> = cases.iter().map(|(input, _)| Context::new(input)).collect();
        let mut template = Self::with_vocabulary(&outputs, &contexts);
        // Until the leading labels are known, every label counts as one.
        template.leading = template.labels.clone();
        let (mut leading, mut shapes) = (HashSet::new(), HashSet::new());
        let mut columns: HashMap<Slot, Vec<(usize, Vec<Token>)>> = HashMap::new();
        for (case, (output, context)) in outputs.iter().zip(&contexts).enumerate() {
            shapes.extend(lines(output).map(|line| template.shape(line, context)));
            for value in template
                .values(output, context)
                .into_iter()
                .filter(|value| value.slot != TURNING_WORD)
            {
                leading.extend(value.slot.0.map(str::to_owned));
                let column = columns.entry(value.slot).or_default();
                match column.last_mut() {
                    Some((last, tokens)) if *last == case => tokens.push(value.token),
                    _ => column.push((case, vec![value.token])),
                }
            }
        }
        let inputs: Vec<Vec<_>> = cases
            .iter()
            .map(|(input, _)| {
                tokens(input)
                    .into_iter()
                    .filter(|t| t.kind != Kind::Symbol)
                    .collect()
            })
            .collect();
        let is_fixed =
            |column: &[_]| cases.len() >= 3 && column.len() == cases.len() && is_constant(column);
        let given = columns
            .iter()
            .filter(|(_, column)| echoes(column, &inputs) || is_fixed(column));
        let given: HashSet<_> = given
            .map(|(slot, _)| (slot.0.map(str::to_owned), slot.1))
            .collect();
        // Where everything echoes the input, or only grows with it as a times table does, that is the task.
        let is_word = |column: &[(usize, Vec<Token>)]| column[0].1[0].kind != Kind::Number;
        let has_task = template.sentences.has_plain()
            || columns.values().any(|column| {
                !echoes(column, &inputs)
                    && !is_fixed(column)
                    && (is_word(column) || !is_constant(column))
            });
        let given = if has_task { given } else { HashSet::new() };
        Self {
            leading,
            shapes,
            given,
            ..template
        }
    }

    fn with_vocabulary(outputs: &[Vec<Token>], contexts: &[Context]) -> Self {
        let words: Vec<_> = outputs.iter().map(|output| words_of(output)).collect();
        // Cases that print only a message, such as an error, do not take "Total" out of the fixed text.
        let has_number = |output: &[Token]| output.iter().any(|token| token.kind == Kind::Number);
        let numeric = outputs.iter().filter(|output| has_number(output)).count() >= 2;
        let usual = outputs.iter().zip(&words).filter(|(o, _)| {
            if numeric {
                has_number(o)
            } else {
                !o.is_empty()
            }
        });
        let mut labels = usual
            .clone()
            .map(|(_, words)| words.clone())
            .reduce(|all, words| &all & &words)
            .unwrap_or_default();
        let mut sentences = Sentences::learn(outputs, contexts);
        labels = &labels - &sentences.optional;
        let places: Vec<_> = usual
            .map(|(output, _)| word_places(output, &sentences.optional))
            .collect();
        labels.retain(|word| {
            keeps_its_place(
                &places
                    .iter()
                    .filter_map(|case| case.get(word))
                    .collect::<Vec<_>>(),
            )
        });
        sentences.keep_fixed(&labels);
        let mut counts = BTreeMap::<&String, usize>::new();
        for word in words
            .iter()
            .zip(contexts)
            .flat_map(|(words, context)| words.difference(&context.input_words))
        {
            *counts.entry(word).or_default() += 1;
        }
        let mut rare: HashSet<_> = counts
            .iter()
            .filter(|(_, count)| **count == 1)
            .map(|(word, _)| (*word).clone())
            .collect();
        if outputs.len() < 3 || rare.len() < outputs.len().div_ceil(2) {
            rare.clear();
        }
        let recurring = counts
            .into_iter()
            .filter(|(word, count)| word.len() >= 4 && (*count >= 2 || labels.contains(*word)));
        let recurring = recurring
            .map(|(word, _)| word.clone())
            .take(MOST_RECURRING)
            .collect();
        let has_word = |output: &Vec<Token>| output.iter().any(|token| token.kind == Kind::Word);
        let answers_are_words = !numeric && labels.is_empty() && outputs.iter().any(has_word);
        Self {
            known: words.into_iter().flatten().collect(),
            labels,
            recurring,
            rare,
            drawn: drawn_symbols(outputs),
            sentences,
            has_fixed_notes: has_fixed_notes(outputs),
            answers_are_words,
            ..Self::default()
        }
    }

    pub fn is_given(&self, value: &Value) -> bool {
        self.given
            .contains(&(value.slot.0.map(str::to_owned), value.slot.1))
    }

    pub fn values<'a>(&'a self, tokens: &[Token<'a>], context: &Context) -> Vec<Value<'a>> {
        let mut values = Vec::new();
        for line in lines(tokens) {
            let mut slot: Slot = (None, 0);
            for (token, canonical, role) in self.roles(line, context) {
                if role == Role::Value && self.sentences.turns_on(&canonical) {
                    values.push(Value {
                        token: *token,
                        canonical,
                        slot: TURNING_WORD,
                        is_data: false,
                    });
                } else if role == Role::Value {
                    let is_data = context.input_words.contains(&canonical)
                        || (context.has_text && self.rare.contains(&canonical));
                    values.push(Value {
                        token: *token,
                        canonical,
                        slot,
                        is_data,
                    });
                    slot.1 += 1;
                } else if token.kind == Kind::Word {
                    slot = (self.leading.get(&canonical).map(String::as_str), 0);
                }
            }
            values.extend(self.implied_value(line, context));
        }
        values
    }

    /// "7 is prime" gives an answer by having no "not". That is a value with no text, at the line's end.
    fn implied_value<'a>(&'a self, line: &[Token<'a>], context: &Context) -> Option<Value<'a>> {
        let last = line.last().filter(|_| self.sentences.has_plain())?;
        let words = statement(line)
            .iter()
            .filter(|token| token.kind == Kind::Word);
        let words = words.map(|token| self.canonical(token, context));
        let words: Vec<_> = words
            .filter(|word| self.labels.contains(word) || !context.input_words.contains(word))
            .collect();
        let token = Token {
            kind: Kind::Word,
            text: "",
            start: last.end,
            ..*last
        };
        self.sentences.is_plain(&words).then_some(Value {
            token,
            canonical: String::new(),
            slot: TURNING_WORD,
            is_data: false,
        })
    }

    /// Only the lines that look like the lab's, and with `cut_prompts` what follows a prompt on the others.
    pub fn without_asides<'a>(
        &self,
        tokens: &[Token<'a>],
        context: &Context,
        cut_prompts: bool,
    ) -> Vec<Token<'a>> {
        let mut kept = Vec::new();
        for line in lines(tokens) {
            let foreign = self
                .roles(line, context)
                .enumerate()
                .filter(|(_, (t, _, role))| t.kind == Kind::Word && *role == Role::Foreign);
            let Some(after) = foreign.last().map(|(index, _)| index + 1) else {
                // A line of the lab's own words, or of bare values, is an attempt at the answer.
                let is_bare_debugging =
                    self.shape(line, context) == "#" && !self.shapes.contains("#");
                kept.extend(line.iter().filter(|_| !is_bare_debugging));
                continue;
            };
            let prompt_end = line[after..].iter().position(ends_prompt);
            let cuts = prompt_end
                .map(|end| after + end + 1)
                .into_iter()
                .chain([after])
                .filter(|_| cut_prompts);
            let answer = cuts
                .map(|cut| &line[cut..])
                .find(|rest| self.shapes.contains(&self.shape(rest, context)));
            kept.extend(answer.unwrap_or_default());
        }
        kept
    }

    /// A line's words, with `#` for each run of values.
    fn shape(&self, line: &[Token], context: &Context) -> String {
        let parts = self
            .roles(line, context)
            .filter(|(token, _, role)| *role == Role::Value || token.kind == Kind::Word);
        let mut parts: Vec<_> = parts
            .map(|(_, word, role)| {
                if role == Role::Value && !self.labels.contains(&word) {
                    "#".to_owned()
                } else {
                    word
                }
            })
            .collect();
        parts.dedup();
        parts.join(" ")
    }

    fn roles<'t, 'a>(
        &self,
        line: &'t [Token<'a>],
        context: &Context,
    ) -> impl Iterator<Item = (&'t Token<'a>, String, Role)> {
        let is_drawing = line
            .iter()
            .all(|token| !matches!(token.kind, Kind::Word | Kind::Number));
        // Where the answers are bare words, an odd word is a wrong answer unless it reads as a prompt.
        let is_unknown = |token: &&Token| {
            token.kind == Kind::Word && !self.known.contains(&token.text.to_lowercase())
        };
        let is_data = self.answers_are_words
            && !line.iter().any(ends_prompt)
            && line.iter().filter(is_unknown).count() < 3;
        line.iter().zip(notes(line)).map(move |(token, is_note)| {
            let word = self.canonical(token, context);
            let (known, from_input) = (
                self.known.contains(&word),
                context.input_words.contains(&word),
            );
            let role = match token.kind {
                Kind::Number | Kind::Symbol if is_note && self.has_fixed_notes => Role::Label,
                Kind::Number => Role::Value,
                Kind::Stray => Role::Foreign,
                Kind::Symbol if is_drawing && known && context.words_are_values => Role::Value,
                Kind::Symbol if self.drawn.contains(&word) => Role::Value,
                Kind::Symbol if PUNCTUATION.contains(token.text) && !from_input => Role::Label,
                Kind::Word if context.words_are_values && known => Role::Value,
                _ if self.labels.contains(&word) => Role::Label,
                _ if known || from_input => Role::Value,
                Kind::Word if is_data => Role::Value,
                _ => Role::Foreign,
            };
            (token, word, role)
        })
    }

    fn canonical(&self, token: &Token, context: &Context) -> String {
        let word = token.text.to_lowercase();
        if token.kind != Kind::Word
            || self.known.contains(&word)
            || context.input_words.contains(&word)
        {
            return word;
        }
        // What follows the apostrophe of "isn't".
        if word == "t" && self.sentences.optional.contains("not") {
            return "not".to_owned();
        }
        self.recurring
            .iter()
            .find(|right| is_misspelling(&word, right))
            .cloned()
            .unwrap_or(word)
    }
}

/// Both in small letters.
pub fn is_misspelling(word: &str, right: &str) -> bool {
    let most = match right.len() {
        0..4 => return false,
        4..8 => 1,
        _ => 2,
    };
    // "unsorted" is two letters from "sorted", and no slip of the pen.
    let negated = |a: &str, b: &str| a.len() == b.len() + 2 && a.ends_with(b);
    let is_near =
        word.len().abs_diff(right.len()) <= most && strsim::osa_distance(word, right) <= most;
    (is_near && !negated(word, right) && !negated(right, word))
        || word.strip_prefix(right) == Some("ed")
}
