//! The pages in a real browser: `cargo test --test reports -- --ignored`.

use serde_json::{Value, json};

use crate::chromium::Chromium;
use crate::common::{Desk, repo};
use crate::hostile::{MARKUP, hostile_class};
use crate::{DOUBLED, MISSPELT, RIGHT, adding_lab, files_in, hand_in};

/// The students whose rows can be seen, from the top.
fn visible(browser: &mut Chromium) -> Value {
    let rows =
        "[...document.querySelectorAll('#roll tbody tr')].filter(row => row.checkVisibility())";
    browser.evaluate(&format!("{rows}.map(row => row.cells[0].textContent)"))
}

fn count_visible(browser: &mut Chromium) -> usize {
    visible(browser).as_array().unwrap().len()
}

fn filter(browser: &mut Chromium, words: &str) -> Value {
    browser.evaluate(
        "document.querySelector('#filter').focus(); document.querySelector('#filter').select()",
    );
    browser.call("Input.insertText", json!({"text": words}));
    visible(browser)
}

fn sort(browser: &mut Chromium, column: usize) -> Value {
    browser.evaluate(&format!(
        "document.querySelectorAll('#roll th button')[{column}].click()"
    ));
    visible(browser)
}

fn set_width(browser: &mut Chromium, width: u32) {
    let screen = json!({"width": width, "height": 740, "deviceScaleFactor": 1, "mobile": true});
    browser.call("Emulation.setDeviceMetricsOverride", screen);
}

/// Nothing was fetched but the page, and nothing was blocked or thrown.
#[track_caller]
fn assert_quiet(browser: &Chromium) {
    let requests = browser.events("Network.requestWillBeSent");
    assert_eq!(requests.len(), 1, "{requests:#?}");
    let complaints = [
        browser.events("Log.entryAdded"),
        browser.events("Runtime.exceptionThrown"),
    ]
    .concat();
    assert!(complaints.is_empty(), "{complaints:#?}");
}

#[test]
#[ignore = "needs chromium"]
fn the_table_sorts_and_filters_and_reads_without_scripts() {
    let desk = adding_lab();
    let half = r#"printf("Total: %ld\n", sum == 42 ? 42 : 0);"#;
    for (student, print) in [
        ("s1", MISSPELT),
        ("s2", RIGHT),
        ("s10", half),
        ("zoë", "oops"),
    ] {
        hand_in(&desk, student, print);
    }
    desk.grade("lab.toml", "class", &[]);
    let browser = &mut Chromium::start();
    browser.open(&desk.path("out/index.html"));

    assert_eq!(sort(browser, 1), json!(["zoë", "s10", "s1", "s2"]));
    assert_eq!(sort(browser, 1), json!(["s2", "s1", "s10", "zoë"]));
    assert_eq!(sort(browser, 0), json!(["s1", "s2", "s10", "zoë"]));
    assert_eq!(filter(browser, "ZOE"), json!(["zoë"]));
    assert_eq!(filter(browser, "misspelt s1"), json!(["s1"]));
    assert_eq!(filter(browser, "nobody"), json!([]));
    assert_eq!(filter(browser, " "), json!(["s1", "s2", "s10", "zoë"]));
    let bins = browser.evaluate(
        "[...document.querySelectorAll('.histogram .count')].map(bin => +bin.textContent)",
    );
    assert_eq!(bins, json!([1, 0, 1, 0, 0, 0, 0, 0, 0, 1, 1]));
    let rates = browser
        .evaluate("[...document.querySelectorAll('.rate .figure')].map(rate => rate.textContent)");
    assert_eq!(rates, json!(["66%", "33%", "33%", "33%"]));
    assert_quiet(browser);

    let background = |browser: &mut Chromium, scheme: &str| {
        let features = json!({"features": [{"name": "prefers-color-scheme", "value": scheme}]});
        browser.call("Emulation.setEmulatedMedia", features);
        browser
            .evaluate("+getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0]")
            .as_u64()
            .unwrap()
    };
    assert!(background(browser, "light") > 200 && background(browser, "dark") < 50);

    browser.call(
        "Emulation.setScriptExecutionDisabled",
        json!({"value": true}),
    );
    browser.open(&desk.path("out/index.html"));
    assert_eq!(count_visible(browser), 4);
    assert_eq!(
        browser.evaluate("document.querySelector('#filter').checkVisibility()"),
        false
    );
}

