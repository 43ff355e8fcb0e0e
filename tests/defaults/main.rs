//! Under default settings a mark is right, is held back, or is not given at all.

#[path = "../common/mod.rs"]
mod common;

mod gate;
mod headers;
mod independence;
mod luck;
mod privacy;
mod self_test;
mod wording;

use common::{Desk, Finished};

/// Prints the distance between `a` and `b`.
const RIGHT: &str = "int gap = a - b;\nif (gap < 0) gap = -gap;\nprintf(\"Gap: %d\\n\", gap);";
/// Right where `a` is the larger, which is in half of the cases.
const HALF: &str = "printf(\"Gap: %d\\n\", a - b);";
const LATE: &str = "[late]\ndeadline = \"2026-05-10T17:00[UTC]\"\npercent_per_day = 25\n";

fn program(body: &str) -> String {
    format!(
        "#include <stdio.h>\n#include <stdlib.h>\n#include <unistd.h>\nint main(void) {{\nint a, b;\n\
         if (scanf(\"%d %d\", &a, &b) != 2) return 1;\n{body}\nreturn 0;\n}}\n"
    )
}

/// The lab `lab`, out of 8, with a reference and four cases. `more` starts within `[[cases]]`.
fn lab(more: &str) -> Desk {
    let desk = Desk::new();
    let rubric = "name = \"gap\"\nfile = \"gap.c\"\npoints = 8\nreference = \"model.c\"\n[[cases]]\ndir = \"cases\"\n";
    desk.write("lab/rubric.toml", format!("{rubric}{more}\n"))
        .write("lab/model.c", program(RIGHT));
    for (name, input) in [
        ("p", "731 18"),
        ("q", "2604 9153"),
        ("r", "55 12"),
        ("s", "417 8826"),
    ] {
        desk.write(&format!("lab/cases/{name}.in"), format!("{input}\n"));
    }
    desk
}

impl Desk {
    fn hand_in(&self, id: &str, body: &str) -> &Self {
        self.write(&format!("class/{id}/gap.c"), program(body))
    }

    /// As Blackboard has it, at noon on a day of the deadline's month.
    fn attempt(&self, id: &str, day: u32, body: &str) -> &Self {
        self.write(
            &format!("class/Gap_{id}_attempt_2026-05-{day:02}-12-00-00_gap.c"),
            program(body),
        )
    }

    fn try_grading(&self) -> Finished {
        self.run(&["grade", "lab", "class", "--out", "out"])
    }

    fn export(&self, lms: &str, more: &[&str]) -> Finished {
        self.run(&[&["export", "out", "--to", lms, "--out", "sent.csv"], more].concat())
    }

    /// Each mark that leaves, as `id,mark`.
    fn sent(&self, more: &[&str]) -> Vec<String> {
        self.export("blackboard", more).exits(0);
        let rows = self.read("sent.csv").replace('"', "");
        rows.lines().skip(1).map(String::from).collect()
    }
}
