//! A lab that cannot give right marks gives none, and says how to mend it.

use crate::common::Desk;
use crate::{HALF, LATE, RIGHT, lab, program};

#[track_caller]
fn assert_stops(desk: &Desk, words: &str) {
    desk.hand_in("ann", RIGHT)
        .try_grading()
        .exits(2)
        .says(words);
    assert!(!desk.path("out/grades.csv").exists());
}

fn with_pattern(pattern: &str) -> Desk {
    let desk = lab("count = 4");
    desk.edit(
        "lab/rubric.toml",
        "dir = \"cases\"",
        &format!("pattern = \"{pattern}\""),
    );
    desk
}

#[test]
fn the_reference_has_to_get_full_marks() {
    assert_stops(lab("").write("lab/cases/r.out", "Gap: 44\n"), "contradicts");
    assert_stops(&lab("[build]\nforbid = [\"scanf\"]"), "forbidden-function");
    let desk = lab("");
    desk.write("lab/model.c", program(&format!("int spare; {RIGHT}")));
    desk.hand_in("ann", RIGHT).grade("lab", "class", &[]);
    desk.edit(
        "lab/rubric.toml",
        "[[cases]]",
        "marks.no_warnings = 1\n[[cases]]",
    );
    desk.run(&["regrade", "out"])
        .exits(2)
        .says("unused variable");
}

#[test]
fn doing_nothing_may_not_earn_much() {
    let desk = lab("");
    desk.write("lab/model.c", program("fprintf(stderr, \"%d\\n\", a - b);"));
    assert_stops(&desk, "a program that does nothing gets 8 of 8");
    desk.run(&["verify", "lab"]).exits(1);
}

#[test]
fn a_key_that_can_do_nothing_is_refused() {
    for (keys, words) in [
        ("[late]\npoints_per_day = 1", "no deadline"),
        ("[findings.missing-function]\ndeduct = 1", "add `require`"),
        (
            "[findings.wrong-exit-status]\ncap = 1",
            "exit_status = true",
        ),
        ("[findings.crashes]\ncap = 50", "more than full marks"),
        ("[run]\nleaks = \"lost\"", "does not look for leaks"),
    ] {
        assert_stops(&lab(keys), words);
    }
    assert_stops(
        lab("").edit("lab/rubric.toml", "gap.c", "gap.py"),
        "C or C++",
    );
    let desk = lab(LATE);
    std::fs::rename(desk.path("lab/rubric.toml"), desk.path("lab/part.toml")).unwrap();
    desk.write(
        "lab/rubric.toml",
        "name = \"all\"\n[[part]]\nrubric = \"part.toml\"\n",
    );
    assert_stops(&desk, "belong to the whole lab");
    assert_stops(
        &with_pattern(&format!("{{repeat 900000}}{}", "z".repeat(3000))),
        "32 MB",
    );
}

#[test]
fn kept_tests_have_to_fit_the_present_pattern() {
    let desk = with_pattern("{-50..50} {1..9}");
    desk.hand_in("ann", RIGHT).grade("lab", "class", &[]);
    desk.edit("lab/rubric.toml", "-50..50", "-70..70")
        .run(&["regrade", "out"])
        .exits(0)
        .says("still fit");
    desk.edit("lab/rubric.toml", "-70..70", "0..70")
        .run(&["regrade", "out"])
        .exits(2)
        .says("does not fit the pattern");
    desk.export("canvas", &[]).exits(2);
}

#[test]
fn tests_and_folders_of_another_lab_are_refused() {
    let desk = with_pattern("{1..9} {1..9}");
    desk.hand_in("ann", RIGHT).grade("lab", "class", &[]);
    desk.write("next/model.c", program(HALF))
        .write("next/rubric.toml", desk.read("lab/rubric.toml"));
    desk.run(&["grade", "next", "class", "--out", "out"])
        .exits(2)
        .says("is also called");
    desk.edit("next/rubric.toml", "\"gap\"", "\"next\"");
    desk.run(&["grade", "next", "class", "--tests", "out/tests"])
        .exits(2)
        .says("generated for the lab \"gap\"");
    for out in [".", "lab"] {
        desk.run(&["grade", "lab", "class", "--out", out])
            .exits(2)
            .says("overlaps");
    }
}

#[test]
fn a_generator_has_to_heed_its_seed() {
    let desk = lab("");
    desk.edit(
        "lab/rubric.toml",
        "dir = \"cases\"",
        "generator = \"make.sh\"",
    );
    assert_stops(
        desk.write("lab/make.sh", "#!/bin/sh\necho 5 8\n"),
        "same input whatever its seed",
    );
}

#[test]
fn no_generated_answer_lies_on_a_rounding_tie() {
    let desk = with_pattern("{1..99} {2|4|8}");
    desk.edit("lab/rubric.toml", "count = 4", "count = 30");
    desk.write(
        "lab/model.c",
        program("printf(\"%.1f\\n\", (double)a / b);"),
    );
    desk.hand_in("rounds-up", "printf(\"%.1f\\n\", (double)a / b + 1e-9);");
    assert_eq!(desk.grade("lab", "class", &[]).score("rounds-up"), 8.0);
}

#[test]
fn a_provided_file_that_make_cannot_build_is_nobodys_zero() {
    let desk = Desk::new();
    desk.write(
        "lab/rubric.toml",
        "name = \"x\"\nfile = \"x.c\"\n[cases]\ndir = \"cases\"\n[build]\ncommand = \"make\"\n\
        program = \"x\"\nprovided = [\"Makefile\", \"main.c\"]\n",
    );
    desk.write("lab/Makefile", "x: x.c main.c\n")
        .write("lab/main.c", "#include <absent.h>\nint main(void) {}\n");
    desk.write("lab/cases/a.in", "")
        .write("lab/cases/a.out", "1\n")
        .write("class/ann/x.c", "int x;\n");
    desk.try_grading().exits(1).says("absent.h");
    assert_eq!(desk.marks("out").status("ann"), "not-graded");
}

#[test]
fn check_does_not_compare_a_program_with_itself() {
    let desk = lab("");
    desk.edit("lab/rubric.toml", "model.c", "gap.c")
        .write("lab/gap.c", program(HALF));
    desk.run(&["check", "lab", "lab/gap.c"])
        .exits(2)
        .says("compared with itself");
}
