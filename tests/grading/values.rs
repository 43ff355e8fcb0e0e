//! Small labs with expected files alone: a wrong answer is never format, and a slip is never wrong.

use std::ops::RangeInclusive;
use std::process::{Command, Stdio};

use crate::common::{Desk, Finished, Marks};

const RUBRIC: &str =
    "name = \"lab\"\nfile = \"p.c\"\npoints = 10\n[cases]\ndir = \"tests\"\nhidden = false\n";

/// Texts to replace in a solution, in turn.
type Changes<'a> = &'a [(&'a str, &'a str)];

pub fn source(body: &str) -> String {
    format!("#include <stdio.h>\n#include <math.h>\nint main(void) {{\n{body}\nreturn 0;\n}}\n")
}

struct Lab {
    desk: Desk,
    solution: &'static str,
}

impl Lab {
    /// Its expected outputs are what the solution prints when plain gcc builds it.
    fn new(solution: &'static str, inputs: &[&str]) -> Self {
        let desk = Desk::new();
        desk.write("rubric.toml", RUBRIC)
            .write("p.c", source(solution));
        let mut gcc = Command::new("gcc");
        Finished::of(gcc.args(["p.c", "-o", "p", "-lm"]).current_dir(desk.root())).exits(0);
        for (number, input) in inputs.iter().enumerate() {
            let name = format!("tests/{number}.in");
            desk.write(&name, format!("{input}\n"));
            let input = Stdio::from(std::fs::File::open(desk.path(&name)).unwrap());
            let run = Finished::of(Command::new(desk.path("p")).stdin(input));
            desk.write(&format!("tests/{number}.out"), run.stdout);
        }
        Self { desk, solution }
    }

    fn grade(&self, changes: Changes) -> Marks {
        let mut body = self.solution.to_owned();
        for (old, new) in changes {
            assert!(body.contains(old), "{old}");
            body = body.replace(old, new);
        }
        self.desk.write("class/ann/p.c", source(&body));
        self.desk.grade("rubric.toml", "class", &[])
    }

    #[track_caller]
    fn is_wrong(&self, changes: Changes, marks: RangeInclusive<f64>) -> &Self {
        let graded = self.grade(changes);
        let report = self.desk.report("ann");
        assert!(
            !graded.verdicts("ann").contains(&"wrong-format"),
            "{report}"
        );
        assert!(marks.contains(&graded.score("ann")), "{report}");
        assert!(!report.contains("values are right"), "{report}");
        self
    }

    #[track_caller]
    fn slips(&self, changes: Changes) -> &Self {
        assert_eq!(
            self.grade(changes).score("ann"),
            9.0,
            "{}",
            self.desk.report("ann")
        );
        self
    }
}

#[test]
fn a_symbol_is_an_answer() {
    let key = r#"int a; scanf("%d", &a); printf("Key is %c\n", 33 + a % 60);"#;
    Lab::new(key, &["6", "11", "25", "35", "18", "58", "8"])
        .is_wrong(&[("33 +", "35 +")], 0.0..=0.0)
        .slips(&[("Key is", "The key:")]);
}

#[test]
fn a_sign_belongs_to_its_value() {
    let price = r#"double a; scanf("%lf", &a); printf("Total: $%.2f\n", 3 * a);"#;
    Lab::new(price, &["31.01", "4.5", "1.25"]).is_wrong(&[("$%", "-$%")], 0.0..=0.0);
    let grade = r#"int a; scanf("%d", &a); printf("Grade: %c\n", 'A' + (99 - a) / 20);"#;
    Lab::new(grade, &["90", "85", "70", "61", "50"]).is_wrong(&[("%c", "%c-")], 0.0..=0.0);
    let quotient = r#"double a; scanf("%lf", &a); printf("q = %.2f\n", 1 / a);"#;
    let lab = Lab::new(quotient, &["0", "4", "2"]);
    lab.desk.write(
        "rubric.toml",
        format!("{RUBRIC}[compare]\ntolerance = 0.01\n"),
    );
    lab.is_wrong(&[("1 / a", "-1 / a")], 0.0..=0.0);
}

#[test]
fn the_order_of_a_ranking_is_its_answer() {
    let ranking = r#"char n[3][20]; int s[3];
        for (int i = 0; i < 3; i++) scanf("%19s %d", n[i], &s[i]);
        for (int k = 9; k > 0; k--)
            for (int i = 0; i < 3; i++) if (s[i] == k) printf("%s: %d\n", n[i], s[i]);"#;
    let inputs = [
        "ann 5 bo 9 cy 7",
        "ann 1 bo 2 cy 3",
        "ann 4 bo 1 cy 7",
        "ann 6 bo 8 cy 4",
    ];
    Lab::new(ranking, &inputs)
        .is_wrong(&[("k = 9; k > 0; k--", "k = 1; k < 10; k++")], 0.0..=4.0)
        .is_wrong(&[("k = 9", "k = 1"), ("if (s[i] == k)", "")], 0.0..=4.0);
}

#[test]
fn a_value_stands_under_its_own_label() {
    let counts = r#"int x, e = 0, o = 0; while (scanf("%d", &x) == 1) x % 2 ? o++ : e++;
        printf("%d even\n%d odd\n", e, o);"#;
    Lab::new(counts, &["2 4 6 8", "1 3 4", "7", "2 2 2 9 9"])
        .is_wrong(&[(r"even\n%d odd", r"odd\n%d even")], 0.0..=0.0)
        .slips(&[(r"%d even\n%d odd", r"even: %d\nodd: %d")]);
    let range = r#"int a, b; scanf("%d %d", &a, &b);
        printf("Min: %d\nMax: %d\n", a < b ? a : b, a < b ? b : a);"#;
    let lab = Lab::new(range, &["-24 64", "9 2", "5 17", "80 -3"]);
    lab.is_wrong(&[(r"Min: %d\nMax", r"Maximum: %d\nMinimum")], 0.0..=0.0)
        .slips(&[("Min", "Minimum"), ("Max", "Maximum")]);
    assert!(lab.desk.report("ann").contains("Your values are right."));

    lab.slips(&[("Min", "Low"), ("Max", "High")]);
    assert!(!lab.desk.report("ann").contains("values are right"));
    assert_eq!(lab.desk.marks("out").student("ann")["held"][0], "format");
}

