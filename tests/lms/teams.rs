//! From a download of teams' work to a gradebook.

use crate::common::{Desk, Finished};
use crate::{HALF, RIGHT, desk, export, unzipped, zip_of};

fn grade(desk: &Desk, download: &str, more: &[&str]) -> Finished {
    desk.run(&[&["grade", "lab", download, "--out", "out"], more].concat())
}

/// Participant 17 is in Team Blue, and 17 is also the number of Team Red.
fn worksheet([red, blue, absent]: [&str; 3]) -> String {
    let mut text = "Identifier,Full name,Status,Group,Grade,Maximum Grade,\
                    Last modified (submission),Last modified (grade)\n"
        .to_owned();
    for (number, name, team, mark) in [
        (812, "Ann Lee", "Team Red", red),
        (813, "Bo Tan", "Team Red", red),
        (17, "Fred Roy", "Team_Blue: 2", blue),
        (815, "Di Wu", "Team_Blue: 2", blue),
        (816, "Ed Fox", "Team Green", absent),
    ] {
        text += &format!("Participant {number},{name},,{team},{mark},5.00,-,-\n");
    }
    text
}

fn moodle_teams() -> Desk {
    let desk = desk("");
    let download = zip_of(&[
        ("Team Red_17_assignsubmission_file/twice.c", RIGHT),
        ("Team Blue 2_18_assignsubmission_file/twice.c", HALF),
    ]);
    desk.write("download.zip", download)
        .write("book.csv", worksheet(["", "", ""]));
    desk
}

#[test]
fn moodles_worksheet_gives_each_member_the_teams_mark() {
    let desk = moodle_teams();
    let graded = grade(&desk, "download.zip", &["--roster", "book.csv", "-v"]).exits(0);
    assert!(graded.stderr.contains("2 programs to examine"));
    assert!(!graded.stdout.contains("Identical") && !graded.stdout.contains("warning"));
    let marks = desk.marks("out");
    assert_eq!(marks.student("17")["team"], "Team_Blue: 2");
    assert_eq!(marks.status("816"), "no-submission");
    assert!(desk.report("813").contains("Team Red"));

    export(
        &desk,
        "moodle",
        &["--into", "book.csv", "--feedback", "feedback.zip"],
    )
    .exits(0)
    .says("Allow updating records");
    assert_eq!(desk.read("marks.csv"), worksheet(["5", "2.5", "0"]));
    let reports = [("18", "17"), ("17", "812")].map(|(team, member)| {
        let path = format!("Team_{team}_assignsubmission_file_/feedback.txt");
        (path, desk.report(member))
    });
    assert_eq!(unzipped(&desk, "feedback.zip"), reports);
}

#[test]
fn a_teams_number_is_never_taken_for_a_students() {
    let desk = moodle_teams();
    grade(&desk, "download.zip", &[]).exits(0);
    export(&desk, "moodle", &["--into", "book.csv"])
        .exits(2)
        .says("--teams");
    export(&desk, "moodle", &[]).exits(2).says("--roster");
}

#[test]
fn an_older_moodle_repeats_the_work_for_each_member() {
    let desk = desk("");
    for member in ["Ann Lee_812", "Bo Tan_813"] {
        let path = format!("class/Team Red-{member}_assignsubmission_file_/twice.c");
        desk.write(&path, RIGHT);
    }
    desk.write("book.csv", worksheet(["", "", ""]));
    let graded = grade(&desk, "class", &["--roster", "book.csv"]).exits(0);
    assert!(!graded.stdout.contains("Identical"));
    export(
        &desk,
        "moodle",
        &["--into", "book.csv", "--feedback", "feedback.zip"],
    )
    .exits(0);
    assert_eq!(desk.read("marks.csv"), worksheet(["5", "0", "0"]));
    assert_eq!(
        unzipped(&desk, "feedback.zip")[1].0,
        "Bo Tan_813_assignsubmission_file_/feedback.txt"
    );
}

