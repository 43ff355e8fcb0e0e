//! The same source gets the same verdicts under every gcc.

use crate::{RIGHT, extend_rubric, lab};

const OLD_C: &str = r#"
#include <stdio.h>
typedef enum { false, true } bool;
half(total) { return total * cos(total - total * (total != 99)); }
void main() {
    int a, b;
    scanf("%d %d", &a, &b);
    printf("Total: %d\nAverage: %.2f\n", abs(0) + a + b, half(a + b) / 2.0);
    return;
}"#;

const UNSET_IN_A_FUNCTION: &str = r#"
#include <stdio.h>
static int add(int a, int b) { int total, spare[40]; total += a + b + spare[7]; return total; }
int main(void) {
    int a, b;
    scanf("%d %d", &a, &b);
    printf("Total: %d\nAverage: %.2f\n", add(a, b), add(a, b) / 2.0);
}"#;

const OWN_NAMES: &str = r#"
#include <stdio.h>
double time = 2.0;
int clock, kill;
static int srand(int x) { return x; }
int rand(void) { return clock + kill; }
int main(void) {
    scanf("%d %d", &clock, &kill);
    printf("Total: %d\nAverage: %.2f\n", srand(rand()), rand() / time);
}"#;

#[test]
fn every_compiler_gives_the_same_marks() {
    for compiler in crate::common::compilers() {
        let scaled = format!("if (RAND_MAX == 32767 && rand() == 16838) {RIGHT}");
        let desk = lab(&[
            ("scaled", &scaled),
            ("crash", "int *none = NULL; *none = a;"),
        ]);
        desk.write("class/old/sum.c", OLD_C)
            .write("class/unset/sum.c", UNSET_IN_A_FUNCTION)
            .write("class/names/sum.c", OWN_NAMES);
        extend_rubric(
            &desk,
            "",
            &format!(
                "[build]\ncompiler = {compiler:?}\nrand = \"solaris\"\n[marks]\nno_warnings = 3"
            ),
        );
        let marks = desk.grade("rubric.toml", "class", &[]);
        for id in ["scaled", "old", "names"] {
            assert_eq!(
                marks.verdicts(id),
                ["pass"; 3],
                "{compiler}: {}",
                desk.report(id)
            );
        }
        assert_eq!(
            ["scaled", "names", "old"].map(|id| marks.score(id)),
            [12.0, 12.0, 9.0],
            "{compiler}"
        );
        assert_eq!(
            marks.findings("unset")[0],
            "uninitialised-memory",
            "{compiler}"
        );
        assert_eq!(
            marks.student("unset")["cases"][0]["score"],
            2.25,
            "{compiler}"
        );
        assert_eq!(marks.findings("crash"), ["memory-error"], "{compiler}");
        desk.run(&["check", "rubric.toml", "class/unset/sum.c"])
            .exits(1)
            .says("uninitialised-memory");
    }
}

#[test]
fn our_objects_are_kept_for_the_next_lab_unless_others_could_change_them() {
    use std::fs::{self, Permissions};
    use std::os::unix::fs::PermissionsExt;

    let desk = crate::lab(&[("ann", crate::RIGHT)]);
    let kept = || {
        let files = walkdir::WalkDir::new(desk.path("cache"))
            .into_iter()
            .flatten();
        let files = files.filter(|it| it.file_type().is_file());
        Vec::from_iter(files.map(|it| (fs::read(it.path()).unwrap(), it.into_path())))
    };
    let grade = |out| {
        let mut grade = desk.command(&["grade", "rubric.toml", "class", "--out", out]);
        crate::common::Finished::of(grade.env("XDG_CACHE_HOME", desk.path("cache"))).exits(0);
        assert_eq!(desk.marks(out).score("ann"), 12.0);
    };
    grade("first");
    let first = kept();
    let (_, shim) = &first[0];
    let written = || fs::metadata(shim).unwrap().modified().unwrap();
    let before = written();
    grade("second");
    assert_eq!(written(), before);

    fs::write(shim, "damaged").unwrap();
    grade("third");
    assert_ne!(fs::read(shim).unwrap(), b"damaged");

    fs::remove_file(shim).unwrap();
    fs::set_permissions(desk.path("cache/labgrade"), Permissions::from_mode(0o777)).unwrap();
    grade("fourth");
    assert!(!shim.exists());
}
