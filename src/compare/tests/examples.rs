use itertools::Itertools;
use proptest::prelude::*;

use super::helpers::{compare, compare_all, compare_under, share};
use crate::compare::difference::Difference;
use crate::fuzz::seeded;
use crate::model::{Cause, Points};
use crate::rubric::CompareRules;

const SALES: [(&str, &str); 3] = [
    (
        "7 4\n",
        "Item: 7\nTotal price: 28, 12.345%\nAverage: 9.250\n",
    ),
    (
        "9 2\n",
        "Item: 9\nTotal price: 18, 50.000%\nAverage: 1.125\n",
    ),
    (
        "3 5\n",
        "Item: 3\nTotal price: 15, 66.667%\nAverage: 2.500\n",
    ),
];
const LARGEST: [(&str, &str); 3] = [("3 7 5\n", "7\n"), ("9 1 2\n", "9\n"), ("1 2 4\n", "4\n")];
const PRIMES: [(&str, &str); 3] = [
    ("8\n", "8 is not prime\n"),
    ("7\n", "7 is prime\n"),
    ("9\n", "9 is not prime\n"),
];

#[test]
fn each_slip_of_format_is_named() {
    for (from, to, cause) in [
        ("250\n", "250", Cause::MissingLastNewline),
        ("7\n", "7 \n", Cause::TrailingSpaces),
        ("\n", "\r\n", Cause::TrailingSpaces),
        ("%\n", "%\n\n", Cause::BlankLines),
        ("%\n", "% ", Cause::LineBreaks),
        (": 28", ":28", Cause::Spacing),
        ("Total price", "Totalprice", Cause::Spacing),
        ("Total", "total", Cause::LetterCase),
        ("Average", "Avarage", Cause::MisspeltWord),
        ("Total price", "Sum", Cause::Wording),
        ("%", "", Cause::Punctuation),
        ("12.345", "12.35", Cause::Decimals),
        ("9.250", "9.250000", Cause::Decimals),
        ("28", "028", Cause::NumberFormat),
        ("Item", "Enter 2 numbers: Item", Cause::ExtraText),
        ("Total", "DEBUG item=7 total=28\nTotal", Cause::ExtraText),
        ("Total", "4\nTotal", Cause::ExtraText),
        ("Total", "\0Total", Cause::StrayBytes),
        (
            "Total price: 28, 12.345%\nAverage: 9.250\n",
            "Average: 9.250\nTotal price: 28, 12.345%\n",
            Cause::LineOrder,
        ),
    ] {
        let difference = compare(&SALES, SALES[0].1.replace(from, to));
        assert!(difference.credit.is_none(), "{to:?} is not a wrong answer");
        assert_eq!(
            difference.slips.causes.into_iter().collect_vec(),
            [cause],
            "{to:?}"
        );
    }
}

#[test]
fn credit_follows_the_computed_values() {
    assert_eq!(
        share(&SALES, "Item: 7\nTotal price: 0, 0.000%\nAverage: 0.000\n"),
        Points::zero()
    );
    assert_eq!(
        share(
            &SALES,
            "Item: 7\nTotal price: 28, 12.000%\nAverage: 9.000\n"
        ),
        Points::ratio(1, 3)
    );
    assert_eq!(
        share(&SALES, "Item: 7\nAverage: 9.250\n"),
        Points::ratio(1, 3)
    );
    assert_eq!(share(&SALES, &SALES[0].1.repeat(2)), Points::ratio(1, 2));
    assert_eq!(
        share(
            &SALES,
            "Item: 7\nAverage: 28, 12.345%\nTotal price: 9.250\n"
        ),
        Points::zero()
    );
}

#[test]
fn a_wrong_answer_does_not_pass_for_a_slip() {
    assert_eq!(share(&LARGEST, "3\n5\n7\n"), Points::zero());
    assert_eq!(share(&LARGEST, "3 7 5\n"), Points::zero());
    assert_eq!(share(&LARGEST, "-7\n"), Points::zero());
    assert_eq!(share(&LARGEST, "7.4\n"), Points::zero());
    assert_eq!(share(&PRIMES, "8 is prime\n"), Points::zero());
    assert_eq!(share(&[("1\n", "Yes\n")], "No\n"), Points::zero());
    assert_eq!(
        share(&[("a b\n", "valid\n"), ("c\n", "valid\n")], "invalid\n"),
        Points::zero()
    );
    assert_eq!(
        share(
            &[("say hello\n", "SAY HELLO\n"), ("x\n", "X\n")],
            "Say Hello\n"
        ),
        Points::zero()
    );
    assert_eq!(
        share(&[("a  b\n", "a b\n"), ("c\n", "c\n")], "a  b\n"),
        Points::zero()
    );
    assert_eq!(
        share(
            &[("ddd d\n", "\n"), ("ab a\n", "b\n"), ("xy x\n", "y\n")],
            "dd\n"
        ),
        Points::zero()
    );
    assert_eq!(share(&[("7 3\n", "2.33\n")], "2\n"), Points::zero());
    assert_eq!(
        share(
            &[("25\n", "15511210043330985984000000\n")],
            "15511210043330985984000001\n"
        ),
        Points::zero()
    );
}