#[test]
fn a_column_of_tutorial_groups_makes_no_teams() {
    let desk = desk("");
    desk.write("class/Ann Lee_812_assignsubmission_file/twice.c", RIGHT)
        .write("book.csv", worksheet(["", "", ""]));
    let marks = desk.grade("lab", "class", &["--roster", "book.csv"]);
    assert_eq!(marks.status("813"), "no-submission");
    assert!(marks.student("812")["team"].is_null());
}

fn gradebook([first, second, alone, absent]: [&str; 4]) -> String {
    format!(
        "Student,ID,SIS User ID,SIS Login ID,Section,Lab 2 (77)\n\
         \"Lee, Ann\",3143,001,alee,A,{first}\n\"Tan, Bo\",3144,002,btan,A,{first}\n\
         \"Roy, Cy\",3145,003,croy,A,{second}\n\"Wu, Di\",3146,004,dwu,A,{second}\n\
         \"Fox, Ed\",3147,005,efox,A,{alone}\n\"Ng, Gi\",3148,006,gng,A,{absent}\n"
    )
}

fn canvas_teams() -> Desk {
    let desk = desk("");
    let download = zip_of(&[
        ("projectgroup1_3143_207797_twice.c", RIGHT),
        ("team_2_3146_207798_twice-1-1.c", HALF),
        ("foxed_3147_207799_twice-12.c", RIGHT),
    ]);
    desk.write("download.zip", download)
        .write("book.csv", gradebook(["", "", "", ""]));
    desk
}

#[test]
fn canvas_takes_its_own_list_of_groups_or_the_tas() {
    let exported = "name,canvas_user_id,user_id,login_id,sections,group_name\n\
        \"Lee, Ann\",3143,001,alee,A,Project Group 1\n\"Tan, Bo\",3144,002,btan,A,Project Group 1\n\
        \"Roy, Cy\",3145,003,croy,A,team_2\n\"Wu, Di\",3146,004,dwu,A,team_2\n\
        \"Fox, Ed\",3147,005,efox,A,\n";
    let own = "id,team\nalee,red\nbtan,red\n3145,blue\n004,blue\n";
    for teams in [exported, own] {
        let desk = canvas_teams();
        desk.write("teams.csv", teams);
        let lists = ["--roster", "book.csv", "--teams", "teams.csv"];
        grade(&desk, "download.zip", &lists).exits(0);
        export(
            &desk,
            "canvas",
            &["--into", "book.csv", "--feedback", "feedback.zip"],
        )
        .exits(0);
        assert_eq!(desk.read("marks.csv"), gradebook(["5", "2.5", "5", "0"]));
        let feedback = unzipped(&desk, "feedback.zip");
        assert_eq!(
            Vec::from_iter(feedback.iter().map(|(path, _)| path)),
            [
                "team_3143_207797_feedback.txt",
                "team_3146_207798_feedback.txt",
                "foxed_3147_207799_feedback.txt"
            ]
        );
    }
}

#[test]
fn without_the_list_no_partner_is_exported_as_zero() {
    let desk = canvas_teams();
    grade(&desk, "download.zip", &["--roster", "book.csv"])
        .exits(1)
        .says("--teams");
    export(&desk, "canvas", &["--into", "book.csv"]).exits(0);
    assert_eq!(desk.read("marks.csv"), gradebook(["", "", "5", ""]));

    // A list that lacks one team leaves in doubt only those who are in none.
    desk.write("teams.csv", "id,team\n3143,red\n3144,red\n");
    grade(
        &desk,
        "download.zip",
        &["--roster", "book.csv", "--teams", "teams.csv"],
    )
    .exits(1)
    .says("team_2");
    export(&desk, "canvas", &["--into", "book.csv"]).exits(0);
    assert_eq!(desk.read("marks.csv"), gradebook(["5", "", "5", ""]));
}

