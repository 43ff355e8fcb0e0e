//! Comparing one output with the expected one: the same, the same values in another format, or
//! wrong, and then by how much.

pub mod findings;
mod ignore;
mod judge;
mod regularity;
mod sentences;
mod slips;
mod template;
#[cfg(test)]
mod tests;
mod tokens;
mod values;

use std::sync::OnceLock;

use self::ignore::Normalised;
pub use self::judge::{BatchJudge, Judgement, Ruling, cause_of};
pub use self::slips::Slips;
use self::template::{Context, Template, Value, ends_prompt, lines};
use self::tokens::{Kind, Token, tokens};
pub use self::values::Credit;
use self::values::Matcher;
use crate::model::{Cause, Digest};
use crate::rubric::{CompareRules, Ignore};

/// Past this, an output is wrong without being read, so that memory stays bounded.
const MOST_EXTRA_BYTES: usize = 128 << 10;

/// How an output differs from the expected one.
#[derive(Debug, Clone)]
pub struct Difference {
    /// `None` where the values are right, and only the format is not.
    pub credit: Option<Credit>,
    pub slips: Slips,
    pub kind: Option<Cause>,
    /// The expected line and the program's, from 0, to look at first.
    pub focus: (usize, usize),
    /// Equal for outputs with the same values.
    pub values: Digest,
}

impl Difference {
    /// For an output that is judged as a whole.
    pub fn wrong(actual: &[u8]) -> Self {
        let credit = Credit {
            right: 0,
            asked: 0,
            extra: 0,
            share: crate::model::Points::zero(),
        };
        Self {
            credit: Some(credit),
            ..Self::format(actual, None)
        }
    }

    pub fn format(actual: &[u8], cause: Option<Cause>) -> Self {
        let slips = Slips {
            causes: cause.into_iter().collect(),
            ..Slips::default()
        };
        Self {
            credit: None,
            slips,
            kind: None,
            focus: (0, 0),
            values: Digest::of_bytes(actual),
        }
    }

    /// For text that holds no answer, where whatever differs is format.
    pub fn in_fixed_text(self, expected: &[u8]) -> Self {
        let cause = if expected.is_empty() {
            Cause::ExtraText
        } else {
            Cause::Wording
        };
        if self.credit.is_none() {
            self
        } else {
            Self {
                focus: self.focus,
                ..Self::format(b"", Some(cause))
            }
        }
    }
}

/// Compares one stream, such as standard output, for all of a lab's cases.
pub struct Comparer<'a> {
    rules: &'a CompareRules,
    /// Each case's input and expected output.
    cases: Vec<(&'a [u8], &'a [u8])>,
    /// Not learnt until some output differs.
    template: OnceLock<Template>,
}

/// The expression that an expected output stands for under `regex`.
pub fn whole_output_regex(
    expected: &[u8],
    rules: &CompareRules,
) -> Result<regex::bytes::Regex, regex::Error> {
    // Case is left to a flag: in an expression, \S and \s are not one letter.
    let spaces: Vec<_> = rules
        .ignore
        .iter()
        .copied()
        .filter(|&kind| kind != Ignore::Case)
        .collect();
    let expression =
        String::from_utf8_lossy(&Normalised::new(expected, &spaces).bytes).into_owned();
    let mut builder = regex::bytes::RegexBuilder::new(&format!(r"\A(?:{expression})\z"));
    builder
        .multi_line(true)
        .case_insensitive(rules.ignore.contains(&Ignore::Case))
        .build()
}

impl<'a> Comparer<'a> {
    pub fn new(rules: &'a CompareRules, cases: Vec<(&'a [u8], &'a [u8])>) -> Self {
        Self {
            rules,
            cases,
            template: OnceLock::new(),
        }
    }

    /// Whether the stream's expected text differs from case to case.
    pub fn varies(&self) -> bool {
        self.cases
            .iter()
            .any(|(_, output)| *output != self.cases[0].1)
    }

