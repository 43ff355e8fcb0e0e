//! The time and memory that a large output with one wrong value takes, and how they grow.
//!
//! `cargo bench --bench compare`

#[path = "../common/mod.rs"]
mod common;

use std::process::Stdio;
use std::time::{Duration, Instant};
use std::{io, thread};

use common::{Desk, peak_megabytes};

const RUBRIC: &str = "name = \"copy\"\nfile = \"p.c\"\n[cases]\ndir = \"tests\"\nhidden = false\n";
/// Copies its input, which is the expected output with one byte changed.
const COPY: &str = "#include <stdio.h>\nint main(void) { static char b[4096]; size_t n;\n\
                    while ((n = fread(b, 1, sizeof b, stdin))) fwrite(b, 1, n, stdout); }\n";
const CASES: usize = 3;
const SIZES: [usize; 2] = [100_000, 1_000_000];
/// Ten times the size may take this many times as long.
const MOST_GROWTH: f64 = 15.0;

/// The piece of an output at a place, from a number that looks random.
type Piece = fn(usize, usize) -> String;

const OUTPUTS: [(&str, Piece); 4] = [
    ("one line of numbers", |_, noise| {
        format!("{} ", noise % 100_000)
    }),
    ("one word", |_, noise| {
        char::from(b'a' + (noise % 26) as u8).to_string()
    }),
    ("a grid of digits", |at, noise| {
        format!("{}{}", noise % 10, if at % 500 == 499 { '\n' } else { ' ' })
    }),
    ("a grid of symbols", |at, noise| {
        if at % 1000 == 999 {
            "\n"
        } else {
            ["#", "."][noise % 2]
        }
        .to_owned()
    }),
];

fn main() -> io::Result<()> {
    println!("{CASES} cases of             bytes  seconds  peak MB");
    for (name, piece) in OUTPUTS {
        let mut times = Vec::new();
        for size in SIZES {
            let (seconds, peak) = grade(&lab(piece, size))?;
            println!("{name:20} {size:7}  {seconds:7.2}  {peak:7}");
            times.push(seconds);
        }
        assert!(
            times[1] < MOST_GROWTH * times[0],
            "{name} grows faster than its size"
        );
    }
    Ok(())
}

fn lab(piece: Piece, size: usize) -> Desk {
    let desk = Desk::new();
    desk.write("rubric.toml", RUBRIC)
        .write("class/ann/p.c", COPY);
    for case in 0..CASES {
        let noise = |at: usize| (at + case * size).wrapping_mul(at + 0x9e37_79b9) >> 13;
        let pieces = (0..).flat_map(|at| piece(at, noise(at)).into_bytes());
        let mut bytes = Vec::from_iter(pieces.take(size));
        desk.write(&format!("tests/{case}.out"), &bytes);
        let wrong = bytes[size / 2..]
            .iter_mut()
            .find(|it| !it.is_ascii_whitespace());
        wrong
            .into_iter()
            .for_each(|it| *it = if *it == b'7' { b'8' } else { b'7' });
        desk.write(&format!("tests/{case}.in"), bytes);
    }
    desk
}

fn grade(desk: &Desk) -> io::Result<(f64, u64)> {
    let started = Instant::now();
    let mut command = desk.command(&["grade", "rubric.toml", "class", "--out", "out"]);
    let mut grader = command
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()?;
    let mut peak = 0;
    while grader.try_wait()?.is_none() {
        peak = peak.max(peak_megabytes(grader.id()).unwrap_or(0));
        thread::sleep(Duration::from_millis(2));
    }
    let seconds = started.elapsed().as_secs_f64();
    assert_eq!(desk.marks("out").verdicts("ann"), ["wrong-answer"; CASES]);
    Ok((seconds, peak))
}