#[test]
fn a_word_or_sign_that_is_the_answer_is_a_value() {
    let parity = [
        ("2 3 5\n", "2 is even\n3 is odd\n5 is odd\n"),
        ("7 4 6\n", "7 is odd\n4 is even\n6 is even\n"),
    ];
    assert_eq!(
        share(&parity, "2 is odd\n3 is odd\n5 is odd\n"),
        Points::ratio(2, 3)
    );
    let fizz = [("6\n", "1\n2\nFizz\n4\n5\nFizz\n"), ("3\n", "1\n2\nFizz\n")];
    assert!(share(&fizz, "1\n2\nFizz\n4\n5\n") < Points::one());
    assert_eq!(
        share(&[("3 3\n", "3 = 3\n"), ("1 2\n", "1 < 2\n")], "3 != 3\n"),
        Points::zero()
    );
    let evens = [("1\n", ""), ("4\n", "2 4\n")];
    assert_eq!(share(&evens, "hello world\n"), Points::zero());
    assert!(compare(&evens, "How many? ").credit.is_none());
}

#[test]
fn a_sentence_that_hangs_on_not_can_be_reworded_but_not_turned() {
    let leap = [
        ("2012\n", "Year: 2012 is a leap year\n"),
        ("1999\n", "Year: 1999 is not a leap year\n"),
        ("1900\n", "Year: 1900 is not a leap year\n"),
    ];
    for slip in [
        "2012 is leap year",
        "The year 2012 is a leap year",
        "Year: 2012 is a leapyear",
        "2012 is leap",
    ] {
        assert!(compare(&leap, slip).credit.is_none(), "{slip}");
    }
    for wrong in [
        "2012 is not a leap year",
        "2012 isn't a leap year",
        "2012 is a common year",
        "2012 is non-leap",
        "2012",
    ] {
        let difference = compare(&leap, format!("Year: {wrong}\n"));
        assert!(
            difference
                .credit
                .is_some_and(|credit| credit.share.is_zero()),
            "{wrong}"
        );
        assert!(difference.slips.causes.is_empty(), "{wrong}");
    }
    let common = [leap[1], leap[0], leap[2]];
    assert!(compare(&common, "1999 isn't a leap year").credit.is_none());
    assert!(share(&common, "1999 is a leap year\n1999 is not a leap year\n") < Points::one());
    assert_eq!(compare(&common, "Year: 1999 is a leap year\n").kind, None);
    let labelled = [
        ("2\n", "Sum: 3\nSum squared: 9\n"),
        ("3\n", "Sum: 6\nSum squared: 36\n"),
    ];
    assert!(
        compare(&labelled, "Total: 3\nSum squared: 9\n")
            .credit
            .is_none()
    );
}

#[test]
fn colours_ruled_lines_and_notes_in_brackets_are_format() {
    let bills = [
        ("100\n", "-------\nTax (7%): $7.00\n"),
        ("2000\n", "---------\nTax (7%): $140.00\n"),
        ("300\n", "--------\nTax (7%): $21.00\n"),
    ];
    for (from, to) in [
        ("---", "="),
        (" (7%)", ""),
        ("$", ""),
        ("Tax", "\x1b[1;31mTax\x1b[0m"),
    ] {
        assert!(
            compare(&bills, bills[0].1.replace(from, to))
                .credit
                .is_none(),
            "{to:?}"
        );
    }
    let function = [
        ("3\n", "f(4) = 6\n"),
        ("4\n", "f(5) = 24\n"),
        ("5\n", "f(6) = 120\n"),
    ];
    assert!(share(&function, "f(3) = 6\n") < Points::one());
}

