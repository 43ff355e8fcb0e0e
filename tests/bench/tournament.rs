//! One round among quick players, each a different program: compiled, contained and published.
//!
//! `cargo bench --bench tournament [-- PLAYERS]`

#[path = "../common/mod.rs"]
mod common;

use std::time::Instant;

use common::{Desk, repo};

fn main() {
    let players: usize = std::env::args()
        .find_map(|arg| arg.parse().ok())
        .unwrap_or(30);
    let games = players * (players - 1);
    let desk = Desk::new();
    let example = std::fs::read_to_string(repo("submissions/coins/learner/coins.c")).unwrap();
    assert!(example.contains("srand(1 +"));
    for player in 1..=players {
        desk.write(
            &format!("class/player-{player}/coins.c"),
            example.replace("srand(1 +", &format!("srand({player} +")),
        );
    }
    println!("{players} players, {games} games");
    for lab in ["coins-1", "coins-4"] {
        let [cold, again] = [(); 2].map(|()| {
            let started = Instant::now();
            desk.run(&["tournament", lab, "class", "--out", lab])
                .exits(0)
                .says(&format!("{games} games"));
            started.elapsed().as_secs_f64()
        });
        assert!(
            !desk
                .read(&format!("{lab}/tournament.json"))
                .contains("foul"),
            "a forfeit cut a game short"
        );
        println!(
            "{lab}: {cold:.2} s cold, {:.1} ms a game; {:.0} times faster again",
            1e3 * cold / games as f64,
            cold / again
        );
    }
}
