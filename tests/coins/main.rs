//! The coins lab, through the command line.

#[path = "../common/mod.rs"]
mod common;
mod marks;
mod solve;
mod tournament;

use common::{Desk, repo};

const LAB: &str = "lab/rubric.toml";

impl Desk {
    /// A copy of a built-in lab at [`LAB`].
    fn with_lab(name: &str) -> Self {
        let desk = Self::new();
        desk.run(&["init", "lab", "--from", name]).exits(0);
        desk
    }

    /// Hands in the example players of these names, in `class`.
    fn enter_examples(&self, names: &[&str]) -> &Self {
        for name in names {
            let source = std::fs::read(repo(&format!("submissions/coins/{name}/coins.c"))).unwrap();
            self.write(&format!("class/{name}/coins.c"), source);
        }
        self
    }

    /// Hands in a program that runs `on_turn` for each turn, with the lowest coin in `coin`.
    fn enter(&self, id: &str, on_turn: &str) -> &Self {
        let source = format!(
            r#"#include <stdio.h>
#include <stdlib.h>
int main(void) {{
    char line[512];
    int coin;
    while (fgets(line, sizeof line, stdin))
        if (sscanf(line, "turn %d", &coin) == 1) {{ {on_turn} }}
}}
"#
        );
        self.write(&format!("class/{id}/coins.c"), source)
    }
}

/// What the starter does on each turn.
const TAKE_LOWEST: &str = r#"printf("%d\n", coin);"#;

/// Text on one line, however a report has wrapped it.
fn unwrapped(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