#[test]
fn a_minus_or_a_bracket_that_changes_a_number_is_no_slip() {
    let sums = [("3\n", "Sum: 9 + 4\n"), ("5\n", "Sum: 25 + 6\n")];
    for wrong in ["Sum: 9 - 4\n", "Sum: - 9 + 4\n", "Sum: 9 + 4-\n"] {
        assert_eq!(share(&sums, wrong), Points::ratio(1, 2), "{wrong}");
    }
    assert!(compare(&sums, "Sum - 9 + 4\n").credit.is_none());
    let ranges = [("3\n", "[4, 9)\n"), ("8\n", "(1, 7]\n")];
    assert_eq!(share(&ranges, "(4, 9]\n"), Points::zero());
}

#[test]
fn missing_separators_are_format_in_doubt_only_if_every_case_agrees() {
    let lab = [("6 1 2\n", "1 2 6\n"), ("9 8 10\n", "8 9 10\n")];
    for (outputs, is_format) in [(["126\n", "8910\n"], true), (["126\n", "9810\n"], false)] {
        let first = compare_all(&CompareRules::default(), &lab, &outputs)
            .remove(0)
            .unwrap();
        assert_eq!([first.credit.is_none(), first.is_in_doubt], [is_format; 2]);
    }
}

#[test]
fn two_answers_run_together_are_not_the_first() {
    let lab = [("4\n", "Not Valid"), ("5\n", "Valid"), ("6\n", "Not Valid")];
    assert_eq!(share(&lab, "Not ValidValid"), Points::zero());
}

#[test]
fn a_table_that_only_grows_earns_for_every_cell() {
    let times = [
        ("2\n", "1 2\n2 4\n"),
        ("1\n", "1\n"),
        ("3\n", "1 2 3\n2 4 6\n3 6 9\n"),
    ];
    assert_eq!(share(&times, "0 2\n2 4\n"), Points::ratio(3, 4));
}

#[test]
fn a_table_is_marked_cell_by_cell() {
    let primes = [
        ("7 8 5\n", "7 is prime\n8 is not prime\n5 is prime\n"),
        ("4 3\n", "4 is not prime\n3 is prime\n"),
    ];
    assert_eq!(
        share(&primes, "7 is not prime\n8 is prime\n5 is not prime\n"),
        Points::zero()
    );
    assert_eq!(
        share(&[PRIMES[1], PRIMES[0]], "7 is not prime\n"),
        Points::zero()
    );
    let table = [
        (
            "al 40 70 bo 10 30\n",
            "Name Mean\n---------\nal 55.0 Pass\nbo 20.0 Fail\n",
        ),
        (
            "cy 1 2 di 90 91\n",
            "Name Mean\n---------\ncy 1.5 Fail\ndi 90.5 Pass\n",
        ),
    ];
    assert_eq!(
        share(&table, "Name Mean\n---------\nal 55.0\nbo 20.0\n"),
        Points::ratio(1, 2)
    );
    assert_eq!(share(&table, "Name Mean\n---------\n"), Points::zero());
    assert!(
        compare(&table, "Name Mean\n====\nal 55.0 Passed\nbo 20.0 Failed\n")
            .credit
            .is_none()
    );
    assert!(share(&[("3\n", "3: ***\n"), ("1\n", "1: *\n")], "3: **\n") < Points::one());
    let cipher = [("Hello\n", "Khoor\n"), ("abc\n", "def\n"), ("Go\n", "Jr\n")];
    assert_eq!(share(&cipher, "khoor\n"), Points::zero());
}

#[test]
fn in_a_picture_the_layout_is_the_answer() {
    let lab = [("2\n", " *\n**\n"), ("1\n", "*\n")];
    assert_eq!(share(&lab, "*\n**\n"), Points::ratio(1, 2));
    assert_eq!(share(&lab, "***\n"), Points::zero());
    assert!(compare(&lab, " * \n**").credit.is_none());
}

#[test]
fn a_prompt_before_a_bare_answer_is_a_slip() {
    for output in [
        "Enter 3 numbers: 7\n",
        "Enter 3 numbers:\n7\n",
        "The largest is 7\n",
    ] {
        assert!(compare(&LARGEST, output).credit.is_none(), "{output:?}");
    }
}

