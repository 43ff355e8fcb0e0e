//! A term of three labs, from their solutions to the totals. The marks were worked out by hand.

use std::process::Command;

use crate::common::{Desk, Finished};

const SOLUTIONS: [&str; 3] = [
    r#"int a, b; scanf("%d %d", &a, &b); printf("%d\n", a + b);"#,
    r#"int n, x, sum = 0; scanf("%d", &n); while (n--) { scanf("%d", &x); sum += x; } printf("%d\n", sum);"#,
    r#"char word[20]; scanf("%19s", word); printf("%d\n", (int)strlen(word));"#,
];

fn source(body: &str) -> String {
    format!("#include <stdio.h>\n#include <string.h>\nint main(void) {{\n{body}\nreturn 0;\n}}\n")
}

pub fn commit(desk: &Desk, folder: &str, date: &str) {
    let line = "git init -q . && git add . && git -c user.name=s -c user.email=s@example.edu commit -qm work";
    let mut shell = Command::new("sh");
    shell
        .args(["-c", line])
        .current_dir(desk.path(folder))
        .env("GIT_COMMITTER_DATE", date);
    Finished::of(&mut shell).exits(0);
}

fn totals(desk: &Desk) -> Vec<String> {
    desk.run(&["term", "term.toml", "--out", "totals"]).exits(0);
    let table = desk.read("totals/totals.csv");
    table
        .lines()
        .map(|row| row.split(',').take(6).collect::<Vec<_>>().join(","))
        .collect()
}

#[test]
fn a_term_of_three_labs() {
    let desk = Desk::new();
    let mut term = "roster = 'roster.csv'\nslip_days = 3\ndrop_lowest = 1\n".to_owned();
    for (body, (lab, due)) in SOLUTIONS.iter().zip([(1, "02"), (2, "09"), (3, "16")]) {
        desk.write(&format!("models/{lab}/solution.c"), source(body));
        desk.run(&[
            "init",
            &format!("lab{lab}"),
            "--from",
            &format!("models/{lab}/solution.c"),
        ])
        .exits(0);
        let rubric = format!("lab{lab}/rubric.toml");
        let late = format!(
            "[late]\ndeadline = '2025-03-{due}T23:59[UTC]'\npercent_per_day = 10\nmax_percent = 30\n"
        );
        desk.write(&rubric, desk.read(&rubric) + &late);
        // Not in the order of their deadlines.
        term = term.replacen(
            "drop_lowest = 1\n",
            &format!("drop_lowest = 1\n[[lab]]\nfolder = 'graded/lab{lab}'\nweight = {lab}0\n"),
            1,
        );
        for id in &["ann", "ben", "cho", "dev"][..[4, 3, 2][lab - 1]] {
            desk.write(&format!("class{lab}/{id}/work.c"), source(body));
        }
    }
    for (id, day) in [("ann", 2), ("ben", 4), ("cho", 1), ("dev", 9)] {
        commit(
            &desk,
            &format!("class1/{id}"),
            &format!("2025-03-0{day}T12:00:00Z"),
        );
    }
    // The handout of lab 3 allowed no digits, and one written case has them.
    desk.write("class3/ann/work.c", source(&SOLUTIONS[2].replace("%19s", "%19[a-z]")))
        .write("class3/ben/work.c", "not C")
        .write("lab3/examples/digits.in", "abc123\n")
        .write("roster.csv", "id,name,email,section\nann,Ann Lee,al@example.edu,A\nben,Ben Roy,br@example.edu,A\ncho,Cho Wu,cw@example.edu,B\ndev,Dev Rao,dr@example.edu,B\n")
        .write("times2.csv", "id,time\nann,2025-03-09 23:59\nben,2025-03-11 08:00\ncho,2025-03-12 22:00\n")
        .write("times3.csv", "id,time\nann,3/16/2025 9:00 PM\nben,3/16/2025 9:00 PM\n")
        .write("faculty.csv", "Email,Lab,New date,Excused,Adjust,Reason\ncw@example.edu,Lab 2,12 March 2025,,,Ill\ncw@example.edu,3,,yes,,Ill\n\
                               cw@example.edu,lab1,,,-50,Style\ncw@example.edu,lab2,,,-25,Style\n")
        .write("term.toml", term);
    for (lab, times) in [(1, "git"), (2, "times2.csv"), (3, "times3.csv")] {
        let (rubric, class) = (format!("lab{lab}"), format!("class{lab}"));
        desk.run(&[
            "grade",
            &rubric,
            &class,
            "--roster",
            "roster.csv",
            "--overrides",
            "faculty.csv",
            "--times",
            times,
        ])
        .exits(0);
    }
    assert_eq!(
        ["ben", "dev"].map(|id| desk.marks("graded/lab1").score(id)),
        [80.0, 70.0]
    );
    assert!(desk.marks("graded/lab3").score("ann") < 100.0);
    desk.write(
        "graded/lab3/overrides.toml",
        "[[override]]\ncase = 'digits'\nreason = 'The handout ruled it out.'",
    );

    // Ben's three days go to lab 1 first. Dev's would save nothing, and he keeps them.
    let expected = [
        "id,lab3,lab2,lab1,slip_days_used,total",
        "ann,100,100,100,0,60",
        "ben,0,90,100,3,56",
        "cho,EX,75,50,0,45",
        "dev,0,0,70,0,14",
    ];
    assert_eq!(totals(&desk), expected);
    assert_eq!(totals(&desk), expected);
    assert!(
        desk.read("graded/lab2/students/ben/report.txt")
            .contains("used 1 slip day")
    );
    let page = desk.read("totals/index.html");
    assert!(
        page.contains("nothing for their last 2 labs")
            && page.contains("0% in their last lab, after 95%"),
        "{page}"
    );
    desk.run(&[
        "export",
        "graded/lab2",
        "--to",
        "blackboard",
        "--out",
        "book.csv",
    ])
    .exits(0);
    assert!(desk.read("book.csv").contains(r#""ben","90""#));

    let list = desk.read("faculty.csv");
    desk.write(
        "faculty.csv",
        format!("{list}al@example.edu,\"lab1, lba9\",,,,\n"),
    )
    .run(&["term", "term.toml", "--out", "totals"])
    .says("is for \"lba9\", which is no lab of this term");

    // A mark that is held leaves the total open, though that lab might be dropped.
    desk.write(
        "graded/lab2/overrides.toml",
        "[[override]]\nstudent = 'ann'\nscore = 1\nreason = 'Copied.'",
    );
    assert_eq!(totals(&desk)[1], "ann,100,,100,0,");
    desk.edit("term.toml", "slip_days = 3", "");
    desk.write("trial.toml", desk.read("term.toml"))
        .run(&["term", "trial.toml", "--out", "trial"])
        .exits(2)
        .says("--take-over");
    assert_eq!(desk.marks("graded/lab1").score("ben"), 100.0);
    totals(&desk);
    assert_eq!(desk.marks("graded/lab1").score("ben"), 80.0);
}
