//! How large a position `labgrade solve` answers within its 45 seconds, and in how much memory.
//!
//! `cargo bench --bench solver [-- MOST_COINS]`

#[path = "../common/mod.rs"]
mod common;

use std::process::Stdio;
use std::time::{Duration, Instant};
use std::{io, thread};

use common::{Desk, peak_megabytes};

/// A rubric, its flags, how many of the first coins are on the board, and the answer's first line
/// with the number of moves after it. Those above 24 coins are from a plain table of all 2^36
/// positions, made without symmetry by a separate program.
const POSITIONS: [(&str, &[&str], usize, &str, usize); 10] = [
    ("coins-3", &[], 21, "win", 12),
    ("coins-3", &["--points"], 21, "12", 3),
    ("coins-4", &[], 24, "win", 12),
    ("coins-4", &["--points"], 24, "5", 4),
    ("coins-4", &[], 30, "win", 7),
    ("coins-4", &[], 31, "win", 2),
    ("coins-4", &[], 32, "win", 9),
    ("coins-4", &[], 33, "win", 4),
    ("coins-4", &[], 35, "win", 6),
    ("coins-4", &[], 36, "lose", 0),
];

fn main() -> io::Result<()> {
    let most = std::env::args()
        .find_map(|arg| arg.parse().ok())
        .unwrap_or(usize::MAX);
    println!("rubric   flags     coins  answer   seconds  peak MB");
    for (rubric, flags, coins, answer, moves) in
        POSITIONS.into_iter().filter(|position| position.2 <= most)
    {
        let (desk, started) = (Desk::new(), Instant::now());
        let mut command = desk.command(&["solve", rubric]);
        let mut solver = command
            .args(flags)
            .args((1..=coins).map(|coin| coin.to_string()))
            .stdout(Stdio::piped())
            .spawn()?;
        let mut peak = 0;
        while solver.try_wait()?.is_none() {
            peak = peak.max(peak_megabytes(solver.id()).unwrap_or(0));
            thread::sleep(Duration::from_millis(2));
        }
        let seconds = started.elapsed().as_secs_f64();
        let output = String::from_utf8_lossy(&solver.wait_with_output()?.stdout).into_owned();
        let said = output.lines().next().unwrap_or_default();
        println!(
            "{rubric}  {:8}  {coins:5}  {said:7}  {seconds:7.2}  {peak:7}",
            flags.join(" ")
        );
        assert!(
            said == "unknown" || (said, output.lines().count()) == (answer, 1 + moves),
            "a wrong answer:\n{output}"
        );
    }
    Ok(())
}
