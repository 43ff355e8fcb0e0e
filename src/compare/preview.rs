//! A lab's shape as a TA is shown it: one case marked up, and what typical slips would score.

use itertools::Itertools;

use super::judge::BatchJudge;
use super::shape::Shape;
use super::streams::{CaseAttempt, Stream};
use super::tokens::{Text, TokenKind, TokenRole};
use crate::model::{Case, CaseOutcome, Ending, Run, Trace};
use crate::text::{escape, lines, shorten};

const LINES_SHOWN: usize = 12;
const LINE_WIDTH: usize = 110;
/// The slips are tried on so many cases, of which the first is shown.
const CASES_TRIED: usize = 8;

type Change = fn(&Text, usize) -> Option<String>;

/// Each changes the tokens for which it gives a text.
const SLIPS: [(&str, Change); 6] = [
    ("fixed text in capitals", in_capitals),
    ("no fixed words", without_words),
    ("other prompts", with_other_prompt),
    ("one more decimal", with_more_decimals),
    ("the last computed value wrong", with_last_value_wrong),
    ("every computed value wrong", with_value_wrong),
];

/// Made by the judge, for `verify`.
pub struct Preview {
    pub case: String,
    /// The expected output, with `{prompts}`, `[computed values]` and `<given values>`.
    pub lines: Vec<String>,
    /// What is part of the answer besides the values.
    pub counted: Vec<&'static str>,
    pub slips: Vec<(&'static str, CaseOutcome)>,
}

impl Preview {
    /// `None` where a checker or an expression decides, and there is no shape.
    pub fn new<'c>(judge: &BatchJudge, cases: impl Iterator<Item = &'c Case>) -> Option<Self> {
        let shaped = cases.filter_map(|case| {
            let rules = judge.rubric.compare_for(case);
            let (stream, sample, shape) = judge.streams.shaped(case)?;
            (!rules.regex && rules.checker.is_none())
                .then(|| (case, stream, shape, shape.read_expected(sample).text))
        });
        let mut shaped: Vec<_> = shaped.take(CASES_TRIED).collect();
        // A case that fills the lines shown, and no more, shows the most.
        shaped.sort_by_key(|(.., text)| text.lines().count().abs_diff(LINES_SHOWN / 2));
        let (case, _, shape, text) = shaped.first()?;

        let slips = SLIPS.into_iter().filter_map(|(name, change)| {
            text.all().find_map(|at| change(text, at))?;
            let runs = shaped
                .iter()
                .map(|(case, stream, _, text)| run(case, *stream, rewritten(text, change)));
            let runs: Vec<_> = runs.collect();
            let trials = shaped
                .iter()
                .zip(&runs)
                .map(|((case, ..), run)| CaseAttempt {
                    case,
                    run,
                    ruling: None,
                });
            let judgements = judge.judge(&trials.collect_vec());
            Some((name, judgements.into_iter().next()?.outcome))
        });
        let marked = rewritten(text, marked_up);
        let shown = lines(&marked).take(LINES_SHOWN).map(<[u8]>::trim_ascii_end);
        Some(Self {
            case: case.name.clone(),
            lines: shown
                .map(|line| shorten(&escape(line), LINE_WIDTH))
                .collect(),
            counted: counted(shape),
            slips: slips.collect(),
        })
    }
}

fn counted(shape: &Shape) -> Vec<&'static str> {
    let all = [
        (shape.layout.order, "the order of lines"),
        (shape.layout.rows, "where lines break"),
        (shape.layout.spaces, "indents and spaces"),
        (shape.vocabulary.makes_words, "every letter of a word"),
        (shape.slots.zeros_count, "leading zeros"),
    ];
    all.into_iter()
        .filter_map(|(counts, name)| counts.then_some(name))
        .collect()
}

/// The run of a program that is right but for one stream.
fn run(case: &Case, stream: Stream, printed: Vec<u8>) -> Run {
    let expected = case.expected.clone();
    let mut run = Run {
        test: None,
        conversation: None,
        ending: Ending::Exited(expected.status),
        stdout: expected.stdout,
        stderr: expected.stderr,
        files: expected.files,
        trace: Trace::default(),
    };
    match stream {
        Stream::Stdout => run.stdout = printed,
        Stream::Stderr => run.stderr = printed,
        Stream::File(name) => {
            let file = run.files.iter_mut().find(|file| file.name == name);
            file.into_iter()
                .for_each(|file| file.bytes = printed.clone());
        }
    }
    run
}

fn rewritten(text: &Text, change: Change) -> Vec<u8> {
    let mut bytes = Vec::new();
    for at in text.all() {
        bytes.extend(&text.bytes[text.before(at)]);
        let changed = change(text, at).map(String::into_bytes);
        bytes.extend(
            changed
                .as_deref()
                .unwrap_or(&text.bytes[text.tokens[at].range()]),
        );
    }
    bytes.extend(&text.bytes[text.before(text.tokens.len())]);
    bytes
}

fn marked_up(text: &Text, at: usize) -> Option<String> {
    let word = text.at(at);
    match text.tokens[at].role {
        TokenRole::Fixed => None,
        TokenRole::Computed => Some(format!("[{word}]")),
        TokenRole::Echo | TokenRole::Given => Some(format!("<{word}>")),
        TokenRole::Prompt => {
            let open = if text.starts_line(at) { "{" } else { "" };
            let close = if text.starts_line(at + 1) { "}" } else { "" };
            Some(format!("{open}{word}{close}"))
        }
    }
}

fn is_word(text: &Text, at: usize, role: TokenRole) -> bool {
    text.is(at, TokenKind::Word) && text.tokens[at].role == role
}

fn in_capitals(text: &Text, at: usize) -> Option<String> {
    let capitals = text.at(at).to_uppercase();
    (is_word(text, at, TokenRole::Fixed) && capitals != text.at(at)).then_some(capitals)
}

fn without_words(text: &Text, at: usize) -> Option<String> {
    is_word(text, at, TokenRole::Fixed).then(String::new)
}

fn with_other_prompt(text: &Text, at: usize) -> Option<String> {
    (is_word(text, at, TokenRole::Prompt) && text.starts_line(at)).then(|| "Please give".to_owned())
}

fn with_more_decimals(text: &Text, at: usize) -> Option<String> {
    let is_fraction = text.at(at).contains('.') && !text.at(at).contains(['e', 'E']);
    (text.is(at, TokenKind::Number) && is_fraction).then(|| format!("{}0", text.at(at)))
}

fn with_value_wrong(text: &Text, at: usize) -> Option<String> {
    (text.tokens[at].role == TokenRole::Computed).then(|| match text.number(at) {
        Some(number) => format!(
            "{:.*}",
            number.decimals.max(0) as usize,
            3.0 * number.value + 7.0
        ),
        None => String::new(),
    })
}

fn with_last_value_wrong(text: &Text, at: usize) -> Option<String> {
    let wrong = with_value_wrong(text, at)?;
    let mut rest = text.tokens[at + 1..].iter();
    rest.all(|token| token.role != TokenRole::Computed)
        .then_some(wrong)
}
