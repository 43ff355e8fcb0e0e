//! `init --from FOLDER`, on each layout.

use crate::common::{Desk, Finished};
use crate::{RIGHT, WRONG};

/// Converts these files, and grades a right program and one that is right only for `26 0`.
fn converts(files: &[(&str, &str)], [full, partial]: [f64; 2]) -> Finished {
    let desk = Desk::new();
    for (name, text) in files {
        desk.write(&format!("sum/{name}"), text);
    }
    let converted = desk.run(&["init", "lab", "--from", "sum"]).exits(0);
    desk.hand_in("ann", RIGHT)
        .hand_in("bo", WRONG)
        .gives(&[("ann", full), ("bo", partial)]);
    converted
}

#[test]
fn files_of_input_and_output() {
    for [input, output] in [
        ["input#.txt", "output#.txt"],
        ["input/#.txt", "output/#.txt"],
        ["tests/#.in", "tests/#.expected"],
        ["#/input", "#/output"],
        ["t#.txt", "t#_expected.txt"],
    ] {
        let [one, two, three] =
            ["1", "2", "3"].map(|number| [input, output].map(|it| it.replace('#', number)));
        let files = [
            (&*one[0], "26 0\n"),
            (&one[1], "26\n"),
            (&two[0], "7 5\n"),
            (&two[1], "12\n"),
            (&three[0], "1 1\n"),
        ];
        converts(&files, [100.0, 50.0])
            .says("2 tests")
            .says(&format!("Not carried over: {}", three[0]));
    }
}

#[test]
fn kattis() {
    let files = [
        ("problem.yaml", "validator_flags: float_tolerance 0.001\n"),
        ("data/sample/1.in", "26 0\n"),
        ("data/sample/1.ans", "26"),
        ("data/secret/1.in", "7 5\n"),
        ("data/secret/1.ans", "12.0001\n"),
        ("data/secret/testdata.yaml", "on_reject: break\n"),
    ];
    converts(&files, [100.0, 50.0]).says("Not carried over: data/secret/testdata.yaml");
}

#[test]
fn github_classroom() {
    let tests = r#"{"tests": [
        {"name": "Zero", "setup": "gcc sum.c -o sum", "run": "./sum", "input": "26 0", "output": "26", "comparison": "exact", "points": 2},
        {"name": "Piped", "run": "echo 7 5 | ./sum", "output": "^1[2]$", "comparison": "regex", "points": 3},
        {"name": "By a script", "setup": "sudo apt install x", "run": "sh tests/run.sh", "output": "", "points": 5}]}"#;
    let files = [
        (".github/classroom/autograding.json", tests),
        ("sum.c", ""),
        ("tests/run.sh", "[ $(echo 1 1 | ./sum) = 2 ]"),
    ];
    converts(&files, [10.0, 2.0]).says("apt install");
}

#[test]
fn vpl() {
    let cases = "Case = zero\nInput = 26\n0\nOutput = \"26\"\nGrade reduction = 20%\n\
                 case=minus\ninput=0 12\noutput=12\noutput=twelve\ngrade reduction=80%\ntime limit=3\n";
    converts(&[("vpl_evaluate.cases", cases)], [100.0, 20.0]).says("`time limit` in minus");
}

#[test]
fn autotest() {
    let tests = "files=sum.c\n# A comment.\none stdin=\"26 0\"\none expected_stdout=\"\"\"26\n\"\"\"\n\
                 two command=\"echo 7 5 | sum\" expected_stdout=['twelve.txt'] compare_only_characters='0123456789' max_cpu_seconds=3\n";
    converts(
        &[("tests.txt", tests), ("twelve.txt", "It is 12.\n")],
        [100.0, 50.0],
    )
    .says("`max_cpu_seconds` in two");
}

#[test]
fn check50() {
    let checks = "check50:\n  checks:\n    compiles:\n      - run: gcc sum.c -o sum\n        exit: 0\n\
                  \x20   zero:\n      - run: ./sum\n        stdin: [26, 0]\n        stdout: 26\n        exit: 0\n\
                  \x20   other:\n      - run: ./sum\n        stdin: 7 5\n        stdout: 12\n";
    converts(&[(".cs50.yml", checks)], [120.0, 60.0]).says("the check compiles");
}

#[test]
fn a_folder_without_tests_is_refused() {
    let desk = Desk::new();
    desk.write("notes/plan.md", "Later.")
        .run(&["init", "lab", "--from", "notes"])
        .exits(2)
        .says("Kattis");
    assert!(!desk.path("lab").exists());
}

#[test]
fn autotest_with_bare_lists_and_f_strings() {
    let tests = "files=sum.c\n_a=26\none stdin=f\"{_a} 0\" arguments=x y expected_stdout=b'26'\n\
                 two stdin=f'{_a + 1} 0' expected_stdout=27\n";
    converts(&[("autotest/tests.txt", tests)], [100.0, 100.0])
        .says("Converted 1 test")
        .says("the test two, as its `stdin` needs Python");
}
