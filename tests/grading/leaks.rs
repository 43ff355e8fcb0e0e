//! `checks = ["leaks"]`.

use crate::common::Desk;
use crate::{RIGHT, extend_rubric, lab};

const CHECKED: &str = "[run]\nchecks = [\"leaks\"]\nprocesses = 2\n\
                       [findings.memory-leak]\ndeduct = 2";

fn lab_with(students: &[(&str, &str)]) -> Desk {
    let desk = lab(&[]);
    extend_rubric(&desk, "", CHECKED);
    for (id, body) in students {
        let source = crate::program(&format!("{RIGHT} {body}"));
        let top = "#include <pthread.h>\n#include <string.h>\n\
                   void *kept; void *idle(void *none) { return none; }\n";
        desk.write(&format!("class/{id}/sum.c"), format!("{top}{source}"));
    }
    desk
}

#[test]
fn a_lost_block_is_named_with_its_bytes_and_its_line() {
    let ring = "void **x = malloc(16),\n**y = malloc(100); *x = y; *y = x;";
    let desk = lab_with(&[
        ("plain", "char *p = malloc(40); p[0] = 1;"),
        ("copied", "\nstrdup(\"four\");"),
        ("ring", ring),
        ("exits", "kept = calloc(3, 8); kept = 0; exit(0);"),
    ]);
    let marks = desk.grade("rubric.toml", "class", &["--reveal", "all"]);
    for (id, bytes, line) in [
        ("plain", 40, 9),
        ("copied", 5, 10),
        ("ring", 100, 10),
        ("exits", 24, 9),
    ] {
        assert_eq!(marks.findings(id), ["memory-leak"], "{id}");
        assert_eq!(marks.score(id), 10.0);
        let report = desk.report(id);
        assert!(report.contains(&format!("{bytes} bytes")), "{report}");
        assert!(report.contains(&format!("sum.c:{line}")), "{report}");
    }
}

#[test]
fn what_is_still_reachable_or_open_is_a_leak_unless_the_rubric_says_lost() {
    let clean = [
        (
            "freed",
            "free(realloc(aligned_alloc(64, 64), 999)); fclose(fopen(\"log\", \"w\"));",
        ),
        (
            "closed",
            "int open(const char *, int, ...), close(int); close(open(\".\", 0));",
        ),
        (
            "thread",
            "pthread_t t; pthread_create(&t, 0, idle, 0); pthread_join(t, 0);",
        ),
    ];
    let untidy = [
        ("global", "kept = malloc(8); *(void **)kept = malloc(8);"),
        ("inside", "kept = (char *)malloc(80) + 40;"),
        ("on-stack", "char *p = malloc(8); *p = 0; exit(*p);"),
        ("open-file", "fputs(\"x\", fopen(\"log\", \"w\"));"),
        (
            "descriptor",
            "int open(const char *, int, ...); open(\".\", 0);",
        ),
    ];
    let desk = lab_with(&[&clean[..], &untidy].concat());
    let marks = desk.grade("rubric.toml", "class", &[]);
    assert_eq!(clean.map(|(id, _)| marks.score(id)), [12.0; 3]);
    assert_eq!(untidy.map(|(id, _)| marks.score(id)), [10.0; 5]);
    assert!(desk.report("open-file").contains("sum.c:9"));

    extend_rubric(&desk, "reference = \"class/global/sum.c\"", "");
    let marks = desk.grade("rubric.toml", "class", &[]);
    assert_eq!(
        untidy.map(|(id, _)| marks.score(id)),
        [12.0, 12.0, 12.0, 10.0, 10.0]
    );
    desk.edit("rubric.toml", "[run]", "[run]\nleaks = \"lost\"");
    let marks = desk.grade("rubric.toml", "class", &[]);
    assert_eq!(untidy.map(|(id, _)| marks.score(id)), [12.0; 5]);
}

#[test]
fn what_the_tas_code_loses_is_not_the_students() {
    let desk = Desk::new();
    let source = "#include <stdlib.h>\nchar *make(void) { return malloc(9); }\n";
    desk.write(
        "class/right/make.c",
        format!("{source}void work(void) {{}}\n"),
    )
    .write(
        "class/leaks/make.c",
        format!("{source}void work(void) {{ make(); }}\n"),
    )
    .write(
        "tests.c",
        "#include <assert.h>\n#include <stdlib.h>\nchar *make(void); void work(void);\n\
             void test_own(void) { char **all = malloc(8); assert(*all = make()); work(); }\n\
             void test_drops(void) { assert(make()); }\n",
    )
    .write(
        "rubric.toml",
        format!(
            "name = \"make\"\nfile = \"make.c\"\nreference = \"class/right/make.c\"\n\
                 [cases]\nunit = \"tests.c\"\n{CHECKED}"
        ),
    );
    let marks = desk.grade("rubric.toml", "class", &[]);
    assert_eq!((marks.score("right"), marks.score("leaks")), (100.0, 98.0));
    desk.run(&["verify", "rubric.toml"]).says("drops");
}

#[test]
fn a_size_does_not_give_a_hidden_input_away() {
    let desk = lab_with(&[("sized", "malloc(77000 + a);")]);
    let marks = desk.grade("rubric.toml", "class", &["--reveal", "none"]);
    assert_eq!(marks.findings("sized"), ["memory-leak"]);
    let report = desk.report("sized");
    assert!(
        report.contains("sum.c:9") && !report.contains("bytes"),
        "{report}"
    );
}
