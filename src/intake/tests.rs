//! Which files are chosen, and whose they are. `tests/lms` has whole downloads and bad archives.

use std::collections::BTreeSet;
use std::fs;

use itertools::Itertools;
use proptest::prelude::*;

use super::*;
use crate::error::Result;
use crate::fuzz::seeded;
use crate::model::AttemptRule;

/// Reads a folder of files. Each is `PATH`, a program unlike any other, or `PATH=CONTENTS`.
fn class(wanted: &str, files: &[&str], picks: &[(&str, &str)]) -> Result<Class> {
    let folder = tempfile::tempdir().unwrap();
    for (index, file) in files.iter().enumerate() {
        let program = format!("int main(void) {{ return {index}; }}");
        let (path, contents) = file.split_once('=').unwrap_or((file, &program));
        let path = folder.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }
    let by_student = picks.iter().map(|&(id, file)| {
        let files = file.split(',').map(String::from);
        (id.to_owned(), files.collect())
    });
    read(&Request {
        path: folder.path(),
        parts: &wanted.split(" | ").map(part).collect_vec(),
        picks: &Picks {
            by_student: by_student.collect(),
            ..Picks::default()
        },
        attempts: AttemptRule::Last,
        roster: None,
        teams: None,
        skip: &[],
    })
}

/// `NAME: FILE FILE`, or only the files.
fn part(wanted: &str) -> WantedPart {
    let (name, wanted) = wanted.split_once(": ").unwrap_or(("lab", wanted));
    WantedPart {
        name: name.to_owned(),
        wanted: wanted.split(' ').map(String::from).collect(),
        provided: vec!["given.h".to_owned()],
        ..Default::default()
    }
}

/// `ann: risk.c<ann/lab/risk.c` for each student: what the compiler sees, and where it came from.
fn outcome(wanted: &str, files: &[&str], picks: &[(&str, &str)]) -> String {
    let class = class(wanted, files, picks).unwrap();
    let mut students = class.submissions.iter().map(|submission| {
        let works: Vec<_> = submission.works.iter().map(describe).collect();
        format!("{}: {}", submission.id, works.join(" | "))
    });
    students.join("; ")
}

fn describe(work: &HandedInWork) -> String {
    let files = work.sources().into_iter().flat_map(|sources| &sources.0);
    let files = files
        .map(|file| format!("{}<{}", file.name, file.path))
        .join(" ");
    match work {
        HandedInWork::Found(_) => files,
        HandedInWork::Misnamed(_) => format!("misnamed {files}"),
        HandedInWork::Undecided(_) => "undecided".to_owned(),
        HandedInWork::Missing | HandedInWork::Absent => "missing".to_owned(),
    }
}

#[test]
fn a_named_file_is_found_misnamed_missing_or_left_to_the_ta() {
    for (files, expected) in [
        (
            &["ann/lab 2/risk.c", "ann/test.c", "ann/.git/risk.c"][..],
            "ann: risk.c<ann/lab 2/risk.c",
        ),
        (
            &["ann/risk.c=x", "ann/copy/risk.c=x"],
            "ann: risk.c<ann/risk.c",
        ),
        (&["ann/risk.c", "ann/b/risk.c"], "ann: undecided"),
        (&["ann/old/risk.c", "ann/new/risk.c"], "ann: undecided"),
        (
            &["ann/risk.c", "ann/dice.h=", "ann/given.h="],
            "ann: dice.h<ann/dice.h risk.c<ann/risk.c",
        ),
        (
            &["ann/Risk.c", "ann/test.c"],
            "ann: misnamed risk.c<ann/Risk.c",
        ),
        (
            &["ann/risk.c.txt", "ann/notes.txt=the main idea"],
            "ann: misnamed risk.c<ann/risk.c.txt",
        ),
        (&["ann/a.c", "ann/b.c"], "ann: missing"),
        (&["ann/risk.pdf"], "ann: missing"),
    ] {
        assert_eq!(outcome("risk.c", files, &[]), expected);
    }
}

#[test]
fn a_pattern_takes_one_program() {
    for (files, expected) in [
        (
            &["ann/m.c", "ann/-o.c=int x;"][..],
            "ann: -o.c<ann/-o.c m.c<ann/m.c",
        ),
        (&["ann/a.c", "ann/b.c"], "ann: undecided"),
        (
            &[
                "ann/m.c",
                "ann/junk/x.c=int x;",
                "ann/build/CMakeFiles/id.c",
            ],
            "ann: m.c<ann/m.c",
        ),
        (&["ann/main.cpp"], "ann: misnamed main.c<ann/main.cpp"),
        (
            &[
                "ann/src/m.c=#include \"../inc/l.h\"\nmain(){}",
                "ann/inc/l.h=",
                "ann/lib/l.c=#include \"l.h\"",
            ],
            "ann: inc/l.h<ann/inc/l.h lib/l.c<ann/lib/l.c lib/l.h<ann/inc/l.h src/m.c<ann/src/m.c",
        ),
    ] {
        assert_eq!(outcome("*.c", files, &[]), expected);
    }
    assert_eq!(outcome("m.c l.c", &["ann/m.c"], &[]), "ann: missing");
}

