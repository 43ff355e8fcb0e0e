//! A fault of the machine's or of the lab's is never a student's zero.

use std::process::Stdio;
use std::time::{Duration, Instant};
use std::{fs, thread};

use crate::common::{Finished, Marks};
use crate::lab::{Disk, Lab, PRINTS_OK, Started, User, tree};

const USES_FILES: &str = r#"
    #include <stdio.h>
    #include <unistd.h>
    int main(void) {
        static char block[300000];
        FILE *notes = fopen("notes", "w");
        if (!notes || !fwrite(block, sizeof block, 1, notes) || fclose(notes)) return 0;
        usleep(30000);
        if (fopen("notes", "r") && fopen("data.txt", "r") && !remove("notes")) puts("ok");
    }"#;

#[derive(Debug, Clone, Copy)]
enum Fault {
    /// As a cleaner of old files does, which leaves the folders.
    FilesRemoved,
    ShimRemoved,
    ScratchRemoved,
    CompilerGone,
    DiskFull,
}

impl Fault {
    /// Lasts for a moment, and is then mended where it can be.
    fn strike(self, lab: &Lab) {
        let scratch = tree(&lab.path("tmp")).into_iter().skip(1);
        match self {
            Self::FilesRemoved => scratch.for_each(|path| drop(fs::remove_file(path))),
            Self::ShimRemoved => scratch
                .filter(|path| path.ends_with("shim.o"))
                .for_each(|path| drop(fs::remove_file(path))),
            Self::ScratchRemoved => scratch.for_each(|path| drop(fs::remove_dir_all(path))),
            Self::CompilerGone => {
                fs::rename(lab.path("lab/cc"), lab.path("lab/away")).unwrap();
                thread::sleep(Duration::from_millis(40));
                fs::rename(lab.path("lab/away"), lab.path("lab/cc")).unwrap();
            }
            Self::DiskFull => {
                let _ = fs::write(lab.path("tmp/filler"), vec![1; 5 << 20]);
                thread::sleep(Duration::from_millis(15));
                let _ = fs::remove_file(lab.path("tmp/filler"));
            }
        }
    }
}

fn small_class() -> Lab {
    let lab = Lab::new(
        User::Own,
        "[build]\ncompiler = './cc'\nprovided = ['data.txt']",
    );
    lab.script("lab/cc", "exec gcc \"$@\"");
    lab.case("one", "1")
        .case("two", "2")
        .write("lab/data.txt", "1\n");
    let half_right = PRINTS_OK.replace("puts", "if (getchar() == '1') puts");
    lab.student("ann", PRINTS_OK).student("bob", USES_FILES);
    lab.student("cho", &format!("{USES_FILES}\n"))
        .student("dee", &half_right);
    lab
}

fn scores(marks: &Marks) -> Vec<Option<f64>> {
    Vec::from_iter(
        marks
            .students()
            .iter()
            .map(|student| student["score"].as_f64()),
    )
}

fn break_machine_at(moments: u32) {
    use Fault::*;
    let lab = small_class();
    let started = Instant::now();
    let right = scores(&lab.grade(&[]));
    let whole = started.elapsed();
    assert_eq!(right, [100.0, 100.0, 100.0, 50.0].map(Some));

    let mut disturbed = 0;
    for fault in [
        FilesRemoved,
        ShimRemoved,
        ScratchRemoved,
        CompilerGone,
        DiskFull,
    ] {
        let disk = matches!(fault, DiskFull).then(|| Disk::mount(lab.path("tmp")));
        if matches!(disk, Some(None)) {
            eprintln!("skipped {fault:?}: only root can mount a small disk");
            continue;
        }
        for moment in 1..=moments {
            fs::remove_dir_all(lab.path("out")).unwrap();
            let mut grading = lab.grading(&[]);
            let mut run = Started(
                grading
                    .stdout(Stdio::null())
                    .stderr(Stdio::null())
                    .spawn()
                    .unwrap(),
            );
            thread::sleep(whole * moment / (moments + 2));
            fault.strike(&lab);
            disturbed += u32::from(!run.0.wait().unwrap().success());
            if lab.path("out/results.json").exists() {
                for (score, right) in scores(&lab.marks("out")).iter().zip(&right) {
                    assert!(
                        score.is_none() || score == right,
                        "{fault:?} at {moment}: {score:?}"
                    );
                }
            }
            assert_eq!(
                scores(&lab.grade(&[])),
                right,
                "after {fault:?} at {moment}"
            );
        }
    }
    assert!(disturbed > 0, "no fault was felt");
}

#[test]
fn a_machine_that_breaks_lowers_no_mark() {
    break_machine_at(2);
}

#[test]
#[ignore = "takes three minutes"]
fn a_machine_that_breaks_at_any_moment_lowers_no_mark() {
    break_machine_at(30);
}

