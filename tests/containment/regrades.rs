//! A regrade runs only what changed, and removes only what labgrade wrote.

use std::fs;
use std::process::Stdio;

use crate::common::{Finished, Marks};
use crate::lab::{Lab, PRINTS_OK, Started, User, tree};

/// A lab whose compiler and programs keep a log, which they can do only without containment.
fn logging_lab() -> Lab {
    let lab = Lab::new(User::Own, "[run]\ntime = 2\n[build]\nflags = ['-Wall']");
    let (log, compiler) = (
        lab.path("log").display().to_string(),
        lab.path("cc").display().to_string(),
    );
    lab.script(
        "cc",
        &format!("case \"$*\" in *./a.c*) echo build >> '{log}';; esac\nexec gcc \"$@\""),
    );
    lab.edit(
        "lab/rubric.toml",
        "[build]",
        &format!("[build]\ncompiler = '{compiler}'"),
    );
    let source = PRINTS_OK.replace(
        "puts",
        &format!("fputs(\"run\\n\", fopen(\"{log}\", \"a\")); puts"),
    );
    lab.case("one", "1")
        .case("two", "2")
        .student("ann", &source)
        .student("bob", &format!("{source}char name[] = \"bob\";"));
    lab
}

/// How many builds and runs it took. The lab's own test builds one program, which does nothing.
fn work(lab: &Lab) -> ([usize; 2], Marks) {
    lab.write("log", "");
    let marks = lab.grade(&["--no-containment"]);
    (
        ["build", "run"].map(|word| lab.read("log").matches(word).count()),
        marks,
    )
}

#[test]
fn only_what_can_change_a_run_makes_it_run_again() {
    let lab = logging_lab();
    assert_eq!(work(&lab).0, [3, 4]);
    assert_eq!(work(&lab).0, [0, 0]);

    lab.edit("lab/rubric.toml", "[cases]", "points = 7\n[cases]");
    let (done, marks) = work(&lab);
    assert_eq!((done, marks.score("ann")), ([0, 0], 7.0));

    for (file, from, to, expected) in [
        ("class/bob/a.c", "bob", "Bob", [1, 2]),
        ("lab/tests/two.in", "2", "3", [3, 2]),
        ("lab/rubric.toml", "time = 2", "time = 3", [3, 4]),
        ("lab/rubric.toml", "-Wall", "-O1", [3, 4]),
        ("cc", "exec", "\nexec", [3, 4]),
    ] {
        lab.edit(file, from, to);
        assert_eq!(work(&lab).0, expected, "after {to:?} in {file}");
    }
}

#[test]
fn programs_that_differ_only_in_names_and_layout_share_their_runs() {
    let lab = logging_lab();
    let ann = lab.read("class/ann/a.c");
    lab.student("bob", &format!("// Bob's\n{ann}\nint count = 1;"))
        .student("cy", &format!("{ann}int a_much_longer_name = 1;"))
        .student(
            "dee",
            &format!("{}int count = 1;", ann.replace("\"ok", "\"no")),
        )
        .write("log", "");
    // With two threads, twins may run at once.
    let mut grading = lab.grading(&["--no-containment"]);
    Finished::of(grading.env("RAYON_NUM_THREADS", "1")).exits(0);
    let (with_twin, marks) = (lab.read("log").matches("run").count(), lab.marks("out"));
    let scores = ["ann", "bob", "cy", "dee"].map(|id| marks.score(id));
    assert_eq!(scores, [100.0, 100.0, 100.0, 0.0]);

    for gone in ["out", "class/cy"] {
        fs::remove_dir_all(lab.path(gone)).unwrap();
    }
    assert_eq!(work(&lab).0[1], with_twin);
}

