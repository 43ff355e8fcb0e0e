//! A decision stands, and is queued, when the work, the rubric, a team or a group changes under it.

use std::fs;

use serde_json::{Value, json};

use crate::common::Desk;
use crate::marking::*;
use crate::served::Served;
use crate::{ADDER, RIGHT, adding_lab, hand_in};

fn regrade(desk: &Desk) -> crate::common::Finished {
    desk.run(&["regrade", "out"])
}

#[test]
fn what_a_group_was_given_stays_with_its_members() {
    let desk = marked_class();
    let odd = r#"printf("Total: %ld\n", sum * 7 % 1000 + 13);"#;
    desk.write(
        "lab.toml",
        format!("hints = 'off'\n{}", desk.read("lab.toml")),
    );
    for id in ["ben", "cho"] {
        hand_in(&desk, id, odd);
    }
    regrade(&desk).exits(0);
    let group = desk.marks("out").student("ben")["group"].clone();
    let server = Served::start(&desk, "out", "mei");
    let id = remark(&server, 0);
    order(
        &server,
        json!({"group-remark": {"group": group, "remark": id, "is_given": true}}),
    );
    for id in ["ben", "cho"] {
        mark(&server, id, json!("accept"));
    }
    override_at(&server, "ben", json!({"group": group, "adjust": 1}));
    desk.write(
        "out/overrides.toml",
        format!("[[override]]\ngroup = {group}\nadjust = 4\nreason = 'Ours.'"),
    );

    desk.write("hidden/h4.in", "5 6\n")
        .write("hidden/h4.out", "Total: 11\n");
    hand_in(&desk, "cho", RIGHT);
    regrade(&desk).exits(0).says("Is in the group output-");
    assert_ne!(desk.marks("out").student("ben")["group"], group);
    assert_eq!(desk.marks("out").score("cho"), 40.0);
    assert!(desk.report("cho").contains("Unclear names (-2)"));
    assert_eq!(queued(&server, "ben"), ["regrouped"; 3]);
    assert_eq!(queued(&server, "cho"), ["resubmitted"; 4]);
    assert_eq!(exported(&desk, "out"), ["ben,13"]);

    // Taken from one who has left the group, they stay with the others.
    for entry in panel(&server, "cho")["overrides"].as_array().unwrap() {
        mark(&server, "cho", json!({ "remove": entry["change"] }));
    }
    mark(&server, "cho", json!("accept"));
    assert_eq!(exported(&desk, "out"), ["ben,13", "cho,38"]);
}

#[test]
fn marks_keep_their_numbers_in_a_changed_rubric_until_they_are_carried() {
    let desk = marked_class();
    desk.write("ta.csv", "id,Style (10)\ncho,10\n");
    desk.run(&["regrade", "out", "--marks", "ta.csv"]).exits(0);
    let server = Served::start(&desk, "out", "mei");
    mark(&server, "ann", points(10));
    mark(
        &server,
        "ben",
        json!({ "give": { "remark": remark(&server, 0) } }),
    );
    override_at(&server, "dev", json!({"student": "dev", "score": 20}));

    desk.edit("lab.toml", "points = 10", "points = 20").edit(
        "lab.toml",
        "points = 40",
        "points = 50",
    );
    regrade(&desk)
        .exits(0)
        .says("out of 10, and it is now out of 20")
        .says("was out of 40");
    assert_eq!(
        ["ann", "ben", "cho", "dev"].map(|id| desk.marks("out").score(id)),
        [40.0, 35.0, 37.0, 20.0]
    );
    assert_eq!(exported(&desk, "out"), [""; 0]);
    order(
        &server,
        json!({"carry": {"from": "style", "to": "style", "scale": true}}),
    );
    assert_eq!(exported(&desk, "out"), ["ann,50", "ben,45", "cho,47"]);

    desk.edit("lab.toml", "\"style\"", "\"clarity\"");
    regrade(&desk)
        .exits(0)
        .says("marked style, which the rubric no longer has");
    assert_eq!(
        panel(&server, "ben")["carriable"][0]["criterion"]["name"],
        "style"
    );
    order(
        &server,
        json!({"carry": {"from": "style", "to": "clarity", "scale": true}}),
    );
    assert_eq!(exported(&desk, "out"), ["ann,50", "ben,45", "cho,47"]);

    desk.edit("lab.toml", "Unclear names", "Poor names");
    regrade(&desk)
        .exits(0)
        .says("which the rubric no longer has. It still counts");
    assert_eq!(
        panel(&server, "ann")["remarks"].as_array().unwrap().len(),
        2
    );
    let old = panel(&server, "ben")["carriable"][0]["remark"]["id"].take();
    order(
        &server,
        json!({"carry-remark": {"from": old, "to": remark(&server, 0)}}),
    );
    assert_eq!(exported(&desk, "out"), ["ann,50", "ben,45", "cho,47"]);
    assert!(
        desk.report("ben").contains("Poor names (-2)") && !desk.report("ben").contains("Unclear")
    );
    assert_eq!(queued(&server, "ben"), [""; 0]);

    // A correction under the old name is not passed over.
    desk.edit("ta.csv", "cho,10", "cho,2");
    assert_eq!(exported(&desk, "out"), ["ann,50", "ben,45"]);
}

