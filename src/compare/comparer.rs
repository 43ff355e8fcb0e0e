//! Comparing one stream, such as standard output, over all of a program's cases.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::sync::OnceLock;

use itertools::Itertools;

use super::accept::{accepts, in_printed_order};
use super::comparison::{Comparison, Rounding};
use super::difference::Difference;
use super::expression;
use super::respelling::respelt;
use super::session::{Cut, PrintedText, ends_in_mark, without_prompts, without_typed};
use super::shape::{OutputSample, Shape};
use super::slips::Slips;
use super::tokens::{Text, TokenKind};
use super::values::LabelWords;
use crate::model::{Cause, Points};
use crate::rubric::{CompareRules, Ignore, Prompts, ShapeRules};

/// Past four times the answer and this, an output is wrong unread, so that memory stays bounded.
const MOST_EXTRA_BYTES: usize = 128 << 10;

/// What a program printed on one case, and what it should have.
#[derive(Clone, Copy)]
pub struct OutputPair<'a> {
    pub rules: &'a CompareRules,
    pub expected: OutputSample<'a>,
    pub actual: OutputSample<'a>,
}

pub struct Comparer<'a> {
    cases: Vec<OutputSample<'a>>,
    corrections: &'a ShapeRules,
    /// Not learnt until some output differs.
    lab: OnceLock<LabModel>,
    /// Where the expected outputs may be pasted from a terminal: the same without what was typed.
    untyped: OnceLock<Option<LabModel>>,
}

struct LabModel {
    shape: Shape,
    words: LabelWords,
}

/// One program's attempts at a lab.
struct ProgramModel<'p> {
    lab: &'p LabModel,
    attempts: &'p [OutputPair<'p>],
    own: OnceCell<Shape>,
    spares_answers: OnceCell<bool>,
}

impl<'a> Comparer<'a> {
    pub fn new(mut cases: Vec<OutputSample<'a>>, corrections: &'a ShapeRules) -> Self {
        cases.sort_by_key(|it| it.rank());
        Self {
            cases,
            corrections,
            lab: OnceLock::new(),
            untyped: OnceLock::new(),
        }
    }

    /// Whether the stream's expected text differs from case to case.
    pub fn varies(&self) -> bool {
        self.cases
            .iter()
            .any(|it| it.output != self.cases[0].output)
    }

    pub fn shape(&self) -> &Shape {
        &self.lab().shape
    }

    /// For each of one program's attempts, `None` where there is no difference that counts. The
    /// more of them there are, the better its own wording is told from its values.
    pub fn compare(&self, attempts: &[OutputPair]) -> Vec<Option<Difference>> {
        if attempts
            .iter()
            .all(|it| !it.rules.regex && it.expected.output == it.actual.output)
        {
            return vec![None; attempts.len()];
        }
        let Some(lab) = self.untyped_for(attempts) else {
            return ProgramModel::new(self.lab(), attempts).differences();
        };
        let printed: Vec<_> = attempts.iter().map(|it| untyped(it.expected)).collect();
        let attempts = attempts
            .iter()
            .zip(&printed)
            .map(|(attempt, printed)| OutputPair {
                expected: printed
                    .as_ref()
                    .map_or(attempt.expected, |it| with(attempt.expected, it)),
                ..*attempt
            });
        let attempts: Vec<_> = attempts.collect();
        let mut differences = ProgramModel::new(lab, &attempts).differences();
        for (difference, attempt) in differences.iter_mut().zip(&attempts) {
            if let Some(Difference { compared, .. }) = difference {
                compared
                    .get_or_insert([attempt.expected, attempt.actual].map(|it| it.output.to_vec()));
            }
        }
        differences
    }

    fn lab(&self) -> &LabModel {
        self.lab
            .get_or_init(|| LabModel::learn(&self.cases, self.corrections))
    }

    /// Input after a prompt may have been typed there, or be the lab's to print. A program that
    /// waits at its prompts and does not print it looks the same at a terminal either way.
    fn untyped_for(&self, attempts: &[OutputPair]) -> Option<&LabModel> {
        let mut actual = attempts.iter().map(|attempt| attempt.actual);
        let waits = |it: OutputSample| it.reads.first().is_some_and(|read| read.printed > 0);
        if !actual.clone().any(waits) || actual.any(|it| untyped(it).is_some()) {
            return None;
        }
        let lab = self.untyped.get_or_init(|| {
            let typed = self.cases.iter().filter(|case| !case.input.is_empty());
            let printed: Vec<_> = typed
                .clone()
                .map(|&it| untyped(it))
                .collect::<Option<_>>()?;
            let cases: Vec<_> = typed
                .zip(&printed)
                .map(|(&case, it)| with(case, it))
                .collect();
            (!cases.is_empty()).then(|| LabModel::learn(&cases, self.corrections))
        });
        lab.as_ref()
    }
}

