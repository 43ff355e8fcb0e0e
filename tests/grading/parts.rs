//! Several programs in one hand-in.

use crate::common::Desk;

const WHOLE: &str =
    "name = 'both'\npart = [{ rubric = 'double' }, { rubric = 'square/lab.toml' }]\n";

fn printing(expression: &str) -> String {
    format!(
        "#include <stdio.h>\nint main(void) {{\n  int n;\n  if (scanf(\"%d\", &n) == 1)\n    \
         printf(\"%d\\n\", {expression});\n}}\n"
    )
}

/// `double` is worth 4 and has a public case; `square` is worth 6 and generates hidden ones.
fn lab() -> Desk {
    let desk = Desk::new();
    let double = "name = 'double'\nfile = 'double.c'\npoints = 4\n\
                  cases = { dir = 'tests', hidden = false }";
    let square = "name = 'square'\nfile = 'square.c'\npoints = 6\nreference = 'solution.c'\n\
                  cases = { pattern = '{3..99}', count = 3 }";
    desk.write("lab/rubric.toml", WHOLE)
        .write("lab/double/rubric.toml", double)
        .write("lab/double/tests/1.in", "21\n")
        .write("lab/double/tests/1.out", "42\n")
        .write("lab/square/lab.toml", square)
        .write("lab/square/solution.c", printing("n * n"))
        .write("class/ann/double.c", printing("2 * n"))
        .write("class/ann/square.c", printing("n * n"));
    desk
}

#[test]
fn a_part_that_is_missing_or_broken_costs_only_itself() {
    let desk = lab();
    desk.write("class/ben/square.c", printing("n * n"))
        .write("class/cho/double.c", printing("n + n"))
        .write("class/cho/square.c", "nonsense");
    let marks = desk.grade("lab", "class", &[]);
    assert_eq!(marks.0["max_score"], 10);
    assert_eq!(
        ["ann", "ben", "cho"].map(|id| marks.score(id)),
        [10.0, 6.0, 4.0]
    );
    assert_eq!(marks.status("cho"), "graded");
    assert_eq!(
        marks.student("ben")["parts"],
        serde_json::json!([
            { "name": "double", "status": "missing-file", "score": 0, "max_score": 4 },
            { "name": "square", "status": "graded", "score": 6, "max_score": 6 },
        ])
    );
    assert!(desk.report("cho").contains("square: Build"));
    assert!(desk.path("out/tests/square/hidden-01.in").exists());

    desk.write(
        "out/overrides.toml",
        "[[override]]\nstudent = 'ben'\nscore = 9\nreason = 'Ill.'",
    );
    desk.edit("lab/double/rubric.toml", "points = 4", "points = 5");
    desk.run(&["regrade", "out"]).exits(0);
    let marks = desk.marks("out");
    assert_eq!(
        ["ann", "ben", "cho"].map(|id| marks.score(id)),
        [11.0, 9.0, 5.0]
    );

    let check = ["check", "lab", "class/ann/double.c", "class/ann/square.c"];
    desk.run(&check).exits(0).says("double/1");
}

#[test]
fn parts_may_want_files_of_one_name() {
    let desk = lab();
    desk.edit("lab/double/rubric.toml", "double.c", "main.c")
        .edit("lab/square/lab.toml", "square.c", "main.c")
        .write("class/ben/double/main.c", printing("2 * n"))
        .write("class/ben/square/main.c", printing("n * m"));
    assert_eq!(desk.grade("lab", "class", &[]).score("ben"), 4.0);
    assert!(
        desk.read("out/students/ben/report.html")
            .contains("<h2>square/main.c</h2>")
    );
}

#[test]
fn a_wrong_rubric_of_parts_names_its_line() {
    let desk = lab();
    for (rubric, fix) in [
        (format!("points = 100\n{WHOLE}"), "add up to 10"),
        (
            format!("file = 'a.c'\n{WHOLE}"),
            "move it to the rubric of each part",
        ),
        (
            WHOLE.replace("square/lab.toml", "double"),
            "two parts are called",
        ),
        (WHOLE.replace("square/lab.toml", "cube"), "cannot read"),
        (
            WHOLE.replace("square/lab.toml", "rubric.toml"),
            "cannot have parts",
        ),
    ] {
        desk.write("lab/rubric.toml", rubric);
        desk.run(&["grade", "lab", "class"])
            .exits(2)
            .says("rubric.toml:")
            .says(fix);
    }
}

#[test]
fn a_part_may_be_all_bonus() {
    let desk = crate::lab(&[("ann", crate::RIGHT), ("ben", crate::RIGHT)]);
    let bonus = "name = 'more'\nfile = 'more.c'\npoints = 0\ncases = { dir = 'tests', extra = true, points = 3 }";
    desk.write("more.toml", bonus)
        .write(
            "both.toml",
            "name = 'both'\npart = [{ rubric = 'rubric.toml' }, { rubric = 'more.toml' }]",
        )
        .write("class/ann/more.c", crate::program(crate::RIGHT));
    let marks = desk.grade("both.toml", "class", &[]);
    assert_eq!(marks.0["max_score"], 12);
    assert_eq!([marks.score("ann"), marks.score("ben")], [15.0, 12.0]);
}