#[test]
fn an_old_entry_in_a_file_does_not_stop_the_class() {
    let desk = marked_class();
    desk.write("ta.csv", "id,style\nann,9\nben,3\ncho,2\n")
        .write(
            "out/overrides.toml",
            "[[override]]\nstudent = 'dev'\nscore = 39\nreason = 'Oral.'",
        );
    desk.run(&["regrade", "out", "--marks", "ta.csv"]).exits(0);
    fs::remove_dir_all(desk.path("class/cho")).unwrap();
    desk.edit("lab.toml", "points = 10", "points = 5").edit(
        "lab.toml",
        "points = 40",
        "points = 35",
    );
    regrade(&desk)
        .exits(0)
        .says("\"cho\", who is not in the class");
    assert_eq!(
        desk.marks("out").student("ann")["held"],
        json!(["rescaled"])
    );
    assert_eq!(
        desk.marks("out").student("dev")["held"],
        json!(["rescaled"])
    );
}

#[test]
fn a_teams_marks_stay_with_each_member_when_it_splits() {
    let desk = marked_class();
    desk.write("teams.csv", "id,team\nann,red\ndev,red\n");
    desk.run(&["regrade", "out", "--teams", "teams.csv"])
        .exits(0);
    let server = Served::start(&desk, "out", "mei");
    mark(&server, "ann", points(7));
    override_at(&server, "ann", json!({"team": "red", "adjust": -1}));
    desk.write("teams.csv", "id,team\ndev,blue\n");
    regrade(&desk)
        .exits(0)
        .says("The team has changed since mei marked style");
    assert_eq!(
        ["ann", "dev"].map(|id| desk.marks("out").score(id)),
        [36.0; 2]
    );
    mark(&server, "ann", points(2));
    desk.run(&["settle", "out", "regrouped"]).exits(0);
    assert_eq!(exported(&desk, "out"), ["ann,31", "dev,36"]);
}

#[test]
fn a_choice_of_files_stands_through_a_resubmission_and_stops_nobody_else() {
    let desk = adding_lab();
    let entry = |id: &str, day: u8, name: &str| {
        format!("class/Lab_{id}_attempt_2025-03-0{day}-10-00-00_{name}")
    };
    let right = ADDER.replace("PRINT", RIGHT);
    desk.write(&entry("ann", 1, "mine.c"), &right)
        .write(&entry("ben", 1, "sum.c"), &right);
    desk.grade("lab.toml", "class", &[]);
    let server = Served::start(&desk, "out", "mei");
    override_at(
        &server,
        "ann",
        json!({"student": "ann", "files": ["mine.c"]}),
    );
    server.await_reports();
    assert_eq!(exported(&desk, "out"), ["ann,40", "ben,40"]);

    desk.write(&entry("ann", 2, "sum.c"), format!("/* Again. */\n{right}"));
    regrade(&desk)
        .exits(0)
        .says("Has resubmitted since this override");
    assert_eq!(exported(&desk, "out"), ["ben,40"]);
    fs::remove_file(desk.path(&entry("ann", 1, "mine.c"))).unwrap();
    regrade(&desk).exits(0).says("An override picks `mine.c`");
    assert_eq!(exported(&desk, "out"), ["ben,40"]);
}