#[test]
fn kinds_of_wrong_answer_are_told_apart() {
    let lab = [("4\n", "2 4 6 8.50\n"), ("1\n", "7 9\n")];
    for (output, kind) in [
        ("2 4\n", Some(Cause::StopsEarly)),
        ("0 2 4 6 8.50\n", Some(Cause::ExtraValues)),
        ("8.50 6 4 2\n", Some(Cause::WrongOrder)),
        ("2 4 6 8.00\n", Some(Cause::Rounding)),
        ("3 5 7 8.50\n", Some(Cause::OffByOne)),
        ("2468.50\n", Some(Cause::RunTogether)),
        ("0 4 0 8.50\n", Some(Cause::StuckAtZero)),
        ("2 40 6 8.50\n", None),
    ] {
        assert_eq!(compare(&lab, output).kind, kind, "{output:?}");
    }
    assert_eq!(
        compare(&[("", "-8 -1 10\n")], "-8-110").kind,
        Some(Cause::RunTogether)
    );
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_other_bytes_differ_with_a_reason_and_a_fair_share(
        at in 0..SALES[0].1.len(),
        removed in 0..4usize,
        added in prop::collection::vec(prop_oneof![any::<u8>(), prop::sample::select(b" \n.-0e+9a".to_vec())], 0..6),
    ) {
        let mut output = SALES[0].1.as_bytes().to_vec();
        output.splice(at..(at + removed).min(output.len()), added);
        match compare_under(&CompareRules::default(), &SALES, &output) {
            None => prop_assert_eq!(output, SALES[0].1.as_bytes()),
            Some(Difference { credit: Some(credit), .. }) => {
                prop_assert!((Points::zero()..=Points::one()).contains(&credit.share));
            }
            Some(difference) => prop_assert!(!difference.slips.causes.is_empty()),
        }
    }

    #[test]
    fn a_changed_number_is_never_a_slip(total in 29..999u32, spaces in " {1,3}") {
        let output = SALES[0].1.replace(" 28", &format!("{spaces}{total}"));
        prop_assert_eq!(share(&SALES, &output), Points::ratio(2, 3));
    }

    #[test]
    fn any_two_outputs_compare_without_a_panic(expected: Vec<u8>, actual: Vec<u8>) {
        let rules = CompareRules::default();
        let difference = compare_all(&rules, &[(b"", &expected)], &[&actual]).remove(0);
        prop_assert_eq!(difference.is_none(), expected == actual);
    }
}

/// For each case: `None` for a pass, and otherwise whether its values are right.
fn are_right(lab: &[(&str, &str)], outputs: &[&str]) -> Vec<Option<bool>> {
    let differences = compare_all(&CompareRules::default(), lab, outputs);
    differences
        .iter()
        .map(|it| it.as_ref().map(|it| it.credit.is_none()))
        .collect()
}

#[test]
fn a_word_that_is_always_printed_is_an_answer_only_if_some_case_needs_it() {
    let lab = [("1", "yes\n"), ("2", "no\n"), ("3", "yes\n")];
    let with_own_no = ["No. is odd: yes\n", "No. is odd: no\n", "No. is odd: yes\n"];
    assert_eq!(are_right(&lab, &with_own_no), [Some(true); 3]);
    let without_else = ["no\nyes\n", "no\n", "no\nyes\n"];
    assert_eq!(
        are_right(&lab, &without_else),
        [Some(false), None, Some(false)]
    );
    let lab = [("1 3", "3\n"), ("6 2", "6\n"), ("1 4", "4\n")];
    let with_own_words = ["3\n is largest", "6 is largest", "4\n is largest"];
    assert_eq!(are_right(&lab, &with_own_words), [Some(true); 3]);
}

#[test]
fn labelled_values_may_change_places_within_a_sentence() {
    let lab = [
        ("1 2 4", "There are 2 even and 1 odd numbers\n"),
        ("1 3 5", "There are 0 even and 3 odd numbers\n"),
        ("2 4 6 8 1", "There are 4 even and 1 odd numbers\n"),
    ];
    assert_eq!(
        are_right(&lab, &["There are 1 odd and 2 even numbers\n"]),
        [Some(true)]
    );
    assert_eq!(
        are_right(&lab, &["There are 2 odd and 1 even numbers\n"]),
        [Some(false)]
    );
    assert_eq!(
        are_right(&lab, &["There are 1 even and 2 odd numbers\n"]),
        [Some(false)]
    );
}

#[test]
fn a_zero_byte_or_a_decimal_comma_does_not_split_a_value() {
    let lab = [("abc", "bca\n"), ("wxyz", "xyzw\n"), ("pq", "qp\n")];
    assert_eq!(
        are_right(&lab, &["bc\0a\n", "xy\0w\n"]),
        [Some(true), Some(false)]
    );
    let lab = [
        ("5", "Half: 2.50\n"),
        ("7", "Half: 3.50\n"),
        ("2", "Half: 1.00\n"),
    ];
    assert_eq!(
        are_right(&lab, &["Half: 2,50\n", "Half: 3,00\n"]),
        [Some(true), Some(false)]
    );
}