#[test]
fn a_pick_settles_a_choice_or_accepts_a_name() {
    let two = ["ann/risk.c", "ann/b/risk.c", "ann/v2.c"];
    assert_eq!(
        outcome("risk.c", &two, &[("ann", "b/risk.c")]),
        "ann: risk.c<ann/b/risk.c"
    );
    assert_eq!(
        outcome("risk.c", &two, &[("ann", "risk.c")]),
        "ann: risk.c<ann/risk.c"
    );
    assert_eq!(
        outcome("risk.c", &two, &[("ann", "v2.c")]),
        "ann: risk.c<ann/v2.c"
    );
    let mains = ["ann/a.c", "ann/b.c", "ann/l.c=int x;"];
    assert_eq!(
        outcome("*.c", &mains, &[("ann", "b.c")]),
        "ann: b.c<ann/b.c l.c<ann/l.c"
    );
    let unfit = class("risk.c", &two, &[("ann", "isk.c")]).unwrap();
    assert!(
        unfit.submissions[0].attention[0]
            .text
            .contains("An override picks `isk.c`")
    );
}

#[test]
fn students_are_found_below_wrapping_folders_and_in_flat_files() {
    for (files, expected) in [
        (
            &["x/y/a/r.c", "x/y/b/r.c", "x/list.csv"][..],
            "a: r.c<x/y/a/r.c; b: r.c<x/y/b/r.c",
        ),
        (
            &["x/a.c", "x/b.c", "x/c.c", "x/d.c", "x/e.c", "x/r.c"],
            "a: r.c<x/a.c; b: r.c<x/b.c; c: r.c<x/c.c; d: r.c<x/d.c; e: r.c<x/e.c",
        ),
        (&["submissions/a/r.c"], "a: r.c<submissions/a/r.c"),
        (
            &["a.c", "b_c_r.c", "r.c", "x.h", ".DS_Store"],
            "a: r.c<a.c; b_c: r.c<b_c_r.c",
        ),
        (
            &["w/a_b_1_5_r.c", "w/a_b_1_9_r-1.c", "w/c_2_text.html"],
            "1: r.c<w/a_b_1_9_r-1.c; 2: missing",
        ),
        (
            &["a_2025_1_r.c", "b_2025_1_r.c"],
            "a_2025_1: r.c<a_2025_1_r.c; b_2025_1: r.c<b_2025_1_r.c",
        ),
        (
            &["anon_x7Qp2_5_r.c", "zed/r.c"],
            "x7Qp2: r.c<anon_x7Qp2_5_r.c; zed: r.c<zed/r.c",
        ),
        (
            &[". A_8_assignsubmission_file_r.c"],
            "8: r.c<. A_8_assignsubmission_file_r.c",
        ),
        (
            &[
                "L_1_a_b_attempt_2025-03-02-21-14-05_r.c",
                "L_1_c_attempt_2025-03-02-21-14-05_x.pdf",
            ],
            "a_b: r.c<L_1_a_b_attempt_2025-03-02-21-14-05_r.c; c: missing",
        ),
    ] {
        assert_eq!(outcome("r.c", files, &[]), expected);
    }
}

#[test]
fn ids_that_look_alike_stay_apart_with_a_warning() {
    let class = class("r.c", &["Ann.c", "ann/r.c", "é.c", "e\u{301}/r.c"], &[]).unwrap();
    assert_eq!((class.submissions.len(), class.warnings.len()), (4, 2));
}

#[test]
fn a_lab_may_ask_for_cpp_or_a_makefile() {
    for (wanted, files, expected) in [
        ("*.cpp", &["ann/m.cc"][..], "ann: misnamed m.cpp<ann/m.cc"),
        (
            "m.cpp",
            &["ann/m.cpp", "ann/l.hh="],
            "ann: l.hh<ann/l.hh m.cpp<ann/m.cpp",
        ),
        ("m.c Makefile", &["ann/m.c", "ann/spare.c"], "ann: missing"),
        (
            "m.c Makefile",
            &["a_1_5_m.c", "a_1_6_Makefile-1=all:"],
            "1: Makefile<a_1_6_Makefile-1 m.c<a_1_5_m.c",
        ),
    ] {
        assert_eq!(outcome(wanted, files, &[]), expected);
    }
}