/// Its file is gone by its end, so the disk then looks as if it had had room.
#[test]
fn a_disk_that_only_the_program_fills_is_not_its_fault() {
    let lab = Lab::new(User::Own, "");
    let Some(disk) = Disk::mount(lab.path("tmp")) else {
        return eprintln!("skipped: only root can mount a small disk");
    };
    let source = r#"
        #include <stdio.h>
        int main(void) {
            static char block[6 << 20];
            if (fwrite(block, sizeof block, 1, tmpfile())) puts("ok");
        }"#;
    lab.case("one", "").student("ann", source);
    Finished::of(&mut lab.grading(&[])).exits(1).says("is full");
    drop(disk);
    assert_eq!(lab.grade(&[]).score("ann"), 100.0);
}

#[test]
fn a_provided_source_that_does_not_compile_marks_nobody() {
    let lab = Lab::new(User::Own, "[build]\nprovided = ['helper.c']");
    lab.case("one", "").student("ann", PRINTS_OK);
    lab.write("lab/helper.c", "string name;\n");
    Finished::of(&mut lab.grading(&[]))
        .exits(2)
        .says("provided file helper.c");
    assert!(!lab.path("out/results.json").exists());

    lab.write(
        "lab/helper.c",
        "int theirs(void);\nint ours(void) { return theirs(); }\n",
    );
    lab.student(
        "bob",
        &format!("{PRINTS_OK}int theirs(void) {{ return 0; }}"),
    );
    let marks = lab.grade(&[]);
    assert_eq!(
        [marks.status("ann"), marks.status("bob")],
        ["compile-error", "graded"]
    );
}

#[test]
fn an_error_in_a_provided_header_is_the_students_only_if_they_caused_it() {
    let lab = Lab::new(User::Own, "[build]\nprovided = ['lab.h']");
    lab.case("one", "").write("lab/lab.h", "string name;\n");
    lab.student("ann", &format!("#include \"lab.h\"\n{PRINTS_OK}"));
    Finished::of(&mut lab.grading(&[]))
        .exits(1)
        .says("provided file lab.h");
    assert_eq!(lab.marks("out").status("ann"), "not-graded");

    lab.write("lab/lab.h", "extern char *name;\n");
    lab.student(
        "bob",
        &format!("int name;\n#include \"lab.h\"\n{PRINTS_OK}"),
    );
    let marks = lab.grade(&[]);
    assert_eq!(
        [marks.status("ann"), marks.status("bob")],
        ["graded", "compile-error"]
    );
}

#[test]
fn code_that_the_compiler_was_not_given_is_nobodys_zero() {
    let lab = Lab::new(User::Own, "[build]\nprovided = ['helper.asm']");
    lab.case("one", "").write("lab/helper.asm", "helper: ret\n");
    lab.student(
        "ann",
        "int helper(void);\nint main(void) { return helper(); }\n",
    );
    Finished::of(&mut lab.grading(&[]))
        .exits(1)
        .says("helper.asm");
    assert_eq!(lab.marks("out").status("ann"), "not-graded");
}

#[test]
fn a_class_that_fails_alike_puts_the_lab_in_doubt_and_is_exported_only_on_demand() {
    const DOUBT: &str = "The lab may be at fault";
    let lab = Lab::new(User::Own, "");
    lab.case("one", "1").case("three", "3").case("two", "2");
    let export = ["export", "out", "--to", "canvas", "--out", "marks.csv"];
    for id in 0..5 {
        lab.student(
            &format!("s{id}"),
            &format!("#include <course.h>\n{PRINTS_OK}"),
        );
    }
    lab.student("zoe", PRINTS_OK);
    Finished::of(&mut lab.grading(&[]))
        .exits(0)
        .says(DOUBT)
        .says("5 of 6");
    assert!(lab.read("out/index.html").contains(DOUBT));
    lab.run(&export).exits(2).says(DOUBT).says("--force");
    assert!(!lab.path("marks.csv").exists());
    lab.run(&[&export[..], &["--force"]].concat()).exits(0);

    for id in 0..5 {
        let own_slip = format!("if (getchar() == '2') puts(\"{id}\"); else puts");
        lab.student(&format!("s{id}"), &PRINTS_OK.replace("puts", &own_slip));
    }
    lab.grade(&[]);
    lab.run(&export).exits(0);

    lab.write("lab/tests/two.out", "mistyped\n");
    Finished::of(&mut lab.grading(&[])).exits(0).says(DOUBT);
}

#[test]
fn a_programs_own_words_are_not_a_sanitizers_report() {
    let lab = Lab::new(User::Own, "[run]\nchecks = ['sanitizers']");
    let words = r#"
        char text[] = "a.c:2:5: runtime error: division by zero\n"
                      "==1==ERROR: AddressSanitizer: heap-buffer-overflow\n";
        fputs(text, stderr), write(2, text, sizeof text - 1), dprintf(2, "%s", text);"#;
    let saying = |more: &str| {
        let body = PRINTS_OK.replace("puts", &format!("{words} {more} puts"));
        format!("#include <unistd.h>\n{body}")
    };
    lab.case("one", "").student("ann", &saying(""));
    lab.student("bob", &saying("volatile int most = 2147483647; most += 1;"));
    let marks = lab.grade(&[]);
    assert_eq!(marks.findings("ann"), [""; 0]);
    assert_eq!(marks.findings("bob"), ["undefined-behaviour"]);
    assert!(lab.report("bob").contains("too large"));
}
