//! `tournament`, and `merge` of its shards.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use serde_json::Value;

use crate::common::{Desk, Finished};
use crate::{LAB, TAKE_LOWEST};

type Row = BTreeMap<String, String>;

impl Desk {
    fn tournament(&self, rubric: &str, out: &str, more: &[&str]) -> Finished {
        self.run(&[&["tournament", rubric, "class", "--out", out], more].concat())
    }

    fn standings(&self, out: &str) -> Vec<Row> {
        let mut reader = csv::Reader::from_path(self.path(out).join("standings.csv")).unwrap();
        reader.deserialize().map(Result::unwrap).collect()
    }

    /// Every file below a folder, those of labgrade's own bookkeeping aside.
    fn published(&self, out: &str) -> BTreeMap<PathBuf, Vec<u8>> {
        let root = self.path(out);
        let entries = walkdir::WalkDir::new(&root)
            .into_iter()
            .filter_entry(|entry| entry.file_name() != ".labgrade");
        let files = entries
            .flatten()
            .filter(|entry| entry.file_type().is_file());
        files
            .map(|file| {
                (
                    file.path().strip_prefix(&root).unwrap().to_owned(),
                    fs::read(file.path()).unwrap(),
                )
            })
            .collect()
    }
}

fn number(standings: &[Row], id: &str, column: &str) -> i64 {
    standings.iter().find(|row| row["id"] == id).unwrap()[column]
        .parse()
        .unwrap()
}

