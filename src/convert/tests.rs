use std::fs;

use proptest::prelude::*;

use super::convert;
use super::solution::{Scale, Solution};
use crate::fuzz::{mangled, seeded};
use crate::model::NamedFile;
use crate::rubric::FILE_NAME;

fn has_toml_rubric(files: &[NamedFile]) -> bool {
    NamedFile::find(files, FILE_NAME).is_some_and(|it| toml::from_slice::<toml::Table>(it).is_ok())
}

/// A refusal has to say where.
fn converts(name: &str, text: &str) -> Result<(), TestCaseError> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(name), text).unwrap();
    let cases = folder.path().join("data/secret");
    fs::create_dir_all(&cases).unwrap();
    for name in ["1.in", "1.ans"] {
        fs::write(cases.join(name), "1").unwrap();
    }
    match convert(folder.path()) {
        Ok(lab) => {
            prop_assert!(has_toml_rubric(&lab.files));
            let mut steps = lab.files.iter().flat_map(|it| it.name.split('/'));
            prop_assert!(steps.all(|it| it != ".."));
        }
        Err(error) => {
            let place = folder.path().display().to_string();
            prop_assert!(error.to_string().contains(&place), "{error}");
        }
    }
    Ok(())
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn mangled_kattis(text in mangled(&[
        "name: Sum\nvalidation: default\nlimits:\n  memory: 64\n  output: 1\n\
         validator_flags: float_tolerance 0.001 case_sensitive\n",
    ])) {
        converts("problem.yaml", &text)?;
    }

    #[test]
    fn mangled_classroom(text in mangled(&[
        r#"{"tests": [{"name": "Zero", "setup": "gcc sum.c -o sum", "run": "./sum 'a b'", "input": "26 0",
        "output": "26", "comparison": "exact", "timeout": 1, "points": 2},
        {"name": "Piped", "run": "echo 7 5 | ./sum", "output": "^1[2]$", "comparison": "regex"}]}"#,
    ])) {
        converts("autograding.json", &text)?;
    }

    #[test]
    fn mangled_vpl(text in mangled(&[
        "Case = zero\nInput = 26\n0\nOutput = \"26\"\nGrade reduction = 20%\nExpected exit code = 1\n\
         case=minus\nProgram arguments = a \"b c\"\noutput=/1[2]/i\noutput=* 12\ngrade reduction=2.5\n",
    ])) {
        converts("vpl_evaluate.cases", &text)?;
    }

    #[test]
    fn mangled_autotest(text in mangled(&[
        "files=sum.c\n# A comment.\n_a=26\none stdin=f\"{_a} 0\\x41\\n\" arguments=x y\n\
         one expected_stdout=\"\"\"26\n\"\"\"\n\
         two command=\"echo 7 5 | sum\" expected_stdout=['a.txt', r'b'] ignore_case=True max_cpu_seconds=3\n",
    ])) {
        converts("tests.txt", &text)?;
    }

    #[test]
    fn mangled_check50(text in mangled(&[
        "check50:\n  files:\n    - !require sum.c\n  checks:\n    zero:\n      - run: ./sum a\n        \
         stdin: [26, 0]\n        stdout: 26\n        exit: 0\n",
    ])) {
        converts(".cs50.yml", &text)?;
    }

    #[test]
    fn a_mangled_solution_is_refused_or_gives_a_rubric(source in mangled(&[
        include_str!("../../rubrics/max3/solution.c"),
        "#define N 100\nint v[N];\nvoid take(int n) { for (int i = 0; i < n; i++) scanf(\"%d\", &v[i]); }\n\
         int main() { int n; double x; char s[20]; do scanf(\"%d\", &n); while (n < 1 || n > N - 1);\n\
         take(n); scanf(\"%lf,%19s\", &x, s); return 10 / n; }",
        "int main(int argc, char **argv) { int c, k = atoi(argv[1]); char line[80]; fgets(line, 80, stdin);\n\
         while ((c = getchar()) != EOF && c != '.') if (c >= 'a' && c <= 'z') putchar(c + k % 26); }",
    ])) {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("solution.c");
        fs::write(&path, source).unwrap();
        if let Ok(solution) = Solution::read(&path) {
            let files = solution.lab("lab", solution.pattern(Scale::Full).as_ref(), &[]);
            prop_assert!(has_toml_rubric(&files));
            prop_assert!(solution.inputs(Scale::Typical).iter().all(|it| it.size() < 1 << 20));
        }
    }
}
