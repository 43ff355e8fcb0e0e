//! The autograder zip, unpacked and run under a temporary root as Gradescope would.
#![cfg(all(target_os = "linux", target_arch = "x86_64"))]

use std::fs;
use std::process::Command;

use serde_json::Value;

use crate::common::{Desk, Finished, LABGRADE, repo};
use crate::{HALF, RIGHT};

/// A root with the autograder in it, and gcc 11 as its `gcc` where that is installed.
struct Root(Desk);

impl Root {
    fn new(desk: &Desk, rubric: &str, more: &[&str]) -> Self {
        // On a newer system than Gradescope's the grader under test would rightly be refused, so a
        // static stand-in is packed, and swapped for it below.
        build(desk, "int main(void) { return 0; }", "-static");
        desk.run(
            &[
                &[
                    "gradescope",
                    rubric,
                    "--out",
                    "auto.zip",
                    "--binary",
                    "built",
                ],
                more,
            ]
            .concat(),
        )
        .exits(0);
        let root = Desk::new();
        let mut zip = zip::ZipArchive::new(fs::File::open(desk.path("auto.zip")).unwrap()).unwrap();
        zip.extract(root.path("source")).unwrap();
        fs::remove_file(root.path("source/labgrade")).unwrap();
        std::os::unix::fs::symlink(LABGRADE, root.path("source/labgrade")).unwrap();
        fs::rename(
            root.path("source/run_autograder"),
            root.path("run_autograder"),
        )
        .unwrap();
        fs::create_dir(root.path("bin")).unwrap();
        if fs::exists("/usr/bin/gcc-11").unwrap() {
            std::os::unix::fs::symlink("/usr/bin/gcc-11", root.path("bin/gcc")).unwrap();
        }
        let root = Self(root);
        Finished::of(&mut root.command("source/setup.sh"))
            .exits(0)
            .says("labgrade");
        root
    }

    fn command(&self, script: &str) -> Command {
        let mut command = Command::new(self.0.path(script));
        command.env(
            "PATH",
            format!(
                "{}:{}",
                self.0.path("bin").display(),
                std::env::var("PATH").unwrap()
            ),
        );
        command
    }

    fn submit(&self, name: &str, source: &str, env: &[(&str, &str)], status: i32) -> Value {
        fs::remove_dir_all(self.0.path("submission")).ok();
        self.0.write(&format!("submission/{name}"), source);
        Finished::of(self.command("run_autograder").envs(env.iter().copied())).exits(status);
        serde_json::from_str(&self.0.read("results/results.json")).unwrap()
    }
}

fn build(desk: &Desk, source: &str, flags: &str) {
    let mut gcc = Command::new("gcc");
    gcc.current_dir(desk.write("built.c", source).root())
        .args(["built.c", "-o", "built"])
        .args(flags.split(' '));
    Finished::of(&mut gcc).exits(0);
}

/// All that a student can see before marks are published.
fn visible(results: &Value) -> String {
    let tests = results["tests"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|test| test["visibility"] == "visible");
    [&results["output"]]
        .into_iter()
        .chain(tests)
        .map(Value::to_string)
        .collect()
}

/// A lab with a public and a hidden case, whose reference lies outside its folder.
fn desk() -> Desk {
    let desk = Desk::new();
    let rubric = "name = \"twice\"\nfile = \"twice.c\"\npoints = 5\nreference = \"../staff/right.c\"\n\
        [[cases]]\nname = \"open\"\ndir = \"open\"\nhidden = false\n\
        [[cases]]\nname = \"closed\"\ndir = \"closed\"\nhidden = true\n";
    desk.write("lab/it's.toml", rubric)
        .write("staff/right.c", RIGHT)
        .write("lab/class/ann/twice.c", HALF);
    desk.write("lab/open/one.in", "1\n")
        .write("lab/closed/secret.in", "43210\n");
    desk
}