#[test]
fn nobody_is_marked_before_their_files_are_chosen_and_choosing_applies_no_new_rubric() {
    let desk = marked_class();
    desk.write("class/eve/a/sum.c", ADDER.replace("PRINT", RIGHT))
        .write("class/eve/b/sum.c", "int main() {}");
    regrade(&desk).exits(1);
    let server = Served::start(&desk, "out", "mei");
    mark(&server, "eve", json!("accept"));
    assert_eq!(panel(&server, "eve")["criteria"][0]["by"], Value::Null);

    desk.edit("lab.toml", "points = 40", "points = 70");
    override_at(
        &server,
        "eve",
        json!({"student": "eve", "files": ["a/sum.c"]}),
    );
    mark(&server, "ann", points(9));
    server.await_reports();
    assert_eq!(desk.marks("out").score("ann"), 39.0);
    assert_eq!(queued(&server, "eve"), ["not-graded"]);
    regrade(&desk).exits(0);
    assert_eq!(desk.marks("out").student("eve")["score_so_far"], 60);
}

#[test]
fn in_a_lab_of_parts_a_missing_part_earns_no_hand_marks_and_a_misnamed_one_is_accepted() {
    let desk = marked_class();
    desk.write("two.toml", desk.read("lab.toml").replace("sum", "add"))
        .write(
            "both.toml",
            "name = 'both'\npart = [{ rubric = 'lab.toml' }, { rubric = 'two.toml' }]",
        )
        .write("class/dev/mine.c", ADDER.replace("PRINT", "puts(\"?\");"));
    desk.run(&["grade", "both.toml", "class", "--out", "parts"])
        .exits(0);
    let server = Served::start(&desk, "parts", "mei");
    mark(&server, "ann", json!("accept"));
    assert_eq!(queued(&server, "dev"), ["misnamed"]);
    override_at(
        &server,
        "dev",
        json!({"student": "dev", "files": ["dev/mine.c"]}),
    );
    server.await_reports();
    mark(&server, "dev", json!("accept"));
    assert_eq!(exported(&desk, "parts"), ["ann,40", "dev,50"]);
}

#[test]
fn every_line_of_every_file_takes_a_comment_which_keeps_its_line_breaks() {
    let desk = marked_class();
    desk.write("class/ann/README.md", "word\n".repeat(2000) + "The end.\n")
        .write("class/ann/plot.png", [0; 40]);
    for number in 0..25 {
        desk.write(&format!("class/ann/notes/{number}.txt"), "note\n");
    }
    regrade(&desk).exits(0);
    let server = Served::start(&desk, "out", "mei");
    let work = server.ask(json!({ "show": "ann" }))["work"].take();
    assert_eq!(work["files"].as_array().unwrap().len(), 27);
    assert_eq!(work["unshown"], json!(["ann/plot.png"]));
    let at = json!({ "file": 1, "line": 2001 });
    mark(
        &server,
        "ann",
        json!({ "comment": { "text": "One.\nTwo.", "at": at } }),
    );
    server.await_reports();
    let report = desk.report("ann");
    assert!(
        report.contains("- One.\n    Two.\n") && report.contains("README.md:2001   The end."),
        "{report}"
    );
}

#[test]
fn a_criterion_out_of_nothing_holds_penalties_and_needs_no_marking() {
    let desk = marked_class();
    let penalty = "[[manual]]\nname = 'penalty'\npoints = 0\nremarks = [{ text = 'Hard-coded', cost = 25 }]\n[[manual]]";
    desk.edit("lab.toml", "[[manual]]", penalty).write(
        "ta.csv",
        "id,style,penalty\nann,10,-8\nben,10,\ncho,10,-99\n",
    );
    desk.run(&["regrade", "out", "--marks", "ta.csv"]).exits(0);
    let server = Served::start(&desk, "out", "mei");
    mark(
        &server,
        "dev",
        json!({ "give": { "remark": remark(&server, 0) } }),
    );
    mark(&server, "dev", json!("accept"));
    assert_eq!(
        exported(&desk, "out"),
        ["ann,32", "ben,37", "cho,0", "dev,15"]
    );
    desk.edit("ta.csv", "-8", "8");
    regrade(&desk).exits(2).says("ta.csv:2").says("0 or less");
}