/// A slip shows wherever the values are right. If those cases all pass, what differs around a wrong
/// value is only part of the wrong answer.
fn drop_unconfirmed_slips(differences: &mut [Option<Difference>]) {
    let has_pass = differences.iter().any(Option::is_none);
    if has_pass && differences.iter().flatten().all(|it| it.credit.is_some()) {
        for difference in differences.iter_mut().flatten() {
            difference.slips = Slips::default();
        }
    }
}

/// Such an output has no format: each of its bytes is part of the answer.
fn is_binary(output: &[u8]) -> bool {
    let letters = output.utf8_chunks().flat_map(|chunk| chunk.valid().chars());
    let text = letters.filter(|letter| letter.is_whitespace() || !letter.is_control());
    4 * text.map(char::len_utf8).sum::<usize>() < 3 * output.len()
}

fn untyped(sample: OutputSample) -> Option<PrintedText> {
    let printed = without_typed(sample.input, sample.output, ends_in_mark)?;
    ((printed.reads.last()?.printed as usize) < printed.output.len()).then_some(printed)
}

fn with<'a>(sample: OutputSample<'a>, printed: &'a PrintedText) -> OutputSample<'a> {
    OutputSample {
        output: &printed.output,
        reads: &printed.reads,
        ..sample
    }
}

impl LabModel {
    fn learn(cases: &[OutputSample], corrections: &ShapeRules) -> Self {
        let shape = Shape::of_lab(cases, corrections);
        let texts = cases.iter().map(|case| shape.read(case.shortened()).text);
        Self {
            words: LabelWords::learn(texts),
            shape,
        }
    }
}