#[test]
fn a_file_that_canvas_renamed_has_the_name_that_the_lab_asks_for() {
    for (wanted, file, expected) in [
        ("r.c", "a_1_5_r-1-1.c", "1: r.c<a_1_5_r-1-1.c"),
        ("r.c", "a_1_5_r-12.c", "1: r.c<a_1_5_r-12.c"),
        ("r-1.c", "a_1_5_r-1-2.c", "1: r-1.c<a_1_5_r-1-2.c"),
        ("r-*.c", "a_1_5_r-1-2.c", "1: r-1.c<a_1_5_r-1-2.c"),
    ] {
        assert_eq!(outcome(wanted, &[file], &[]), expected);
    }
}

#[test]
fn a_part_never_takes_another_parts_file() {
    for (files, expected) in [
        (&["s/a.c", "s/b.c"][..], "s: a.c<s/a.c | b.c<s/b.c"),
        (&["s/a.c"], "s: a.c<s/a.c | missing"),
        (&["s/a.c", "s/x.c"], "s: a.c<s/a.c | misnamed b.c<s/x.c"),
        (&["s/x.c"], "s: missing | missing"),
        (&["s/B.c"], "s: missing | misnamed b.c<s/B.c"),
        (&["s/one/a.c", "s/one/x.c"], "s: a.c<s/one/a.c | missing"),
        (
            &["s/one/a.c", "s/one/b.c"],
            "s: a.c<s/one/a.c | b.c<s/one/b.c",
        ),
        (&["s/a.c", "s/old/a.c", "s/b.c"], "s: undecided | b.c<s/b.c"),
        (&["s/a.c", "s/two.zip=damaged"], "s: a.c<s/a.c | undecided"),
        (&["s_a.c", "s_b.c"], "s: a.c<s_a.c | b.c<s_b.c"),
    ] {
        assert_eq!(outcome("one: a.c | two: b.c", files, &[]), expected);
    }
}

#[test]
fn folders_tell_apart_parts_that_ask_for_one_name() {
    let parts = "ex1: m.c | ex2: m.c";
    for (files, expected) in [
        (
            &["s/Ex 1/m.c", "s/ex2/m.c"][..],
            "s: m.c<s/Ex 1/m.c | m.c<s/ex2/m.c",
        ),
        (&["s/ex2/m.c"], "s: missing | m.c<s/ex2/m.c"),
        (&["s/m.c", "s/ex2/m.c"], "s: m.c<s/m.c | m.c<s/ex2/m.c"),
        (&["s/a/m.c", "s/old/m.c"], "s: undecided | undecided"),
        (
            &["s/ex1/l.h=", "s/ex2/m.c=#include \"../ex1/l.h\""],
            "s: missing | ex1/l.h<s/ex1/l.h ex2/m.c<s/ex2/m.c",
        ),
    ] {
        assert_eq!(outcome(parts, files, &[]), expected);
    }
    let picks = [("s", "ex1: a/m.c,ex2: b/m.c")];
    assert_eq!(
        outcome(parts, &["s/a/m.c", "s/b/m.c"], &picks),
        "s: m.c<s/a/m.c | m.c<s/b/m.c"
    );
    assert_eq!(
        outcome(
            "ex1: *.c | ex2: *.c",
            &["s/ex1.c", "s/ex2/x.c", "s/test.c"],
            &[]
        ),
        "s: ex1.c<s/ex1.c | x.c<s/ex2/x.c"
    );
}

const OWNER: &str = "(a/|b/|n_1_[2-4]_|N_7_assignsubmission_file/)";
const FILE: &str = r#"(x/)?(r|r-1|R|m)\.(c|h|pdf)(=|=#include "\.\./r\.h")?"#;
const LABS: &[&str] = &[
    "r.c",
    "*.c",
    "r.c m.c *.h",
    "x: r.c | y: m.c",
    "x: *.c | y: r.c",
];

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn every_file_is_graded_or_listed(
        paths in prop::collection::btree_set((OWNER, FILE), 1..7),
        wanted in prop::sample::select(LABS),
    ) {
        let paths: Vec<_> = paths.iter().map(|(owner, file)| format!("{owner}{file}")).collect();
        let files: Vec<_> = paths.iter().map(|it| &**it).filter(|it| !it.contains("_x/")).collect();
        prop_assume!(!files.is_empty());
        let class = class(wanted, &files, &[]).unwrap();
        let works = class.submissions.iter().flat_map(|submission| &submission.works);
        let sources = works.filter_map(HandedInWork::sources);
        let graded: BTreeSet<_> = sources.flat_map(Sources::paths).collect();
        for path in files.iter().map(|file| file.split('=').next().unwrap()) {
            let is_listed = class.record.ignored.iter().any(|entry| entry.path == path);
            prop_assert_ne!(graded.contains(path), is_listed, "{}", path);
        }
    }
}