#[test]
fn stored_runs_go_when_no_record_needs_them() {
    let lab = logging_lab();
    let stored = || tree(&lab.path("out/.labgrade/evidence-3")).len();
    work(&lab);
    let at_first = stored();
    lab.write("out/.labgrade/evidence-2/stale", "");
    for (file, from, to) in [
        ("class/bob/a.c", "bob", "Bob"),
        ("lab/rubric.toml", "-Wall", "-O1"),
        ("class/bob/a.c", "Bob", "Rob"),
    ] {
        lab.edit(file, from, to);
        work(&lab);
        assert_eq!(stored(), at_first, "after {to}");
    }
    assert!(!lab.path("out/.labgrade/evidence-2").exists());
    // Each still has the runs of the other case.
    lab.edit("lab/tests/two.in", "2", "3");
    assert_eq!(work(&lab).0[1], 2);
}

#[test]
fn a_damaged_entry_is_made_again() {
    let lab = logging_lab();
    let (_, marks) = work(&lab);
    let damages: [fn(&mut Vec<u8>); 3] = [
        Vec::clear,
        |bytes| bytes.truncate(bytes.len() / 2),
        |bytes| *bytes.last_mut().unwrap() ^= 1,
    ];
    for damage in damages {
        for entry in tree(&lab.path("out/.labgrade/evidence-3"))
            .iter()
            .filter(|path| path.is_file())
        {
            let mut bytes = fs::read(entry).unwrap();
            damage(&mut bytes);
            fs::write(entry, bytes).unwrap();
        }
        // While the records stand, nothing is asked of the store.
        fs::remove_dir_all(lab.path("out/.labgrade/records")).unwrap();
        let (done, again) = work(&lab);
        assert_eq!((done, &again), ([3, 4], &marks));
    }
}

#[test]
fn a_failure_of_the_compiler_is_no_mark_and_is_not_stored() {
    let lab = logging_lab();
    let fault = format!(
        "case \"$*\" in *./a.c*) [ -e '{}' ] && kill -9 $$;; esac\nexec",
        lab.path("fault").display()
    );
    lab.edit("cc", "exec", &fault).write("fault", "");
    Finished::of(&mut lab.grading(&["--no-containment"])).exits(1);
    assert_eq!(lab.marks("out").status("ann"), "not-graded");
    assert!(lab.marks("out").student("ann")["score"].is_null());

    fs::remove_file(lab.path("fault")).unwrap();
    assert_eq!(work(&lab).1.score("ann"), 100.0);
}

#[test]
fn two_runs_on_one_folder_do_the_work_once() {
    let lab = logging_lab();
    let start = || {
        Started(
            lab.grading(&["--no-containment"])
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .spawn()
                .unwrap(),
        )
    };
    for mut run in [start(), start()] {
        assert!(run.0.wait().unwrap().success());
    }
    assert_eq!(lab.read("log").matches("run").count(), 4);
    assert_eq!(lab.marks("out").score("bob"), 100.0);
}

#[test]
fn a_departed_students_reports_go_and_the_tas_files_stay() {
    let lab = Lab::new(User::Own, "");
    lab.case("one", "")
        .student("ann", PRINTS_OK)
        .student("bob", PRINTS_OK)
        .student("cy", PRINTS_OK);
    let own_files = [
        "out/notes.txt",
        "out/students/bob/chat.txt",
        "out/students/old/report.txt",
        "tmp/draft",
    ];
    for path in own_files {
        lab.write(path, "mine");
    }
    lab.grade(&[]);
    fs::remove_dir_all(lab.path("class/bob"))
        .and(fs::remove_dir_all(lab.path("class/cy")))
        .unwrap();
    lab.grade(&[]);

    for gone in [
        "students/bob/report.txt",
        "students/bob/report.html",
        "students/cy",
        "details/cy.html",
    ] {
        assert!(!lab.path("out").join(gone).exists(), "{gone}");
    }
    assert_eq!(own_files.map(|path| lab.read(path)), ["mine"; 4]);
}

#[test]
fn a_file_in_the_way_is_not_replaced() {
    let lab = Lab::new(User::Own, "");
    lab.case("one", "")
        .student("ann", PRINTS_OK)
        .write("out/grades.csv", "mine");
    for _ in 0..2 {
        Finished::of(&mut lab.grading(&[]))
            .exits(2)
            .says("grades.csv");
        assert_eq!(lab.read("out/grades.csv"), "mine");
    }
}
