//! Each framework that Debian has, with three tests of which a wrong program passes one.

use crate::lab;
use crate::unit_tests::{ADDS, SUBTRACTS};

const SUMS: [(&str, &str, &str); 3] = [
    ("zero", "sum(4, 0)", "4"),
    ("one", "sum(4, 1)", "5"),
    ("big", "sum(700, 20)", "720"),
];

/// In `test` and `listing`, NAME, CALL and VALUE stand for those of each test.
fn runs_test_by_test(ending: &str, head: &str, test: &str, [start, listing, end]: [&str; 3]) {
    let each = |text: &str| {
        SUMS.map(|(name, call, value)| {
            text.replace("NAME", name)
                .replace("CALL", call)
                .replace("VALUE", value)
                + "\n"
        })
        .concat()
    };
    let desk = lab(&format!(
        "file = 'sum.{ending}'\n[[cases]]\nunit = 'tests.{ending}'\nhidden = false"
    ));
    let own_main = format!("{ADDS}int main(void) {{ return 0; }}\n");
    let crashes = "int sum(int a, int b) { return b == 1 ? *(volatile int *)0 : a + b; }\n";
    let leaves = "#include <stdlib.h>\nint sum(int a, int b) { exit(0); }\n";
    for (id, source) in [
        ("ann", &*own_main),
        ("bo", SUBTRACTS),
        ("cy", crashes),
        ("di", leaves),
    ] {
        desk.write(&format!("class/{id}/sum.{ending}"), source);
    }
    desk.write(
        &format!("lab/tests.{ending}"),
        format!(
            "{head}\nint sum(int, int);\n{}{start}\n{}{end}\n",
            each(test),
            each(listing)
        ),
    );
    desk.gives(&[("ann", 12.0), ("bo", 4.0), ("cy", 8.0), ("di", 0.0)]);
    desk.tells("bo", &format!("tests.{ending}:"));
}

#[test]
#[ignore = "needs the frameworks"]
fn cmocka() {
    runs_test_by_test(
        "c",
        "#include <stdarg.h>\n#include <stddef.h>\n#include <setjmp.h>\n#include <cmocka.h>",
        "static void NAME(void **state) { assert_int_equal(CALL, VALUE); }",
        [
            "int main(void) { const struct CMUnitTest all[] = {",
            "cmocka_unit_test(NAME),",
            "}; cmocka_run_group_tests(all, NULL, NULL); }",
        ],
    );
}

#[test]
#[ignore = "needs the frameworks"]
fn check() {
    runs_test_by_test(
        "c",
        "#include <check.h>",
        "START_TEST(NAME) { ck_assert_int_eq(CALL, VALUE); } END_TEST",
        [
            "int main(void) { Suite *all = suite_create(\"all\"); TCase *core = tcase_create(\"core\");",
            "tcase_add_test(core, NAME);",
            "suite_add_tcase(all, core); srunner_run_all(srunner_create(all), CK_NORMAL); }",
        ],
    );
}

#[test]
#[ignore = "needs the frameworks"]
fn cunit() {
    runs_test_by_test(
        "c",
        "#include <CUnit/Basic.h>",
        "void NAME(void) { CU_ASSERT_EQUAL(CALL, VALUE); }",
        [
            "int main(void) { CU_initialize_registry(); CU_pSuite all = CU_add_suite(\"all\", 0, 0);",
            "if (!CU_add_test(all, \"NAME\", NAME)) return 1;",
            "CU_basic_run_tests(); CU_cleanup_registry(); return CU_get_error(); }",
        ],
    );
}

#[test]
#[ignore = "needs the frameworks"]
fn criterion() {
    let head = "#include <criterion/criterion.h>\n#include <criterion/new/assert.h>";
    for check in [
        "cr_expect_eq(CALL, VALUE)",
        "cr_assert(eq(int, CALL, VALUE))",
    ] {
        runs_test_by_test(
            "c",
            head,
            &format!("Test(all, NAME) {{ {check}; }}"),
            [""; 3],
        );
    }
}

#[test]
#[ignore = "needs the frameworks"]
fn doctest() {
    runs_test_by_test(
        "cpp",
        "#include <doctest/doctest.h>",
        "TEST_CASE(\"adds, NAME\") { CHECK(CALL == VALUE); }",
        [""; 3],
    );
}

#[test]
#[ignore = "needs the frameworks"]
fn catch2() {
    runs_test_by_test(
        "cpp",
        "#define CATCH_CONFIG_MAIN\n#include <catch2/catch.hpp>",
        "TEST_CASE(\"adds, NAME\") { CHECK(CALL == VALUE); }",
        [""; 3],
    );
}

#[test]
#[ignore = "needs the frameworks"]
fn googletest() {
    runs_test_by_test(
        "cpp",
        "#include <gtest/gtest.h>",
        "TEST(Sum, NAME) { EXPECT_EQ(CALL, VALUE); }",
        [""; 3],
    );
}

#[test]
#[ignore = "needs the frameworks"]
fn tests_of_one_name_are_cases_apart() {
    let cmocka = "#include <stdarg.h>\n#include <stddef.h>\n#include <setjmp.h>\n#include <cmocka.h>\nint sum(int, int);\n\
        static void adds(void **state) { int b = *(int *)*state; assert_int_equal(sum(4, b), 4 + b); }\n\
        int main(void) { static int b[] = {0, 1};\n\
        const struct CMUnitTest all[] = {cmocka_unit_test_prestate(adds, b), cmocka_unit_test_prestate(adds, b + 1)};\n\
        return cmocka_run_group_tests(all, NULL, NULL); }\n";
    let doctest = "#include <doctest/doctest.h>\nint sum(int, int);\n\
        TEST_SUITE(\"a\") { TEST_CASE(\"[sum] *\") { CHECK(sum(4, 0) == 4); } }\n\
        TEST_SUITE(\"b\") { TEST_CASE(\"[sum] *\") { CHECK(sum(4, 1) == 5); } }\n";
    for (ending, tests) in [("c", cmocka), ("cpp", doctest)] {
        let desk = lab(&format!(
            "file = 'sum.{ending}'\n[[cases]]\nunit = 'tests.{ending}'"
        ));
        desk.write(&format!("lab/tests.{ending}"), tests)
            .write(&format!("class/ann/sum.{ending}"), ADDS)
            .write(&format!("class/bo/sum.{ending}"), SUBTRACTS)
            .gives(&[("ann", 12.0), ("bo", 6.0)]);
    }
}
