//! A command in place of the compiler's own line, C++, and provided files in folders.

use crate::common::Desk;
use crate::{GRADE, RIGHT, extend_rubric, lab, program};

const MAKE: &str = "[build]\ncommand = [\"make\"]\nprogram = \"sum\"\n";

#[test]
fn make_keeps_the_pinned_rand_the_sanitizers_and_the_output_before_a_crash() {
    let pinned = format!("if (rand() == 41 && RAND_MAX == 32767) {RIGHT}");
    let crashes = format!("{RIGHT} *(volatile int *)0 = 1;");
    let desk = lab(&[("pinned", &pinned), ("crashes", &crashes), ("broken", "}")]);
    desk.write("Makefile", "sum: sum.o\n\tgcc -o sum sum.o\n");
    extend_rubric(
        &desk,
        "",
        &format!("{MAKE}provided = \"Makefile\"\nrand = \"msvc\""),
    );
    let marks = desk.grade("rubric.toml", "class", &[]);
    assert_eq!((marks.score("pinned"), marks.score("crashes")), (12.0, 9.0));
    assert_eq!(
        marks.findings("crashes"),
        ["memory-error", "one-change-away"]
    );
    assert!(desk.report("crashes").contains("sum.c:6"));
    assert_eq!(marks.status("broken"), "compile-error");
}

#[test]
fn verify_says_when_a_command_goes_around_our_compilers() {
    let desk = lab(&[("ann", RIGHT)]);
    desk.write("Makefile", "sum: sum.c\n\tPATH=/usr/bin gcc -o sum sum.c\n");
    let tables = format!("{MAKE}provided = \"Makefile\"");
    extend_rubric(&desk, "reference = \"class/ann/sum.c\"", &tables);
    desk.run(&["verify", "rubric.toml"])
        .exits(1)
        .says("`make` links the program without cc");
}

#[test]
fn a_students_own_makefile_is_contained() {
    let desk = lab(&[("ann", RIGHT), ("ben", RIGHT), ("cho", RIGHT)]);
    let outside = desk.path("outside");
    desk.write("class/ann/Makefile", "sum: sum.c\n")
        .write(
            "class/ben/Makefile",
            "other: sum.c\n\t$(CC) -o other sum.c\n",
        )
        .write(
            "class/cho/Makefile",
            format!(
                "sum:\n\t-echo x > {}\n\t$(CC) -o sum sum.c\n",
                outside.display()
            ),
        )
        .edit("rubric.toml", "\"sum.c\"", "[\"Makefile\", \"*.c\"]");
    extend_rubric(&desk, "", MAKE);
    let marks = desk.grade("rubric.toml", "class", &[]);
    assert_eq!(
        ["ann", "ben", "cho"].map(|id| marks.score(id)),
        [12.0, 0.0, 12.0]
    );
    assert!(desk.report("ben").contains("made no file called sum"));
    assert!(!outside.exists());
}

#[test]
fn a_command_that_is_not_there_marks_nobody() {
    let desk = lab(&[("ann", RIGHT)]);
    extend_rubric(&desk, "", &MAKE.replace("make", "no-such-make"));
    desk.run(GRADE)
        .exits(1)
        .says("`no-such-make` was not found");
    desk.edit(
        "rubric.toml",
        "no-such-make\"]",
        "make\"]\nprovided = \"Makefile\"",
    )
    .write("Makefile", "sum:\n\tno-such-cc -o sum sum.c\n");
    desk.run(GRADE).says("no-such-cc");
    assert_eq!(desk.marks("out").status("ann"), "not-graded");
    desk.edit("rubric.toml", "program = \"sum\"", "");
    desk.run(GRADE).exits(2).says("program = ");
}

#[test]
fn a_reference_that_the_command_cannot_build_is_named() {
    let desk = lab(&[("ann", RIGHT)]);
    desk.write("class/ann/Makefile", "sum: sum.c\n")
        .write("model/sum.c", program(RIGHT))
        .edit("rubric.toml", "\"sum.c\"", "[\"Makefile\", \"*.c\"]");
    extend_rubric(&desk, "reference = \"model\"", MAKE);
    desk.run(GRADE)
        .exits(1)
        .says("the reference model does not build")
        .says("no makefile found");
}

#[test]
fn cpp_is_marked_and_its_crashes_are_placed() {
    let desk = lab(&[]);
    desk.edit("rubric.toml", "sum.c", "sum.cpp");
    extend_rubric(&desk, "", "[build]\nrand = \"msvc\"");
    let right = format!("if (std::rand() == 41 && RAND_MAX == 32767) {RIGHT}");
    for (id, body) in [("right", &*right), ("crashes", "int *p = nullptr; *p = 1;")] {
        let source = program(body).replace("stdlib.h", "cstdlib");
        desk.write(&format!("class/{id}/sum.cpp"), source);
    }
    let marks = desk.grade("rubric.toml", "class", &[]);
    assert_eq!(marks.score("right"), 12.0);
    assert!(desk.report("crashes").contains("sum.cpp:6"));
}

