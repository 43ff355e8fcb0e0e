//! What a run costs over a bare spawn: `cargo bench --bench containment`.
//!
//! One program is graded on many cases and on one. The difference is the cost of the further runs,
//! and includes their folders, judging and reports. So it is an upper bound on containment.

#[path = "../common/mod.rs"]
mod common;

use std::fs::{self, File};
use std::process::Command;
use std::time::Instant;

use common::{Desk, Finished};

const RUNS: usize = 500;
const ROUNDS: usize = 9;
const ECHO: &str =
    "#include <stdio.h>\nint main(void) { int n; scanf(\"%d\", &n); printf(\"%d\\n\", n); }\n";

fn milliseconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64() * 1000.0
}

fn main() {
    let desk = Desk::new();
    desk.write("class/ann/echo.c", ECHO);
    for (lab, cases) in [("one", 1), ("many", RUNS + 1)] {
        desk.write(
            &format!("{lab}/rubric.toml"),
            "name = 'echo'\nfile = 'echo.c'\n[cases]\ndir = 'tests'\n",
        );
        for case in 0..cases {
            desk.write(&format!("{lab}/tests/{case}.in"), format!("{case}\n"));
            desk.write(&format!("{lab}/tests/{case}.out"), format!("{case}\n"));
        }
    }
    Finished::of(
        Command::new("gcc")
            .args(["class/ann/echo.c", "-o", "echo"])
            .current_dir(desk.root()),
    )
    .exits(0);

    let bare = || {
        for case in 0..RUNS {
            let input = File::open(desk.path(&format!("many/tests/{case}.in"))).unwrap();
            Finished::of(Command::new(desk.path("echo")).stdin(input)).exits(0);
        }
    };
    let grade = |lab: &str, flags: &[&str]| {
        let _ = fs::remove_dir_all(desk.path("out"));
        let flags = [&["--jobs", "1"], flags].concat();
        milliseconds(|| assert_eq!(desk.grade(lab, "class", &flags).score("ann"), 100.0))
    };
    // The rounds take turns, and the quickest of each kind counts: it was disturbed least.
    let mut best = [f64::INFINITY; 5];
    for _ in 0..ROUNDS {
        let open = ["--no-containment"];
        let round = [
            milliseconds(bare),
            grade("many", &open),
            grade("one", &open),
            grade("many", &[]),
            grade("one", &[]),
        ];
        best = std::array::from_fn(|kind| best[kind].min(round[kind]));
    }
    let [bare, limited, contained] =
        [best[0], best[1] - best[2], best[3] - best[4]].map(|total| total / RUNS as f64);
    println!(
        "{:14}{:>10}{:>12}{:>8}",
        "", "ms a run", "over bare", "ratio"
    );
    for (name, each) in [
        ("bare spawn", bare),
        ("limits only", limited),
        ("contained", contained),
    ] {
        println!(
            "{name:14}{each:10.2}{:12.2}{:8.2}",
            each - bare,
            each / bare
        );
    }
}
