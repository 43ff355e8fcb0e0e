//! A handout works by itself, and holds no solution, pattern, hidden case or known mistake.

use std::fs;
use std::process::Command;

use crate::common::{Desk, Finished, repo};
use crate::for_every_shape;
use crate::shape::{Keys, MARKERS, RIGHT, Shape};

fn texts_in(desk: &Desk, folder: &str) -> String {
    let files = walkdir::WalkDir::new(desk.path(folder))
        .into_iter()
        .map(Result::unwrap);
    let files = files.filter(|it| it.file_type().is_file());
    files
        .map(|it| {
            format!(
                "{}\n{}",
                it.path().strip_prefix(desk.root()).unwrap().display(),
                String::from_utf8_lossy(&fs::read(it.path()).unwrap())
            )
        })
        .collect::<Vec<_>>()
        .concat()
}

fn holds_only_what_students_may_have(shape: Shape) {
    let mistake = "[findings.takes-the-least]\nprogram = 'least/work.c'\nfeedback = 'Quillon'";
    let has_mistake = matches!(
        shape,
        Shape::Plain | Shape::Parts | Shape::Driver | Shape::Unit
    );
    let keys = Keys {
        tables: if has_mistake { mistake } else { "" },
        ..Keys::default()
    };
    let desk = shape.lab(keys, RIGHT);
    let wrong = RIGHT.replace("> best", "< best");
    for home in ["lab", "lab/work"] {
        desk.write(&format!("{home}/least/work.c"), shape.source(&wrong));
    }
    desk.run(&["handout", "lab", "--out", "handout"]).exits(0);
    let all = texts_in(&desk, "handout");
    for secret in MARKERS.iter().chain(&["int best", "solution", "least"]) {
        assert!(!all.contains(secret), "{secret} in {all}");
    }

    fs::remove_dir_all(desk.path("lab")).unwrap();
    for (id, function, status) in [("ann", RIGHT, 0), ("ben", &wrong, 1)] {
        shape.hand_in(&desk, id, function);
        let status = if shape == Shape::Game { 0 } else { status };
        desk.run(&["check", "handout", &format!("class/{id}")])
            .exits(status);
        let mut script = Command::new("sh");
        script
            .arg("../../handout/check.sh")
            .current_dir(desk.path(&format!("class/{id}")));
        let run = Finished::of(&mut script);
        let runs_cases = !run.stdout.contains("needs labgrade check");
        assert_eq!(
            runs_cases,
            matches!(
                shape,
                Shape::Plain
                    | Shape::Parts
                    | Shape::Make
                    | Shape::OwnMakefile
                    | Shape::Cpp
                    | Shape::Folders
            ),
            "{run:?}"
        );
        run.exits(if runs_cases { status } else { 0 });
    }
}

for_every_shape!(holds_only_what_students_may_have);

#[test]
fn no_built_in_lab_hands_out_its_solution_or_its_pattern() {
    let desk = Desk::new();
    for lab in fs::read_dir(repo("rubrics")).unwrap() {
        let name = lab.unwrap().file_name().into_string().unwrap();
        let run = desk.run(&["handout", &name, "--out", &name]);
        if run.stderr.contains("has no public cases") {
            continue;
        }
        run.exits(0);
        let all = texts_in(&desk, &name);
        for key in [
            "\nreference =",
            "\npattern =",
            "\ngenerator =",
            "\nalso_correct",
            "solution",
            "mistakes/",
        ] {
            assert!(!all.contains(key), "{key} in {all}");
        }
    }
}

#[test]
fn a_folder_that_is_provided_may_not_hold_the_solution() {
    let keys = Keys {
        build: "provided = ['notes']",
        ..Keys::default()
    };
    let desk = Shape::Plain.lab(keys, RIGHT);
    desk.write("lab/notes/old.txt", desk.read("lab/solution/work.c"));
    desk.run(&["handout", "lab", "--out", "handout"])
        .exits(2)
        .says("notes/old.txt");
    assert!(!desk.path("handout").exists());
}