#[test]
fn fewer_digits_are_format_only_if_they_show_the_value() {
    let rate = r#"double a; scanf("%lf", &a); printf("Rate: %f\n", 1 / a);"#;
    Lab::new(rate, &["92", "35", "29", "31"])
        .is_wrong(&[(r#"%f\n", 1 / a"#, r#"0.0\n""#)], 0.0..=0.0)
        .slips(&[("%f", "%.2f")]);
    let fraction = r#"int a; scanf("%d", &a); printf("0.%04d\n", 10000 / a);"#;
    Lab::new(fraction, &["4", "8", "5"]).slips(&[("\"0.", "\".")]);
}

#[test]
fn rows_and_indents_that_vary_are_values() {
    let matrix = r#"int r, c; scanf("%d %d", &r, &c);
        for (int i = 0; i < r * c; i++) printf("%d%c", i * i, (i + 1) % c ? ' ' : '\n');"#;
    Lab::new(matrix, &["2 5", "3 2", "4 3"]).is_wrong(&[(") % c", ") % r")], 0.0..=7.0);
    let pyramid = r#"int h; printf("Rows: "); scanf("%d", &h);
        for (int i = 1; i <= h; i++) printf("%*s%.*s\n", h - i, "", i, "**********");"#;
    Lab::new(pyramid, &["2", "3", "5", "8"])
        .slips(&[("Rows: ", "How tall should it be? ")])
        .is_wrong(&[("h - i,", "0,")], 0.0..=4.0);
}

#[test]
fn a_non_answer_earns_nothing() {
    let divides = r#"int a; scanf("%d", &a); puts(a % 3 ? "no" : "yes");"#;
    Lab::new(divides, &["3", "4", "9", "10", "12", "7"])
        .is_wrong(&[(divides, r#"puts("yes"); puts("no");"#)], 0.0..=0.0)
        .is_wrong(&[(divides, r#"printf("yes or no? ");"#)], 0.0..=0.0);
    let table = r#"int a; scanf("%d", &a);
        for (int i = 1; i <= 5; i++) printf("%d x %d = %d\n", a, i, a * i);"#;
    Lab::new(table, &["3", "7", "12"]).is_wrong(&[("a * i", "0")], 0.0..=0.0);
}

#[test]
fn prompts_hold_no_values() {
    let menu = r#"char c; int n, sum = 0;
        while (printf("Command: ") && scanf(" %c", &c) == 1 && c != 'q') {
            if (c == 'd') { printf("Amount to deposit: "); scanf("%d", &n); sum += n; }
            if (c == 'w') {
                printf("Amount to withdraw: "); scanf("%d", &n);
                if (n > sum) puts("Refused."); else sum -= n;
            }
            if (c == 'b') printf("Balance: %d\n", sum);
        }"#;
    let reworded = [
        ("Command: ", "Choice (d,w,b,q)? "),
        ("Amount to deposit: ", "How many 1s? "),
    ];
    let inputs = [
        "d\n50\nb\nw\n20\nb\nq",
        "w\n5\nd\n9\nw\n4\nb\nq",
        "d\n1\nd\n2\nw\n3\nb\nq",
    ];
    let lab = Lab::new(menu, &inputs);
    lab.slips(&reworded)
        .is_wrong(&[("else sum -= n;", "")], 0.0..=4.0);
    assert!(lab.desk.report("ann").contains("Amount to deposit: 50\n"));
    lab.desk.write(
        "rubric.toml",
        format!("{RUBRIC}[compare]\nprompts = \"any\"\n"),
    );
    assert_eq!(lab.grade(&reworded).score("ann"), 10.0);
    lab.is_wrong(&[reworded[0], ("else sum -= n;", "")], 0.0..=4.0);

    let larger = r#"int a, b; printf("Enter 2 numbers > "); scanf("%d %d", &a, &b);
        printf("%d is the larger\n", a > b ? a : b);"#;
    Lab::new(larger, &["2 6", "9 4", "7 8", "30 1"]).slips(&[("Enter 2", "Enter two")]);
}

#[test]
fn an_expected_file_may_be_pasted_from_a_terminal() {
    let sum = r#"int a, b; printf("Two numbers: "); scanf("%d %d", &a, &b);
        printf("Sum: %d\n", a + b);"#;
    let inputs = ["2 3", "10 7", "40 2"];
    let lab = Lab::new(sum, &inputs);
    for (number, input) in inputs.iter().enumerate() {
        lab.desk.edit(
            &format!("tests/{number}.out"),
            "Sum",
            &format!("{input}\nSum"),
        );
    }
    assert_eq!(lab.grade(&[]).score("ann"), 10.0);
    lab.is_wrong(&[("a + b", "a - b")], 0.0..=0.0);
}

#[test]
fn advice_holds_no_guess() {
    let third = r#"int a; scanf("%d", &a); printf("%d\n", (int)round(a / 3.0));"#;
    let lab = Lab::new(third, &["56", "50", "9"]);
    assert!(
        lab.grade(&[("round(", "(")])
            .findings("ann")
            .contains(&"off-by-one")
    );
    assert!(!lab.desk.report("ann").contains("loop"));
}
