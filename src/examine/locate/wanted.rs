//! What the failed cases say about the change that a program needs.

use itertools::Itertools;
use regex::bytes::{Regex, regex};

use super::context::SearchContext;
use crate::c::mutants::{Correction, Wanted, Widening};
use crate::examine::observe::first_difference;
use crate::model::{
    Case, CaseOutcome, Cause, Clearance, Exhibit, FailsWhen, Mismatch, Observation, Verdict,
};
use crate::text::lines;

const MOST_LINES: usize = 8;
const MOST_PAIRS: usize = 6;
const LONGEST_TEXT: usize = 100;
/// Rounded outputs show one factor only roughly.
const TOLERANCE: f64 = 0.03;

/// `smallest` is one more input that it fails on.
pub fn wanted(
    lab: SearchContext,
    fails_when: Option<&FailsWhen>,
    smallest: Option<&Case>,
    observation: Option<&Observation>,
) -> Wanted {
    let failed = lab.ran.iter().filter(|(_, outcome)| outcome.is_wrong());
    let mismatches = failed
        .filter_map(|(_, outcome)| first_mismatch(outcome))
        .collect_vec();
    let pairs = mismatches.iter().filter_map(|it| {
        let (right, wrong) = first_difference(it)?;
        Some((plain(&it.actual[wrong])?, plain(&it.expected[right])?))
    });
    let (numbers, words): (Vec<_>, Vec<_>) =
        pairs.partition_map(
            |(wrong, right)| match (wrong.parse::<f64>(), right.parse::<f64>()) {
                (Ok(wrong), Ok(right)) => itertools::Either::Left((wrong, right)),
                _ => itertools::Either::Right((wrong.to_owned(), right.to_owned())),
            },
        );
    let wrong_lines = mismatches
        .iter()
        .filter_map(|it| lines(&it.expected).nth(it.focus.unwrap_or(1) - 1));
    let outputs = lab.ran.iter().map(|(case, _)| &case.expected.stdout);
    let all_lines = wrong_lines.chain(outputs.flat_map(|it| lines(it).take(MOST_LINES)));
    let worded = all_lines
        .filter_map(|it| plain(it.trim_ascii_end()))
        .filter(|it| it.contains(char::is_alphabetic));
    let has_words = |(wrong, _): &(String, String)| wrong.contains(char::is_alphabetic);
    let is_marked_out = fails_when.is_some_and(|it| it.when.is_some() && it.is_whole);
    let failing = lab.failed().map(|(case, _)| case).chain(smallest);
    Wanted {
        lines: worded
            .unique_by(|it| it.replace(|c: char| c.is_ascii_digit(), ""))
            .take(MOST_LINES)
            .map(str::to_owned)
            .collect(),
        words: words
            .into_iter()
            .filter(has_words)
            .unique()
            .take(MOST_PAIRS)
            .collect(),
        unset: observation.map_or(Vec::new(), |it| {
            it.account.open(Clearance::STAFF).unset.clone()
        }),
        corrections: corrections(&numbers),
        widenings: widenings(lab, &numbers),
        special_answer: (failing.map(answer).all_equal_value().ok().flatten())
            .filter(|_| is_marked_out)
            .map(str::to_owned),
    }
}

/// `numbers` are pairs of a wrong one and the right one.
fn widenings(lab: SearchContext, numbers: &[(f64, f64)]) -> Vec<Widening> {
    let shows = |sign: &Regex| {
        // A unit test's values are in its own source.
        lab.failed().any(|(case, _)| {
            case.input.is_self_judged() || case.texts().any(|it| sign.is_match(it))
        })
    };
    let is_undefined = lab.has(Cause::UndefinedBehaviour);
    let crashes = lab.failed().any(|(_, verdict)| verdict == Verdict::Crash);
    let is_near =
        |&(wrong, right): &(f64, f64)| (wrong - right).abs() <= 1.0 + right.abs() / 1000.0;
    let signs = [
        (
            Widening::Arrays,
            is_undefined || crashes || lab.has(Cause::MemoryError),
        ),
        (Widening::FloatToDouble, numbers.iter().all(is_near)),
        (
            Widening::IntToLong,
            is_undefined || shows(regex!("[0-9]{10}")),
        ),
        (Widening::IntToDouble, shows(regex!(r"[0-9]\.[0-9]"))),
    ];
    signs.into_iter().filter(|it| it.1).map(|it| it.0).collect()
}

fn first_mismatch(outcome: &CaseOutcome) -> Option<&Mismatch> {
    match outcome.exhibit.as_ref()?.open(Clearance::STAFF) {
        Exhibit::Run(run) => run.mismatches.first(),
        Exhibit::Game(_) => None,
    }
}

/// Text that is short enough to be a message.
fn plain(bytes: &[u8]) -> Option<&str> {
    let is_odd = |c: char| c.is_control() && !matches!(c, '\n' | '\t');
    let text = str::from_utf8(bytes).ok()?;
    (text.len() <= LONGEST_TEXT && !text.contains(is_odd)).then_some(text)
}

/// What the reference prints once it has begun to read.
fn answer(case: &Case) -> Option<&str> {
    let prompt = case
        .expected
        .reads
        .first()
        .map_or(0, |it| it.printed as usize);
    plain(case.expected.stdout.get(prompt..)?)
}

/// From pairs of a wrong number and the right one. Some constant would suit any one pair, so a
/// correction has to fit two.
fn corrections(numbers: &[(f64, f64)]) -> Vec<Correction> {
    // The largest show a factor most exactly.
    let largest = numbers
        .iter()
        .sorted_by(|a, b| b.0.abs().total_cmp(&a.0.abs()));
    let is_near = |a: f64, b: f64| (a - b).abs() <= TOLERANCE * a.abs().min(b.abs());
    let mut found = Vec::new();
    for [&(wrong, right), &(other, its_right)] in largest.take(MOST_PAIRS).array_combinations() {
        let fitting = [
            ((wrong, right) == (other, its_right)).then_some(Correction::Replace { wrong, right }),
            is_near(right - wrong, its_right - other).then_some(Correction::Add(right - wrong)),
            is_near(right / wrong, its_right / other)
                .then_some(Correction::Multiply(right / wrong)),
        ];
        found.extend(fitting.into_iter().flatten());
    }
    found
        .into_iter()
        .unique_by(std::mem::discriminant)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_correction_fits_more_than_one_case() {
        assert_eq!(corrections(&[(3.0, 10.0)]), []);
        assert_eq!(corrections(&[(3.0, 10.0), (4.0, 90.0)]), []);
        assert_eq!(
            corrections(&[(3.0, 10.0), (50.0, 57.0)]),
            [Correction::Add(7.0)]
        );
        assert_eq!(
            corrections(&[(2.0, 5.0), (40.0, 100.0)]),
            [Correction::Multiply(2.5)]
        );
    }
}
