//! What is wrong under a plain compiler is not right here, and the reverse.

use std::os::unix::fs::PermissionsExt;

use crate::common::Desk;
use crate::{HALF, RIGHT, lab, program};

#[test]
fn a_pass_that_needs_unset_memory_is_marked_like_a_crash() {
    let desk = lab("[marks]\nno_warnings = 4");
    let print = "printf(\"Gap: %d\\n\", gap);";
    desk.hand_in(
        "variable",
        &format!("int gap; for (int i = 0; i < abs(a - b); i++) gap++; {print}"),
    );
    desk.hand_in(
        "block",
        &format!("int *volatile from = malloc(4), gap = *from + abs(a - b); {print}"),
    );
    desk.hand_in(
        "least",
        &format!("int gap; if (a - b > gap) gap = a - b; if (b - a > gap) gap = b - a; {print}"),
    );
    desk.hand_in("member", &format!("struct {{ int low, top; }} m; m.low = 0; if (abs(a - b) > m.top) m.top = abs(a - b); int gap = m.top; {print}"));
    desk.hand_in("heap", &format!("int *top = malloc(4); if (abs(a - b) > *top) *top = abs(a - b); int gap = *top; {print}"));
    let marks = desk.grade("lab", "class", &[]);
    for id in ["variable", "block", "least", "member", "heap"] {
        assert_eq!(marks.findings(id)[0], "uninitialised-memory", "{id}");
        assert_eq!(marks.student(id)["cases"][0]["score"], 0.75, "{id}");
    }
    assert!(desk.report("least").contains("used uninitialized"));
    // Wider types would only give the pattern a luckier value.
    assert!(!desk.report("least").contains("Look at the types"));
}

#[test]
fn a_fault_behind_a_wrong_answer_is_found_though_the_source_looks_harmless() {
    let desk = lab("");
    let faulty = [
        (
            "unread",
            "int more; scanf(\"%d\", &more); a += more;",
            "uninitialised-memory",
        ),
        (
            "overflow",
            "a *= 99999999; a /= 99999999;",
            "undefined-behaviour",
        ),
        (
            "index",
            "int v[3] = {0}; a += 1 + (v[a % 2 + 3] == 4711);",
            "memory-error",
        ),
        (
            "pointer",
            "int v[3] = {0}, *p = v; b = b + 7 + (p[3] == 4711);",
            "memory-error",
        ),
        (
            "format",
            "int spare[4] = {0}, c = 0; sscanf(\"7\", \"%ld\", &c); b += c + spare[0];",
            "memory-error",
        ),
    ];
    for (id, fault, _) in faulty {
        desk.hand_in(id, &format!("{fault}\n{RIGHT}"));
    }
    let marks = desk.hand_in("plain", HALF).grade("lab", "class", &[]);
    for (id, _, finding) in faulty {
        assert_eq!(marks.findings(id)[0], finding, "{}", desk.report(id));
    }
    assert_eq!(marks.student("unread")["cases"][0]["score"], 1.5);
    assert!(desk.report("pointer").contains("gap.c:7"));
    assert!(
        faulty
            .iter()
            .all(|it| !marks.findings("plain").contains(&it.2))
    );
}

#[test]
fn an_overrun_is_not_hidden_by_the_gap_that_it_leaves_nor_mended_by_another() {
    let desk = lab("");
    let fill = |first| {
        format!(
            "int *v = malloc(8);\nfor (int i = {first}; i < {first} + 2; i++)\nv[i] = i == {first} ? a : b;\n"
        )
    };
    let sum = |first| {
        format!(
            "int gap = 0;\nfor (int *p = v + {first}; p != v + {first} + 2; p++)\ngap = *p - gap;\nprintf(\"Gap: %d\\n\", abs(gap));"
        )
    };
    desk.hand_in("writes", &(fill(1) + &sum(0)))
        .hand_in("reads", &(fill(0) + &sum(1)));
    let marks = desk.grade("lab", "class", &[]);
    let both = ["memory-error", "uninitialised-memory"];
    assert_eq!(marks.findings("writes")[..2], both);
    let blamed = marks.student("reads")["faults"].as_array().unwrap();
    assert!(blamed.iter().all(|it| it["line"] != 9), "{blamed:?}");
}

