//! A class to mark, and marking it through the page's server.

use std::fs;

use serde_json::{Value, json};

use crate::common::Desk;
use crate::served::Served;
use crate::{MISSPELT, RIGHT, adding_lab, hand_in};

pub const STYLE: &str = r#"
[[manual]]
name = "style"
points = 10
remarks = [{ text = "Unclear names", cost = 2 }, { text = "No comments", cost = 3 }]
"#;

/// Graded into `out`, with style still to mark. Ann and Dev have 30, and Ben and Cho 27.
pub fn marked_class() -> Desk {
    let desk = adding_lab();
    desk.write("lab.toml", desk.read("lab.toml") + STYLE);
    for (id, print) in [
        ("ann", RIGHT),
        ("ben", MISSPELT),
        ("cho", MISSPELT),
        ("dev", RIGHT),
    ] {
        hand_in(&desk, id, print);
    }
    desk.grade("lab.toml", "class", &[]);
    desk
}

/// The rows of a gradebook, as "ID,MARK".
pub fn exported(desk: &Desk, folder: &str) -> Vec<String> {
    let export = ["export", folder, "--to", "blackboard", "--out", "book.csv"];
    // These exports only look, so a mark may fall after one.
    desk.run(&[&export[..], &["--accept", "lowered"]].concat())
        .exits(0);
    let book = desk.read("book.csv").replace('"', "");
    book.lines().skip(1).map(str::to_owned).collect()
}

pub fn panel(server: &Served, id: &str) -> Value {
    server.ask(json!({ "show": id }))["panel"].take()
}

pub fn remark(server: &Served, index: usize) -> Value {
    panel(server, "ann")["remarks"][index]["id"].take()
}

#[track_caller]
pub fn order(server: &Served, command: Value) {
    assert_eq!(
        server.ask(json!({ "command": command }))["refused"],
        Value::Null
    );
}

/// Looks at the student first, as the page does.
#[track_caller]
pub fn mark(server: &Served, id: &str, request: Value) {
    let command = json!({ "student": { "id": id, "request": request } });
    let answer = server.ask(json!({ "command": command, "seen": panel(server, id)["seen"] }));
    assert_eq!(answer["refused"], Value::Null);
}

pub fn points(points: u32) -> Value {
    json!({ "points": [["style", points]] })
}

pub fn copy_folder(desk: &Desk, from: &str, to: &str) {
    for file in walkdir::WalkDir::new(desk.path(from)) {
        let path = file.unwrap().into_path();
        let relative = path.strip_prefix(desk.path(from)).unwrap().display();
        if path.is_file() {
            desk.write(&format!("{to}/{relative}"), fs::read(&path).unwrap());
        }
    }
}

/// Makes an override, having looked at `id`.
#[track_caller]
pub fn override_at(server: &Served, id: &str, mut entry: Value) {
    entry["reason"] = json!("Agreed.");
    let question = json!({ "command": { "override": entry }, "seen": panel(server, id)["seen"] });
    assert_eq!(server.ask(question)["refused"], Value::Null);
}

/// The kinds of the notices that the page shows for a student.
pub fn queued(server: &Served, id: &str) -> Vec<String> {
    let notices = panel(server, id)["attention"].take();
    let kinds = notices
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it["kind"].as_str().unwrap());
    kinds
        .filter(|kind| *kind != "lowered")
        .map(str::to_owned)
        .collect()
}

/// Settles the student's first dispute for the side that `by` took.
#[track_caller]
pub fn keep(server: &Served, id: &str, by: &str) {
    let sides = panel(server, id)["disputes"][0]["sides"].take();
    let side = sides.as_array().unwrap().iter().find(|it| it["by"] == by);
    mark(
        server,
        id,
        json!({ "keep": { "change": side.unwrap()["change"] } }),
    );
}
