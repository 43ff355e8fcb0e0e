//! `gen` and `verify`.

use crate::common::Desk;
use crate::{add_case, desk_with_tests, lab_under};

fn files(desk: &Desk, name: &str) -> Vec<String> {
    (1..=8)
        .map(|case| desk.read(&format!("hidden/hidden-{case:02}/{name}")))
        .collect()
}

#[test]
fn generated_tests_cover_the_edges_and_verify() {
    let desk = desk_with_tests("7");
    let inputs = files(&desk, "risk1.txt");
    let all = inputs.concat();
    let (seeds, counts): (Vec<u32>, Vec<u32>) = all
        .lines()
        .map(|line| line.split_once(' ').unwrap())
        .map(|(seed, count)| (seed.parse::<u32>().unwrap(), count.parse::<u32>().unwrap()))
        .unzip();
    assert!(inputs.iter().any(|input| input.lines().count() == 1));
    assert!(inputs.iter().any(|input| input.lines().count() > 100));
    assert!(seeds.contains(&0) && seeds.contains(&32_767));
    assert!(counts.contains(&1) && counts.contains(&1_000_000));
    assert!((1_200_000..1_400_000).contains(&counts.iter().sum::<u32>()));
    desk.run(&["verify", "risk", "--tests", "hidden"])
        .exits(0)
        .says("catch every known mistake");
}

#[test]
fn one_seed_gives_the_same_bytes_on_any_machine() {
    let [one, again, other] = ["7", "7", "8"].map(desk_with_tests);
    for name in ["risk1.txt", "expected.txt"] {
        assert_eq!(files(&one, name), files(&again, name));
        assert_ne!(files(&one, name), files(&other, name));
    }
    // A change here changes the tests of every course that has recorded a seed.
    let digest = blake3::hash(files(&one, "risk1.txt").concat().as_bytes());
    assert_eq!(&digest.to_hex()[..16], "054c129a4a93b416");
}

#[test]
fn gen_leaves_a_folder_that_holds_something_alone() {
    let desk = Desk::new();
    desk.write("hidden/mine/risk1.txt", "1 2\n")
        .run(&["gen", "risk", "--out", "hidden"])
        .exits(2)
        .says("hidden");
    assert_eq!(desk.read("hidden/mine/risk1.txt"), "1 2\n");
    assert_eq!(desk.path("hidden").read_dir().unwrap().count(), 1);
}

#[test]
fn verify_names_each_mistake_that_weak_tests_let_through() {
    let desk = Desk::new();
    add_case(&desk, "risk", "weak", "1 100\n");
    let report = desk
        .run(&["verify", "risk", "--tests", "hidden"])
        .exits(1)
        .stdout;
    for name in [
        "seeded-once",
        "never-seeded",
        "counts-not-reset",
        "fixed-line-count",
        "integer-division",
    ] {
        assert!(report.contains(name), "no {name} in\n{report}");
    }
    assert!(!report.contains("ties-to-attacker"), "{report}");
}

#[test]
fn verify_points_at_an_unfair_line() {
    let desk = desk_with_tests("7");
    add_case(&desk, "risk", "mine", "1 100\n\n8659 8000\n");
    desk.run(&["verify", "risk", "--tests", "hidden"])
        .exits(1)
        .says("mine")
        .says("37.037")
        .says("37.038");
}

#[test]
fn verify_says_which_rand_the_sample_needs() {
    let desk = Desk::new();
    let rubric = lab_under(&desk, "glibc");
    desk.run(&["verify", rubric])
        .exits(1)
        .says("rand = \"solaris\"");
}
