//! Two markers, on one folder or on copies: nothing is lost, doubled or silently overruled.

use std::fs;

use serde_json::json;

use crate::common::Desk;
use crate::marking::*;
use crate::served::Served;

fn on_copies() -> (Desk, Served, Served) {
    let desk = marked_class();
    copy_folder(&desk, "out", "laptop");
    let mei = Served::start(&desk, "out", "mei");
    let raj = Served::start(&desk, "laptop", "raj");
    (desk, mei, raj)
}

#[test]
fn whatever_disagrees_between_copies_is_a_dispute_that_holds_only_that_student() {
    let (desk, mei, raj) = on_copies();
    for (server, style, score) in [(&mei, 7, 20), (&raj, 6, 30)] {
        mark(server, "ann", points(9));
        mark(server, "ben", points(style));
        override_at(server, "cho", json!({"student": "cho", "score": score}));
        mark(server, "dev", points(10));
        override_at(server, "dev", json!({"student": "dev", "adjust": -10}));
    }
    desk.run(&["join", "out", "laptop"])
        .exits(1)
        .says("7 (mei, in marking/")
        .says("entered twice");
    assert_eq!(exported(&desk, "out"), ["ann,39"]);
    let export = ["export", "out", "--to", "blackboard", "--out", "book.csv"];
    desk.run(&export)
        .says("No mark for cho. Markers disagree on the mark");
    desk.run(&["settle", "out", "dispute"]).exits(2);

    keep(&mei, "ben", "raj");
    keep(&mei, "cho", "mei");
    keep(&mei, "dev", "mei");
    let settled = ["ann,39", "ben,33", "cho,20", "dev,30"];
    assert_eq!(exported(&desk, "out"), settled);
    desk.run(&["join", "laptop", "out"]).exits(0);
    assert_eq!(exported(&desk, "laptop"), settled);

    order(&mei, json!("undo"));
    let change = panel(&mei, "dev")["disputes"][0]["sides"][1]["change"].take();
    mark(
        &mei,
        "dev",
        json!({ "keep": { "change": change, "adds_up": true } }),
    );
    assert_eq!(exported(&desk, "out")[3], "dev,20");
}

#[test]
fn joining_takes_a_copys_spreadsheet_and_a_stale_copy_takes_no_line_away() {
    let (desk, mei, raj) = on_copies();
    mark(&mei, "ann", points(9));
    copy_folder(&desk, "out/marking", "stale/marking");
    mark(&mei, "ben", points(8));
    drop(raj);
    desk.write("raj.csv", "id,style\ncho,5\n");
    desk.run(&["regrade", "laptop", "--marks", "raj.csv"])
        .exits(0);
    for _ in 0..2 {
        desk.run(&["join", "out", "stale/marking", "laptop"])
            .exits(0);
    }
    fs::remove_file(desk.path("raj.csv")).unwrap();
    drop(mei);
    copy_folder(&desk, "stale/marking", "out/marking");
    assert_eq!(exported(&desk, "out"), ["ann,39", "ben,35", "cho,32"]);
    desk.run(&["join", "out", "class"])
        .exits(2)
        .says("no output folder");
}

#[test]
fn a_file_that_disagrees_with_the_page_is_read_whole_and_disputed_there() {
    let desk = marked_class();
    let server = Served::start(&desk, "out", "mei");
    mark(&server, "ann", points(8));
    override_at(&server, "cho", json!({"student": "cho", "score": 5}));
    desk.write("ta.csv", "id,style\nann,5\nben,1\n").write(
        "out/overrides.toml",
        "[[override]]\nstudent = 'cho'\nscore = 8\ncomment = 'See me.'\nreason = 'Appeal.'",
    );
    desk.run(&["regrade", "out", "--marks", "ta.csv"])
        .exits(1)
        .says("ta.csv:2")
        .says("overrides.toml:1");
    assert_eq!(exported(&desk, "out"), ["ben,28"]);
    keep(&server, "ann", "ta.csv");
    keep(&server, "cho", "mei");
    mark(&server, "ben", points(2));
    assert_eq!(exported(&desk, "out"), ["ann,35", "ben,29", "cho,5"]);
    assert!(desk.report("cho").contains("See me."));
}

#[test]
fn a_request_that_is_sent_again_does_nothing_more() {
    let desk = marked_class();
    let server = Served::start(&desk, "out", "mei");
    mark(&server, "ann", points(10));
    mark(&server, "ben", points(10));
    let adjust = json!({"override": {"student": "ann", "adjust": -2, "reason": "Late."}});
    for (request, command) in [("1", json!("undo")), ("2", adjust.clone())] {
        for _ in 0..2 {
            assert!(
                server.ask(json!({ "request": request, "command": command }))["refused"].is_null()
            );
        }
    }
    assert!(server.ask(json!({ "command": adjust }))["refused"].is_string());
    assert_eq!(exported(&desk, "out"), ["ann,38"]);
}

#[test]
fn undoing_a_remark_that_a_colleague_has_used_moves_no_key_and_no_cost() {
    let desk = marked_class();
    let [mei, raj] = ["mei", "raj"].map(|name| Served::start(&desk, "out", name));
    let new = |text| json!({"give-new": {"criterion": "style", "text": text, "cost": 1}});
    mark(&mei, "ann", new("Long lines"));
    mark(&raj, "ben", new("Globals"));
    let id = remark(&raj, 2);
    order(
        &mei,
        json!({"reword": {"id": id, "cost": {"was": 1, "now": 5}}}),
    );
    mark(&raj, "cho", json!({ "give": { "remark": id } }));
    order(&mei, json!("undo"));
    order(&mei, json!("undo"));
    let remarks = panel(&raj, "cho")["remarks"].take();
    assert_eq!(
        (&remarks[2]["id"], &remarks[2]["key"], &remarks[3]["key"]),
        (&id, &json!(2), &json!(3))
    );
    assert_eq!(exported(&desk, "out"), ["ben,36", "cho,36"]);
    order(&mei, json!("redo"));
    assert_eq!(exported(&desk, "out"), ["ann,39", "ben,36", "cho,36"]);
}
