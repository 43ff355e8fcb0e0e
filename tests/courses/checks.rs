//! The faults that second-year labs are set to catch.

use crate::{IN_FILES, RIGHT, lab, program};

#[test]
fn a_race_is_found_with_both_of_its_lines() {
    let desk = lab(&format!(
        "{IN_FILES}[run]\nprocesses = 4\n[findings.data-race]\ndeduct = 5"
    ));
    let threaded = |middle| {
        "#include <pthread.h>\nint total;\nvoid *add(void *it) { total += *(int *)it; return 0; }\n"
            .to_owned()
            + &program(&format!(
                "pthread_t other; pthread_create(&other, 0, add, &a);\n{middle}\nprintf(\"%d\\n\", total);"
            ))
    };
    desk.write(
        "class/ann/sum.c",
        threaded("pthread_join(other, 0); total += b;"),
    )
    .write(
        "class/bo/sum.c",
        threaded("usleep(50000); total += b; pthread_join(other, 0);"),
    )
    .gives(&[("ann", 12.0), ("bo", 7.0)]);
    desk.tells("bo", "One is at sum.c:3, and the other at sum.c:12.");
    desk.edit("lab/rubric.toml", "processes = 4", "")
        .try_grading()
        .exits(2)
        .says("may not start threads");
}

#[test]
fn allow_rules_out_every_other_function() {
    let desk = lab(&format!("{IN_FILES}[build]\nallow = ['scanf', 'printf']"));
    desk.hand_in(
        "ann",
        &format!("char own[99] = {{0}}; a += own[b % 9] + !stdin; {RIGHT}"),
    )
    .hand_in("bo", &format!("a = abs(a); {RIGHT}"))
    .gives(&[("ann", 12.0), ("bo", 0.0)]);
    desk.tells("bo", "forbids: abs.");
}

#[test]
fn dead_code_satisfies_no_rule() {
    let desk = lab(&format!(
        "{IN_FILES}[[rule]]\nname = 'recursive'\nrequire = ['recursion']"
    ));
    let students = [
        (
            "live",
            "int add(int a, int b) { if (!b) return a; return add(a + 1, b - 1); }",
            12.0,
        ),
        (
            "after",
            "int add(int a, int b) { return a + b; return add(a, b); }",
            0.0,
        ),
        (
            "never",
            "int add(int a, int b) { if (0) add(a, b); return a + b; }",
            0.0,
        ),
        (
            "unused",
            "int go(int a) { return a ? go(a - 1) : 0; }\nint add(int a, int b) { return a + b; }",
            0.0,
        ),
    ];
    for (id, functions, _) in students {
        desk.write(
            &format!("class/{id}/sum.c"),
            format!("{functions}\n{}", program("printf(\"%d\\n\", add(a, b));")),
        );
    }
    desk.gives(&students.map(|(id, _, score)| (id, score)));
    desk.tells("after", "only in code that never runs");
}

#[test]
fn a_source_cannot_switch_the_sanitizers_off() {
    let desk = lab(&format!("{IN_FILES}[findings.memory-error]\ndeduct = 5"));
    let overflow = program(&format!(
        "volatile char *it = malloc(1); it[1] = 0; {RIGHT}"
    ));
    let exempt = |how: &str| overflow.replace("int main", &format!("{how} int main"));
    desk.write(
        "class/ann/sum.c",
        exempt("__attribute__((no_sanitize(\"address\")))"),
    )
    .gives(&[("ann", 7.0)]);
    desk.write(
        "class/ann/sum.c",
        exempt("__attribute__((__no_sanitize_address__))"),
    )
    .try_grading()
    .exits(1);
    assert_eq!(desk.marks("out").status("ann"), "not-graded");
}

#[test]
fn a_transcript_may_be_long() {
    let desk = lab("reference = 'model.c'\n[cases]\ndir = 'long'");
    let source = "#include <stdio.h>\nint main(void) { int a, n = 0; while (printf(\"? \"), scanf(\"%d\", &a) == 1) printf(\"%d\\n\", n += a); }";
    let turns: Vec<_> = (1..=230).map(|total| format!("? 1\n{total}\n")).collect();
    desk.write("lab/model.c", source)
        .write("class/ann/sum.c", source)
        .write("lab/long/a.session", turns.concat() + "? ");
    desk.gives(&[("ann", 12.0)]);
}

#[test]
fn a_rule_is_decided_in_old_and_unusual_c() {
    let desk = lab(&format!(
        "{IN_FILES}[[rule]]\nname = 'no-loops'\nforbid = ['loops']"
    ));
    let odd = "#include <complex.h>\ndouble complex z;;\nletter(int c) { switch (c) { case 'a' ... 'z': return 1; } return 0; };\n";
    desk.write("class/ann/sum.c", odd.to_owned() + &program(RIGHT))
        .write(
            "class/bo/sum.c",
            odd.to_owned() + &program(&format!("while (letter(a + 999)); {RIGHT}")),
        )
        .gives(&[("ann", 12.0), ("bo", 0.0)]);
}
