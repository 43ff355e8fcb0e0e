//! `labgrade similar`: who is flagged, who is not, and what the pages show.

#[path = "../common/mod.rs"]
mod common;
mod disguise;
mod flags;
mod graded;
mod pages;

use std::fs;

use common::{Desk, Finished, repo};

/// Example students who solved the Risk lab independently.
const HONEST: [&str; 10] = [
    "ada", "bo", "cai", "dev", "eli", "fay", "hal", "ivy", "jun", "kit",
];

fn risk(id: &str) -> String {
    fs::read_to_string(repo(&format!("submissions/risk/{id}/risk.c"))).unwrap()
}

fn honest_class() -> Desk {
    let desk = Desk::new();
    for id in HONEST {
        desk.write(&format!("class/{id}/risk.c"), risk(id));
    }
    desk
}

/// Searches `class`, into `out`.
fn search(desk: &Desk, more: &[&str]) -> Finished {
    desk.run(&[&["similar", "class", "--out", "out"], more].concat())
        .exits(0)
}

struct Row {
    /// `a+b`.
    pair: String,
    score: f64,
    is_flagged: bool,
}

fn rows(desk: &Desk, out: &str) -> Vec<Row> {
    let table = desk.read(&format!("{out}/similarity.csv"));
    assert!(table.starts_with("a,b,score,flagged\n"));
    let rows = table.lines().skip(1).map(|line| {
        let cells: Vec<_> = line.split(',').collect();
        Row {
            pair: cells[..2].join("+"),
            score: cells[2].parse().unwrap(),
            is_flagged: cells[3].parse().unwrap(),
        }
    });
    let rows: Vec<_> = rows.collect();
    assert!(rows.is_sorted_by(|a, b| a.score >= b.score));
    rows
}

fn flagged(desk: &Desk) -> Vec<String> {
    let rows = rows(desk, "out").into_iter().filter(|row| row.is_flagged);
    let mut pairs: Vec<_> = rows.map(|row| row.pair).collect();
    pairs.sort();
    pairs
}
