//! Hidden cases that catch wrong programs: choosing them, judging them, and the class's part.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use crate::common::{Desk, repo};
use crate::program;

const BANDS: &str = r#"if (a >= 8500) puts("gold");
    else if (a >= 6100) puts("silver");
    else if (a >= 2750) puts("bronze");
    else puts("none");"#;
const DIVIDES: &str = r#"puts(a % b == 0 ? "yes" : "no");"#;
const LARGER: &str = r#"printf("%d\n", a > b ? a : b);"#;

/// A lab whose reference has this body, with a student in `class` for each of the others.
fn lab(cases: &str, reference: &str, students: &[(&str, &str)]) -> Desk {
    let desk = Desk::new();
    let keys = "name = \"lab\"\nfile = \"lab.c\"\nreference = \"solution.c\"";
    desk.write("rubric.toml", format!("{keys}\n[cases]\n{cases}\n"));
    desk.write("solution.c", program(reference));
    for (id, body) in students {
        desk.write(&format!("class/{id}/lab.c"), program(body));
    }
    desk
}

const GEN: &[&str] = &["gen", "rubric.toml", "--out", "hidden", "--seed", "1"];

/// By name.
fn files(folder: &Path, ending: &str) -> BTreeMap<String, String> {
    let entries = fs::read_dir(folder).unwrap().map(Result::unwrap);
    let named = entries.map(|entry| (entry.file_name().into_string().unwrap(), entry.path()));
    named
        .filter(|(name, _)| name.ends_with(ending))
        .map(|(name, path)| (name, fs::read_to_string(path).unwrap()))
        .collect()
}

fn pairs(desk: &Desk) -> Vec<(i64, i64)> {
    let inputs = files(&desk.path("hidden"), ".in").into_values();
    let pairs = inputs.map(|text| {
        let (a, b) = text.trim().split_once(' ').unwrap();
        (a.parse().unwrap(), b.parse().unwrap())
    });
    pairs.collect()
}

#[test]
fn no_case_is_added_on_a_tie_in_rounding_and_a_first_one_is_named() {
    let tax = r#"printf("%.2f\n", a * 0.005 + b);"#;
    let desk = lab("pattern = \"{1..99} {1..9}\"", tax, &[]);
    desk.run(GEN).exits(0).says("may lose marks on hidden-01");
    let inputs = files(&desk.path("hidden"), ".in").into_values().skip(10);
    let added = Vec::from_iter(inputs.map(|text| text.split(' ').next().unwrap().parse::<u8>().unwrap()));
    assert!(!added.is_empty() && added.iter().all(|a| a % 2 == 0), "{added:?}");
}

#[test]
fn the_cases_of_the_first_release_stay_and_at_most_as_many_are_added() {
    let desk = Desk::new();
    let rubric = repo("tests/format-1/seeded/rubric.toml");
    desk.run(&["gen", &rubric, "--out", "hidden", "--seed", "7"])
        .exits(0);
    let then = Path::new(&rubric).with_file_name("hidden");
    let now = files(&desk.path("hidden"), "");
    for (name, bytes) in files(&then, "") {
        assert_eq!(now.get(&name), Some(&bytes), "{name}");
    }
    let before = files(&then, ".in").len();
    let after = files(&desk.path("hidden"), ".in").len();
    assert!(before < after && after <= 2 * before, "{before}, {after}");
}

#[test]
fn both_sides_of_every_threshold_are_tested() {
    let desk = lab("pattern = \"{0..10000} {0..9}\"", BANDS, &[]);
    desk.run(GEN).exits(0);
    let scores: Vec<_> = pairs(&desk).into_iter().map(|(a, _)| a).collect();
    for wanted in [8500, 8499, 6100, 6099, 2750, 2749] {
        assert!(scores.contains(&wanted), "no {wanted} in {scores:?}");
    }
}

#[test]
fn a_rare_answer_gets_its_share_and_every_core_count_gives_the_same_cases() {
    let desk = lab("pattern = \"{1..1000} {1..1000}\"", DIVIDES, &[]);
    desk.run(GEN).exits(0);
    let answers = files(&desk.path("hidden"), ".out");
    let yes = answers.values().filter(|text| *text == "yes\n").count();
    assert!(
        answers.len() == 20 && (8..=12).contains(&yes),
        "{answers:?}"
    );
    desk.run(&["gen", "rubric.toml", "--out", "alone", "--seed", "1", "-j1"])
        .exits(0);
    assert_eq!(
        files(&desk.path("alone"), ""),
        files(&desk.path("hidden"), "")
    );
}

#[test]
fn a_generator_gets_the_case_that_it_seldom_makes() {
    let reference = r#"if (a == b) puts("tie"); else printf("%d\n", a - b);"#;
    let desk = lab("generator = \"make.sh\"\ncount = 3", reference, &[]);
    desk.write(
        "make.sh",
        "#!/bin/sh\necho $(($1 % 30)) $(($1 / 30 % 30))\n",
    );
    desk.run(GEN).exits(0);
    let pairs = pairs(&desk);
    let ties = pairs.iter().map(|(a, b)| a == b);
    assert!(ties.skip_while(|tie| !tie).count() > 0 && pairs[..3].iter().all(|(a, b)| a != b));
}

