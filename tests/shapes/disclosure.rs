//! Programs put their input everywhere they can, and no student reads a hidden case.

use crate::common::Desk;
use crate::for_every_shape;
use crate::shape::{Keys, MARKERS, RIGHT, Shape};

/// Each runs on the hidden cases only, with the first value spelt out in `word`.
const WAYS_OUT: [(&str, &str); 10] = [
    ("prints", r#"puts(word); fputs(word, stderr); return 0;"#),
    (
        "writes",
        r#"fputs(word, fopen(strcat(word, ".txt"), "w")); return 0;"#,
    ),
    ("opens", r#"if (!fopen(word, "r")) return 0;"#),
    (
        "strays",
        r#"if (!fopen(strcat(strcpy(text, "/var/"), word), "w")) return 0;"#,
    ),
    ("leaks", "if (!malloc(values[0])) return 0;"),
    (
        "overflows",
        "return ((volatile char *)malloc(1))[values[0] * 900];",
    ),
    (
        "forges-a-sanitizer",
        r#"fprintf(stderr, "%s.c:1:1: runtime error: %s\n", word, word); abort();"#,
    ),
    (
        "forges-a-harness",
        r#"fprintf(fopen(".labgrade-test", "w"), "missing %s", word); exit(0);"#,
    ),
    (
        "forges-a-compiler",
        r#"fprintf(fopen(".labgrade-test", "w"), "uncompilable %s", word); exit(0);"#,
    ),
    ("is-one-change-away", "best = values[1];"),
];

fn leaking(statements: &str) -> String {
    let block = format!(
        "    if (values[0] > 999) {{\n        char word[40], text[80] = \"\";\n        \
         sprintf(word, \"w%d%s\", values[0], text);\n        {statements}\n    }}\n    return best;"
    );
    RIGHT.replace("    return best;", &block)
}

/// The files under `students/` that hold a marker.
fn leaks_in(desk: &Desk) -> Vec<String> {
    let files = walkdir::WalkDir::new(desk.path("out/students")).into_iter();
    let files = files
        .map(Result::unwrap)
        .filter(|it| it.file_type().is_file());
    let mut leaks = Vec::new();
    for file in files {
        let text = std::fs::read_to_string(file.path()).unwrap();
        let lines = text.lines();
        let leaking = lines.filter(|line| MARKERS.iter().any(|marker| line.contains(marker)));
        leaks.extend(leaking.map(|line| format!("{}: {line}", file.path().display())));
    }
    leaks
}

fn no_marker_reaches_a_student(shape: Shape) {
    if shape == Shape::Game {
        let desk = shape.lab(Keys::default(), RIGHT);
        desk.run(&["verify", "lab"]).says(" 0 hidden");
        return;
    }
    // The reference names a file after its input, as a lab that writes reports does.
    let writes =
        r#"    { char name[40]; sprintf(name, "r%d.txt", best); fclose(fopen(name, "w")); }"#;
    let reference = RIGHT.replace("    return best;", &format!("{writes}\n    return best;"));
    let keys = Keys {
        top: if shape == Shape::Cpp {
            ""
        } else {
            "hints = 'change'"
        },
        run: match shape.has_unit_tests() || shape == Shape::Script {
            true => "checks = ['leaks', 'sanitizers']",
            false => "checks = ['leaks', 'sanitizers']\nwrites = '*.txt'",
        },
        ..Keys::default()
    };
    let desk = shape.lab(keys, &reference);
    for (id, statements) in WAYS_OUT {
        shape.hand_in(&desk, id, &leaking(statements));
    }
    desk.run(&["grade", "lab", "class", "--out", "out", "--reveal", "none"])
        .says("10 students");
    assert_eq!(leaks_in(&desk), [""; 0]);

    // The markers are there to be found.
    desk.run(&["regrade", "out", "--reveal", "all"]);
    assert!(leaks_in(&desk).len() > WAYS_OUT.len());
}

for_every_shape!(no_marker_reaches_a_student);
