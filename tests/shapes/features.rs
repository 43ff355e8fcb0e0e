//! Each cell of the table gives the right mark. Only in C++ and games may it be a refusal.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::common::{Desk, Finished, Marks};
use crate::for_every_shape;
use crate::shape::{Keys, RIGHT, Shape};

const LAST_LINE: &str = "    return best;";

fn with_statement(statement: &str) -> String {
    RIGHT.replace(LAST_LINE, &format!("    {statement}\n{LAST_LINE}"))
}

/// Grades a right program and a faulty one. `None` if the rubric is refused at `key`.
fn grade(shape: Shape, keys: Keys, key: &str, faulty: &str) -> Option<(Desk, Marks)> {
    let desk = shape.lab(keys, RIGHT);
    shape.hand_in(&desk, "right", RIGHT);
    shape.hand_in(&desk, "faulty", faulty);
    let run = desk.run(&["grade", "lab", "class", "--out", "out"]);
    if shape.may_refuse() && run.status == Some(2) {
        run.says("rubric.toml:").says(key);
        return None;
    }
    run.exits(0);
    let marks = desk.marks("out");
    assert_eq!(marks.score("right"), 10.0, "{}", desk.report("right"));
    Some((desk, marks))
}

/// The faulty statement costs 2, and its report names its line.
fn costs_two(shape: Shape, keys: Keys, key: &str, statement: &str, finding: &str) {
    if let Some((desk, marks)) = grade(shape, keys, key, &with_statement(statement)) {
        let report = desk.report("faulty");
        assert_eq!(marks.findings("faulty"), [finding], "{report}");
        assert_eq!(marks.score("faulty"), 8.0, "{report}");
        assert!(report.contains(&format!("{}:8", shape.file())), "{report}");
    }
}

fn leaks(shape: Shape) {
    let keys = Keys {
        run: "checks = ['leaks']",
        tables: "[findings.memory-leak]\ndeduct = 2",
        ..Keys::default()
    };
    let statement = "if (!malloc(64)) return 0;";
    costs_two(shape, keys, "leaks", statement, "memory-leak");
}

fn sanitizers(shape: Shape) {
    let keys = Keys {
        run: "checks = ['sanitizers']",
        tables: "[findings.memory-error]\ndeduct = 2",
        ..Keys::default()
    };
    let statement = "{ volatile char *copy = (char *)malloc(count); copy[count] = 0; }";
    costs_two(shape, keys, "sanitizers", statement, "memory-error");
}

fn uninitialised(shape: Shape) {
    let keys = Keys {
        run: "checks = ['uninitialised']",
        ..Keys::default()
    };
    let faulty = with_statement("{ volatile int unset; best += unset; }");
    if let Some((_, marks)) = grade(shape, keys, "uninitialised", &faulty) {
        assert_eq!(marks.findings("faulty")[0], "uninitialised-memory");
    }
}

fn forbid(shape: Shape) {
    let keys = Keys {
        build: "forbid = ['labs']",
        tables: "[findings.forbidden-function]\ndeduct = 2",
        ..Keys::default()
    };
    let statement = "best += (int)labs(0L * count);";
    costs_two(shape, keys, "forbid", statement, "forbidden-function");
}

fn allow(shape: Shape) {
    let keys = Keys {
        build: "allow = ['scanf', 'printf']",
        tables: "[findings.forbidden-function]\ndeduct = 2",
        ..Keys::default()
    };
    // The example player needs more of the library.
    if shape != Shape::Game {
        costs_two(
            shape,
            keys,
            "allow",
            "best += (int)labs(0L * count);",
            "forbidden-function",
        );
    }
}

fn races(shape: Shape) {
    let keys = Keys {
        run: "processes = 4\nchecks = ['races']",
        tables: "[findings.data-race]\ndeduct = 2",
        ..Keys::default()
    };
    let worker =
        "static int shared; static void *work(void *none) { shared++; return none; } int largest";
    let statement = "{ pthread_t one; pthread_create(&one, 0, work, 0); usleep(30000); shared++; pthread_join(one, 0); }";
    let faulty = "#include <pthread.h>\n#include <unistd.h>\n".to_owned()
        + &with_statement(statement).replace("int largest", worker);
    if let Some((desk, marks)) = grade(shape, keys, "races", &faulty) {
        assert_eq!(
            marks.findings("faulty"),
            ["data-race"],
            "{}",
            desk.report("faulty")
        );
        assert_eq!(marks.score("faulty"), 8.0);
    }
}

fn rules(shape: Shape) {
    let keys = Keys {
        tables: "[[rule]]\nname = 'no-goto'\nin = 'largest'\nforbid = ['goto']\ndeduct = 2",
        ..Keys::default()
    };
    costs_two(shape, keys, "no-goto", "goto end; end:", "no-goto");
}

fn line_at_fault(shape: Shape) {
    let keys = Keys {
        top: "hints = 'line'",
        ..Keys::default()
    };
    // A pointer that may be written to stands beside the one that may not.
    let faulty = with_statement("{ int copy[1], *to = copy; to[0] = best; best = to[0]; }");
    let faulty = faulty.replace("] > best", "] < best");
    if let Some((desk, marks)) = grade(shape, keys, "hints", &faulty) {
        let fault = &marks.student("faulty")["faults"][0];
        assert_eq!(fault["line"], 7, "{}", desk.report("faulty"));
        assert_eq!(fault["file"], shape.file());
    }
}