#[test]
#[ignore = "needs chromium"]
fn the_sort_the_filter_and_the_place_survive_a_visit_to_a_report() {
    let desk = adding_lab();
    for student in 0..330 {
        let print = [RIGHT, MISSPELT, DOUBLED][student % 3];
        hand_in(&desk, &format!("s{student:03}"), print);
    }
    desk.grade("lab.toml", "class", &[]);
    let browser = &mut Chromium::start();
    browser.open(&desk.path("out/index.html"));
    sort(browser, 0);
    sort(browser, 0);
    filter(browser, "misspelt");
    browser.evaluate("document.querySelector('#show-all').click()");
    browser.evaluate("document.querySelector('.names').open = true");
    let link = "document.querySelectorAll('#roll a')[105]";
    browser.evaluate(&format!("{link}.scrollIntoView({{block: 'center'}})"));
    let place = format!(
        "[document.querySelector('#filter').value, Math.round({link}.getBoundingClientRect().top)]"
    );
    let before = [visible(browser), browser.evaluate(&place)];
    assert_eq!(before[0][109], "s001");

    browser.follow(link);
    browser.back();
    assert_eq!([visible(browser), browser.evaluate(&place)], before);
    browser.follow(link);
    browser.follow("document.querySelector('nav a')");
    assert_eq!([visible(browser), browser.evaluate(&place)], before);
    assert_eq!(
        browser.evaluate("document.activeElement.textContent"),
        "s013"
    );
    assert_quiet(browser);
}

#[test]
#[ignore = "needs chromium"]
fn a_groups_heading_shows_just_that_group_and_a_search_ignores_accents() {
    let desk = adding_lab();
    let misspelt_and_wrong = r#"printf("Totol: %ld\n", sum == 42 ? sum : 2 * sum);"#;
    for (student, print) in [("a", MISSPELT), ("b", MISSPELT), ("c", misspelt_and_wrong)] {
        hand_in(&desk, student, print);
    }
    desk.write(
        "roster.csv",
        "ID,Name\na,Zoë O’Neil\nb,Łukasz Søby\nc,Cy D'Arcy\n",
    );
    let change = "[[override]]\nstudent = 'b'\nadjust = 2.5\nreason = 'our typo'";
    desk.write("out/overrides.toml", change).grade(
        "lab.toml",
        "class",
        &["--roster", "roster.csv"],
    );
    let browser = &mut Chromium::start();
    browser.open(&desk.path("out/index.html"));
    for (words, found) in [
        ("zoe o'neil", "Zoë O’Neil (a)"),
        ("lukasz soby", "Łukasz Søby (b)"),
        ("darcy", "Cy D'Arcy (c)"),
        ("+2.5 typo", "Łukasz Søby (b)"),
    ] {
        assert_eq!(filter(browser, words), json!([found]));
    }

    // All three have the finding. The larger group comes first.
    assert_eq!(filter(browser, "misspelt").as_array().unwrap().len(), 3);
    let remarks = browser.evaluate("document.querySelector('#roll').rows[3].cells[3].innerText");
    assert!(remarks.as_str().unwrap().starts_with("wrong answer, "));
    browser.evaluate("document.querySelectorAll('.group h3 button')[0].click()");
    assert_eq!(
        visible(browser),
        json!(["Zoë O’Neil (a)", "Łukasz Søby (b)"])
    );
    browser.evaluate("document.querySelector('#only-group').click()");
    assert_eq!(count_visible(browser), 3);
    assert_quiet(browser);
}

#[test]
#[ignore = "needs chromium"]
fn on_a_phone_each_line_that_differs_says_whose_it_is() {
    let desk = adding_lab();
    hand_in(&desk, "ann", DOUBLED);
    desk.grade("lab.toml", "class", &[]);
    let browser = &mut Chromium::start();
    set_width(browser, 360);
    browser.open(&desk.path("out/students/ann/report.html"));
    let labels = "[...document.querySelector('.differs').cells]\
                  .map(cell => getComputedStyle(cell, '::before').content)";
    assert_eq!(
        browser.evaluate(labels),
        json!(["\"Expected\"", "\"You wrote\""])
    );
}

#[test]
#[ignore = "needs chromium"]
fn hostile_pages_run_nothing_fetch_nothing_and_fit_a_phone() {
    let desk = hostile_class();
    let marks = desk.grade("lab.toml", "class", &[]);
    let browser = &mut Chromium::start();
    set_width(browser, 360);
    let files =
        ["students", "details", "index.html"].map(|part| files_in(&desk, &format!("out/{part}")));
    for (page, _) in files
        .concat()
        .iter()
        .filter(|(name, _)| name.ends_with(".html"))
    {
        browser.open(page.as_ref());
        browser
            .evaluate("for (const fold of document.querySelectorAll('details')) fold.open = true");
        let foreign = "document.querySelectorAll('img, body script, [onerror], [onclick]').length";
        assert_eq!(
            browser.evaluate(&format!("[{foreign}, 'injected' in window]")),
            json!([0, false]),
            "{page:?}"
        );
        assert_eq!(
            browser.evaluate("document.documentElement.scrollWidth"),
            360,
            "{page:?}"
        );
        assert_quiet(browser);
    }

    browser.open(&desk.path("out/index.html"));
    let names = visible(browser);
    assert!(
        names.as_array().unwrap().contains(&json!(MARKUP)),
        "{names}"
    );
    for row in 0..marks.students().len() {
        browser.follow(&format!("document.querySelectorAll('#roll a')[{row}]"));
        assert_eq!(
            browser.evaluate("document.querySelector('h1').textContent"),
            names[row]
        );
        browser.follow("document.querySelector('nav a')");
    }

    // Should escaping ever fail, the page's policy still stops the script.
    desk.edit(
        "out/index.html",
        "<main>",
        "<main><script>injected = 1</script>",
    );
    browser.open(&desk.path("out/index.html"));
    assert_eq!(
        browser.evaluate("[document.scripts.length, 'injected' in window]"),
        json!([2, false])
    );
}