    /// `None` where there is no difference that counts.
    pub fn compare(&self, input: &[u8], expected: &[u8], actual: &[u8]) -> Option<Difference> {
        if self.rules.regex {
            return self.compare_with_regex(expected, actual);
        }
        if expected == actual {
            return None;
        }
        let (expected, actual) = (self.normalised(expected), self.normalised(actual));
        if expected.bytes == actual.bytes {
            return None;
        }
        let read = actual
            .bytes
            .len()
            .min(4 * expected.bytes.len() + MOST_EXTRA_BYTES);
        let difference = self.compare_values(input, &expected.bytes, &actual.bytes[..read]);
        let mut difference = match difference {
            difference if read == actual.bytes.len() => difference?,
            difference => Difference {
                focus: difference.map_or((0, 0), |d| d.focus),
                kind: Some(Cause::EndlessOutput),
                ..Difference::wrong(b"")
            },
        };
        let echo = self.normalised(input).bytes;
        let [echo, right, printed] =
            [&echo, &expected.bytes, &actual.bytes].map(|text| text.trim_ascii_end());
        if !echo.is_empty() && printed == echo && right != echo {
            difference = Difference {
                kind: Some(Cause::EchoesInput),
                focus: difference.focus,
                ..Difference::wrong(b"")
            };
        }
        difference.focus = (
            expected.origin(difference.focus.0),
            actual.origin(difference.focus.1),
        );
        Some(difference)
    }

    fn normalised(&self, bytes: &[u8]) -> Normalised {
        Normalised::new(bytes, &self.rules.ignore)
    }

    fn compare_with_regex(&self, expected: &[u8], actual: &[u8]) -> Option<Difference> {
        let matches_ignoring = |more: Option<Ignore>| {
            let ignore = self.rules.ignore.iter().copied().chain(more).collect();
            let rules = CompareRules {
                ignore,
                ..CompareRules::default()
            };
            let output = Normalised::new(actual, &rules.ignore).bytes;
            whole_output_regex(expected, &rules).is_ok_and(|regex| regex.is_match(&output))
        };
        if matches_ignoring(None) {
            return None;
        }
        let last_newline = if actual.ends_with(b"\n") {
            Cause::BlankLines
        } else {
            Cause::MissingLastNewline
        };
        let slips = [
            (Ignore::LastNewline, last_newline),
            (Ignore::TrailingSpaces, Cause::TrailingSpaces),
            (Ignore::BlankLines, Cause::BlankLines),
            (Ignore::Spacing, Cause::Spacing),
        ];
        let slip = slips
            .into_iter()
            .find(|&(kind, _)| matches_ignoring(Some(kind)));
        Some(slip.map_or_else(
            || Difference::wrong(actual),
            |(_, cause)| Difference::format(actual, Some(cause)),
        ))
    }

