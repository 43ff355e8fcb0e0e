use itertools::Itertools;
use proptest::prelude::*;
use unicode_width::UnicodeWidthStr;

use super::*;
use crate::fuzz::seeded;
use crate::text::is_unprintable;

fn diff_at(
    expected: impl AsRef<[u8]>,
    actual: impl AsRef<[u8]>,
    focus: Option<usize>,
) -> Option<Diff> {
    Diff::new(&Mismatch {
        actual_line: 0,
        file: None,
        is_stderr: false,
        expected: expected.as_ref().into(),
        actual: actual.as_ref().into(),
        focus,
    })
}

fn first_row(expected: impl AsRef<[u8]>, actual: impl AsRef<[u8]>) -> DiffRow {
    let mut diff = diff_at(expected, actual, None).unwrap();
    diff.rows.remove(diff.focus)
}

/// Outputs from few pieces, so that two of them have much in common.
fn output() -> impl Strategy<Value = Vec<u8>> {
    let pieces = [
        "a", "b", "12", " ", "\t", "\n", "\n", "\r", "\0", "\x1b[2J", "語", "é", "\u{301}",
        "\u{a0}",
    ];
    let piece = prop_oneof![9 => prop::sample::select(pieces.map(Vec::from).to_vec()), 1 => any::<u8>().prop_map(|byte| vec![byte])];
    prop::collection::vec(piece, 0..60).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn unequal_outputs_show_a_printable_difference(
        start in output(), a in output(), b in output(), focus in prop::option::of(0..30usize),
    ) {
        let (a, b) = ([&start[..], &a].concat(), [start, b].concat());
        prop_assert!(diff_at(&a, &a, focus).is_none());
        let diff = diff_at(&a, &b, focus);
        prop_assert_eq!(diff.is_some(), a != b);
        for row in diff.iter().flat_map(|diff| &diff.rows) {
            let [expected, actual] = row.sides().map(DiffSide::text);
            prop_assert!(!expected.contains(is_unprintable) && !actual.contains(is_unprintable));
            prop_assert_eq!(expected == actual, row.kind == RowKind::Same);
            prop_assert_eq!(row.expected.marked().chain(row.actual.marked()).count() > 0, row.kind == RowKind::Changed);
        }
    }

    #[test]
    fn every_line_is_paired_once_and_in_order(a in output(), b in output()) {
        let (a, b) = (lines(&a).collect_vec(), lines(&b).collect_vec());
        let pairs = align(&a, &b);
        prop_assert!(pairs.iter().filter_map(|pair| pair.0).eq(0..a.len()));
        prop_assert!(pairs.iter().filter_map(|pair| pair.1).eq(0..b.len()));
    }

    #[test]
    fn the_caret_is_under_the_changed_character(lead in "[a-c 語😀é\t\x1b\u{a0}]{0,300}", rest in "[a-c ]{0,300}") {
        let row = first_row(format!("{lead}Q{rest}\n"), format!("{lead}Z{rest}\n"));
        for (side, changed) in row.sides().into_iter().zip(['Q', 'Z']) {
            prop_assert_eq!(side.text().split_once(changed).map(|(before, _)| before.width()), row.caret);
            prop_assert_eq!(side.marked().map(|span| span.text.clone()).collect_vec(), [changed.to_string()]);
        }
    }
}

#[test]
fn the_invisible_is_shown_only_where_it_is_the_difference() {
    let cases: [(&[u8], [&str; 2], &str); 8] = [
        (b"a b \n", ["a b", "a b·"], "a space"),
        (b"ab\n", ["a·b", "ab"], "a space"),
        (b"a\tb\n", ["a·b", "a\\tb"], "a tab"),
        (b"a b\r\n", ["a b", "a b\\r"], "a carriage return"),
        (b"a b\0\n", ["a b", "a b\\x00"], "a NUL byte"),
        (b"a\xc2\xa0b\n", ["a·b", "a\\u{a0}b"], "a no-break space"),
        (b"a b", ["a b\\n", "a b"], "the newline"),
        (b"a \xff\n", ["a b", "a \\xff"], "not valid text"),
    ];
    for (actual, shown, meaning) in cases {
        let row = first_row("a b\n", actual);
        assert_eq!(row.sides().map(DiffSide::text), shown);
        assert!(row.notes.join("").contains(meaning), "{:?}", row.notes);
    }
}

#[test]
fn missing_and_extra_lines_are_not_taken_for_changed_ones() {
    let shown = |actual| {
        first_row("one 1\ntwo 2\nthree 3\n", actual)
            .sides()
            .map(DiffSide::text)
    };
    assert_eq!(
        shown("one 1\nthree 4\n"),
        ["two 2", "(this line is missing)"]
    );
    assert_eq!(
        shown("one 1\n\ntwo 5\nthree 6\n"),
        ["(no such line)", "(blank line)"]
    );
    assert_eq!(
        shown("Enter:\none 1\ntwo 2\n"),
        ["(no such line)", "Enter:"]
    );
    assert_eq!(shown("one 1\n"), ["two 2", "(nothing more)"]);
    assert_eq!(shown(""), ["one 1", "(nothing at all)"]);
}

#[test]
fn the_focus_is_found_below_slips_that_cost_less() {
    for focus in [2, 700, 2999] {
        let expected: String = (1..=3000).map(|line| format!("Total: {line}\n")).collect();
        let actual = format!("Hello\n{expected}")
            .replace("Total", "total")
            .replace(&format!(" {focus}\n"), " x\n");
        let diff = diff_at(&expected, &actual, Some(focus)).unwrap();
        assert_eq!(
            diff.rows[diff.focus].sides().map(DiffSide::text),
            [format!("Total: {focus}"), "total: x".into()]
        );
    }
}

#[test]
fn a_megabyte_on_one_line_is_cut_around_the_difference() {
    let half = "x".repeat(1 << 19);
    let row = first_row(format!("{half}yes{half}\n"), format!("{half}no{half}\n"));
    let shown = row.actual.text();
    assert!(
        shown.starts_with("…x")
            && shown.contains("xnox")
            && shown.ends_with("x…")
            && shown.len() < 200
    );
    assert!(row.notes.join("").contains("cut"));
}
