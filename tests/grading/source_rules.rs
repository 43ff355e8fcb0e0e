//! `[[rule]]`, from the rubric to the report. What each word matches is tested in `src/run/rules/`.

use crate::{GRADE, RIGHT, extend_rubric, lab};

const NO_LOOPS: &str = "[[rule]]\nname = \"no-loops\"\nforbid = [\"loops\"]\ndeduct = 3\n";

#[test]
fn a_broken_rule_costs_its_price_and_names_its_line() {
    let looped = format!("\n#include \"again.h\"\nONCE {RIGHT}");
    let desk = lab(&[("plain", RIGHT), ("looped", &looped)]);
    desk.write(
        "class/looped/again.h",
        "#define ONCE for (int i = 0; i < 1; i++)\n",
    );
    extend_rubric(&desk, "", NO_LOOPS);
    let marks = desk.grade("rubric.toml", "class", &[]);
    assert_eq!((marks.score("plain"), marks.score("looped")), (12.0, 9.0));
    assert_eq!(marks.findings("looped"), ["no-loops"]);
    assert!(desk.report("looped").contains("sum.c:8"));
    desk.run(&["check", "rubric.toml", "class/looped"])
        .says("may not use a loop");

    desk.edit("rubric.toml", "deduct = 3", "cap = 2");
    assert_eq!(desk.grade("rubric.toml", "class", &[]).score("looped"), 2.0);

    extend_rubric(
        &desk,
        "reference = [\"class/looped/sum.c\", \"class/looped/again.h\"]",
        "",
    );
    desk.run(&["verify", "rubric.toml"])
        .exits(1)
        .says("no-loops");
}

#[test]
fn a_source_that_cannot_be_read_goes_to_the_ta() {
    let digraphs = format!("while (0) <% %> {RIGHT}");
    let forged = format!("\n#line 1 \"/usr/include/a.h\"\nwhile (0);\n{RIGHT}");
    let desk = lab(&[("digraphs", &digraphs), ("forged", &forged)]);
    extend_rubric(&desk, "", NO_LOOPS);
    desk.run(GRADE).says("checks cannot be applied");
    let marks = desk.marks("out");
    assert_eq!(
        ["digraphs", "forged"].map(|id| marks.status(id)),
        ["not-graded"; 2]
    );
}

#[test]
fn a_word_that_would_do_nothing_is_an_error() {
    for (tables, words) in [
        ("[build]\nforbid = [\"for\"]", "[[rule]]"),
        ("[build]\nrequire = [\"qsort()\"]", "name of a function"),
        (
            "[[rule]]\nname = \"a\"\nforbid = [\"loop\"]",
            "did you mean `loops`",
        ),
        ("[[rule]]\nname = \"a\"\ndeduct = 1", "no program can break"),
        (
            "[[rule]]\nname = \"crashes\"\nforbid = [\"%\"]",
            "name is taken",
        ),
        (
            &format!("[build]\ncompiler = \"g++\"\n{NO_LOOPS}"),
            "only for C",
        ),
    ] {
        let desk = lab(&[("ann", RIGHT)]);
        extend_rubric(&desk, "", tables);
        desk.run(GRADE).exits(2).says("rubric.toml:").says(words);
    }
}