    fn compare_values(&self, input: &[u8], expected: &[u8], actual: &[u8]) -> Option<Difference> {
        let template = self.template.get_or_init(|| {
            let cases: Vec<_> = self
                .cases
                .iter()
                .map(|&(input, output)| (input, self.normalised(output).bytes))
                .collect();
            Template::learn(&cases)
        });
        let (expected_tokens, actual_tokens) = (tokens(expected), tokens(actual));
        let mut context = Context::new(input);
        context.words_are_values = template
            .values(&expected_tokens, &context)
            .iter()
            .all(|value| template.is_given(value));
        let right = template.values(&expected_tokens, &context);
        let matcher = Matcher {
            tolerance: self.rules.tolerance,
        };
        let slips = |printed: &[Value], same: &[bool]| {
            let pairs: Vec<_> = right
                .iter()
                .zip(printed)
                .zip(same)
                .map(|((e, a), same)| (e, a, *same))
                .collect();
            Slips::find(expected, actual, &pairs, self.rules.tolerance.is_some())
        };
        let first_line = first_differing_line(expected, actual);
        let format = |slips| Difference {
            slips,
            focus: (first_line, first_line),
            ..Difference::format(b"", None)
        };

        // Where saying nothing is this case's answer, only a prompt is harmless.
        let others_speak = || {
            self.cases
                .iter()
                .any(|(_, output)| !output.trim_ascii().is_empty())
        };
        if expected_tokens.is_empty() && others_speak() && !lines(&actual_tokens).all(is_aside) {
            return Some(Difference::wrong(actual));
        }
        // In a picture, where each symbol stands is the answer.
        let is_picture =
            right.len() > 1 && right.iter().all(|value| value.token.kind == Kind::Symbol);
        let moves_symbols = |slips: &Slips| {
            [Cause::Spacing, Cause::LineBreaks]
                .iter()
                .any(|c| slips.causes.contains(c))
        };

        // Everything printed; then without lines that are not the lab's; then with what follows a prompt.
        let mut readings = Vec::new();
        for cut_prompts in [None, Some(false), Some(true)] {
            let kept: Option<Vec<Token>> =
                cut_prompts.map(|cut| template.without_asides(&actual_tokens, &context, cut));
            let printed = template.values(kept.as_ref().unwrap_or(&actual_tokens), &context);
            if matcher.all_same(&right, &printed) {
                let slips = slips(&printed, &vec![true; right.len()]);
                if is_picture && moves_symbols(&slips) {
                    break;
                }
                let within_tolerance = self.rules.tolerance.is_some() && slips.causes.is_empty();
                return (!within_tolerance).then(|| format(slips));
            }
            if right.len() == printed.len()
                && right.iter().all(|value| value.slot.0.is_some())
                && matcher.all_same(&by_label(&right), &by_label(&printed))
            {
                return Some(format(Slips {
                    causes: [Cause::LineOrder].into(),
                    ..Slips::default()
                }));
            }
            if readings
                .iter()
                .all(|earlier: &Vec<Value>| earlier.len() != printed.len())
            {
                readings.push(printed);
            }
        }

        if is_picture {
            let credit = Some(values::credit_by_rows(expected, actual));
            let (kind, focus) = (Some(Cause::WrongShape), (first_line, first_line));
            return Some(Difference {
                credit,
                kind,
                focus,
                ..Difference::wrong(actual)
            });
        }
        let scored = readings.iter().map(|printed| {
            let matched = matcher.matched(&right, printed);
            (
                values::credit(template, &right, &matched, printed.len()),
                printed,
                matched,
            )
        });
        let (credit, printed, matched) = scored.min_by_key(|(credit, printed, _)| {
            (-credit.share.clone(), printed.len().abs_diff(right.len()))
        })?;
        let lines_up = printed.len() == right.len()
            && right
                .iter()
                .zip(printed)
                .all(|(e, a)| e.token.kind == a.token.kind && e.is_implied() == a.is_implied());
        let mut slips_too = if lines_up {
            slips(printed, &matched)
        } else {
            Slips::default()
        };
        // A wrong value of another width shifts the columns.
        if right
            .iter()
            .zip(printed)
            .zip(&matched)
            .any(|((e, a), same)| !same && e.token.text.len() != a.token.text.len())
        {
            slips_too.causes.remove(&Cause::Spacing);
        }
        let glued = |tokens: &[Token]| tokens.iter().map(|token| token.text).collect::<String>();
        let is_glued =
            printed.len() < right.len() && glued(&actual_tokens) == glued(&expected_tokens);
        let first_wrong = matched.iter().position(|same| !same);
        Some(Difference {
            credit: Some(credit),
            slips: slips_too,
            kind: is_glued
                .then_some(Cause::RunTogether)
                .or_else(|| values::kind_of_error(&right, printed, &matched)),
            focus: first_wrong.map_or((first_line, first_line), |place| {
                let line = right[place].token.line;
                (
                    line,
                    printed.get(place).map_or(line, |value| value.token.line),
                )
            }),
            values: Digest::of(
                &printed
                    .iter()
                    .map(|value| &value.canonical)
                    .collect::<Vec<_>>(),
            ),
        })
    }
}

fn is_aside(line: &[Token]) -> bool {
    line.last().is_some_and(ends_prompt) || line.iter().all(|token| token.kind == Kind::Stray)
}

fn by_label<'a>(values: &[Value<'a>]) -> Vec<Value<'a>> {
    let mut sorted = values.to_vec();
    sorted.sort_by_key(|value| value.slot.0);
    sorted
}

fn first_differing_line(expected: &[u8], actual: &[u8]) -> usize {
    expected
        .iter()
        .zip(actual)
        .take_while(|(a, b)| a == b)
        .filter(|(byte, _)| **byte == b'\n')
        .count()
}
