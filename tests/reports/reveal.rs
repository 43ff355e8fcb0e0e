//! What a student's folder shows of the hidden cases.

use crate::{DOUBLED, Desk, HIDDEN, adding_lab, files_in, hand_in};

/// The hidden cases of which some input or answer stands in a folder.
fn shown(desk: &Desk, folder: &str) -> Vec<&'static str> {
    let all = String::from_iter(
        files_in(desk, folder)
            .into_iter()
            .flat_map(|(name, text)| [name, text]),
    );
    let is_shown = |input: &str, sum| all.contains(&input[..7]) || all.contains(sum);
    HIDDEN
        .into_iter()
        .filter(|&(_, input, sum)| is_shown(input, sum))
        .map(|(name, ..)| name)
        .collect()
}

#[test]
fn reveal_decides_which_failed_hidden_cases_are_shown() {
    let desk = adding_lab();
    hand_in(&desk, "wrong", DOUBLED);
    hand_in(
        &desk,
        "mostly",
        r#"printf("Total: %ld\n", sum == 14200000 + 23 ? 0 : sum);"#,
    );
    // Each regrade has to take back what the one before it showed.
    let levels: [(&[&str], &[&str], &[&str]); 4] = [
        (&["--reveal", "all"], &["h1", "h2", "h3"], &["h1"]),
        (&["--reveal", "first"], &["h2"], &["h1"]),
        (&["--reveal", "none"], &[], &[]),
        (&[], &[], &[]),
    ];
    for (flags, to_wrong, to_mostly) in levels {
        desk.grade("lab.toml", "class", flags);
        assert_eq!(shown(&desk, "out/students/wrong"), to_wrong, "{flags:?}");
        assert_eq!(shown(&desk, "out/students/mostly"), to_mostly, "{flags:?}");
        assert_eq!(shown(&desk, "out/details"), ["h1", "h2", "h3"], "{flags:?}");
        let report = desk.report("wrong");
        assert!(
            report.contains("20 22")
                && HIDDEN
                    .iter()
                    .all(|(name, ..)| report.contains(name) != to_wrong.is_empty()),
            "{report}"
        );
    }
}

#[test]
fn a_program_cannot_carry_a_hidden_input_into_its_report() {
    let desk = adding_lab();
    let name_it = r#"char name[40]; sprintf(name, "%ld", number);"#;
    let echoes = [
        ("stdout", r#"printf("%ld\n", number);"#.to_owned()),
        ("stderr", r#"fprintf(stderr, "%ld\n", number);"#.to_owned()),
        ("opened", format!(r#"{name_it} fopen(name, "r");"#)),
        (
            "written",
            format!(r#"{name_it} fputs(name, fopen(name, "w"));"#),
        ),
        (
            "word",
            r#"printf("Total%ld: %ld\n", number, sum);"#.to_owned(),
        ),
        // A sanitizer's message quotes the index, and this crashes only on hidden cases.
        (
            "index",
            r#"int few[4] = {0}; if (number > 99) printf("%d", few[number]);"#.to_owned(),
        ),
        (
            "overflow",
            r#"if (number > 99) { int big = number; big *= 1000; *(int *)0 = big; }"#.to_owned(),
        ),
    ];
    for (student, print) in &echoes {
        hand_in(&desk, student, print);
    }
    let marks = desk.grade("lab.toml", "class", &["--reveal", "none"]);
    for (student, _) in echoes {
        assert_eq!(marks.status(student), "graded");
        assert!(marks.score(student) < 40.0);
        for (name, text) in files_in(&desk, &format!("out/students/{student}")) {
            for number in HIDDEN
                .iter()
                .flat_map(|(_, input, _)| input.split(' '))
                .filter(|n| n.len() > 1)
            {
                assert!(
                    !name.contains(number) && !text.contains(number),
                    "{number} in {name}:\n{text}"
                );
            }
        }
    }
}

#[test]
fn what_is_for_the_ta_stays_out_of_a_students_folder() {
    let desk = adding_lab();
    hand_in(&desk, "first-twin", DOUBLED);
    hand_in(&desk, "other-twin", DOUBLED);
    desk.write(
        "class/misnamed/add.c",
        crate::ADDER.replace("PRINT", crate::RIGHT),
    );
    let marks = desk.grade("lab.toml", "class", &[]);
    let group = marks.student("first-twin")["group"].as_str().unwrap();
    for (student, secret) in [
        ("first-twin", "other-twin"),
        ("first-twin", group),
        ("misnamed", "ould score"),
    ] {
        assert!(desk.read("out/index.html").contains(secret), "{secret}");
        for (name, text) in files_in(&desk, &format!("out/students/{student}")) {
            assert!(
                !text.contains(secret) && !text.contains("index.html"),
                "{secret} in {name}"
            );
        }
    }
}
