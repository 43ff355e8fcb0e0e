//! What labgrade says and does where the machine falls short.

use crate::common::Finished;
use crate::lab::{GRADE, Lab, PRINTS_OK, User, users};

fn lab(user: User) -> Lab {
    let lab = Lab::new(user, "");
    lab.case("one", "").student("ann", PRINTS_OK);
    lab
}

#[test]
fn without_landlock_grading_needs_the_flag_and_the_results_record_each_level() {
    let lab = lab(User::Own);
    let grade = |version, flags| Finished::of(lab.grading(flags).env("LABGRADE_LANDLOCK", version));
    grade("0", &[])
        .exits(1)
        .says("Landlock is switched off")
        .says("--no-containment");
    assert!(!lab.path("out/results.json").exists());
    for (version, flags, level) in [
        ("0", &["--no-containment"][..], "limits-only"),
        ("1", &[], "landlock-1+seccomp"),
    ] {
        grade(version, flags).exits(0);
        assert!(
            lab.read("out/results.json")
                .contains(&format!("\"containment\": \"{level}\""))
        );
        assert_eq!(lab.marks("out").score("ann"), 100.0);
    }
}

#[test]
fn a_student_can_check_without_landlock() {
    let lab = lab(User::Own);
    lab.edit(
        "lab/rubric.toml",
        "dir = 'tests'",
        "dir = 'tests'\nhidden = false",
    );
    Finished::of(
        lab.command(&["check", "lab/rubric.toml", "class/ann/a.c"])
            .env("LABGRADE_LANDLOCK", "0"),
    )
    .exits(0);
}

#[test]
fn a_low_ulimit_of_the_tas_costs_no_student_a_mark() {
    let lab = lab(User::Own);
    let mut limited = lab.program("sh");
    limited
        .args(["-c", "ulimit -f 4096; exec \"$@\"", "sh"])
        .arg(lab.binary())
        .args(GRADE);
    Finished::of(&mut limited).exits(1).says("ulimit -f");
    assert_eq!(lab.grade(&[]).score("ann"), 100.0);
}

#[test]
fn doctor_names_each_gap_and_its_remedy() {
    for user in users() {
        let lab = lab(user);
        let doctor =
            |name, value| Finished::of(lab.program(lab.binary()).arg("doctor").env(name, value));
        doctor("LABGRADE_LANDLOCK", "1")
            .exits(0)
            .says("landlock-1+seccomp")
            .says("ok     sanitizers");
        doctor("LABGRADE_LANDLOCK", "0")
            .exits(1)
            .says("broken containment")
            .says("ok     compiler");
        doctor("PATH", "tmp")
            .exits(1)
            .says("broken compiler")
            .says("build-essential");
    }
}

#[test]
fn doctor_finds_a_compiler_without_sanitizers() {
    let lab = lab(User::Own);
    lab.script(
        "bin/gcc",
        "case \"$*\" in *-fsanitize*) echo 'ld: no libasan' >&2; exit 1;; esac\nexec cc \"$@\"",
    );
    let path = format!(
        "{}:{}",
        lab.path("bin").display(),
        std::env::var("PATH").unwrap()
    );
    Finished::of(lab.command(&["doctor"]).env("PATH", path))
        .exits(0)
        .says("gap    sanitizers")
        .says("libasan");
}
