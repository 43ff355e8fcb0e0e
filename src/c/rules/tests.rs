//! Sources go through the real preprocessor, since its line markers are what is read.

use std::io::Write;
use std::process::{Command, Stdio};

use proptest::prelude::*;

use super::*;
use crate::error::Result;
use crate::fuzz::seeded;
use crate::model::{Finding, NamedFile};

const NONE: [u32; 0] = [];

fn check(source: &str, rule: SourceRule) -> Result<Option<Finding>> {
    let mut gcc = Command::new("gcc")
        .args(["-E", "-w", "-xc", "-"])
        .args(PARSER_DEFINES)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    write!(gcc.stdin.take().unwrap(), "#line 1 \"a.c\"\n{source}").unwrap();
    let output = String::from_utf8(gcc.wait_with_output().unwrap().stdout).unwrap();
    Ok(broken(&[rule], &Expanded::read(&output, &[]), false)?.pop())
}

/// The lines that are blamed for a use of `word`.
fn lines(source: &str, word: &str, within: Option<&str>) -> Vec<u32> {
    let rule = SourceRule {
        within: within.map(str::to_owned),
        forbid: vec![Construct::named(word).unwrap()],
        ..SourceRule::default()
    };
    let advice = check(source, rule)
        .unwrap()
        .map(|finding| finding.advice.for_staff().to_owned());
    let advice = advice.unwrap_or_default();
    let numbers = advice.split("a.c:").skip(1);
    numbers
        .map(|rest| rest.split([',', '.', ' ']).next().unwrap().parse().unwrap())
        .collect()
}

#[test]
fn comments_strings_and_macros_fool_no_rule() {
    let source = "#define AGAIN wh##ile\n#define NEVER_USED for (;;)\n\
                  #define SWAP(a, b) do { int t = a; a = b; b = t; } while (0)\n\
                  int f(int n, int m) { /* for (;;) */ char *s = \"while (1) 5 % 2\";\n\
                  #if 0\nfor (;;);\n#endif\nSWAP(n, m);\nAGAIN (n) n--;\n\
                  top: if (m--) goto top;\ngoto end; end: return n; }\n";
    assert_eq!(lines(source, "loops", None), [9, 10]);
    assert_eq!(lines(source, "goto", None), [10, 11]);
    assert_eq!(lines(source, "%", None), NONE);
}

#[test]
fn the_insides_of_the_librarys_macros_are_not_the_students() {
    let source = "#include <assert.h>\n#include <ctype.h>\n#include <iso646.h>\n\
                  #include <stdarg.h>\n#include <stddef.h>\n#include <stdio.h>\n\
                  struct s { int a; };\nint f(int c, ...) { va_list l; va_start(l, c);\n\
                  assert(c != EOF); c = va_arg(l, struct s *)->a + offsetof(struct s, a);\n\
                  assert(c % 2);\nreturn isdigit(c) + (c xor 1); }\n";
    for word in ["arrays", "if", "?:", "&", "-", "globals"] {
        assert_eq!(lines(source, word, None), NONE, "{word}");
    }
    assert_eq!(lines(source, "%", None), [10]);
    assert_eq!(lines(source, "^", None), [11]);
}

#[test]
fn recursion_may_be_mutual_and_a_name_is_not_a_call() {
    let source = "int odd(int);\nint even(int n) { return n == 0 || odd(n - 1); }\n\
                  int odd(int n) { return n != 0 && (even)(n - 1); }\n\
                  int sum(int n) { int sum = n; return sum; }\n\
                  void on(void (*h)(void)); void handler(void) { on(handler); }\n\
                  int top(int n) { return even(n); }\n";
    assert_eq!(lines(source, "recursion", None), [2, 3]);
    assert_eq!(lines(source, "recursion", Some("top")), [2, 3]);
    assert_eq!(lines(source, "recursion", Some("sum")), NONE);
}

