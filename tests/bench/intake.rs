//! How long reading a download of 2,000 students takes on one core, beside `unzip -t` on the same.
//! Needs `taskset` and `unzip`.

#[path = "../common/mod.rs"]
mod common;

use std::io::{Cursor, Write};
use std::process::Command;
use std::time::{Duration, Instant};

use common::{Desk, Finished, LABGRADE};

const STUDENTS: usize = 2000;
const RUNS: usize = 5;

/// About 4 kB of C, different for each student.
fn source(student: usize) -> Vec<u8> {
    let function = |n| {
        format!(
            "/* Step {n}. */\nstatic int step{n}(int x) {{\n    return x * {} + {n};\n}}\n",
            student * n
        )
    };
    ((0..60).map(function).collect::<String>() + "int main(void) { return 0; }\n").into_bytes()
}

fn zip_of(files: impl IntoIterator<Item = (String, Vec<u8>)>) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, contents) in files {
        zip.start_file(name, zip::write::SimpleFileOptions::default())
            .unwrap();
        zip.write_all(&contents).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// The median time on one core, and the last output.
fn timed(desk: &Desk, command: &[&str]) -> (Duration, String) {
    let run = |_| {
        let start = Instant::now();
        let finished = Finished::of(
            Command::new("taskset")
                .args(["-c", "0"])
                .args(command)
                .current_dir(desk.root()),
        );
        (start.elapsed(), finished.exits(0).stdout)
    };
    let mut runs: Vec<_> = (0..RUNS).map(run).collect();
    runs.sort();
    runs.swap_remove(RUNS / 2)
}

fn main() {
    let desk = Desk::new();
    let students = || 1..=STUDENTS;
    let own_zip = |n| {
        zip_of([
            ("lab/risk.c".into(), source(n)),
            ("__MACOSX/lab/._risk.c".into(), vec![0; 200]),
        ])
    };
    desk.write(
        "canvas.zip",
        zip_of(students().map(|n| (format!("student_{n}_9{n}_risk.c"), source(n)))),
    );
    desk.write(
        "moodle.zip",
        zip_of(students().map(|n| {
            (
                format!("Student_{n}_assignsubmission_file/lab.zip"),
                own_zip(n),
            )
        })),
    );
    for n in students() {
        desk.write(&format!("folder/{n}/risk.c"), source(n));
    }
    desk.write(
        "roster.csv",
        students().fold("ID,Name\n".to_owned(), |rows, n| {
            rows + &format!("{n},Student {n}\n")
        }),
    );

    let (unzip, _) = timed(&desk, &["unzip", "-tq", "canvas.zip"]);
    println!("{STUDENTS} students with a roster, one core, median of {RUNS} runs");
    println!(
        "{:<28}{:>6} ms",
        "unzip -t, Canvas's zip",
        unzip.as_millis()
    );
    for (label, path) in [
        ("Canvas's zip", "canvas.zip"),
        ("Moodle's zip of zips", "moodle.zip"),
        ("a folder", "folder"),
    ] {
        let (time, listing) = timed(
            &desk,
            &[
                LABGRADE,
                "grade",
                "risk",
                path,
                "--dry-run",
                "--roster",
                "roster.csv",
            ],
        );
        assert_eq!(
            listing
                .lines()
                .filter(|line| line.starts_with("  ") && line.ends_with("risk.c"))
                .count(),
            STUDENTS
        );
        println!(
            "{label:<28}{:>6} ms  {:.1} times unzip",
            time.as_millis(),
            time.div_duration_f64(unzip)
        );
    }
}
