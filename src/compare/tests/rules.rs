//! What a rubric lets pass, and what a diff then shows.

use itertools::Itertools;
use proptest::prelude::*;

use super::helpers::{compare_all, compare_under};
use crate::compare::accept::{accepts, nearest};
use crate::compare::expression::in_plain_text;
use crate::compare::session::{transcript, typed_lines};
use crate::fuzz::seeded;
use crate::model::Read;
use crate::rubric::{CompareRules, Ignore, Prompts, ShapeRules, Tolerance};

const SPACE_AND_CASE: [Ignore; 6] = [
    Ignore::TrailingSpaces,
    Ignore::LastNewline,
    Ignore::BlankLines,
    Ignore::Spacing,
    Ignore::LineBreaks,
    Ignore::Case,
];

fn within(absolute: f64, relative: f64) -> CompareRules {
    CompareRules {
        tolerance: Some(Tolerance { absolute, relative }),
        ..CompareRules::default()
    }
}

fn text(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes).unwrap()
}

#[test]
fn a_rubric_can_loosen_the_comparison() {
    let passes = |rules: &CompareRules, expected, actual| {
        compare_under(rules, &[("", expected)], actual).is_none()
    };
    let ignoring = |kind| CompareRules {
        ignore: vec![kind],
        ..CompareRules::default()
    };
    for (kind, output) in [
        (Ignore::TrailingSpaces, "a b \r\nc\n"),
        (Ignore::LastNewline, "a b\nc"),
        (Ignore::BlankLines, "\na b\n\nc\n"),
        (Ignore::Spacing, " a \t b\nc\n"),
        (Ignore::LineBreaks, "a\nb c"),
        (Ignore::Case, "A b\nC\n"),
    ] {
        assert!(passes(&ignoring(kind), "a b\nc\n", output), "{kind:?}");
        assert!(!passes(&ignoring(kind), "a b\nc\n", "ab\nc\n"), "{kind:?}");
    }
    let tolerant = CompareRules {
        tolerance: Some(Tolerance {
            absolute: 0.01,
            relative: 0.01,
        }),
        ..CompareRules::default()
    };
    assert!(passes(&tolerant, "x 0.50 200\n", "x 0.51 200\n"));
    assert!(!passes(&tolerant, "x 0.50 200\n", "x 0.50 201\n"));
    assert!(!passes(&tolerant, "x 0.50 200\n", "x 0.52 200\n"));
    assert!(!passes(&tolerant, "x 0.50 200\n", "y 0.50 200\n"));
    let regex = CompareRules {
        regex: true,
        ..CompareRules::default()
    };
    assert!(passes(&regex, "took \\d+ ms\n", "took 12 ms\n"));
    assert!(!passes(&regex, "took \\d+ ms\n", "took 12 ms\nmore\n"));
}

#[test]
fn a_tolerance_of_one_kind_leaves_whole_numbers_exact() {
    let expected = b"count 500, mean 200.00\n";
    assert!(accepts(
        expected,
        b"count 500, mean 201.50\n",
        &within(0.0, 0.01)
    ));
    assert!(!accepts(
        expected,
        b"count 500, mean 201.50\n",
        &within(0.01, 0.0)
    ));
    assert!(!accepts(
        expected,
        b"count 501, mean 200.00\n",
        &within(2.0, 0.01)
    ));
}

#[test]
fn lines_in_any_order_are_each_counted_once() {
    let mut rules = within(0.1, 0.0);
    rules.ignore.push(Ignore::LineOrder);
    let lab = [("3\n", "Size: 1 2.0\n3 4.0\n3 4.0\n")];
    assert!(compare_under(&rules, &lab, "Size: 3 4.0\n1 2.05\n3 4.0\n").is_none());
    let difference = compare_under(&rules, &lab, "Size: 3 4.0\n1 2.0\n1 2.0\n");
    assert!(difference.unwrap().credit.is_some());
}