#[test]
fn a_provided_file_is_found_in_its_folder_and_by_its_bare_name() {
    let desk = Desk::new();
    desk.write("lib/show.h", "void show(const char *file);\n")
        .write(
            "lib/show.c",
            "#include <stdio.h>\nvoid show(const char *file) { putchar(getc(fopen(file, \"r\"))); \
             }\n",
        )
        .write("data/letter.txt", "x")
        .write("tests/one.out", "x")
        .write(
            "rubric.toml",
            "name = \"a\"\nfile = \"*.c\"\n[cases]\ndir = \"tests\"\n\
             [build]\nprovided = [\"lib/show.c\", \"lib/show.h\", \"data/letter.txt\"]\n",
        );
    for (id, header, data) in [("kept", "lib/", "data/"), ("bare", "", "")] {
        let source = format!(
            "#include \"{header}show.h\"\nint main(void) {{ show(\"{data}letter.txt\"); }}\n"
        );
        desk.write(&format!("class/{id}/a.c"), source)
            .write(&format!("class/{id}/show.c"), "an old copy");
    }
    let marks = desk.grade("rubric.toml", "class", &[]);
    assert_eq!((marks.score("kept"), marks.score("bare")), (100.0, 100.0));
}

#[test]
fn a_source_that_another_always_includes_is_compiled_once() {
    let desk = lab(&[]);
    desk.edit("rubric.toml", "\"sum.c\"", "\"*.c\"");
    let main = program(&RIGHT.replace("a + b,", "add(a, b),"));
    for (id, start) in [
        ("always", "#include \"add.c\"\n"),
        (
            "never",
            "#ifdef ALONE\n#include \"add.c\"\n#endif\nint add(int, int);\n",
        ),
        (
            "comment",
            "/*\n#include \"add.c\"\n*/\nint add(int, int);\n",
        ),
    ] {
        desk.write(&format!("class/{id}/sum.c"), format!("{start}{main}"))
            .write(
                &format!("class/{id}/add.c"),
                "int add(int a, int b) { return a + b; }\n",
            );
    }
    let marks = desk.grade("rubric.toml", "class", &[]);
    assert_eq!(
        ["always", "never", "comment"].map(|id| marks.score(id)),
        [12.0; 3]
    );
}

#[test]
fn flags_link_a_provided_object_or_library() {
    let calls = |name| format!("int {name}(int, int); a = {name}(a, b) - b; {RIGHT}");
    for (file, flags) in [("add.o", "'add.o'"), ("libadd.a", "'-L.', '-l', 'add'")] {
        let desk = lab(&[("ann", &calls("add")), ("ben", &calls("ad"))]);
        desk.write("add.c", "int add(int a, int b) { return a + b; }\n");
        let mut make = std::process::Command::new("sh");
        make.args(["-c", "gcc -c add.c && ar rc libadd.a add.o"]);
        crate::common::Finished::of(make.current_dir(desk.path("."))).exits(0);
        extend_rubric(
            &desk,
            "",
            &format!("[build]\nprovided = ['{file}']\nflags = [{flags}]"),
        );
        let marks = desk.grade("rubric.toml", "class", &[]);
        assert_eq!(
            (marks.score("ann"), marks.status("ben")),
            (12.0, "compile-error")
        );
    }
}

/// libpthread is such a library before glibc 2.34.
#[test]
#[cfg(target_os = "linux")]
fn a_library_that_starts_before_the_program_works() {
    let desk = lab(&[("ann", &format!("int zero(void); a += zero(); {RIGHT}"))]);
    let library = "#include <stdlib.h>\nint zero(void) { return 0; }\nstatic void end(void) {}\n\
                   __attribute__((constructor)) static void start(void) { atexit(end); }\n";
    desk.write("zero.c", library);
    let mut gcc = std::process::Command::new("gcc");
    gcc.args("-shared -fPIC -Wl,-z,initfirst zero.c -o libzero.so".split(' '));
    crate::common::Finished::of(gcc.current_dir(desk.path("."))).exits(0);
    let build = "[build]\nprovided = ['libzero.so']\nflags = ['-L.', '-lzero', '-Wl,-rpath,.']";
    extend_rubric(&desk, "", build);
    assert_eq!(desk.grade("rubric.toml", "class", &[]).score("ann"), 12.0);
}

#[test]
fn a_wrong_program_that_is_built_for_coverage_is_marked() {
    let desk = lab(&[("ann", &RIGHT.replace("a + b,", "a - b,"))]);
    extend_rubric(&desk, "", "[build]\nflags = ['--coverage']");
    assert_eq!(
        desk.grade("rubric.toml", "class", &[]).verdicts("ann"),
        ["wrong-answer"; 3]
    );
}
