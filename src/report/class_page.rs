//! `index.html`: the whole class on one page.

use std::collections::HashMap;

use askama::Template;
use itertools::Itertools;

use super::class::{ClassStatistics, Cohort, IN_VIEW};
use super::diff::{Span, contrast};
use super::page::render;
use super::safe;
use super::summary::remarks;
use super::words::full_name;
use crate::model::{
    DiffExample, Digest, Results, Score, SearchLink, Status, StudentResult, Verdict, folder_name,
};
use crate::text::{escape, plural};

/// A bin for each tenth of the marks. Full marks get one more, of their own.
const BINS: i64 = 10;
/// How many of the students in one entry are named before the rest is folded away.
const NAMES: usize = 4;

#[derive(Template)]
#[template(path = "class.html", config = "src/report/askama.toml")]
struct ClassPage<'a> {
    results: &'a Results,
    class: ClassStatistics<'a>,
    similarity: Option<SearchLink>,
    /// Lets only our script run. It hashes every submission, so no submission can hold it.
    nonce: Digest,
}

struct Bin {
    from: Score,
    count: usize,
    /// As a percentage of the tallest bin.
    height: usize,
}

#[derive(Default)]
struct PassRate<'a> {
    name: &'a str,
    passed: usize,
    ran: usize,
}

pub fn class_page(results: &Results, similarity: Option<SearchLink>) -> String {
    render(&ClassPage {
        results,
        class: ClassStatistics::new(results),
        similarity,
        nonce: Digest::of(&results.provenance),
    })
}

impl<'a> ClassPage<'a> {
    fn histogram(&self) -> Vec<Bin> {
        let most = self.results.max_score.0.max(1);
        let mut counts = [0; BINS as usize + 1];
        for score in &self.class.scores {
            counts[(score.0.saturating_mul(BINS) / most).clamp(0, BINS) as usize] += 1;
        }
        let tallest = counts.into_iter().max().unwrap_or(0);
        let bin = |(count, bin)| Bin {
            from: Score(most.saturating_mul(bin) / BINS),
            count,
            height: percent(count, tallest),
        };
        counts.into_iter().zip(0..).map(bin).collect()
    }

    /// Among the programs that could be run, in the order of the cases.
    fn pass_rates(&self) -> Vec<PassRate<'a>> {
        let (mut rates, mut places) = (Vec::new(), HashMap::new());
        let graded = self
            .results
            .students
            .iter()
            .filter(|student| student.status == Status::Graded);
        let cases = graded.flat_map(|student| &student.cases);
        for case in cases.filter(|case| case.verdict != Verdict::Skipped) {
            let place = *places.entry((&case.name, case.hidden)).or_insert_with(|| {
                rates.push(PassRate {
                    name: &case.name,
                    ..PassRate::default()
                });
                rates.len() - 1
            });
            rates[place].ran += 1;
            rates[place].passed += usize::from(case.verdict == Verdict::Pass);
        }
        rates
    }

    fn provenance(&self) -> Vec<(&'static str, String)> {
        let layout = (
            "Layout",
            safe::prose(&self.results.intake.layout.to_string()),
        );
        [
            super::words::provenance_facts(&self.results.provenance),
            vec![layout],
        ]
        .concat()
    }
}

impl PassRate<'_> {
    fn percent(&self) -> usize {
        percent(self.passed, self.ran)
    }
}

impl<'a, K> Cohort<'a, K> {
    fn example(&self) -> Option<(&'a StudentResult, &'a DiffExample)> {
        self.students
            .iter()
            .find_map(|&student| Some((student, student.example.as_ref()?)))
    }
}

fn example_lines(example: &DiffExample) -> Vec<(&'static str, Vec<Span>)> {
    let whole = |line: &Option<String>| {
        let text = line.as_ref().map_or("(no such line)".to_owned(), |line| {
            safe::line(line.as_bytes())
        });
        vec![Span {
            text,
            marked: false,
        }]
    };
    let sides = match (&example.expected, &example.actual) {
        (None, None) => return Vec::new(),
        (Some(expected), Some(actual)) => {
            let lines = contrast(expected.as_bytes(), actual.as_bytes());
            [lines.expected, lines.actual]
        }
        (expected, actual) => [whole(expected), whole(actual)],
    };
    ["expected", "actual"].into_iter().zip(sides).collect()
}

/// How many programs ran, if that is the same for each case.
fn ran_each(rates: &[PassRate]) -> Option<usize> {
    rates.iter().map(|it| it.ran).all_equal_value().ok()
}

/// The titles of its groups, for the page's script.
fn groups_of(student: &StudentResult) -> String {
    let titles: Vec<_> = student
        .failings
        .iter()
        .map(|it| escape(&it.title))
        .collect();
    titles.join("\t")
}

fn cases_passed(student: &StudentResult) -> String {
    let passed = student
        .cases
        .iter()
        .filter(|case| case.verdict == Verdict::Pass)
        .count();
    if student.status == Status::Graded {
        format!("{passed} of {}", student.cases.len())
    } else {
        "–".to_owned()
    }
}

/// Rounded down, so that 100 means all.
fn percent(part: usize, whole: usize) -> usize {
    (100 * part).checked_div(whole).unwrap_or(0)
}