#[test]
fn any_prompt_passes_and_nothing_else_does() {
    let rules = CompareRules {
        prompts: Prompts::Any,
        ..CompareRules::default()
    };
    let lab = [
        ("2\n", "Enter a side: Area: 4\n"),
        ("3\n", "Enter a side: Area: 9\n"),
    ];
    for (start, passes) in [
        ("Area: ", true),
        ("How long? Area: ", true),
        ("Enter 1 number:\nArea: ", true),
        ("How long? ", false),
        ("How long? Area: 1", false),
    ] {
        let outputs = [4, 9].map(|area| format!("{start}{area}\n"));
        let differences = compare_all(&rules, &lab, &outputs);
        assert!(
            differences.iter().all(|it| it.is_none() == passes),
            "{start}"
        );
    }
}

#[test]
fn a_rubric_corrects_the_shape() {
    let lab = [
        ("0\n", "No such size\n"),
        ("2\n", "Side: 4 cm\n"),
        ("3\n", "Side: 6 cm\n"),
    ];
    let corrected = CompareRules {
        shape: ShapeRules {
            fixed: vec!["such size".into()],
            values: vec!["cm".into()],
            ..ShapeRules::default()
        },
        ..CompareRules::default()
    };
    let outputs = ["No luck\n", "Side: 4 mm\n"];
    for (rules, wrong) in [
        (CompareRules::default(), [true, false]),
        (corrected, [false, true]),
    ] {
        let differences = compare_all(&rules, &lab, &outputs).into_iter();
        assert!(differences.map(|it| it.unwrap().credit.is_some()).eq(wrong));
    }
}

#[test]
fn the_nearest_output_differs_only_where_marks_are_lost() {
    let mut rules = within(0.01, 0.0);
    rules.ignore = vec![Ignore::Case, Ignore::Spacing];
    let expected = b"a 1.00\nb 2.00\nc 3.00\nd 4.00\ne 5.00 6.00\n";
    let actual = b"A  1.004\nC 3.001\nD 4.0 \nE  5.002 7.00\n";
    assert_eq!(
        text(nearest(expected, actual, &rules)),
        "A  1.004\nb 2.00\nC 3.001\nD 4.0 \nE  5.002 6.00\n"
    );
}

#[test]
fn an_expression_is_shown_as_plain_text() {
    let expected = br"Took \d+ ms \(.*\)
Sum: 5\.0
(yes|no) at \d{2}
";
    let actual = b"Took 12 ms (fast)\nSum: 6.0\nmaybe\n";
    assert_eq!(
        text(in_plain_text(expected, actual)),
        "Took 12 ms (fast)\nSum: 5.0\n<yes or no> at <2 digits>\n"
    );
}

#[test]
fn a_transcript_is_put_together_and_taken_apart() {
    let reads = [(5, 0), (12, 1)].map(|(printed, taken)| Read { printed, taken });
    let shown = transcript(b"2\n3\n", b"One? Other? Sum: 5\n", &reads).unwrap();
    assert_eq!(shown, b"One? 2\nOther? 3\nSum: 5\n");
    assert_eq!(typed_lines(&shown, &[]), Ok(b"2\n3\n".to_vec()));
    let unclear = b"One: 2\nOther: 3\nSum: 5\n";
    assert_eq!(typed_lines(unclear, &[]), Err(2));
    assert_eq!(
        typed_lines(unclear, &["One:".into(), "Other:".into()]),
        Ok(b"2\n3\n".to_vec())
    );
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn the_nearest_output_passes(
        expected in "[aB1. \n]{0,20}",
        actual in "[abAB1. \n]{0,20}",
        ignore in prop::sample::subsequence(SPACE_AND_CASE.to_vec(), 0..3),
    ) {
        let rules = CompareRules { ignore, ..CompareRules::default() };
        let nearest = nearest(expected.as_bytes(), actual.as_bytes(), &rules);
        prop_assert!(accepts(expected.as_bytes(), &nearest, &rules), "{:?}", text(nearest));
    }

    #[test]
    fn no_rule_makes_any_text_panic(
        outputs in prop::collection::vec("([-:?>$.,*#²é \t\n]|[0-9]|Enter|not|a|\u{301}){0,24}", 6),
        is_ordered: bool,
    ) {
        let rules = CompareRules {
            prompts: Prompts::Any,
            ignore: (!is_ordered).then_some(Ignore::LineOrder).into_iter().collect_vec(),
            ..CompareRules::default()
        };
        let lab = [(&outputs[0], &outputs[1]), (&outputs[2], &outputs[3])];
        prop_assert_eq!(compare_all(&rules, &lab, &outputs[4..]).len(), 2);
    }
}
