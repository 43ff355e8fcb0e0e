//! Verdicts, names and marks under the built-in rubric.

use crate::common::{Marks, repo};
use crate::desk_with_tests;
use crate::programs::{Author, OTHER_FAULTS, SLIPS, STREAM, band, is_lab_name, named_faults};

fn grade(class: impl IntoIterator<Item = (impl AsRef<str>, String)>) -> Marks {
    let desk = desk_with_tests("1");
    for (id, source) in class {
        desk.write(&format!("class/{}/risk.c", id.as_ref()), source);
    }
    // Names and marks do not hang on the search for a line, which would take most of the time.
    desk.run(&["init", "lab", "--from", "risk"]).exits(0);
    let rubric = desk.read("lab/rubric.toml");
    desk.write("lab/rubric.toml", format!("hints = 'off'\n{rubric}"))
        .grade("lab", "class", &["--tests", "hidden"])
}

fn lab_names<'a>(marks: &'a Marks, id: &str) -> Vec<&'a str> {
    marks
        .findings(id)
        .into_iter()
        .filter(|finding| is_lab_name(finding))
        .collect()
}

#[test]
fn the_example_class() {
    let desk = desk_with_tests("1");
    let marks = desk.grade("risk", &repo("submissions/risk"), &["--tests", "hidden"]);
    let ties: &[&str] = &["ties-to-attacker"];
    let expected: [(_, _, &[&str], _); 21] = [
        ("ada", "pass", &[], 100.0..=100.0),
        ("bo", "pass", &[], 100.0..=100.0),
        ("cai", "pass", &[], 100.0..=100.0),
        ("dev", "pass", &[], 90.0..=99.0),
        ("eli", "wrong-format", &[], 85.0..=95.0),
        ("fay", "wrong-format", &[], 85.0..=95.0),
        ("gus", "wrong-answer", ties, 0.0..=40.0),
        ("hal", "wrong-answer", ties, 0.0..=40.0),
        ("ivy", "wrong-answer", ties, 0.0..=40.0),
        ("jun", "wrong-answer", &["integer-division"], 50.0..=95.0),
        ("kit", "wrong-answer", &["last-line-twice"], 50.0..=95.0),
        ("lou", "wrong-answer", &["counts-not-reset"], 0.0..=75.0),
        ("mei", "wrong-answer", &[STREAM], 75.0..=85.0),
        ("ned", "wrong-answer", &["seeded-by-clock"], 0.0..=75.0),
        (
            "oli",
            "wrong-answer",
            &["lowest-dice", "one-simulation-too-many"],
            0.0..=40.0,
        ),
        ("pia", "wrong-answer", &["hard-coded-sample"], 0.0..=25.0),
        ("raj", "crash", &[], 90.0..=99.0),
        ("sam", "timeout", &[], 10.0..=10.0),
        ("tia", "skipped", &[], 0.0..=0.0),
        ("uma", "skipped", &[], 0.0..=0.0),
        ("val", "wrong-answer", &["reads-stdin"], 0.0..=25.0),
    ];
    assert_eq!(marks.students().len(), expected.len());
    for (id, last_verdict, names, band) in expected {
        assert_eq!(marks.verdicts(id).last(), Some(&last_verdict), "{id}");
        assert_eq!(lab_names(&marks, id), names, "{id}");
        assert!(
            band.contains(&marks.score(id)),
            "{id} has {}",
            marks.score(id)
        );
    }
    assert_eq!(
        [marks.status("tia"), marks.status("uma")],
        ["compile-error", "missing-file"]
    );
    assert_eq!(marks.student("gus")["group"], marks.student("ivy")["group"]);
    assert!(desk.report("gus").contains("Ties go to the attacker"));
    assert!(desk.read("out/index.html").contains("favours the attacker"));
}

#[test]
fn every_mistake_is_named_and_marked_within_its_band() {
    let mut author = Author::new(1);
    let marks = grade(named_faults().map(|fault| (fault, author.write(&[fault], &[]))));
    for fault in named_faults() {
        assert_eq!(lab_names(&marks, fault), [fault]);
        assert!(
            band(fault).contains(&marks.score(fault)),
            "{fault} has {}",
            marks.score(fault)
        );
    }
}

#[test]
fn other_faults_get_a_true_name_or_none() {
    let mut author = Author::new(2);
    let marks = grade(OTHER_FAULTS.map(|(fault, _)| (fault, author.write(&[fault], &[]))));
    for (fault, name) in OTHER_FAULTS {
        assert_eq!(lab_names(&marks, fault), name.as_slice(), "{fault}");
    }
}

#[test]
fn a_generator_that_cannot_be_replayed_is_judged_by_its_odds() {
    let cases: [(&str, &[&str]); 8] = [
        ("nothing", &[STREAM]),
        ("integer-division", &["integer-division", STREAM]),
        ("five-sided-die", &["five-sided-die"]),
        ("seven-sided-die", &["seven-sided-die"]),
        ("seeded-once", &["seeded-once"]),
        ("never-seeded", &["never-seeded"]),
        ("seed-plus-line-number", &[]),
        ("percent-of-decided", &[]),
    ];
    let mut author = Author::new(3);
    let drand48 = [("srand(s)", "srand48(s)"), ("rand() %", "lrand48() / 64 %")];
    let marks = grade(
        cases
            .iter()
            .zip(SLIPS)
            .map(|((fault, _), slip)| (fault, author.write(&[fault], &[slip, &drand48].concat()))),
    );
    for (fault, names) in cases {
        assert_eq!(lab_names(&marks, fault), names, "{fault}");
    }
}

#[test]
fn srand_and_srandom_seed_each_others_generator_as_on_linux() {
    let mixed = |from, to| Author::new(4).write(&[], &[(from, to)]);
    let marks = grade([
        ("srandom", mixed("srand(", "srandom(")),
        ("random", mixed("rand() %", "random() %")),
    ]);
    assert_eq!(marks.score("srandom"), 100.0);
    assert_eq!(marks.findings("random"), [STREAM]);
}

#[test]
fn waiting_for_a_key_is_not_reading_the_input_from_the_keyboard() {
    let program = |body: &str| {
        format!(
            "#include <stdio.h>\nint main(void) {{ int a, b; FILE *in = fopen(\"risk1.txt\", \
             \"r\"); {body} }}"
        )
    };
    let marks = grade([
        (
            "comma",
            program(
                r#"while (fscanf(in, "%d,%d", &a, &b) == 2) puts("x"); fclose(in); getchar();"#,
            ),
        ),
        (
            "scanf",
            program(r#"while (scanf("%d %d", &a, &b) == 2) puts("x"); fclose(in);"#),
        ),
        (
            "closes",
            program(
                r#"in = stdin; while (fscanf(in, "%d %d", &a, &b) == 2) puts("x"); fclose(in);"#,
            ),
        ),
    ]);
    assert_eq!(marks.findings("comma"), ["no-output"]);
    assert_eq!(
        [marks.findings("scanf"), marks.findings("closes")],
        [["reads-stdin"]; 2]
    );
}

#[test]
fn a_die_scaled_from_random_is_a_fair_die() {
    let source = Author::new(4).write(&[], &[("z += rand()", "z += random()")]);
    let source = source.replace(
        "rand() % 6",
        "/* not rand() */ (int)(6.0 * random() / (RAND_MAX + 1.0))",
    );
    assert_eq!(grade([("scaled", source)]).findings("scaled"), [STREAM]);
}
