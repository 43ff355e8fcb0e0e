//! All that people read of two example classes, word for word.

use insta::assert_snapshot;

use crate::common::{Desk, Marks, repo};

/// Without what differs between machines and releases.
fn portable(text: &str, marks: &Marks) -> String {
    let made = marks.0["provenance"].as_object().unwrap();
    let flags = made["flags"].as_array().unwrap().iter();
    let flags = Vec::from_iter(flags.map(|flag| flag.as_str().unwrap())).join(" ");
    let mut text = text.replace(&flags, "[flags]");
    for (name, value) in made {
        if let Some(value) = value.as_str() {
            text = text.replace(value, &format!("[{name}]"));
        }
    }
    text
}

/// A page without its styles and scripts.
fn body(page: &str) -> &str {
    let (_, body) = page.split_once("<body").unwrap();
    body.split("<script").next().unwrap()
}

fn reports(desk: &Desk, marks: &Marks, path: impl Fn(&str) -> String) -> String {
    let ids = marks.students().iter().map(|it| it["id"].as_str().unwrap());
    let texts = Vec::from_iter(ids.map(|id| desk.read(&path(id))));
    portable(&texts.join("\n=====\n"), marks)
}

#[test]
fn the_class_that_init_writes() {
    let desk = Desk::new();
    desk.run(&["init", "lab"]).exits(0);
    let grade = ["grade", "lab", "lab/submissions", "--out", "out"];
    let summary = desk.run(&grade).exits(0).stdout;
    let marks = desk.marks("out");
    assert_snapshot!("summary", summary);
    let for_students = reports(&desk, &marks, |id| format!("out/students/{id}/report.txt"));
    assert_snapshot!("for_students", for_students);
    let for_staff = reports(&desk, &marks, |id| format!("out/details/{id}.txt"));
    assert_snapshot!("for_staff", for_staff);
    assert_snapshot!("results", format!("{:#}", marks.0["students"]));
    assert_snapshot!("grades", desk.read("out/grades.csv"));
    let page = |path| portable(body(&desk.read(path)), &marks);
    assert_snapshot!("class_page", page("out/index.html"));
    assert_snapshot!("student_page", page("out/students/ben/report.html"));
    let export = ["export", "out", "--to", "blackboard", "--out", "book.csv"];
    desk.run(&export).exits(0);
    assert_snapshot!("gradebook", desk.read("book.csv"));
}

#[test]
fn mistakes_in_risk() {
    let desk = Desk::new();
    for id in ["bo", "dev", "eli", "fay"] {
        let source = std::fs::read(repo(&format!("submissions/risk/{id}/risk.c"))).unwrap();
        desk.write(&format!("class/{id}/risk.c"), source);
    }
    let marks = desk.grade("risk", "class", &[]);
    let for_students = reports(&desk, &marks, |id| format!("out/students/{id}/report.txt"));
    assert_snapshot!("risk", for_students);
}