#[test]
fn every_pair_meets_from_both_seats() {
    let desk = Desk::new();
    desk.enter_examples(&["chatty", "searcher"])
        .enter("twin-a", TAKE_LOWEST)
        .enter("=twin <b>", TAKE_LOWEST);
    desk.write("class/broken/coins.c", "int main(");
    desk.tournament("coins-1", "out", &[])
        .exits(0)
        .says("4 players, 12 games")
        .says("broken does not play");
    assert!(
        desk.read("out/standings.csv")
            .starts_with("rank,id,points,wins,losses,")
    );
    let standings = desk.standings("out");
    let table: Vec<_> = standings
        .iter()
        .map(|row| {
            ["rank", "id", "wins", "losses", "forfeits"]
                .map(|key| row[key].as_str())
                .join(" ")
        })
        .collect();
    assert_eq!(
        table,
        [
            "1 searcher 6 0 0",
            "2 '=twin <b> 3 3 0",
            "2 twin-a 3 3 0",
            "4 chatty 0 6 6"
        ]
    );
    assert!(!desk.read("out/index.html").contains("twin <b>"));
    assert_eq!(
        desk.read("out/players/searcher.html")
            .matches(r#"<details class="bout">"#)
            .count(),
        6
    );
    assert!(
        desk.read("out/players/chatty.txt")
            .contains("\"Thinking...\" is not a coin's number")
    );
}

#[test]
fn reference_players_join_only_when_asked() {
    let desk = Desk::new();
    desk.enter_examples(&["starter"])
        .tournament("coins-3", "out", &[])
        .exits(2)
        .says("needs two players");
    desk.tournament("coins-3", "out", &["--reference", "minimax,random"])
        .exits(0)
        .says("3 players, 6 games");
    assert_eq!(desk.standings("out")[0]["id"], "builtin:minimax");
}

#[test]
fn a_second_run_plays_only_the_games_that_it_lacks() {
    let desk = Desk::new();
    let stored = || {
        let files = walkdir::WalkDir::new(desk.path("out/.labgrade"))
            .min_depth(2)
            .into_iter()
            .flatten();
        files
            .map(|file| {
                (
                    file.metadata().unwrap().modified().unwrap(),
                    file.into_path(),
                )
            })
            .collect::<Vec<_>>()
    };
    desk.enter_examples(&["greedy", "starter"])
        .tournament("coins-4", "out", &[])
        .exits(0);
    let before = stored();
    desk.enter_examples(&["searcher"])
        .tournament("coins-4", "out", &[])
        .exits(0);
    let after = stored();
    assert!(before.len() >= 4 && before.iter().all(|entry| after.contains(entry)));
    // One more program, and its four games.
    assert_eq!(after.len(), before.len() + 5);
    desk.tournament("coins-4", "fresh", &[]).exits(0);
    assert!(desk.published("out") == desk.published("fresh"));
}

/// Forfeits until it has been in two games before, as a file in a folder of its own tells it.
const WARMS_UP: &str = r#"
    static long games;
    if (!games) {
        int mkdir(const char *, unsigned);
        mkdir("notes", 0700);
        FILE *notes = fopen("notes/games", "a");
        fputc('x', notes);
        games = ftell(notes);
        fclose(notes);
    }
    printf("%d\n", games > 2 ? coin : 0);"#;

#[test]
fn a_player_keeps_its_own_files_up_to_the_limit() {
    let desk = Desk::with_lab("coins-5");
    let hoards = r#"FILE *big = fopen("big", "w"); fprintf(big, "%20000d", 0); fclose(big);"#;
    desk.edit(LAB, "keep = 1 ", "keep = 0.01 ")
        .enter("plain", TAKE_LOWEST)
        .enter("warm", WARMS_UP);
    desk.tournament(LAB, "out", &[]).exits(0).says("6 games");
    let standings = desk.standings("out");
    assert_eq!(
        ["forfeits", "round_1"].map(|column| number(&standings, "warm", column)),
        [2, -100]
    );
    assert_eq!(
        number(&standings, "warm", "change"),
        number(&standings, "warm", "round_3") + 100
    );

    desk.enter("warm", &format!("{hoards}{WARMS_UP}"));
    desk.tournament(LAB, "out", &[])
        .exits(0)
        .says("warm left more files than");
    assert_eq!(number(&desk.standings("out"), "warm", "forfeits"), 6);
}

#[test]
fn a_player_that_is_stopped_while_it_saves_gets_back_its_earlier_file() {
    let dawdler = r#"#include <stdio.h>
        #include <unistd.h>
        int main(void) {
            char line[512];
            int coin;
            FILE *notes = fopen("notes", "r");
            if (notes && fgetc(notes) == EOF) return 1;
            while (fgets(line, 512, stdin)) if (sscanf(line, "turn %d", &coin) == 1) printf("%d\n", coin);
            FILE *anew = fopen("notes", "w");
            if (notes) sleep(5);
            fputs("learnt", anew);
        }"#;
    let desk = Desk::new();
    desk.write("class/dawdler/coins.c", dawdler)
        .enter("plain", TAKE_LOWEST);
    desk.tournament("coins-5", "out", &[])
        .exits(0)
        .says("too slow to save");
    assert_eq!(number(&desk.standings("out"), "dawdler", "forfeits"), 0);
}

#[test]
fn learning_players_give_the_same_table_on_any_number_of_cores() {
    let desk = Desk::new();
    desk.enter_examples(&["greedy", "learner", "starter"]);
    for jobs in ["1", "4"] {
        desk.tournament(
            "coins-5",
            jobs,
            &["--jobs", jobs, "--reference", "learner,hybrid"],
        )
        .exits(0);
    }
    assert!(desk.published("1") == desk.published("4"));
    let standings = desk.standings("1");
    assert!(
        number(&standings, "builtin:learner", "change") != 0
            && number(&standings, "learner", "change") != 0
    );
    desk.tournament("coins-5", "part", &["--shard", "1/2"])
        .exits(2)
        .says("cannot be split");
}

#[test]
fn merged_shards_equal_a_single_run() {
    let desk = Desk::new();
    desk.enter_examples(&["greedy", "learner", "off-the-line", "starter"]);
    desk.tournament("coins-4", "whole", &[]).exits(0);
    for part in ["1", "2"] {
        desk.tournament("coins-4", part, &["--shard", &format!("{part}/2")])
            .exits(0);
    }
    let merge = |folders: &[&str]| desk.run(&[&["merge", "--out", "merged"], folders].concat());
    merge(&["2", "1"]).exits(0).says("4 players, 12 games");
    assert!(desk.published("merged") == desk.published("whole"));

    merge(&["1"]).exits(2).says("missing shards: 2/2");
    merge(&["1", "2", "1"]).exits(2).says("is repeated");
    desk.tournament(
        "coins-4",
        "other",
        &["--shard", "2/2", "--reference", "random"],
    )
    .exits(0);
    merge(&["1", "other"])
        .exits(2)
        .says("different reference players");
    let mut shard: Value = serde_json::from_str(&desk.read("2/tournament.json")).unwrap();
    shard["games"][0]["fixture"]["seats"][0] = 9.into();
    desk.write("2/tournament.json", shard.to_string());
    merge(&["1", "2"])
        .exits(2)
        .says("do not hold each game once");
}
