//! The server behind the review page: who it lets in, and what it keeps.

use std::fs;

use serde_json::json;

use crate::common::repo;
use crate::marking::*;
use crate::served::Served;
use crate::{ADDER, RIGHT};

#[test]
fn only_the_page_itself_is_let_in() {
    let desk = marked_class();
    let server = Served::start(&desk, "out", "mei");
    let Served { host, root, .. } = &server;
    assert!(host.starts_with("127.0.0.1:"));
    let own = format!("Host: {host}\r\n");
    let ask = format!("POST {root}ask");
    for (line, headers, expected) in [
        (format!("GET {root}"), own.clone(), 200),
        (
            format!("GET {root}"),
            "Host: localhost:9000\r\n".to_owned(),
            200,
        ),
        ("GET /".to_owned(), own.clone(), 403),
        (format!("GET /{}/", "0".repeat(32)), own.clone(), 403),
        (format!("GET {root}"), String::new(), 403),
        (
            format!("GET {root}"),
            "Host: localhost.example\r\n".to_owned(),
            403,
        ),
        (
            ask.clone(),
            format!("{own}Origin: http://site.example\r\n"),
            403,
        ),
        (ask.clone(), format!("{own}Origin: null\r\n"), 403),
        (format!("GET {root}results.json"), own.clone(), 404),
        (format!("GET {root}../lab.toml"), own.clone(), 404),
        (ask.clone(), own.clone(), 400),
        (
            ask.clone(),
            format!("{own}Content-Length: 99999999999999\r\n"),
            413,
        ),
        (ask, format!("{own}Long: {}\r\n", "x".repeat(100_000)), 413),
    ] {
        let (status, body) = server.send(&format!("{line} HTTP/1.1\r\n{headers}\r\n"));
        assert_eq!(status, expected, "{line} {headers:.80}: {body}");
    }
    assert_ne!(*root, Served::start(&desk, "out", "mei").root);
}

#[test]
fn a_connection_that_asks_nothing_is_told_nothing() {
    let desk = marked_class();
    let server = Served::start(&desk, "out", "mei");
    let stream = std::net::TcpStream::connect(&server.host).unwrap();
    assert_eq!(std::io::read_to_string(stream).unwrap(), "");
}

#[test]
fn a_remark_goes_to_a_group_and_its_cost_changes_for_all_who_have_it() {
    let desk = marked_class();
    let server = Served::start(&desk, "out", "mei");
    let id = remark(&server, 0);
    let group = desk.marks("out").student("ben")["group"].clone();
    order(
        &server,
        json!({"group-remark": {"group": group, "remark": id, "is_given": true}}),
    );
    mark(&server, "ann", json!({ "give": { "remark": id } }));
    mark(&server, "ann", points(7));
    mark(&server, "ben", json!("accept"));
    mark(&server, "cho", json!({ "take": { "remark": id } }));
    assert_eq!(exported(&desk, "out"), ["ann,37", "ben,35", "cho,37"]);

    order(
        &server,
        json!({"reword": {"id": id, "text": {"was": "Unclear names", "now": "Name things"}, "cost": {"was": 2, "now": 0.5}}}),
    );
    server.await_reports();
    assert!(desk.report("ben").contains("Name things (-0.5)"));
    assert_eq!(exported(&desk, "out"), ["ann,38.5", "ben,36.5", "cho,37"]);
    order(&server, json!("undo"));
    order(&server, json!("undo"));
    assert_eq!(exported(&desk, "out"), ["ann,37", "ben,35"]);

    // The rubric's words change, and those who have the old remark keep it.
    desk.edit("lab.toml", "Unclear names", "Poor names");
    desk.run(&["regrade", "out"]).exits(0);
    assert_eq!(exported(&desk, "out"), ["ann,37", "ben,35"]);
}

#[test]
fn nobody_replaces_a_mark_that_they_have_not_seen() {
    let desk = marked_class();
    let [mei, raj] = ["mei", "raj"].map(|name| Served::start(&desk, "out", name));
    let seen = panel(&raj, "ann")["seen"].take();
    mark(&mei, "ann", points(9));
    let command = json!({ "student": { "id": "ann", "request": points(2) } });
    let answer = raj.ask(json!({ "command": command, "seen": seen }));
    assert!(
        answer["refused"]
            .to_string()
            .contains("mei has just marked")
    );
    assert_eq!(exported(&desk, "out"), ["ann,39"]);
    mark(&raj, "ann", points(2));
    assert_eq!(exported(&desk, "out"), ["ann,32"]);
}

#[test]
fn a_comment_follows_its_line_into_a_resubmission_which_is_flagged() {
    let desk = marked_class();
    let server = Served::start(&desk, "out", "mei");
    for (line, text) in [(3, "Two names."), (6, "Not needed.")] {
        let at = json!({ "file": 0, "line": line });
        mark(
            &server,
            "ann",
            json!({ "comment": { "text": text, "at": at } }),
        );
    }
    mark(&server, "ann", points(9));
    let again = ADDER.replace("PRINT", RIGHT).replace("return 0;", "");
    desk.write("class/ann/sum.c", format!("/* Again. */\n{again}"));
    let regrade = desk.run(&["regrade", "out"]).exits(0);
    regrade.says("Has resubmitted since mei marked style");
    let report = desk.report("ann");
    assert!(
        report.contains("sum.c:4   long sum") && report.contains("earlier version"),
        "{report}"
    );

    mark(&server, "ann", json!("accept"));
    assert_eq!(panel(&server, "ann")["attention"], json!([]));
    assert_eq!(exported(&desk, "out"), ["ann,39"]);
}

#[test]
fn a_log_of_the_first_format_is_read_and_a_damaged_one_is_named() {
    let desk = marked_class();
    let log = fs::read_to_string(repo("tests/release-0.2/marking.jsonl")).unwrap();
    desk.write("out/marking/old.jsonl", format!("{log}{{\"id\":\"cut sh"));
    // Its marks were given before there was any work.
    desk.run(&["settle", "out", "resubmitted"]).exits(0);
    assert_eq!(exported(&desk, "out"), ["ann,37", "ben,36"]);
    assert!(desk.report("ann").contains("Say what is added up."));
    desk.write("out/marking/old.jsonl", log.replacen("\"says\"", "", 1));
    desk.run(&["show", "out", "ann"])
        .exits(2)
        .says("old.jsonl:2");
}
