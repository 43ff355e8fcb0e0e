//! Who can read the hidden cases and the marks.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use crate::common::Desk;
use crate::{HALF, RIGHT, lab};

const GENERATED: &str = "[[cases]]\nname = \"more\"\npattern = \"{1..9999} {1..9999}\"\ncount = 4";

fn mode(desk: &Desk, path: &str) -> u32 {
    fs::metadata(desk.path(path)).unwrap().permissions().mode() & 0o777
}

#[test]
fn output_is_for_its_owner_and_under_a_setgid_folder_for_the_group() {
    let desk = lab(GENERATED);
    desk.hand_in("ann", RIGHT);
    for (parent, parents_mode, group) in [("own", 0o755, 0), ("shared", 0o2775, 0o070)] {
        let [out, hidden, sent] =
            ["out", "hidden", "sent.csv"].map(|name| format!("{parent}/{name}"));
        fs::create_dir_all(desk.path(&out)).unwrap();
        for (path, mode) in [(parent, parents_mode), (&out, 0o777)] {
            fs::set_permissions(desk.path(path), PermissionsExt::from_mode(mode)).unwrap();
        }
        desk.run(&["grade", "lab", "class", "--out", &out]).exits(0);
        desk.run(&["gen", "lab", "--out", &hidden]).exits(0);
        desk.run(&["export", &out, "--to", "canvas", "--out", &sent])
            .exits(0);
        assert_eq!(
            [mode(&desk, &out), mode(&desk, &hidden)],
            [0o700 | group; 2]
        );
        let files = [
            mode(&desk, &sent),
            mode(&desk, &format!("{out}/grades.csv")),
        ];
        assert_eq!(files, [0o600 | group & 0o060; 2]);
    }
}

#[test]
fn a_report_shows_a_fresh_input_in_place_of_a_hidden_case() {
    for hints in ["off", "line"] {
        let desk = lab(GENERATED);
        desk.edit(
            "lab/rubric.toml",
            "points",
            &format!("hints = \"{hints}\"\npoints"),
        );
        desk.write("lab/cases/was-6021.in", "6021 7000\n");
        desk.hand_in("wrong", HALF)
            .hand_in("slip", &RIGHT.replace("Gap", "GAP"))
            .grade("lab", "class", &[]);
        for id in ["wrong", "slip"] {
            let report = desk.report(id);
            assert!(
                report.contains("a fresh input") && report.contains("expected  Gap"),
                "{report}"
            );
            assert!(!report.contains("6021"), "{report}");
            let shown = report
                .lines()
                .find_map(|line| line.trim().strip_prefix("input "))
                .unwrap();
            let folders = ["lab/cases", "out/tests"].map(|it| fs::read_dir(desk.path(it)).unwrap());
            for file in folders.into_iter().flatten() {
                assert_ne!(
                    fs::read_to_string(file.unwrap().path()).unwrap().trim(),
                    shown.trim()
                );
            }
        }
    }
}

#[test]
fn only_a_rubric_that_draws_no_line_shows_a_hidden_case() {
    for (key, is_shown) in [("", true), ("hidden = true", false)] {
        let desk = lab(key);
        desk.hand_in("ann", HALF).grade("lab", "class", &[]);
        assert_eq!(desk.report("ann").contains("417 8826"), is_shown);
        desk.run(&["regrade", "out", "--reveal", "first"]).exits(0);
        assert!(desk.report("ann").contains("417 8826"));
    }
}
