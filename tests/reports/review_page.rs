//! The review page in a real browser: `cargo test --test reports -- --ignored`.

use crate::chromium::Chromium;
use crate::marking::{exported, marked_class};
use crate::served::Served;
use crate::{ADDER, RIGHT};

#[test]
#[ignore = "needs chromium"]
fn two_markers_take_a_class_from_nothing_to_a_gradebook_through_a_crash() {
    let desk = marked_class();
    let mut mei = Chromium::start();
    let server = Served::start(&desk, "out", "mei");
    mei.review(&server.url);
    assert_eq!(mei.text_of("#count"), "0 of 4 marked");
    assert_eq!(mei.text_of("#student"), "ann");

    // A remark at a line and a comment at another; then the next student.
    mei.press(":3{Enter}1:4{Enter}cCheck what scanf returns.{Enter}{Enter}2");
    assert_eq!(mei.text_of("#student"), "ben");
    assert_eq!(mei.text_of("#count"), "2 of 4 marked");
    assert!(mei.text_of("#saved").starts_with("Saved"));
    assert!(mei.complaints().is_empty(), "{:#?}", mei.complaints());

    drop(server);
    mei.press("1");
    assert_eq!(mei.text_of("#saved"), "Not saved");
    assert_eq!(exported(&desk, "out"), ["ann,38", "ben,34"]);

    let server = Served::start(&desk, "out", "mei");
    mei.review(&server.url);
    assert_eq!(mei.text_of("#student"), "cho");
    mei.press("mmei, raj{Enter}");
    assert!(mei.text_of("#count").contains("yours: 1 of 2"));
    let second = Served::start(&desk, "out", "raj");
    let mut raj = Chromium::start();
    raj.review(&second.url);
    assert_eq!(raj.text_of("#student"), "dev");
    raj.press("rOne long function{Tab}4{Enter}{Enter}");

    mei.until("document.querySelector('#panel').innerText.includes('One long function')");
    mei.press("3p1{Enter}u");
    assert_eq!(mei.text_of("#score"), "33");
    mei.press("e35{Enter}");
    raj.until("document.querySelector('#count').innerText.startsWith('4 of 4')");
    assert_eq!(
        exported(&desk, "out"),
        ["ann,38", "ben,34", "cho,32", "dev,35"]
    );

    let report = desk.report("ann");
    assert!(
        report.contains("sum.c:4") && report.contains("Check what scanf"),
        "{report}"
    );
    mei.open(&desk.path("out/students/ann/report.html"));
    assert!(
        mei.text_of("#source-0-3 + p")
            .contains("Unclear names (-2)")
    );
    assert!(raj.complaints().is_empty(), "{:#?}", raj.complaints());
}

#[test]
#[ignore = "needs chromium"]
fn the_queue_empties_and_a_students_text_stays_text() {
    let desk = marked_class();
    let markup = "<img src=x onerror=alert(1)>";
    let signed = format!("/* By Eve {markup} */\n{}", ADDER.replace("PRINT", RIGHT));
    let printing = ADDER.replace("PRINT", &format!("puts(\"{markup}\");"));
    desk.write("class/eve/new/sum.c", signed)
        .write("class/eve/old/sum.c", &printing)
        .write("class/dev/sum.c", &printing);
    desk.run(&["regrade", "out"]).exits(1);
    let server = Served::start(&desk, "out", "mei");
    let mut page = Chromium::start();
    page.review(&server.url);
    assert_eq!(page.text_of("#queue"), "Needs your attention: 1");

    page.press("af");
    assert!(page.text_of("dialog pre").contains(markup));
    page.press(" {Enter}");
    page.until("document.querySelector('#queue').hidden");
    assert_eq!(page.text_of("#score"), "30");
    assert!(
        page.text_of("#source")
            .contains(&format!("By Eve {markup}"))
    );
    page.press("h");
    assert!(!page.text_of("body").to_lowercase().contains("eve "));

    page.press("h/dev{Enter}d");
    assert!(page.text_of("#cases").contains(markup));
    page.press(&format!("do2{{Tab}}{markup}{{Enter}}"));
    assert_eq!(page.text_of("#score"), "2");
    assert_eq!(page.evaluate("document.images.length"), 0);

    page.press("/ben{Enter}g1{ArrowRight}");
    assert!(
        page.text_of("[aria-pressed=true].remark")
            .contains("whole group")
    );
    page.evaluate("document.querySelector('#source-0-2').click()");
    page.press("Say void.{Enter}");
    assert_eq!(page.text_of("#source-0-2 + p"), "mei: Say void.");
    assert!(page.complaints().is_empty(), "{:#?}", page.complaints());
}