impl<'p> ProgramModel<'p> {
    fn new(lab: &'p LabModel, attempts: &'p [OutputPair<'p>]) -> Self {
        Self {
            lab,
            attempts,
            own: OnceCell::new(),
            spares_answers: OnceCell::new(),
        }
    }

    fn own(&self) -> &Shape {
        self.own.get_or_init(|| {
            let mut samples: Vec<_> = self.attempts.iter().map(|it| it.actual).collect();
            samples.sort_by_key(|it| it.rank());
            self.lab.shape.of_program(&samples)
        })
    }

    /// A word that the program prints whatever its input is no answer, unless some case has too
    /// few answers without it: one that prints "Weak", and then also "Strong", means both.
    fn spares_answers(&self) -> bool {
        let lab = &self.lab.shape;
        let answers = |text: &Text, is_value: bool| {
            let words = text.all().filter(|&at| {
                text.is(at, TokenKind::Word) && text.tokens[at].is_value() == is_value
            });
            words
                .filter_map(|at| lab.vocabulary.answer(text.at(at)))
                .collect_vec()
        };
        let leans_on_one = |attempt: &OutputPair| {
            let asked = answers(&lab.read(attempt.expected.shortened()).text, true);
            let actual = self.own().read(attempt.actual.shortened()).text;
            answers(&actual, true).len() < asked.len()
                && answers(&actual, false).iter().any(|it| asked.contains(it))
        };
        *self.spares_answers.get_or_init(|| {
            lab.vocabulary.answers.is_empty() || !self.attempts.iter().any(leans_on_one)
        })
    }

    fn differences(&self) -> Vec<Option<Difference>> {
        let mut rounding = Rounding::default();
        let attempts = self.attempts.iter();
        let mut differences: Vec<_> = attempts
            .clone()
            .map(|it| self.difference(it, true, &mut rounding))
            .collect();
        if !rounding.is_borne_out() {
            differences = attempts
                .map(|it| self.difference(it, false, &mut rounding))
                .collect();
        }
        self.excuse_missing_separators(&mut differences);
        drop_unconfirmed_slips(&mut differences);
        if self.ignores_input() {
            let credits = differences
                .iter_mut()
                .flatten()
                .filter_map(|it| it.credit.as_mut());
            credits.for_each(|credit| (credit.right, credit.share) = (0, Points::zero()));
        }
        differences
    }

    /// "126" does not show that "1 2 6" was meant. Where the digits agree on every case, a missing
    /// separator is the likely cause, and no more than likely.
    fn excuse_missing_separators(&self, differences: &mut [Option<Difference>]) {
        let wrong = differences
            .iter_mut()
            .flatten()
            .filter(|it| it.credit.is_some());
        let wrong: Vec<_> = wrong.collect();
        let shape = &self.lab.shape;
        if wrong.len() > 1
            && wrong.iter().all(|it| it.kind == Some(Cause::RunTogether))
            && !(shape.layout.spaces || shape.vocabulary.makes_words)
        {
            for difference in wrong {
                difference.credit = None;
                difference.slips = Slips::only(Cause::Spacing);
                difference.is_in_doubt = true;
            }
        }
    }

    /// Then whatever it gets right of a wrong answer is luck.
    fn ignores_input(&self) -> bool {
        let mut pairs = self.attempts.windows(2);
        pairs
            .clone()
            .all(|it| it[0].actual.output == it[1].actual.output)
            && pairs.any(|it| it[0].expected.output != it[1].expected.output)
    }

    fn difference(
        &self,
        attempt: &OutputPair,
        trusts_rounding: bool,
        rounding: &mut Rounding,
    ) -> Option<Difference> {
        let &OutputPair {
            rules,
            expected,
            actual,
        } = attempt;
        if rules.regex {
            let printed = match rules.prompts {
                Prompts::Any => self.without_prompts(attempt, Cut::PromptsAlone)[1].clone(),
                Prompts::Exact => actual.output.into(),
            };
            let difference = expression::compare(expected.output, actual.output, rules)?;
            return expression::compare(expected.output, &printed, rules).and(Some(difference));
        }
        if accepts(expected.output, actual.output, rules) {
            return None;
        }
        if actual.output.len() > 4 * expected.output.len() + MOST_EXTRA_BYTES {
            return Some(Difference::wrong(b"", Some(Cause::EndlessOutput)));
        }
        if is_binary(expected.output) {
            return Some(Difference::wrong(actual.output, None));
        }
        let [right, printed] = self.as_compared(attempt)?;

        let is_rewritten = *right != *expected.output || *printed != *actual.output;
        let sample = |sample, output| match is_rewritten {
            true => OutputSample {
                output,
                reads: &[],
                ..sample
            },
            false => sample,
        };
        let mut difference = Comparison {
            lab: &self.lab.shape,
            own: self.own(),
            words: &self.lab.words,
            rules,
            expected: &self.lab.shape.read_expected(sample(expected, &right)),
            actual: &self.own().read(sample(actual, &printed)).text,
            trusts_rounding,
            spares_answers: self.spares_answers(),
        }
        .difference(rounding);
        let [input, answer, echo] = [actual.input, &right, &printed].map(<[u8]>::trim_ascii_end);
        if !input.is_empty() && echo == input && answer != input && difference.credit.is_some() {
            difference = Difference::wrong(b"", Some(Cause::EchoesInput));
        }
        if difference.credit.is_some()
            && let Some((cause, mended)) = respelt(&right, actual.output)
        {
            let actual = OutputSample {
                output: &mended,
                reads: &[],
                ..actual
            };
            let rest = self.difference(
                &OutputPair { actual, ..*attempt },
                trusts_rounding,
                rounding,
            );
            if rest.is_none_or(|it| it.credit.is_none() && !it.is_in_doubt) {
                difference = Difference::format(Slips::only(cause));
            }
        }
        difference.compared = is_rewritten.then(|| [right.to_vec(), printed.to_vec()]);
        Some(difference)
    }

    /// The two outputs without the prompts and the order that the rubric leaves free, unless they
    /// then pass.
    fn as_compared<'t>(&self, attempt: &OutputPair<'t>) -> Option<[Cow<'t, [u8]>; 2]> {
        let rules = attempt.rules;
        let mut compared = [attempt.expected.output.into(), attempt.actual.output.into()];
        let cuts: &[_] = match rules.prompts {
            Prompts::Any => &[None, Some(Cut::WithLeadIn), Some(Cut::PromptsAlone)],
            Prompts::Exact => &[None],
        };
        for &cut in cuts {
            if let Some(cut) = cut {
                compared = self.without_prompts(attempt, cut);
            }
            if rules.ignores(Ignore::LineOrder) {
                compared[0] = in_printed_order(&compared[0], &compared[1], rules).into();
            }
            if accepts(&compared[0], &compared[1], rules) {
                return None;
            }
        }
        Some(compared)
    }

    fn without_prompts(&self, attempt: &OutputPair, cut: Cut) -> [Cow<'static, [u8]>; 2] {
        let lab = &self.lab.shape;
        let texts = [
            lab.read(attempt.expected).text,
            self.own().read(attempt.actual).text,
        ];
        texts.map(|text| without_prompts(&text, lab, cut).into())
    }
}
