//! What the reports and the summary say.

use crate::common::Finished;
use crate::{DOUBLED, MISSPELT, RIGHT, adding_lab, files_in, hand_in};

#[test]
fn a_slip_is_pointed_at_once() {
    let desk = adding_lab();
    hand_in(&desk, "ann", MISSPELT);
    desk.grade("lab.toml", "class", &["--reveal", "all"]);
    let report = desk.report("ann");
    let diff = "
  line 1    expected  Total: 42
            you wrote Totol: 42
                         ^
";
    assert!(
        report.starts_with("sum: ann\nMark: 36 of 40\n") && report.contains(diff),
        "{report}"
    );
    assert_eq!(report.matches("you wrote").count(), 1, "{report}");
    assert!(
        desk.read("out/students/ann/report.html")
            .contains("Tot<mark>o</mark>l: 42")
    );
}

#[test]
fn what_was_printed_before_a_crash_is_shown() {
    let desk = adding_lab();
    desk.write("public/sample.out", "one\ntwo\nthree\nfour\n");
    hand_in(
        &desk,
        "ann",
        r#"puts("one\ntwo\nthree"); fflush(stdout); *(volatile int *)0 = 1;"#,
    );
    desk.grade("lab.toml", "class", &["--reveal", "none"]);
    let report = desk.report("ann");
    for words in [
        "correct   one",
        "correct   three",
        "expected  four",
        "(nothing more)",
    ] {
        assert!(report.contains(words), "no {words:?} in\n{report}");
    }
}

#[test]
fn a_compilers_message_stands_at_its_line() {
    let desk = adding_lab();
    hand_in(&desk, "ann", "puts(totl);");
    desk.grade("lab.toml", "class", &[]);
    assert!(desk.report("ann").contains("sum.c:5:"));
    let page = desk.read("out/students/ann/report.html");
    let (_, source) = page.split_once(r#"class="source""#).unwrap();
    let places =
        ["puts(totl);", "undeclared", "return 0;"].map(|words| source.find(words).unwrap());
    assert!(places.is_sorted(), "{source}");
}

#[test]
fn the_summary_gives_the_figures_and_whose_marks_changed() {
    let desk = adding_lab();
    for (student, print) in [
        ("ann", RIGHT),
        ("bob", MISSPELT),
        ("cat", MISSPELT),
        ("dan", "oops"),
    ] {
        hand_in(&desk, student, print);
    }
    let grade = || {
        desk.run(&["grade", "lab.toml", "class", "--out", "out"])
            .exits(0)
    };
    let first = grade()
        .says("3 graded, 1 compile error")
        .says("mean 28 and median 36 of 40")
        .says("bob, cat");
    assert!(
        !first.stdout.contains("changed") && !first.stdout.contains('\x1b'),
        "{}",
        first.stdout
    );
    hand_in(&desk, "bob", RIGHT);
    let second = grade().says("bob   36 -> 40");
    assert_eq!(second.stdout.matches("->").count(), 1);
}

#[test]
fn the_tas_word_reaches_the_student() {
    let desk = adding_lab();
    hand_in(&desk, "ann", MISSPELT);
    let overrides =
        "[[override]]\nstudent = 'ann'\nadjust = 2\nreason = 'Our typo.'\ncomment = 'Neat loop.'\n";
    desk.write("out/overrides.toml", overrides);
    desk.grade("lab.toml", "class", &[]);
    for (name, text) in files_in(&desk, "out/students/ann") {
        assert_eq!(
            ["Our typo.", "Neat loop."].map(|words| text.matches(words).count()),
            [1, 1],
            "{name}"
        );
    }
}

#[test]
fn the_same_work_gives_the_same_bytes_and_colour_adds_nothing_else() {
    let desk = adding_lab();
    hand_in(&desk, "ann", DOUBLED);
    hand_in(&desk, "bob", MISSPELT);
    let pages = |out: &str| {
        desk.run(&["grade", "lab.toml", "class", "--out", out])
            .exits(0);
        let reports = ["students", "details", "index.html"]
            .map(|part| files_in(&desk, &format!("{out}/{part}")));
        Vec::from_iter(reports.concat().into_iter().map(|(_, text)| text))
    };
    assert_eq!(pages("out"), pages("again"));

    let shown = Finished::of(
        desk.command(&["show", "out", "ann"])
            .env("CLICOLOR_FORCE", "1"),
    )
    .exits(0)
    .stdout;
    assert!(shown.contains('\x1b'));
    assert_eq!(
        anstream::adapter::strip_str(&shown).to_string(),
        desk.read("out/details/ann.txt")
    );
}

#[test]
fn a_misnamed_file_is_shown_under_its_own_name() {
    let desk = adding_lab();
    desk.write("class/ann/lab2.c", "int main(void) { return 0; }")
        .grade("lab.toml", "class", &[]);
    let page = desk.read("out/students/ann/report.html");
    assert!(page.contains(">lab2.c</h2>") && !page.contains(">sum.c</h2>"));
}
