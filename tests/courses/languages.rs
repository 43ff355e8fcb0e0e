//! The TA's programs, in other languages than the students'.

use crate::{IN_FILES, RIGHT, WRONG, lab, program};

fn answers_generated_cases(name: &str, source: &str) {
    let desk = lab(&format!(
        "reference = '{name}'\n[cases]\npattern = '{{100..999}} {{10..99}}'\ncount = 4"
    ));
    desk.write(&format!("lab/{name}"), source)
        .hand_in("ann", RIGHT)
        .hand_in("bo", WRONG);
    desk.gives(&[("ann", 12.0), ("bo", 0.0)]);
    desk.run(&["verify", "lab"]).exits(0);
}

#[test]
fn rust() {
    answers_generated_cases(
        "model.rs",
        "fn main() {\nlet text = std::io::read_to_string(std::io::stdin()).unwrap();\n\
         println!(\"{}\", text.split_whitespace().map(|it| it.parse::<i32>().unwrap()).sum::<i32>());\n}",
    );
}

#[test]
fn a_script() {
    answers_generated_cases("model", "#!/bin/sh\nread a b; echo $((a + b))\n");
}

#[test]
fn cpp() {
    answers_generated_cases(
        "model.cpp",
        "#include <iostream>\nint main() { int a, b; std::cin >> a >> b; std::cout << a + b << '\\n'; }",
    );
}

#[test]
#[ignore = "needs python3"]
fn python() {
    answers_generated_cases("model.py", "print(sum(map(int, input().split())))\n");
}

#[test]
fn a_reference_that_is_broken_or_contradicted_marks_nobody() {
    let desk = lab(&format!("reference = 'model.rs'\n{IN_FILES}"));
    desk.hand_in("ann", RIGHT)
        .write("lab/model.rs", "fn main() { nothing }");
    desk.try_grading().exits(2).says("model.rs does not build");
    desk.write("lab/model.rs", "fn main() { println!(\"26\") }");
    desk.try_grading().exits(2).says("contradicts");
}

#[test]
fn a_lab_may_seed_rand_from_the_clock() {
    let draw = |seed| format!("srand({seed}); printf(\"%d\\n\", a + b + rand() % 1000);");
    let desk = lab("reference = 'model.c'\n[cases]\npattern = '{100..999} {10..99}'\ncount = 4");
    desk.write("lab/model.c", program(&draw("time(NULL)")))
        .hand_in("ann", &draw("(unsigned)time(0)"))
        .hand_in("bo", &draw("time(NULL) ^ getpid()"))
        .hand_in("cy", &draw("7"));
    desk.gives(&[("ann", 12.0), ("bo", 12.0), ("cy", 0.0)]);
}