fn floor(shape: Shape) {
    let keys = Keys {
        tables: "[findings.one-change-away]\nfloor = 7",
        ..Keys::default()
    };
    let faulty = RIGHT.replace("] > best", "] < best");
    if let Some((_, marks)) = grade(shape, keys, "floor", &faulty) {
        let other_part = if shape == Shape::Parts { 1.0 } else { 0.0 };
        assert_eq!(marks.score("faulty"), 7.0 + other_part);
    }
}

fn strength(shape: Shape) {
    let verified = shape.lab(Keys::default(), RIGHT).run(&["verify", "lab"]);
    verified.exits(0).says(match shape {
        Shape::Game => "the weakest reference player",
        Shape::Cpp => "strength was not measured",
        _ => "wrong programs made by editing the reference",
    });
}

fn check(shape: Shape) {
    let desk = shape.lab(Keys::default(), RIGHT);
    let home = if shape == Shape::Parts {
        "lab/work"
    } else {
        "lab"
    };
    for secret in ["solution", "closed"] {
        std::fs::remove_dir_all(desk.path(&format!("{home}/{secret}"))).unwrap();
    }
    std::fs::remove_file(desk.path(&format!("{home}/closed.c"))).unwrap();
    shape.hand_in(&desk, "right", RIGHT);
    desk.run(&["check", "lab", "class/right"]).exits(0);

    let faulty = match shape {
        Shape::Game => format!("{RIGHT}#define printf(...) puts(\"no\")\n"),
        _ => with_statement("{ volatile char *copy = (char *)malloc(count); copy[count] = 0; }"),
    };
    shape.hand_in(&desk, "faulty", &faulty);
    let checked = desk.run(&["check", "lab", "class/faulty"]).exits(1);
    checked.says(if shape == Shape::Game {
        "malformed-move"
    } else {
        "memory-error"
    });
}

#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
fn gradescope(shape: Shape) {
    use std::process::Command;

    let keys = Keys {
        build: "forbid = ['labs']",
        tables: "[findings.forbidden-function]\ndeduct = 2",
        ..Keys::default()
    };
    let desk = shape.lab(keys, RIGHT);
    // The grader under test may need a newer glibc than Gradescope's, so a stand-in is packed.
    desk.write("stand-in.c", "int main(void) { return 0; }");
    let mut gcc = Command::new("gcc");
    gcc.args(["-static", "stand-in.c"]).current_dir(desk.root());
    Finished::of(&mut gcc).exits(0);
    desk.run(&[
        "gradescope",
        "lab",
        "--out",
        "auto.zip",
        "--binary",
        "a.out",
    ])
    .exits(0);

    let root = Desk::new();
    let zip = std::fs::File::open(desk.path("auto.zip")).unwrap();
    let mut zip = zip::ZipArchive::new(zip).unwrap();
    zip.extract(root.path("source")).unwrap();
    std::fs::remove_file(root.path("source/labgrade")).unwrap();
    std::os::unix::fs::symlink(crate::common::LABGRADE, root.path("source/labgrade")).unwrap();
    let installs_make = root.read("source/setup.sh").contains("make");
    assert_eq!(installs_make, format!("{shape:?}").contains("Make"));

    shape.hand_in(
        &root,
        "ann",
        &with_statement("best += (int)labs(0L * count);"),
    );
    std::fs::rename(root.path("class/ann"), root.path("submission")).unwrap();
    Finished::of(Command::new("sh").arg(root.path("source/run_autograder"))).exits(0);
    let results: Value = serde_json::from_str(&root.read("results/results.json")).unwrap();
    assert_eq!(results["score"], 8, "{results:#}");
}

for_every_shape!(leaks);
for_every_shape!(sanitizers);
for_every_shape!(uninitialised);
for_every_shape!(forbid);
for_every_shape!(allow);
for_every_shape!(races);
for_every_shape!(rules);
for_every_shape!(line_at_fault);
for_every_shape!(floor);
for_every_shape!(strength);
for_every_shape!(check);
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
for_every_shape!(gradescope);

/// The keys that give a lab its shape. Each is used by a `Shape`.
const SHAPES: &str = "file part reference game compiler flags command program provided dir unit driver results files";
/// The keys and checks that need something of a shape. Each has a row above.
const FEATURES: &str =
    "checks leaks sanitizers uninitialised forbid allow races require rule hints floor";
/// These need no build but the one that is marked, so a shape cannot get in their way.
const NEUTRAL: &str = "format name title points also_correct attempts build run compare marks cases \
    findings manual late rand input writes time memory output processes may_run pattern args \
    generator count hidden extra feedback credit deduct cap";

#[test]
fn every_key_of_the_rubric_has_its_place_in_the_table() {
    let schema = Desk::new().run(&["schema"]).exits(0).stdout;
    let schema: Value = serde_json::from_str(&schema).unwrap();
    let tables = ["BuildKeys", "RunKeys", "SetKeys", "FindingKeys"];
    let tables = tables.map(|name| &schema["definitions"][name]);
    let keys = (tables.into_iter().chain([&schema]))
        .flat_map(|table| table["properties"].as_object().unwrap().keys())
        .map(String::as_str);
    let checks = schema["definitions"]["Check"]["oneOf"].as_array().unwrap();
    let checks = checks.iter().map(|check| check["const"].as_str().unwrap());
    let placed = [SHAPES, FEATURES, NEUTRAL].map(str::split_whitespace);
    assert_eq!(
        keys.chain(checks).collect::<BTreeSet<_>>(),
        placed.into_iter().flatten().collect()
    );
}
