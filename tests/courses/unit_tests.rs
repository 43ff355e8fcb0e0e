//! What fails when its authors run it fails here, and no test is dropped.

use crate::common::Desk;
use crate::lab;

pub const ADDS: &str = "int sum(int a, int b) { return a + b; }\n";
/// Right where `b` is 0.
pub const SUBTRACTS: &str = "int sum(int a, int b) { return a - b; }\n";

fn with_tests(keys: &str, tests: &str) -> Desk {
    let desk = lab(&format!(
        "[[cases]]\nunit = 'tests.c'\nhidden = false\n{keys}"
    ));
    desk.write(
        "lab/tests.c",
        format!("#include <assert.h>\n#include <stdlib.h>\nint sum(int, int);\n{tests}"),
    )
    .write("class/ann/sum.c", ADDS)
    .write("class/bo/sum.c", SUBTRACTS);
    desk
}

#[test]
fn checks_that_only_count_fail_their_own_test() {
    for end in ["return failures;", "exit(failures != 0);"] {
        let tests = format!(
            "static int failures;\n#define CHECK(it) (failures += !(it))\n\
             void test_zero(void) {{ CHECK(sum(4, 0) == 4); }}\nvoid test_one(void) {{ CHECK(sum(4, 1) == 5); }}\n\
             int main(void) {{ test_zero(); test_one(); CHECK(sum(1, 1) == 2); {end} }}"
        );
        let marks = with_tests("", &tests).gives(&[("ann", 12.0), ("bo", 4.0)]);
        assert_eq!(
            marks.verdicts("bo"),
            ["pass", "wrong-answer", "wrong-answer"]
        );
    }
}

#[test]
fn a_test_may_have_another_name_return_a_value_or_come_from_a_macro() {
    let desk = with_tests(
        "",
        "#define MAKE(name, a, b) void test_##name(void) { assert(sum(a, b) == a + b); }\nMAKE(made, 1, 2)\n\
         void test_zero(void) { assert(sum(4, 0) == 4); }\nvoid testBig(void) { assert(sum(400, 100) == 500); }\n\
         int test_status(void) { if (sum(2, 2) != 4) return 1; return 0; }\n\
         int main(void) { test_zero(); testBig(); test_status(); test_made(); }",
    );
    desk.gives(&[("ann", 12.0), ("bo", 3.0)]);
}

#[test]
fn a_test_that_an_if_leaves_out_is_no_case() {
    let desk = with_tests(
        "",
        "#ifndef _WIN32\nvoid test_one(void) { assert(sum(4, 1) == 5); }\n#else\nvoid test_windows(void) { abort(); }\n#endif\n",
    );
    assert_eq!(
        desk.gives(&[("ann", 12.0)]).verdicts("bo"),
        ["wrong-answer"]
    );
}

#[test]
fn ndebug_switches_no_test_off() {
    let desk = with_tests(
        "[build]\nflags = ['-DNDEBUG']\nprovided = 'helper.c'",
        "void same(int, int);\nvoid test_one(void) { same(sum(4, 1), 5); }",
    );
    desk.write(
        "lab/helper.c",
        "#include <assert.h>\nvoid same(int a, int b) { assert(a == b); }",
    )
    .gives(&[("ann", 12.0), ("bo", 0.0)]);
}

#[test]
fn verify_names_a_test_that_nothing_fails() {
    let desk = with_tests(
        "",
        "void test_one(void) { assert(sum(4, 1) == 5); }\nvoid test_empty(void) { sum(1, 1); }",
    );
    desk.write("lab/model.c", ADDS).edit(
        "lab/rubric.toml",
        "points",
        "reference = 'model.c'\npoints",
    );
    desk.run(&["verify", "lab"])
        .exits(0)
        .says("fails these tests: empty\n");
}

#[test]
fn a_driver_gives_way_to_a_students_name_and_a_changed_header_is_named() {
    let desk = lab("[build]\nprovided = 'sum.h'\n[cases]\ndir = 'cases'\ndriver = 'driver.c'");
    desk.write("lab/sum.h", "int sum(int, int);\n")
        .write(
            "lab/driver.c",
            "#include <stdio.h>\nstatic void show(int it) { printf(\"%d\\n\", it); }\n\
             int main(void) { int a, b; scanf(\"%d %d\", &a, &b); show(sum(a, b)); }",
        )
        .write(
            "class/ann/sum.c",
            format!("int show(char *a, char *b) {{ return a == b; }}\n{ADDS}"),
        )
        .write("class/ann/sum.h", "#define MINE 1\n")
        .gives(&[("ann", 12.0)]);
    desk.tells("ann", "Your sum.h differs from the lab's");
}

#[test]
fn a_check_that_only_counts_is_refused() {
    let tests = "#include <assert.h>\n#include <stdio.h>\nint sum(int, int), fails;\n\
                 #define CHECK(x) do { if (!(x)) { puts(\"FAIL\"); fails++; } } while (0)\n\
                 void test_one(void) { assert(sum(4, 0) == 4); CHECK(sum(4, 1) == 5); }\n\
                 int main(void) { test_one(); return 0; }\n";
    let desk = lab("[[cases]]\nunit = 'tests.c'");
    desk.write("lab/tests.c", tests)
        .write("class/bo/sum.c", SUBTRACTS);
    desk.try_grading().says("CHECK only counts a failure");
}
