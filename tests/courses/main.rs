//! Courses' tests and students' projects, as they come.

#[path = "../common/mod.rs"]
mod common;

mod checks;
mod commands;
mod converting;
mod frameworks;
mod languages;
mod projects;
mod unit_tests;
mod validators;

use common::{Desk, Finished, Marks};

const RIGHT: &str = "printf(\"%d\\n\", a + b);";
/// Right where `b` is 0.
const WRONG: &str = "printf(\"%d\\n\", a - b);";
const IN_FILES: &str = "[cases]\ndir = 'cases'\nhidden = false\n";

fn program(body: &str) -> String {
    format!(
        "#include <stdio.h>\n#include <stdlib.h>\n#include <time.h>\n#include <unistd.h>\nint main(void) {{\nint a, b;\n\
         if (scanf(\"%d %d\", &a, &b) != 2) return 1;\n{body}\nreturn 0;\n}}\n"
    )
}

/// A lab out of 12 that adds two numbers, with a model solution and three cases at hand.
fn lab(keys: &str) -> Desk {
    let desk = Desk::new();
    let file = if keys.starts_with("file") {
        ""
    } else {
        "file = 'sum.c'\n"
    };
    desk.write(
        "lab/rubric.toml",
        format!("name = 'sum'\npoints = 12\n{file}{keys}\n"),
    )
    .write("lab/model.c", program(RIGHT));
    for (name, a, b) in [("p", 731, 18), ("q", 26, 0), ("r", 55, 912)] {
        desk.write(&format!("lab/cases/{name}.in"), format!("{a} {b}\n"))
            .write(&format!("lab/cases/{name}.out"), format!("{}\n", a + b));
    }
    desk
}

impl Desk {
    fn hand_in(&self, id: &str, body: &str) -> &Self {
        self.write(&format!("class/{id}/sum.c"), program(body))
    }

    fn try_grading(&self) -> Finished {
        self.run(&["grade", "lab", "class", "--out", "out"])
    }

    #[track_caller]
    fn gives(&self, expected: &[(&str, f64)]) -> Marks {
        let marks = self.grade("lab", "class", &[]);
        for (id, score) in expected {
            assert_eq!(marks.score(id), *score, "{}", self.report(id));
        }
        marks
    }

    /// Whatever its line breaks.
    #[track_caller]
    fn tells(&self, id: &str, words: &str) -> &Self {
        let report = self.report(id);
        let flowing: Vec<_> = report.split_whitespace().collect();
        assert!(
            flowing.join(" ").contains(words),
            "no {words:?} in\n{report}"
        );
        self
    }
}
