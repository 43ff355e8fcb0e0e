//! What builds under plain `make` builds here.

use crate::common::Desk;
use crate::{IN_FILES, RIGHT, lab, program};

const ADD: &str = "#include \"add.h\"\nint add(int a, int b) { return a + b; }\n";

fn with_own_makefile(more: &str) -> Desk {
    lab(&format!(
        "file = ['Makefile', '*.c']\n{IN_FILES}[build]\ncommand = ['make']\nprogram = 'sum'\n{more}"
    ))
}

fn hand_in_folders(desk: &Desk, id: &str) {
    desk.write(
        &format!("class/{id}/src/main.c"),
        "#include \"add.h\"\n".to_owned() + &program("printf(\"%d\\n\", add(a, b));"),
    )
    .write(&format!("class/{id}/src/add.c"), ADD)
    .write(&format!("class/{id}/include/add.h"), "int add(int, int);\n");
}

#[test]
fn a_makefile_may_have_any_name_and_any_usual_step() {
    let desk = with_own_makefile("");
    let steps = [
        ("mode", "Makefile", "chmod +x sum"),
        ("stamp", "makefile", "touch .built && touch -r sum .built"),
        ("tries", "GNUmakefile", "echo 1 2 | ./sum"),
        (
            "installs",
            "Makefile",
            "install -D -m 755 sum bin/sum && rm sum && ln -s bin/sum sum",
        ),
    ];
    for (id, name, step) in steps {
        desk.hand_in(id, RIGHT)
            .write(&format!("class/{id}/config.mk"), "CC = gcc\n")
            .write(&format!("class/{id}/empty.mk"), "")
            .write(
                &format!("class/{id}/{name}"),
                format!("include config.mk empty.mk\nsum: sum.c\n\t$(CC) -o sum sum.c\n\t{step}\n"),
            );
    }
    desk.gives(&steps.map(|(id, ..)| (id, 12.0)));
}

#[test]
fn a_makefile_reaches_nothing_outside_its_folder() {
    use std::os::unix::fs::PermissionsExt;

    let desk = with_own_makefile("");
    let other = desk.write("other", program(RIGHT)).path("other");
    let before = other.metadata().unwrap();
    let path = other.display();
    desk.hand_in("ann", RIGHT).write(
        "class/ann/Makefile",
        format!("sum:\n\t-chmod 700 {path}\n\t-touch -d 2001-01-01 {path}\n\tln -s {path} sum\n\t-chmod 700 sum\n"),
    );
    assert_eq!(
        desk.grade("lab", "class", &[]).status("ann"),
        "compile-error"
    );
    let after = other.metadata().unwrap();
    assert_eq!(before.permissions().mode(), after.permissions().mode());
    assert_eq!(before.modified().unwrap(), after.modified().unwrap());
}

#[test]
fn folders_stay_even_if_empty_and_a_library_may_be_shared() {
    let desk = with_own_makefile("");
    hand_in_folders(&desk, "tree");
    desk.write("class/tree/obj/add.o", b"stale\0")
        .write("class/tree/tests/main.c", "int main(void) { return 1; }")
        .write("class/tree/Makefile", "sum: obj/main.o obj/add.o\n\t$(CC) -o $@ $^\nobj/%.o: src/%.c\n\t$(CC) -Iinclude -c $< -o $@\n");
    hand_in_folders(&desk, "shared/deep");
    desk.write(
        "class/shared/deep/Makefile",
        "sum:\n\tgcc -Iinclude -shared -fPIC src/add.c -o libadd.so\n\tgcc -Iinclude src/main.c -L. -ladd -o sum\n",
    );
    desk.gives(&[("tree", 12.0), ("shared", 12.0)]);
}

#[test]
fn file_may_name_folders() {
    let desk = lab(&format!("file = ['src/*.c']\n{IN_FILES}"));
    hand_in_folders(&desk, "ann");
    desk.write("class/ann/tests/main.c", "int main(void) { return 1; }")
        .hand_in("flat", RIGHT);
    desk.gives(&[("ann", 12.0), ("flat", 12.0)]);
}

#[test]
fn a_makefile_cannot_hide_a_warning() {
    let desk = with_own_makefile("flags = ['-Wall']\n[marks]\nno_warnings = 3");
    desk.hand_in("ann", &format!("int unused; {RIGHT}"))
        .write(
            "class/ann/Makefile",
            "sum:\n\tgcc -w -o sum sum.c 2> /dev/null\n",
        )
        .gives(&[("ann", 9.0)]);
}

#[test]
#[ignore = "needs cmake"]
fn cmake() {
    let desk = lab(&format!(
        "file = ['CMakeLists.txt', '*.c']\n{IN_FILES}[build]\ncommand = 'cmake -B build && cmake --build build'\nprogram = 'build/sum'\n\
         [findings.memory-leak]\ndeduct = 2"
    ));
    for id in ["ann", "bo"] {
        hand_in_folders(&desk, id);
        desk.write(&format!("class/{id}/build/CMakeCache.txt"), "CMAKE_HOME_DIRECTORY:INTERNAL=/elsewhere\n").write(
            &format!("class/{id}/CMakeLists.txt"),
            "cmake_minimum_required(VERSION 3.10)\nproject(sum C)\ninclude_directories(include)\n\
             add_library(add src/add.c)\nadd_executable(sum src/main.c)\ntarget_link_libraries(sum add)\n",
        );
    }
    desk.edit("class/bo/src/main.c", "return 0;", "return !malloc(9);")
        .gives(&[("ann", 12.0), ("bo", 10.0)]);
}

#[test]
fn the_reference_of_a_makefile_lab_may_have_any_name() {
    let desk = lab(&format!(
        "reference = 'model.c'\n{IN_FILES}[build]\ncommand = ['make']\nprogram = 'sum'\nprovided = 'Makefile'"
    ));
    desk.write("lab/Makefile", "sum: sum.o\n")
        .hand_in("ann", RIGHT)
        .gives(&[("ann", 12.0)]);
}

#[test]
fn spaces_for_a_tab_are_explained_at_their_line() {
    let desk = with_own_makefile("");
    desk.hand_in("ann", RIGHT)
        .write("class/ann/Makefile", "sum: sum.c\n    gcc sum.c -o sum\n")
        .gives(&[("ann", 0.0)]);
    desk.tells("ann", "start with a tab")
        .tells("ann", "Makefile:2 gcc");

    let provided = "[build]\ncommand = ['make']\nprogram = 'sum'\nprovided = 'Makefile'";
    let tas = lab(&format!("{IN_FILES}{provided}"));
    tas.write("lab/Makefile", desk.read("class/ann/Makefile"))
        .hand_in("ann", RIGHT)
        .try_grading()
        .exits(1);
    assert_eq!(tas.marks("out").status("ann"), "not-graded");
}
