use proptest::prelude::*;

use super::*;
use crate::c::tree::SyntaxTree;
use crate::fuzz::seeded;
use crate::model::NamedFile;

const PROGRAM: &str = r#"#include <stdio.h>
#define MOST 10
struct point { int x, y; };
int twice(int n) { if (n < 1) return 0; twice(n - 1); return n * 2; }
int main(void) {
    int i, sum = 0, list[MOST];
    float mean;
    char word[20], c;
    struct point p = {1, 2};
    scanf("%d,%s", i, word);
    while (c = getchar() != EOF);
    for (i = 0; i < MOST; i++) {
        if (0 < i < 5 && word[i] == 'a') sum += list[i]; else if (!sum) break;
        switch (i) { case 1: p.x = twice(i); default: p.y++; }
    }
    for (i = 0; i++; i < 3) sum--;
    mean = sum + p.x / 2;
    printf("Mean: %d\n", mean);
    return 0;
}
"#;

fn catalogue_of(text: &str) -> Option<Catalogue> {
    let file = NamedFile {
        name: "a.c".to_owned(),
        bytes: text.into(),
    };
    use Widening::*;
    let wanted = Wanted {
        widenings: vec![Arrays, FloatToDouble, IntToLong, IntToDouble],
        ..Wanted::default()
    };
    Catalogue::of(&[file], Some(&wanted))
}

#[test]
fn the_usual_slips_are_among_the_edits() {
    let catalogue = catalogue_of(PROGRAM).unwrap();
    let lines: Vec<_> = (catalogue.edits.iter())
        .map(|edit| catalogue.edited_line(&[edit], 0, edit.lines[0]))
        .collect();
    for mended in [
        "#define MOST 11",
        "return twice(n - 1);",
        "int i = 1, sum = 0",
        "double mean;",
        "scanf(\"%d,%s\", &i, word);",
        "scanf(\"%d %s\", i, word);",
        "while ((c = getchar()) != EOF);",
        "i <= MOST",
        "0 < i && i < 5",
        "p.x = twice(i); break;",
        "p.x++;",
        "for (i = 0; i < 3; i++) sum--;",
        "mean = (sum + p.x) / 2;",
        "mean = sum + (double)p.x / 2;",
        "\"Mean: %f\\n\"",
    ] {
        assert!(
            lines.iter().any(|line| line.contains(mended)),
            "no edit gives {mended}"
        );
    }
}

#[test]
fn every_edit_and_their_combination_is_still_c() {
    let catalogue = catalogue_of(PROGRAM).unwrap();
    for edit in catalogue.edits.iter().step_by(3) {
        let text = String::from_utf8(catalogue.edited(&[edit]).remove(0).bytes).unwrap();
        assert_ne!(text, PROGRAM);
        assert!(
            !SyntaxTree::parse(&text).unwrap().root().has_errors(),
            "{text}"
        );
    }
    let all: Vec<_> = (0..catalogue.edits.len()).collect();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.c");
    std::fs::write(&path, &Combined::of(&catalogue, &all).files[0].bytes).unwrap();
    let mut gcc = std::process::Command::new("gcc");
    let output = gcc
        .args(["-fsyntax-only", "-w", "-ansi"])
        .arg(path)
        .output()
        .unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
}

#[test]
fn a_huge_program_has_no_catalogue() {
    let huge = format!(
        "int main(void) {{ int n = 0; {} }}",
        "n = n + 1;".repeat(3_000)
    );
    assert!(catalogue_of(&huge).is_none());
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 12, ..seeded() })]

    #[test]
    fn a_damaged_program_is_edited_within_its_lines(
        at in 0..PROGRAM.len() - 9,
        cut in 0..9_usize,
        text in "[;{}()\"é\n]{0,2}",
    ) {
        let damaged = format!("{}{text}{}", &PROGRAM[..at], &PROGRAM[at + cut..]);
        let catalogue = catalogue_of(&damaged).unwrap();
        for edit in &catalogue.edits {
            prop_assert!(edit.lines[0] as usize <= damaged.lines().count());
            catalogue.edited_line(&[edit], 0, edit.lines[0]);
        }
    }
}