#[test]
fn a_members_work_or_the_teams_counts_for_all() {
    let desk = desk("");
    let teams = "id,team\nann,Red\nbo,red\ncy,Blue\ndi,Blue\ned,3\nfay,3\ngus,4\n";
    desk.write("teams.csv", teams)
        .write("class/ann/twice.c", RIGHT)
        .write("class/blue.zip", zip_of(&[("twice.c", RIGHT)]))
        .write("class/ed/twice.c", RIGHT)
        .write("class/fay/twice.c", HALF);
    grade(&desk, "class", &["--teams", "teams.csv"])
        .exits(1)
        .says("ed/twice.c, fay/twice.c")
        .says("ann [Red], cy [Blue]");
    let marks = desk.marks("out");
    assert_eq!(["bo", "cy", "di"].map(|id| marks.score(id)), [5.0; 3]);
    assert_eq!(
        ["ed", "fay", "gus"].map(|id| marks.status(id)),
        ["not-graded", "not-graded", "no-submission"]
    );

    desk.write(
        "out/overrides.toml",
        "override = [{ team = 3, file = 'fay/twice.c', reason = 'asked' },\n\
         { team = 'Red', adjust = -1, reason = 'style' },\n\
         { student = 'bo', adjust = -2, reason = 'absent' },\n\
         { team = 'Blu', comment = 'well done' }]",
    );
    desk.run(&["regrade", "out"])
        .exits(0)
        .says("Did you mean \"Blue\"?");
    let marks = desk.marks("out");
    assert_eq!(
        ["ann", "bo", "cy", "ed", "fay"].map(|id| marks.score(id)),
        [4.0, 2.0, 5.0, 2.5, 2.5]
    );
}

#[test]
fn a_word_for_one_member_is_not_in_the_teams_feedback() {
    let desk = moodle_teams();
    let for_ann = "[[override]]\nstudent = 812\nadjust = -1\nreason = 'in hospital'\n";
    desk.write("out/overrides.toml", for_ann);
    grade(&desk, "download.zip", &["--roster", "book.csv"]).exits(0);
    export(&desk, "moodle", &["--feedback", "feedback.zip"])
        .exits(0)
        .says("alone: Ann Lee (812)");
    assert!(desk.report("812").contains("hospital"));
    assert_eq!(unzipped(&desk, "feedback.zip")[1].1, desk.report("813"));
}

#[test]
fn a_list_of_teams_that_cannot_be_used_is_refused_at_its_line() {
    let desk = desk("");
    desk.write("class/ann/twice.c", RIGHT);
    for (teams, line, fix) in [
        ("id,partner\nann,bo\n", "teams.csv:1", "id and team"),
        ("id,team\nann,red\nann,blue\n", "teams.csv:3", "one team"),
        ("id,team\nann,red\n,red\n", "teams.csv:3", "id"),
    ] {
        desk.write("teams.csv", teams);
        grade(&desk, "class", &["--teams", "teams.csv"])
            .exits(2)
            .says(line)
            .says(fix);
    }
}

#[test]
fn partners_on_gradescope_are_a_team() {
    let desk = desk("");
    let index = "submission_1:\n  :submitters:\n  - :sid: 7\n  - :sid: 8\n";
    desk.write("class/submission_metadata.yml", index)
        .write("class/submission_1/twice.c", RIGHT);
    let graded = grade(&desk, "class", &[]).exits(0);
    assert!(!graded.stdout.contains("Identical"));
    assert_eq!(desk.marks("out").student("8")["team"], "7+8");
}

#[test]
fn cloned_repositories_are_matched_without_their_prefix() {
    let classroom = "identifier,github_username,github_id,name\n001,a-lee,11,\n002,btan,12,Bo\n\
                     003,croy,13,\n";
    let fifty = "username,first_name,last_name,email,section,github_id,role\n\
                 a-lee,Ann,Lee,,A,11,student\nbtan,Bo,Tan,,A,12,student\ncroy,Cy,Roy,,A,13,student\n";
    for roster in [classroom, fifty] {
        let desk = desk("");
        desk.write("class/lab-2-a-lee/twice.c", RIGHT)
            .write("class/lab-2-btan/twice.c", HALF)
            .write("roster.csv", roster);
        let marks = desk.grade("lab", "class", &["--roster", "roster.csv"]);
        assert_eq!(
            ["a-lee", "btan", "croy"].map(|id| marks.score(id)),
            [5.0, 2.5, 0.0]
        );
        assert_eq!(marks.students().len(), 3);
    }
}