#[test]
fn a_change_that_is_right_only_by_a_step_outside_an_array_is_not_offered() {
    let desk = lab("");
    // `v[0][2]` would print the answer.
    let body = "int v[2][2] = {{a, b}, {0, 0}};\nv[1][0] = abs(v[0][0] - v[0][1]);\nprintf(\"Gap: %d\\n\", v[0][1]);";
    desk.hand_in("ann", body);
    desk.grade("lab", "class", &[]);
    let details = desk.read("out/details/ann.txt");
    assert!(!details.contains("v[0][2]"), "{details}");
}

#[test]
fn a_change_that_steps_outside_an_array_on_a_case_that_passed_is_not_offered() {
    let desk = lab("");
    // With `row = 0` the answer is always right, but `v[0][4]` is read where `a` is the larger.
    let body = "int v[2][4] = {{b - a}, {a - b}};\nint at = a > b;\nint row = 1;\n\
                printf(\"Gap: %d\\n\", v[row][at * 4 * (1 - row)]);";
    desk.hand_in("ann", body).grade("lab", "class", &[]);
    let details = desk.read("out/details/ann.txt");
    assert!(
        details.contains("2 of 4 cases did not pass") && !details.contains("row = 0"),
        "{details}"
    );
}

#[test]
fn an_overrun_that_fails_an_assertion_is_a_memory_error() {
    let desk = lab("");
    let body = "struct { int v[2], count; } s = {{a, b}, 2};\ns.v[s.count] = a;\nif (s.count > 3) abort();";
    let marks = desk.hand_in("ann", body).grade("lab", "class", &[]);
    assert_eq!(marks.findings("ann")[0], "memory-error");
    assert!(desk.report("ann").contains("gap.c:8"));
}

#[test]
fn an_allocator_that_breaks_the_sanitizers_is_no_memory_error() {
    let desk = lab("[findings.memory-error]\ndeduct = 3");
    let allocator = "static _Alignas(16) char pool[1 << 20];\nstatic size_t used;\n\
                     void *malloc(size_t size) { used += (size + 15) / 16 * 16; return pool + sizeof pool - used; }\n\
                     void free(void *block) { (void)block; }\n";
    desk.write("class/ann/gap.c", program(RIGHT) + allocator);
    desk.try_grading();
    let marks = desk.marks("out");
    assert_eq!(marks.findings("ann"), [""; 0]);
    let details = desk.read("out/details/ann.txt");
    assert!(
        marks.student("ann")["score"] == 8.0 || details.contains("allocator in gap.c"),
        "{details}"
    );
}

#[test]
fn a_format_that_writes_past_its_variable_is_a_memory_error() {
    let desk = lab("");
    desk.write("class/ann/gap.c", "#include <stdio.h>\nint a, b;\nint main(void) {\nscanf(\"%d %ld\", &a, &b);\nprintf(\"Gap: %d\\n\", a - b);\nreturn 0;\n}\n");
    let marks = desk.grade("lab", "class", &[]);
    assert_eq!(marks.findings("ann")[0], "memory-error");
}

#[test]
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
fn what_lies_past_an_array_or_in_a_freed_block_is_the_same_in_every_run() {
    let desk = lab("hidden = false");
    let prints = "printf(\"Gap: %lu\\n\", sum);";
    let past =
        "unsigned long sum = 0, v[1] = {0};\nfor (int i = 0; i < 80; i++) sum = 3 * sum + v[i];\n";
    let freed = "unsigned long sum, *v = calloc(4, 8);\nfree(v);\nsum = v[1];\n";
    let moved = "unsigned long sum, *v = calloc(4, 8), *next = calloc(4, 8);\nnext = realloc(v, 800);\nsum = v[1];\n";
    desk.hand_in("past", &format!("{past}{prints}"))
        .hand_in("moved", &format!("{moved}{prints}"))
        .hand_in("freed", &format!("{freed}{prints}"));
    let printed = |out: &str| {
        desk.run(&["grade", "lab", "class", "--out", out]).exits(0);
        ["past", "moved", "freed"].map(|id| desk.read(&format!("{out}/students/{id}/report.txt")))
    };
    let rubric = desk.read("lab/rubric.toml");
    for (number, compiler) in crate::common::compilers().iter().enumerate() {
        let rubric = format!("{rubric}[build]\ncompiler = {compiler:?}\n");
        desk.write("lab/rubric.toml", rubric);
        let first = printed(&format!("first{number}"));
        assert!(first.iter().all(|it| it.contains("Gap: 713")), "{first:?}");
        assert_eq!(printed(&format!("second{number}")), first, "{compiler}");
    }
}

