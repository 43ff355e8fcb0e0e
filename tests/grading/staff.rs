//! The TA's own programs: references, generators, known mistakes and checkers.

use std::fs;

use crate::common::Desk;
use crate::{GRADE, RIGHT, extend_rubric, lab, program};

/// The lab with a reference, and hidden cases from `source` in place of its folder.
fn generated_lab(source: &str, students: &[(&str, &str)]) -> Desk {
    let desk = lab(students);
    desk.write("solution.c", program(RIGHT))
        .edit("rubric.toml", "dir = \"tests\"", source);
    extend_rubric(&desk, "reference = \"solution.c\"", "");
    desk
}

fn generate(desk: &Desk, out: &str, seed: &str) -> Vec<String> {
    desk.run(&["gen", "rubric.toml", "--out", out, "--seed", seed])
        .exits(0);
    let inputs = (1..).map(|number| desk.path(&format!("{out}/hidden-{number:02}.in")));
    inputs
        .map_while(|path| fs::read_to_string(path).ok())
        .collect()
}

#[test]
fn a_fixed_message_beside_a_written_file_is_format_and_earns_nothing() {
    let writes = |sum: &str, message: &str| {
        format!(r#"fprintf(fopen("sum.txt", "w"), "%d\n", {sum}); puts("{message}");"#)
    };
    let desk = lab(&[
        ("finished", &writes("a + b", "Finished")),
        ("idle", &writes("99", "Done")),
    ]);
    desk.write("model.c", program(&writes("a + b", "Done")));
    for name in ["1", "2", "10"] {
        desk.write(&format!("tests/{name}.out"), "Done\n");
    }
    extend_rubric(
        &desk,
        "reference = \"model.c\"",
        "[run]\nwrites = \"sum.txt\"",
    );
    let marks = desk.grade("rubric.toml", "class", &[]);
    assert_eq!([marks.score("finished"), marks.score("idle")], [10.8, 0.0]);
}

#[test]
fn a_pattern_gives_its_bounds_and_the_same_cases_for_a_seed() {
    let desk = generated_lab("pattern = \"{-999..999} {0..50}\"\ncount = 4", &[]);
    let inputs = generate(&desk, "a", "5");
    assert_eq!(inputs.len(), 4);
    let number_of = |input| 1 + inputs.iter().position(|it| it == input).unwrap();
    let [low, high] = ["-999 0\n", "999 50\n"].map(number_of);
    assert_eq!(
        desk.read(&format!("a/hidden-0{high}.out")),
        "Total: 1049\nAverage: 524.50\n"
    );
    assert_eq!(generate(&desk, "b", "5"), inputs);
    assert_ne!(generate(&desk, "c", "6"), inputs);
    desk.run(&["expect", "rubric.toml", &format!("a/hidden-0{low}.in")])
        .exits(0)
        .says("Total: -999\n");
}

#[test]
fn gen_seeks_a_case_for_a_known_mistake_and_verify_misses_it() {
    let mistake = format!("if (a == 13) b = -b - 20; {RIGHT}");
    let other = mistake.replace("20", "30");
    let desk = generated_lab(
        "pattern = \"{1..60} {1..9}\"\ncount = 2",
        &[
            ("same", &mistake.replace("Total", "total")),
            ("other", &other),
        ],
    );
    desk.write("unlucky.c", program(&mistake));
    extend_rubric(
        &desk,
        "",
        "[findings.unlucky]\nprogram = \"unlucky.c\"\nfeedback = \"Thirteen is a number too.\"",
    );
    assert!(
        generate(&desk, "hidden", "1")
            .iter()
            .any(|input| input.starts_with("13 "))
    );
    desk.run(&["verify", "rubric.toml", "--tests", "hidden"])
        .exits(0);
    desk.run(&["verify", "rubric.toml", "--tests", "tests"])
        .exits(1)
        .says("unlucky passes every hidden case");
    let marks = desk.grade("rubric.toml", "class", &["--tests", "hidden"]);
    assert_eq!(
        marks.findings("same"),
        ["unlucky", "letter-case", "one-change-away"]
    );
    assert!(!marks.findings("other").contains(&"unlucky"));
    assert!(desk.report("same").contains("Thirteen is a number too."));
}

#[test]
fn cases_on_which_correct_solutions_disagree_are_dropped_and_reported() {
    let desk = generated_lab("pattern = \"{-9..9} {1..2}\"\ncount = 6", &[]);
    desk.write("other.c", program(&format!("a = abs(a); {RIGHT}")));
    extend_rubric(&desk, "also_correct = [\"other.c\"]", "");
    let inputs = generate(&desk, "hidden", "1");
    assert!(
        inputs.len() == 6 && !inputs.concat().contains('-'),
        "{inputs:?}"
    );
    desk.run(&["verify", "rubric.toml", "--tests", "tests"])
        .exits(1)
        .says("other.c gets wrong-answer on 10");
}

#[test]
fn a_faulty_reference_stops_the_run() {
    let desk = generated_lab("pattern = \"{1..9} {1..9}\"", &[("ann", RIGHT)]);
    for (body, message) in [
        ("nonsense;", "does not build"),
        ("abort();", "crashed"),
        (
            "long time(long *); printf(\"%ld\\n\", time(0));",
            "not deterministic",
        ),
        ("int unset; printf(\"%d\\n\", unset);", "not deterministic"),
    ] {
        desk.write("solution.c", program(body))
            .run(GRADE)
            .exits(2)
            .says("the reference solution.c")
            .says(message);
    }
    assert!(!desk.path("out/results.json").exists());
}

#[test]
fn a_generator_may_be_a_script_and_a_faulty_one_stops_the_run() {
    let desk = generated_lab("generator = \"make.sh\"\ncount = 2", &[("ann", RIGHT)]);
    let leak = format!("cat {}", desk.path("tests/1.in").display());
    for (script, message) in [
        ("exit 3", "exited with status 3"),
        ("echo $$ 1", "not deterministic"),
        (&leak, "Permission denied"),
    ] {
        desk.write("make.sh", format!("#!/bin/sh\n{script}\n"))
            .run(GRADE)
            .exits(2)
            .says("the generator")
            .says(message);
    }
    desk.write("make.sh", "#!/bin/sh\r\necho $(($1 % 100)) $2\r\n");
    assert_eq!(
        desk.grade("rubric.toml", "class", &[]).verdicts("ann"),
        ["pass"; 2]
    );
}

#[test]
fn a_checker_that_fails_is_never_a_zero() {
    let desk = lab(&[
        ("right", RIGHT),
        ("wrong", "puts(\"no\");"),
        ("odd", "puts(\"odd\");"),
    ]);
    let checker = "#!/bin/sh\ngrep -q odd $2 && exit 1\ncmp -s $2 $3 && echo pass || echo wrong-answer Try adding.\n";
    desk.write("check.sh", checker);
    extend_rubric(&desk, "", "[compare]\nchecker = \"check.sh\"");
    desk.run(GRADE).exits(1).says("the checker failed");
    let marks = desk.marks("out");
    assert_eq!((marks.score("right"), marks.score("wrong")), (12.0, 0.0));
    assert!(marks.status("odd") == "not-graded" && marks.student("odd")["score"].is_null());
    assert!(desk.report("wrong").contains("Try adding."));
}

#[test]
fn kept_tests_take_the_tas_additions_and_do_not_outlive_their_reference() {
    let desk = generated_lab(
        "pattern = \"{1..99} {1..99}\"\ncount = 3",
        &[("ann", RIGHT)],
    );
    desk.grade("rubric.toml", "class", &[]);
    let kept = desk.read("out/tests/hidden-03.in");
    desk.write("class/ben/sum.c", program(RIGHT))
        .write("out/tests/mine.in", "0 0\n");
    assert_eq!(
        desk.grade("rubric.toml", "class", &[]).verdicts("ben"),
        ["pass"; 4]
    );
    assert_eq!(desk.read("out/tests/hidden-03.in"), kept);
    desk.edit("solution.c", "Total", "Sum")
        .run(GRADE)
        .exits(2)
        .says("contradicts the expected files of 3 cases");
}

#[test]
fn a_student_checks_without_the_solutions() {
    let desk = Desk::new();
    desk.run(&["init", "lab"]).exits(0);
    fs::remove_file(desk.path("lab/solution.c")).unwrap();
    fs::remove_dir_all(desk.path("lab/mistakes")).unwrap();
    desk.run(&["check", "lab/rubric.toml", "lab/submissions/ann/max3.c"])
        .exits(0)
        .says("3 of 3");
}
