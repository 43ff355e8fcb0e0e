//! Grading any lab, through the command line.

#[path = "../common/mod.rs"]
mod common;

mod bad_input;
mod builds;
mod comparing;
mod compilers;
mod entries;
mod explaining;
mod findings;
mod guide;
mod hand_marks;
mod labs;
mod leaks;
mod lists;
mod locating;
mod overrides;
mod parts;
mod publishing;
mod recipes;
mod regrade;
mod returning;
mod shards;
mod solutions;
mod source_rules;
mod staff;
mod stored;
mod term;
mod unit_tests;
mod values;

use common::Desk;

/// The smallest rubric there is.
const RUBRIC: &str = "name = \"sum\"\nfile = \"sum.c\"\npoints = 12\n\n[cases]\ndir = \"tests\"\n";
const RIGHT: &str = r#"printf("Total: %d\nAverage: %.2f\n", a + b, (a + b) / 2.0);"#;

/// A program that reads `a` and `b`, with `body` on its line 6.
fn program(body: &str) -> String {
    format!(
        "#include <stdio.h>\n#include <stdlib.h>\nint main(void) {{\n    int a, b;\n    \
         if (scanf(\"%d %d\", &a, &b) != 2) return 1;\n    {body}\n    return 0;\n}}\n"
    )
}

/// A lab with three cases in `rubric.toml`, and a student in `class` for each body.
fn lab(students: &[(&str, &str)]) -> Desk {
    let desk = Desk::new();
    desk.write("rubric.toml", RUBRIC);
    for (name, a, b) in [("1", 1, 2), ("2", 40, 7), ("10", -6, 1)] {
        let (total, average) = (a + b, f64::from(a + b) / 2.0);
        desk.write(&format!("tests/{name}.in"), format!("{a} {b}\n"));
        desk.write(
            &format!("tests/{name}.out"),
            format!("Total: {total}\nAverage: {average:.2}\n"),
        );
    }
    for (id, body) in students {
        desk.write(&format!("class/{id}/sum.c"), program(body));
    }
    desk
}

/// Adds keys at the top of the rubric, and tables at its end.
fn extend_rubric(desk: &Desk, keys: &str, tables: &str) {
    desk.write(
        "rubric.toml",
        format!("{keys}\n{}\n{tables}\n", desk.read("rubric.toml")),
    );
}

const GRADE: &[&str] = &["grade", "rubric.toml", "class", "--out", "out"];
