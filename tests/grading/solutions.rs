//! `init --from` a model solution.

use crate::common::{Desk, Finished};

fn drafted(code: &str, beside: &[(&str, &str)]) -> (Desk, Finished) {
    let desk = Desk::new();
    let headers = "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n#define MOST 30\n";
    desk.write("model/solution.c", format!("{headers}{code}\n"));
    for (name, text) in beside {
        desk.write(&format!("model/{name}"), text);
    }
    let run = desk.run(&["init", "lab", "--from", "model/solution.c"]);
    (desk, run)
}

#[test]
fn the_pattern_follows_what_the_solution_reads() {
    for (code, pattern) in [
        (
            r#"void fill(int *v, int count) { for (int i = 0; i < count; i++) scanf("%d", &v[i]); }
               int main(void) { int n, a[MOST]; scanf("%d", &n); fill(a, n); printf("%d\n", a[0] - a[n - 1]); }"#,
            "{n = 1..29}\n{-100..100 * n}\n",
        ),
        (
            r#"int main(void) { int x, sum = 0; scanf("%d", &x); while (x != 0) { sum += x; scanf("%d", &x); } printf("%d\n", sum); }"#,
            "{1..100 * 1..20}\n0\n",
        ),
        (
            r#"int main(void) { int r, c, x, s = 0; scanf("%d %d", &r, &c);
               for (int i = 0; i < r; i++) for (int j = 1; j <= c; j++) { scanf("%d", &x); s += i * x; } printf("%d\n", s); }"#,
            "{r = 1..8} {c = 1..8}\n{repeat r} {-100..100 * c}\n",
        ),
        (
            r#"int main(void) { int a, b; char op; while (scanf("%d %c %d", &a, &op, &b) == 3) printf("%d\n", op == '+' ? a + b : op == '/' ? a / b : 0); }"#,
            "{repeat 1..8} {-100..100} {+|/} {1..100}\n",
        ),
        (
            r#"int main(void) { char line[MOST]; int h, m; fgets(line, sizeof line, stdin); sscanf(line, "%d:%d", &h, &m);
               fgets(line, MOST, stdin); printf("%d %d\n", h + m, (int)strlen(line)); }"#,
            "{-100..100}:{-100..100}\n{[a-z ] * 1..28}\n",
        ),
    ] {
        let (desk, run) = drafted(code, &[]);
        run.exits(0)
            .says("A public case")
            .says("the cases catch")
            .says("labgrade grade lab/rubric.toml");
        let rubric = desk.read("lab/rubric.toml");
        assert!(
            rubric.contains(&format!("{0}\n{pattern}{0}", "'".repeat(3)))
                && rubric.contains("# GUESS: "),
            "{rubric}"
        );
        assert!(
            desk.read("lab/examples/01.in")
                .contains(|c| ('2'..='9').contains(&c))
        );
    }
}

#[test]
fn samples_set_the_ranges_and_only_those_called_so_are_public() {
    let code = r#"int main(void) { int a, b; if (scanf("%d %d", &a, &b) != 2) return 1; printf("%d\n", a - b); }"#;
    let beside = [
        ("sample.in", "700 3\n"),
        ("tests/1.in", "5 4\r\n"),
        ("tests/2.in", "6 1\n"),
        ("tests/3.in", "?"),
    ];
    let (desk, run) = drafted(code, &beside);
    run.exits(0)
        .says("{1..700} {1..100}")
        .says("fails on them: tests/3.in");
    desk.run(&["handout", "lab", "--out", "handout"])
        .exits(0)
        .says("4 public cases");
    desk.write("class/ann/any.c", desk.read("model/solution.c"));
    assert_eq!(desk.grade("lab", "class", &[]).score("ann"), 100.0);
}

#[test]
fn arguments_and_files_are_followed_too() {
    let code = r#"int main(int argc, char **argv) { int x, by = atoi(argv[2]); FILE *in = fopen(argv[1], "r");
                  while (argc == 3 && fscanf(in, "%d", &x) == 1) printf("%d\n", x + by); }"#;
    let (desk, run) = drafted(code, &[]);
    run.exits(0).says("input.txt {-100..100}");
    desk.run(&["handout", "lab", "--out", "handout"]).exits(0);
    let mut script = std::process::Command::new("sh");
    script
        .args(["handout/check.sh", "model/solution.c"])
        .current_dir(desk.root());
    Finished::of(&mut script).exits(0).says("ok: examples/03");
}

#[test]
fn where_it_cannot_guess_it_says_what_to_write() {
    let (desk, run) = drafted(
        "int main(void) { char all[9]; return !fread(all, 1, 9, stdin); }",
        &[],
    );
    run.exits(1).says("`fread` on line 5").says("TO WRITE");
    assert!(desk.read("lab/rubric.toml").contains("# pattern = "));
    let (desk, run) = drafted("int main(void) { nonsense }", &[]);
    run.exits(2).says("nonsense");
    assert!(!desk.path("lab").exists());
    drafted("int twice(int x) { return 2 * x; }", &[])
        .1
        .exits(2)
        .says("unit");
}
