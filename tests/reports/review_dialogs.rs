//! The review page under slips of the hand and a colleague's changes, in a real browser.

use serde_json::json;

use crate::chromium::Chromium;
use crate::common::Desk;
use crate::marking::*;
use crate::served::Served;
use crate::{ADDER, RIGHT};

fn opened(desk: &Desk) -> (Served, Chromium) {
    let (server, mut page) = (Served::start(desk, "out", "mei"), Chromium::start());
    page.review(&server.url);
    (server, page)
}

#[test]
#[ignore = "needs chromium"]
fn a_slip_of_the_hand_loses_no_text_and_marks_nobody_unread() {
    let desk = marked_class();
    let (server, mut page) = opened(&desk);
    let slow =
        json!({"offline": false, "latency": 400, "downloadThroughput": -1, "uploadThroughput": -1});
    page.call("Network.emulateNetworkConditions", slow);
    page.press(":3{Enter}cName these.");
    page.click(".foot .primary", 2);
    assert_eq!(page.text_of("#student"), "ben");
    page.rush("{Enter}1{Enter}");
    assert_eq!(page.text_of("#student"), "cho");
    assert_eq!(exported(&desk, "out"), ["ann,40", "ben,37"]);
    assert!(desk.report("ann").contains("Name these."));

    page.press("cHalf a thought{Escape}");
    assert!(page.text_of("#panel").contains("Unsaved comment"));
    page.evaluate("new Promise((go) => setTimeout(go, 2000))");
    let again = Served::start(&desk, "out", "mei");
    page.review(&again.url);
    drop(server);
    page.press("c");
    assert_eq!(
        page.evaluate("document.querySelector('textarea').value"),
        "Half a thought"
    );
    page.press("{Escape}p5{Enter}o-2{Tab}Late.");
    page.click("dialog .primary", 2);
    assert_eq!(page.text_of("#score"), "30");

    page.press("u");
    for _ in 0..6 {
        page.call(
            "Input.dispatchKeyEvent",
            json!({"type": "keyDown", "key": "u", "autoRepeat": true}),
        );
        page.until("document.body.ariaBusy === 'false'");
    }
    assert_eq!(exported(&desk, "out"), ["ann,40", "ben,37", "cho,32"]);
    page.press("y");
    assert_eq!(page.text_of("#score"), "30");
    assert!(page.complaints().is_empty(), "{:#?}", page.complaints());
}

#[test]
#[ignore = "needs chromium"]
fn an_open_dialog_overwrites_nothing_that_a_colleague_did_behind_it() {
    let desk = marked_class();
    desk.write(
        "lab.toml",
        desk.read("lab.toml") + "[[manual]]\nname = 'design'\npoints = 10\n",
    );
    desk.run(&["regrade", "out"]).exits(0);
    let (_server, mut page) = opened(&desk);
    let raj = Served::start(&desk, "out", "raj");
    page.press("p9");
    mark(
        &raj,
        "ann",
        json!({"points": [["style", 3], ["design", 4]]}),
    );
    page.until("document.querySelector('#score').innerText === '27'");
    page.press("{Enter}");
    assert!(
        page.text_of("dialog .problem")
            .contains("raj has just marked style here: 3")
    );
    page.evaluate("new Promise((go) => setTimeout(go, 2000))");
    assert_eq!(page.text_of("#saved"), "Not saved");
    page.press("{Enter}");
    assert_eq!(page.text_of("#score"), "33");

    page.press("e11");
    order(
        &raj,
        json!({"reword": {"id": remark(&raj, 0), "text": {"was": "Unclear names", "now": "Name things"}}}),
    );
    page.press("{Enter}");
    assert_eq!(
        page.text_of(".remark")
            .split_whitespace()
            .collect::<String>(),
        "1Namethings−1"
    );

    // Points for one criterion leave a dispute on another as it is.
    mark(&raj, "ben", json!({"points": [["design", 4]]}));
    desk.write("ta.csv", "id,design\nben,6\n");
    desk.run(&["regrade", "out", "--marks", "ta.csv"]).exits(1);
    page.until("!document.querySelector('#queue').hidden");
    page.press("a");
    page.press("p7{Enter}s");
    assert!(
        page.text_of(".dispute")
            .contains("Markers disagree on design")
    );
    assert_eq!(exported(&desk, "out"), ["ann,33"]);
    page.click(".dispute .side", 1);
    assert_eq!(exported(&desk, "out"), ["ann,33", "ben,31"]);
}

#[test]
#[ignore = "needs chromium"]
fn lists_show_only_those_sought_and_the_queue_is_worked_through_with_enter() {
    let desk = marked_class();
    let (_server, mut page) = opened(&desk);
    let visible = |page: &mut Chromium| {
        page.evaluate("[...document.querySelectorAll('#roll li')].filter((it) => it.offsetHeight).map((it) => it.studentId).join()")
    };
    page.press("/e");
    assert_eq!(visible(&mut page), "ben,dev");
    page.press("{Escape}mMei, Raj{Enter}");
    assert_eq!(visible(&mut page), "ann,cho");
    page.press("m{Backspace}{Enter}");
    assert_eq!(visible(&mut page), "ann,ben,cho,dev");
    for _ in 0..4 {
        page.press("{Enter}");
    }

    for id in ["ann", "cho"] {
        desk.write(
            &format!("class/{id}/sum.c"),
            ADDER.replace("PRINT", RIGHT) + "/* Again. */",
        );
    }
    desk.edit("lab.toml", "\"style\"", "\"clarity\"");
    desk.run(&["regrade", "out"]).exits(0);
    page.until("document.querySelector('.offer')");
    page.press("t{Enter}");
    page.click("#queue", 1);
    assert_eq!(visible(&mut page), "ann,cho");
    page.press("{Enter}");
    assert_eq!(page.text_of("#student"), "cho");
    page.press("{Enter}");
    assert_eq!(
        exported(&desk, "out"),
        ["ann,40", "ben,37", "cho,40", "dev,40"]
    );
}

#[test]
#[ignore = "needs chromium"]
fn hidden_names_hide_headers_and_file_names_and_leave_the_code_alone() {
    let desk = marked_class();
    let code = ADDER.replace("PRINT", &format!("{RIGHT} /* at most MAX */"));
    desk.write(
        "class/max/okafor_lab.c",
        format!("#define MAX 9\n// Maxine Okafor, 20231187\n{code}"),
    )
    .write("class/max/README", "By Maxine");
    desk.run(&["regrade", "out"]).exits(0);
    let (_server, mut page) = opened(&desk);
    page.press("/max{Enter}hf");
    let shown = page.text_of("body");
    for name in ["kafor", "Maxine", "20231187", "max/"] {
        assert!(!shown.contains(name), "{name} in {shown}");
    }
    assert!(
        shown.contains("#define MAX 9")
            && shown.contains("at most MAX")
            && shown.contains("Choose files"),
        "{shown}"
    );
}