#[test]
#[ignore = "needs chromium"]
fn a_class_of_thousands_is_laid_out_a_hundred_rows_at_a_time() {
    let desk = adding_lab();
    for student in 0..5000 {
        hand_in(
            &desk,
            &format!("s{student:04}"),
            [RIGHT, MISSPELT, DOUBLED][student % 3],
        );
    }
    desk.grade("lab.toml", "class", &[]);
    let browser = &mut Chromium::start();
    browser.open(&desk.path("out/index.html"));
    // How soon a page opens follows from how much of it has to be laid out.
    let laid_out =
        "[...document.querySelectorAll('*')].filter(element => element.checkVisibility()).length";
    let laid_out = browser.evaluate(laid_out).as_u64().unwrap();
    assert!(laid_out < 1500, "{laid_out} elements");

    assert_eq!(filter(browser, "s4999"), json!(["s4999"]));
    filter(browser, " ");
    sort(browser, 0);
    assert_eq!(sort(browser, 0)[0], "s4999");
    assert_eq!(count_visible(browser), 100);
    browser.call("Emulation.setEmulatedMedia", json!({"media": "print"}));
    assert_eq!(count_visible(browser), 5000);
    browser.call("Emulation.setEmulatedMedia", json!({"media": "screen"}));
    browser.evaluate("document.querySelector('#show-all').click()");
    assert_eq!(count_visible(browser), 5000);
    assert_quiet(browser);
}

#[test]
#[ignore = "needs chromium"]
fn a_tournament_leads_from_its_cross_table_to_a_replay_on_a_phone() {
    let desk = Desk::new();
    let starter = std::fs::read(repo("submissions/coins/starter/coins.c")).unwrap();
    desk.write(&format!("class/{MARKUP}/coins.c"), &starter)
        .write("class/plain/coins.c", &starter);
    desk.run(&["tournament", "coins-1", "class", "--out", "out"])
        .exits(0);
    let browser = &mut Chromium::start();
    set_width(browser, 360);
    let assert_inert_and_narrow = |browser: &mut Chromium| {
        let facts =
            "[document.images.length, 'injected' in window, document.documentElement.scrollWidth]";
        assert_eq!(browser.evaluate(facts), json!([0, false, 360]));
        assert_quiet(browser);
    };
    browser.open(&desk.path("out/index.html"));
    assert_inert_and_narrow(browser);

    browser.follow("document.querySelector('.cross td a')");
    assert_eq!(
        browser.evaluate("document.querySelector('h1').textContent"),
        MARKUP
    );
    // Both take one coin a move, so whoever moves first takes the last, and could have left it.
    let lost = "document.querySelector('.bout[open]')";
    let facts = format!(
        "[{lost}.querySelector('.verdict').textContent, {lost}.querySelectorAll('li').length, \
          {lost}.querySelector('li.now') === {lost}.querySelector('li.losing'), \
          {lost}.querySelector('.viewer input').value]"
    );
    assert_eq!(browser.evaluate(&facts), json!(["lost", 21, true, "18"]));
    browser.evaluate(&format!("{lost}.querySelectorAll('li')[5].click()"));
    let gone = "document.querySelector('.viewer .gone').getAttribute('d').match(/M/g).length";
    assert_eq!(
        browser.evaluate(&format!(
            "[{gone}, document.querySelector('.viewer input').value]"
        )),
        json!([5, "5"])
    );
    assert_inert_and_narrow(browser);
}

#[test]
#[ignore = "needs chromium"]
fn a_recorded_run_opens_at_the_wrong_value_and_steps_by_keyboard_on_a_phone() {
    let desk = adding_lab();
    hand_in(&desk, "ann", DOUBLED);
    desk.grade("lab.toml", "class", &[]);
    let browser = &mut Chromium::start();
    set_width(browser, 360);
    browser.open(&desk.path("out/students/ann/report.html"));
    let words = browser.text_of(".walk .words");
    assert!(
        words.starts_with("Line 5") && words.contains("84, where 42"),
        "{words}"
    );
    assert_eq!(browser.text_of(".walk .actual").trim(), "Total: 84");
    assert_eq!(browser.text_of(".walk .expected").trim(), "Total: 42");
    assert!(browser.text_of(".walk dl").contains("42"));

    browser.call(
        "Input.dispatchKeyEvent",
        json!({"type": "keyDown", "key": "ArrowLeft"}),
    );
    assert!(browser.text_of(".walk .words").starts_with("Line 4"));
    assert_eq!(browser.text_of(".walk .actual").trim(), "");
    assert_eq!(
        browser.evaluate("document.documentElement.scrollWidth"),
        360
    );
    assert_quiet(browser);
}