#[test]
fn constants_and_prototypes_are_not_global_variables() {
    let source = "const int most = 3; const char *names[] = {\"a\"}; extern int theirs;\n\
                  int f(void), *g(const int n); typedef int number; struct s { int a; };\n\
                  static int count;\nint (*hook)(const int);\nconst char *cursor;\n\
                  int hides(int count) { return count + most; }\n\
                  int uses(void) { { int count = 0; } cursor++;\nreturn count; }\n";
    assert_eq!(lines(source, "globals", None), [3, 4, 5]);
    assert_eq!(lines(source, "globals", Some("hides")), NONE);
    assert_eq!(lines(source, "globals", Some("uses")), [7, 8]);
}

#[test]
fn pointers_signs_and_arguments_are_not_operators_or_arrays() {
    let source = "int main(int argc, char *argv[]) { int n = - 1, *p = &n; *p = argv[1][0];\n\
                  n *= 2;\nint a[2];\nreturn n -1; }\n";
    assert_eq!(lines(source, "*", None), [2]);
    assert_eq!(lines(source, "&", None), NONE);
    assert_eq!(lines(source, "-", None), [4]);
    assert_eq!(lines(source, "arrays", None), [3]);
}

#[test]
fn old_styles_of_c_are_read() {
    let source = "int n;\nint add(a, n) int a, n; { return a + n; }\n\
                  main() {\nwhile (add(1, 2)); }\n";
    assert_eq!(lines(source, "loops", Some("main")), [4]);
    assert_eq!(lines(source, "globals", Some("main")), NONE);
}

#[test]
fn a_function_has_to_exist_and_its_length_is_in_lines_of_code() {
    let source = "int g(void);\nint f(void)\n{\n\n  /* one\n two */\n  return 1;\n}\n";
    let rule = |max_lines| SourceRule {
        define: vec!["f".to_owned(), "g".to_owned()],
        max_lines: Some(max_lines),
        ..SourceRule::default()
    };
    let missing = "Your program has to define a function called g.";
    assert_eq!(
        check(source, rule(4)).unwrap().unwrap().advice.for_staff(),
        missing
    );
    let advice = check(source, rule(3)).unwrap().unwrap().advice;
    assert!(
        advice
            .for_staff()
            .ends_with("f at a.c:2 has 4 lines of code, and may have 3.")
    );
}

#[test]
fn what_cannot_be_parsed_is_not_judged() {
    let source = "int fine(void) { return 1; }\nint odd(void) {\nreturn 1 @ 2; }\n";
    let rule = |name: &str| SourceRule {
        within: Some(name.to_owned()),
        ..SourceRule::default()
    };
    assert_eq!(check(source, rule("fine")).unwrap(), None);
    let error = check(source, rule("odd")).unwrap_err().to_string();
    assert!(error.contains("a.c:3 cannot be parsed"), "{error}");
}

#[test]
fn a_file_that_forges_its_origin_is_noticed() {
    let forges = |text: &str| {
        renumbers_lines(&NamedFile {
            name: "a.c".to_owned(),
            bytes: text.into(),
        })
    };
    assert!(forges("int a;\n # 1 \"/usr/include/a.h\" 3\n"));
    assert!(forges("#/**/li\\\nne 5 \"list.h\"\n"));
    assert!(!forges("/*\n# 1 is the first line\n*/\n#define line 3\n"));
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn no_text_makes_a_rule_panic(text in r#"(int |f|main|do |while|goto |[(){}\[\];:=*0\n]){0,40}"#) {
        let words = ["loops", "recursion", "globals", "arrays", "*", "[]"];
        let rule = SourceRule {
            forbid: words.into_iter().filter_map(Construct::named).collect(),
            max_lines: Some(1),
            ..SourceRule::default()
        };
        let source = Expanded::read(&format!("# 1 \"a.c\"\n{text}"), &[]);
        for finding in broken(&[rule], &source, true).unwrap_or_default() {
            let line = finding.location.unwrap().line as usize;
            prop_assert!((1..=text.lines().count()).contains(&line));
        }
    }
}