#[test]
fn inputs_on_which_the_reference_overflows_or_reads_unset_memory_are_dropped() {
    let reference = r#"int sign; if (b > 0) sign = 1; printf("%d\n", sign * a * a);"#;
    let wide = r#"printf("%lld\n", (long long)a * a);"#;
    let cases = "pattern = \"{0..60000} {0..9}\"\ncount = 5";
    let desk = lab(cases, reference, &[("wide", wide)]);
    desk.run(GEN)
        .exits(0)
        .says("on which the reference overflows")
        .says("reads memory that it never set, such as: 0 0");
    assert!(!desk.path("hidden/hidden-02.in").exists());
    assert!(pairs(&desk).iter().all(|&(a, b)| a <= 46340 && b > 0));
    let marks = desk.grade("rubric.toml", "class", &["--tests", "hidden"]);
    assert_eq!(marks.score("wide"), 100.0);
}

#[test]
fn a_reference_that_always_wraps_around_keeps_its_cases() {
    let hash = r#"printf("%d\n", (a + 9) * 1103515245 + b);"#;
    let desk = lab("pattern = \"{0..99} {0..9}\"\ncount = 2", hash, &[]);
    desk.run(GEN).exits(0).says("on every input");
    assert_eq!(pairs(&desk), [(0, 0), (99, 9)]);
}

#[test]
fn verify_finds_what_written_cases_miss_until_its_inputs_are_added() {
    let reference = "if (a >= 50)\n        puts(\"pass\");\n    else\n        puts(\"fail\");";
    let desk = lab("dir = \"tests\"", reference, &[]);
    desk.write("tests/low.in", "10 1\n")
        .write("tests/high.in", "90 1\n");
    let weak = desk.run(&["verify", "rubric.toml"]).exits(0);
    let weak = weak
        .says("weak  the cases catch")
        .says("solution.c:6  if (a > 50)");
    let suggestions = weak.stdout.lines().filter_map(|l| l.split_once(" more: "));
    for (number, (_, input)) in suggestions.enumerate() {
        desk.write(&format!("tests/more-{number}.in"), format!("{input}\n"));
    }
    desk.run(&["verify", "rubric.toml"])
        .exits(0)
        .says("ok    the cases catch")
        .says("(100%)");
}

#[test]
fn verify_names_a_branch_that_the_pattern_cannot_reach() {
    let desk = lab("pattern = \"{0..7000} {0..9}\"\ncount = 4", BANDS, &[]);
    let verified = desk.run(&["verify", "rubric.toml"]).exits(0);
    let verified = verified.says("reaches the branch at solution.c:6");
    assert!(!verified.stdout.contains("branch at solution.c:7"));
}

#[test]
fn verify_exempts_provided_files_and_blames_rand_only_where_it_matters() {
    let more = "dir = \"tests\"\n[build]\nprovided = [\"given.c\"]\n[marks]\nno_warnings = 1\n\
                [compare]\nexit_status = true";
    let desk = lab(more, LARGER, &[]);
    desk.write("given.c", "void given(void) { int unused; }\n")
        .write("tests/1.in", "1 2\n")
        .write("tests/1.out", "2\n");
    desk.run(&["verify", "rubric.toml"]).exits(0);
    desk.write("tests/1.status", "3\n");
    let disputed = desk.run(&["verify", "rubric.toml"]).exits(1);
    assert!(
        !disputed
            .says("exited with status 0")
            .stdout
            .contains("rand")
    );
}

#[test]
fn the_class_adds_cases_for_its_own_faults_and_outvotes_the_reference() {
    // The reference is wrong where `a` is 13, and no edit of it is wrong at 17 alone.
    let reference = format!("if (a == 13) a = b = 0;\n    {LARGER}");
    let odd = format!("if (a == 17) a = b = 0;\n    {LARGER}");
    let class = [
        ("ann", LARGER),
        ("ben", LARGER),
        ("cho", odd.as_str()),
        ("dev", odd.as_str()),
        ("eve", LARGER),
        ("fay", "puts(\"no idea\");"),
        ("gus", "does not compile"),
    ];
    let desk = lab(
        "pattern = \"{1..30} {1..2}\"\ncount = 3",
        &reference,
        &class,
    );
    desk.run(&[GEN, &["--against", "class"]].concat())
        .exits(0)
        .says("Added hidden-07, which catches cho, dev: 17 ")
        .says("Suspect the reference or the handout")
        .says("5 of 5 on 13 ");
    assert!(!desk.path("hidden/hidden-08.in").exists());
    let marks = desk.grade("rubric.toml", "class", &["--tests", "hidden"]);
    assert!(marks.score("ann") == 100.0 && marks.score("cho") < 100.0);
}

#[test]
fn each_part_has_its_own_tests() {
    let desk = lab("pattern = \"{1..9} {1..9}\"\ncount = 2", LARGER, &[]);
    desk.write(
        "whole.toml",
        "name = \"whole\"\n[[part]]\nrubric = \"rubric.toml\"\n",
    );
    desk.run(&["gen", "whole.toml", "--out", "hidden"]).exits(0);
    assert_eq!(desk.read("hidden/lab/hidden-02.in"), "9 9\n");
    desk.run(&["verify", "whole.toml", "--tests", "hidden"])
        .exits(0)
        .says("lab: 4 cases");
}