#[test]
fn a_recording_that_ends_at_a_fault_does_not_make_up_a_value() {
    let desk = lab("hidden = false");
    desk.hand_in("ann", "int v[3] = {0}, spare;\nprintf(\"Gap: %d\\n\", v[(a > 0) + 2]);\nspare = 1;\nreturn spare - 1;");
    desk.grade("lab", "class", &[]);
    let page = desk.read("out/students/ann/report.html");
    assert!(
        page.contains("outside its array") && page.contains("not set"),
        "{}",
        desk.report("ann")
    );
}

#[test]
fn a_word_that_was_never_read_is_no_palindrome_by_luck() {
    let desk = Desk::new();
    let rubric = "name = 'word'\nfile = 'word.c'\n[cases]\ndir = 'cases'\n";
    desk.write("rubric.toml", rubric);
    for (name, word, answer) in [("a", "noon", "yes"), ("b", "sun", "no"), ("c", "", "yes")] {
        desk.write(&format!("cases/{name}.in"), word)
            .write(&format!("cases/{name}.out"), format!("{answer}\n"));
    }
    desk.write(
        "class/ann/word.c",
        r#"#include <stdio.h>
int size_of(char *word) { int size = 0; while (word[size]) size++; return size; }
int main(void) {
    char word[80];
    int size, mirrored;
    scanf("%79s", word);
    size = size_of(word);
    for (int i = 0; i < size; i++) mirrored = word[i] == word[size - 1 - i];
    puts(mirrored == 1 ? "yes" : "no");
}
"#,
    );
    let marks = desk.grade("rubric.toml", "class", &[]);
    assert_eq!(marks.verdicts("ann"), ["pass", "pass", "wrong-answer"]);
    assert_eq!(marks.findings("ann")[0], "uninitialised-memory");
}

#[test]
fn a_pass_that_needs_a_refused_fork_is_no_mark() {
    let desk = lab("");
    desk.hand_in("twice", &format!("fork(); {RIGHT}"))
        .try_grading()
        .exits(1)
        .says("raise `processes`");
    assert_eq!(desk.marks("out").status("twice"), "not-graded");
}

#[test]
fn an_article_is_not_taken_for_a_grade() {
    let desk = lab("");
    let print = |article, least| {
        format!(
            "if (a < 60) puts(\"No grade\"); else printf(\"That is {article} %c grade\\n\", a > {least} ? 'A' : 'B');"
        )
    };
    desk.write("lab/model.c", program(&print("an", 500)))
        .write("lab/cases/t.in", "70 1\n");
    desk.hand_in("slip", &print("a", 500))
        .hand_in("wrong", &print("a", 5000));
    let marks = desk.grade("lab", "class", &[]);
    assert_eq!(
        marks.verdicts("slip"),
        [
            "wrong-format",
            "wrong-format",
            "pass",
            "wrong-format",
            "wrong-format"
        ]
    );
    assert_eq!(marks.verdicts("wrong")[..2], ["wrong-answer"; 2]);
}

#[test]
fn a_new_compiler_takes_nothing_from_unchanged_work() {
    let desk = lab("[marks]\nno_warnings = 4\n[build]\ncompiler = \"./cc\"");
    let install = |version, flags| {
        desk.write("lab/cc", format!("#!/bin/sh\n[ \"$1\" = --version ] && exec echo gcc {version}\nexec gcc {flags} \"$@\"\n"));
        std::fs::set_permissions(desk.path("lab/cc"), PermissionsExt::from_mode(0o755)).unwrap();
    };
    let body = format!("{{ int a = b; b = a; }} {RIGHT}");
    install("12.1.0", "");
    assert_eq!(
        desk.hand_in("old", &body)
            .grade("lab", "class", &[])
            .score("old"),
        8.0
    );
    install("12.9.0", "-Wshadow");
    desk.hand_in("new", &format!("{body} // Another."));
    for _ in 0..2 {
        let marks = desk.grade("lab", "class", &[]);
        assert_eq!((marks.score("old"), marks.score("new")), (8.0, 4.0));
        desk.write("lab/cases/t.in", "3 1\n");
    }
}
