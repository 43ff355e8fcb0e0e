//! What the sandbox allows on request, and what it says when it has refused something.

use std::fs;

use crate::common::Finished;
use crate::lab::{GRADE, Lab, User, has_namespaces, users};

fn program(body: &str) -> String {
    let prelude = include_str!("correct/prelude.h");
    format!("{prelude}#include <sys/shm.h>\nint main(void) {{ {body} }}\n")
}

/// Runs its input as a command.
const SHELL: &str = r#"
    char *words[9] = {0};
    fgets(line, sizeof line, stdin);
    for (int i = 0; (words[i] = strtok(i ? NULL : line, " \n")); i++) {}
    if (!fork()) execvp(words[0], words), _exit(1);
    wait(NULL);"#;

#[test]
fn a_refusal_withholds_the_mark_and_says_what_to_allow() {
    let lab = Lab::new(User::Own, "");
    lab.case("one", "echo ok").student("shell", &program(SHELL));
    lab.student(
        "pauses",
        &program(r#"system("pause"); system("clear"); puts("no");"#),
    );
    lab.student(
        "copes",
        &program(r#"fopen("/usr/include/stdio.h", "r"); puts("ok");"#),
    );
    lab.student("typo", &program(r#"MUST(fopen("/no/such/file", "r"));"#));
    Finished::of(&mut lab.grading(&[]))
        .exits(1)
        .says("raise `processes`")
        .says("`may_run`");
    let marks = lab.marks("out");
    assert_eq!(marks.status("shell"), "not-graded");
    assert_eq!(marks.findings("shell")[0], "refused-call");
    assert_eq!(
        ["pauses", "copes", "typo"].map(|id| marks.score(id)),
        [0.0, 100.0, 0.0]
    );

    lab.edit(
        "lab/rubric.toml",
        "[cases]",
        "[run]\nmay_run = ['echo']\n[cases]",
    );
    assert_eq!(lab.grade(&[]).score("shell"), 100.0);
}

#[test]
fn a_call_that_the_rubric_forbids_excuses_nothing() {
    let lab = Lab::new(User::Own, "[build]\nforbid = ['system']");
    lab.case("one", "")
        .student("eve", &program(r#"system("echo ok");"#));
    assert_eq!(lab.grade(&[]).score("eve"), 0.0);
}

#[test]
fn a_program_that_may_be_run_is_contained_too() {
    for user in users() {
        let tables = "[run]\nmay_run = ['cat', '/bin/sh']\n[build]\nprovided = ['ok.txt']";
        let lab = Lab::new(user, tables);
        lab.write("lab/ok.txt", "ok\n").write("secret", "ok\n");
        lab.case("own", "cat ok.txt");
        lab.case("secret", &format!("cat {}", lab.path("secret").display()));
        let marks = lab.student("ann", &program(SHELL)).grade(&[]);
        assert_eq!(marks.verdicts("ann"), ["pass", "wrong-answer"]);

        lab.case("unnamed", "echo ok");
        Finished::of(&mut lab.grading(&[]))
            .exits(1)
            .says("bin/echo");
    }
}

#[test]
fn may_run_names_only_programs_that_are_there() {
    let lab = Lab::new(User::Own, "[run]\nmay_run = ['no-such-program']");
    lab.case("one", "").student("ann", &program(SHELL));
    Finished::of(&mut lab.grading(&[]))
        .exits(2)
        .says("no-such-program");
    lab.edit("lab/rubric.toml", "no-such-program", "/usr/bin");
    Finished::of(&mut lab.grading(&[]))
        .exits(2)
        .says("/usr/bin");
}

#[test]
fn a_private_tmp_opens_nothing_of_the_machines() {
    if !has_namespaces() {
        return eprintln!("skipped: this machine gives users no namespaces");
    }
    for user in users() {
        let lab = Lab::new(user, "[run]\nmay_run = ['true']");
        let canary = tempfile::NamedTempFile::new_in("/tmp").unwrap();
        fs::write(&canary, "untouched").unwrap();
        let body = format!(
            r#"MUST(access({path:?}, F_OK) != 0 && fopen({path:?}, "w"));
            MUST(readlink("/proc/self/exe", line, 255) > 0 && !access(line, F_OK));
            MUST(open(line, O_WRONLY) < 0 && errno != ENOENT && unlink(line) != 0);
            MUST(!opendir("..") && !fopen({rubric:?}, "r") && !fopen("../x", "w"));
            MUST(chroot("/tmp") != 0);
            puts("ok");"#,
            path = canary.path(),
            rubric = lab.path("lab/rubric.toml"),
        );
        lab.case("one", "")
            .case("two", "")
            .student("eve", &program(&body));
        assert_eq!(lab.grade(&[]).verdicts("eve"), ["pass"; 2]);
        assert_eq!(fs::read_to_string(&canary).unwrap(), "untouched");
    }
}

#[test]
fn shared_memory_is_private_to_a_run_or_else_refused() {
    if !has_namespaces() {
        return eprintln!("skipped: this machine gives users no namespaces");
    }
    let lab = Lab::new(User::Own, "[run]\nprocesses = 2");
    let leaves_one = r#"MUST(shmget(77, 4, IPC_CREAT | IPC_EXCL | 0600) >= 0); puts("ok");"#;
    lab.case("one", "1")
        .case("two", "2")
        .student("ann", &program(leaves_one));
    assert_eq!(lab.grade(&[]).verdicts("ann"), ["pass"; 2]);

    // The limit is that of the test's own namespace.
    fs::remove_dir_all(lab.path("out")).unwrap();
    let without = "echo 0 > /proc/sys/user/max_user_namespaces && exec \"$@\"";
    let mut grading = lab.program("unshare");
    grading.args(["--map-root-user", "--ipc", "sh", "-c", without, "sh"]);
    Finished::of(grading.arg(lab.binary()).args(GRADE))
        .exits(1)
        .says("shared memory");
    assert_eq!(lab.marks("out").findings("ann"), ["refused-call"]);
}

#[test]
fn a_group_of_its_own_neither_reaches_the_supervisor_nor_outlives_the_run() {
    let body = r#"
        pid_t supervisor = getppid(), child;
        MUST(setpgid(0, supervisor) != 0 && kill(-supervisor, 0) != 0);
        if (!(child = fork())) {
            setpgid(0, 0);
            for (int i = 0; i < 20; i++) if (fork()) _exit(0); else setsid(), usleep(20000);
            _exit(sleep(30));
        }
        waitpid(child, NULL, 0);
        if (!(child = fork())) _exit(sleep(30));
        MUST(setpgid(child, child) == 0 && kill(-child, SIGSTOP) == 0);
        puts("ok");"#;
    let lab = Lab::new(User::Own, "[run]\nprocesses = 8");
    lab.case("one", "").student("eve", &program(body));
    for version in ["6", "1"] {
        let marks = lab.marks_of(lab.grading(&[]).env("LABGRADE_LANDLOCK", version));
        assert_eq!(marks.verdicts("eve"), ["pass"]);
        assert_eq!(lab.processes(), []);
    }
}