#[test]
fn hidden_cases_count_and_stay_hidden() {
    let root = Root::new(&desk(), "lab/it's.toml", &[]);
    assert!(
        !root.0.path("source/lab/_/class").exists() && root.0.path("source/lab/_/open").exists()
    );
    let right = root.submit("lab/twice.c", RIGHT, &[], 0);
    assert_eq!(
        (&right["score"], &right["output_format"]),
        (&5.into(), &"text".into())
    );

    let half = root.submit("twice.c", HALF, &[], 0);
    assert_eq!(half["score"], 2.5);
    assert_eq!(
        ["name", "status", "visibility"].map(|key| half["tests"][1][key].clone()),
        ["secret", "failed", "hidden"]
    );
    assert!(
        half.to_string().contains("86420"),
        "staff see the hidden case"
    );
    assert!(
        !["secret", "43210", "86420"]
            .iter()
            .any(|secret| visible(&half).contains(secret))
    );

    let broken = root.submit("twice.c", "int main(void) { return x; }", &[], 0);
    assert!(broken["score"] == 0 && visible(&broken).contains("undeclared"));
    assert!(visible(&root.submit("Twice.c", RIGHT, &[], 0)).contains("Twice.c"));
}

#[test]
fn a_finding_is_shown_at_once_unless_only_hidden_cases_show_it() {
    let desk = desk();
    desk.edit(
        "lab/it's.toml",
        "points = 5",
        "points = 5\nbuild.forbid = ['puts']",
    );
    let root = Root::new(&desk, "lab/it's.toml", &[]);
    assert!(visible(&root.submit("twice.c", HALF, &[], 0)).contains("forbidden-function"));

    let wrong_then_aborts = "#include <stdio.h>\n#include <stdlib.h>\n\
        int main(void) { int n; if (scanf(\"%d\", &n) && n > 1) abort(); printf(\"7\\n\"); }";
    let results = root.submit("twice.c", wrong_then_aborts, &[], 0);
    assert!(results.to_string().contains("crash") && !visible(&results).contains("crash"));
}

#[test]
fn a_lab_with_no_hidden_case_hides_nothing_and_so_shows_its_total() {
    let desk = desk();
    desk.edit("lab/it's.toml", "hidden = true", "hidden = false");
    let results = Root::new(&desk, "lab/it's.toml", &[]).submit("twice.c", HALF, &[], 0);
    let tests = results["tests"].as_array().unwrap().iter();
    let visibilities = Vec::from_iter(tests.map(|test| &test["visibility"]));
    assert_eq!(visibilities, ["visible"; 2]);
    assert_eq!(results["score"], 2.5);
}

#[test]
fn the_built_in_lab_is_packed_with_generated_tests() {
    let root = Root::new(&Desk::new(), "risk", &[]);
    assert!(root.0.path("source/tests").is_dir());
    let source = fs::read_to_string(repo("submissions/risk/ada/risk.c")).unwrap();
    assert_eq!(root.submit("risk.c", &source, &[], 0)["score"], 100);
}

#[test]
fn without_landlock_there_is_no_mark_unless_the_ta_allowed_it() {
    let (desk, no_landlock) = (desk(), [("LABGRADE_LANDLOCK", "0")]);
    let refused = Root::new(&desk, "lab/it's.toml", &[]).submit("twice.c", RIGHT, &no_landlock, 1);
    assert!(!refused.to_string().contains("score\""), "{refused}");
    // Without an overall score, Gradescope takes no test that lacks one.
    assert_eq!(refused["tests"], serde_json::json!([]));
    assert!(
        visible(&refused).contains("not a zero")
            && refused.to_string().contains("--no-containment")
    );

    let allowed = Root::new(&desk, "lab/it's.toml", &["--no-containment"]).submit(
        "twice.c",
        RIGHT,
        &no_landlock,
        0,
    );
    assert!(allowed["score"] == 5 && allowed.to_string().contains("limits only"));
}

#[test]
fn a_grader_that_would_not_start_there_is_refused() {
    let desk = desk();
    desk.write("versions", "GLIBC_2.39 { global: newer; };")
        .write("library.c", "void newer(void) {}");
    let library = "-shared -Wl,--version-script=versions library.c -o libnewer.so";
    Finished::of(
        Command::new("gcc")
            .args(library.split(' '))
            .current_dir(desk.root()),
    )
    .exits(0);
    build(
        &desk,
        "void newer(void); int main(void) { newer(); }",
        "-L. -lnewer",
    );
    for (binary, obstacle) in [
        ("built", "needs glibc 2.39"),
        ("built.c", "not a program for x86-64 Linux"),
    ] {
        desk.run(&[
            "gradescope",
            "risk",
            "--out",
            "auto.zip",
            "--binary",
            binary,
        ])
        .exits(2)
        .says(obstacle);
    }
    assert!(!desk.path("auto.zip").exists());
}
