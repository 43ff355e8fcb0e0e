//! What a student's headers may and may not do to a build.

use crate::common::Desk;

/// A lab whose provided `main.c` prints `answer()`, with the help of two standard headers.
fn lab_with_main(include: &str) -> Desk {
    let desk = Desk::new();
    let rubric = "name = 'gap'\nfile = ['*.c', '*.h']\npoints = 4\n[marks]\nno_warnings = 1\n\
                  [build]\nprovided = ['main.c', 'lab.h']\n[cases]\ndir = 'cases'\n";
    let main = format!(
        "#include <assert.h>\n#include <stdio.h>\n#include <string.h>\n#include {include}\n\
         int main(void) {{ assert(answer() > 0); printf(\"%d\\n\", abs_of(answer()) + (int)strlen(\"ab\")); }}\n"
    );
    let header = "int answer(void);\nstatic inline int abs_of(int n) { return n < 0 ? -n : n; }\n";
    desk.write("rubric.toml", rubric)
        .write("main.c", main)
        .write("lab.h", header)
        .write("cases/1.in", "")
        .write("cases/1.out", "42\n");
    desk
}

#[test]
fn a_students_header_does_not_stand_in_for_a_standard_one() {
    for include in ["\"lab.h\"", "<lab.h>"] {
        let desk = lab_with_main(include);
        let own = "#include <string.h>\n#include \"string.h\"\nint answer(void) { return FORTY * strlen(\"a\"); }\n";
        desk.write("class/ann/gap.c", own)
            .write("class/ann/string.h", "#define FORTY 40\n")
            .write("class/bea/gap.c", "int answer(void) { return -40; }\n")
            .write("class/bea/assert.h", "#define assert(claim)\n");
        let marks = desk.grade("rubric.toml", "class", &[]);
        assert_eq!(marks.score("ann"), 4.0, "{}", desk.report("ann"));
        assert_eq!(marks.verdicts("bea"), ["crash"]);
    }
}

#[test]
fn a_source_that_a_header_includes_is_compiled_once() {
    let desk = lab_with_main("\"lab.h\"");
    for (id, header) in [
        ("ann", "#pragma once\n#include \"part.c\"\n"),
        (
            "bea",
            "#ifndef OWN\n#define OWN\n#include \"part.c\"\n#endif\n",
        ),
        (
            "cas",
            "#ifdef ALL_IN_ONE\n#include \"part.c\"\n#endif\nint part(void);\n",
        ),
    ] {
        let main = "#include \"own.h\"\nint answer(void) { return part(); }\n";
        desk.write(&format!("class/{id}/own.h"), header)
            .write(&format!("class/{id}/gap.c"), main)
            .write(
                &format!("class/{id}/part.c"),
                "int part(void) { return 40; }\n",
            );
    }
    let marks = desk.grade("rubric.toml", "class", &[]);
    assert_eq!(["ann", "bea", "cas"].map(|id| marks.score(id)), [4.0; 3]);
}

#[test]
fn a_warning_in_a_header_counts_once() {
    let desk = lab_with_main("\"lab.h\"");
    desk.write(
        "class/ann/own.h",
        "static inline void idle(void) { int spare; }\n",
    )
    .write(
        "class/ann/gap.c",
        "#include \"own.h\"\nint answer(void) { return 40; }\n",
    )
    .write("class/ann/more.c", "#include \"own.h\"\n");
    desk.grade("rubric.toml", "class", &[]);
    assert!(desk.report("ann").contains("The compiler gave 1 warning."));
}
