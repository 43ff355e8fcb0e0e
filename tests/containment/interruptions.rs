//! However a run is cut short, the earlier results are whole, nothing survives, and the next run
//! ends well.

use std::fs;
use std::os::unix::process::CommandExt;
use std::process::Stdio;

use crate::common::Finished;
use crate::lab::{Disk, Lab, PRINTS_OK, Started, User, eventually, signal, tree, users};

/// A lab that has been graded, and has since gained a student whose two processes wait while `hold`
/// exists.
fn lab_with_a_latecomer(user: User) -> Lab {
    let lab = Lab::new(user, "[run]\ntime = 100\nprocesses = 2");
    lab.case("one", "").student("ann", PRINTS_OK).grade(&[]);
    let source = r#"
        #include <stdio.h>
        #include <sys/wait.h>
        #include <unistd.h>
        int main(void) {
            pid_t child = fork();
            if (child == 0) fopen("started", "w");
            for (int i = 0; i < 6000 && access("HOLD", F_OK) == 0; i++) usleep(10000);
            if (child != 0) wait(NULL), puts("ok");
        }"#;
    lab.student(
        "bob",
        &source.replace("HOLD", &lab.path("hold").display().to_string()),
    );
    lab
}

/// Gives labgrade, which leads a process group as it would in a terminal, and the student's
/// processes.
fn start_and_hold(lab: &Lab) -> (Started, Vec<i64>) {
    lab.write("hold", "");
    let run = Started(
        lab.grading(&[])
            .process_group(0)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap(),
    );
    let students = || -> Vec<_> {
        lab.processes()
            .into_iter()
            .filter(|(_, folder)| folder.join("started").exists())
            .map(|(pid, _)| pid)
            .collect()
    };
    eventually("the program has started", || students().len() == 2);
    (run, students())
}

/// A shell makes its background jobs ignore Ctrl-C, and that is inherited.
fn interrupt() -> &'static str {
    let status = fs::read_to_string("/proc/self/status").unwrap();
    let ignored = status
        .lines()
        .find_map(|line| line.strip_prefix("SigIgn:"))
        .unwrap();
    if u64::from_str_radix(ignored.trim(), 16).unwrap() & 2 == 0 {
        "INT"
    } else {
        "TERM"
    }
}

#[test]
fn ctrl_c_and_kill_9_lose_nothing_and_leave_nothing() {
    for user in users() {
        let lab = lab_with_a_latecomer(user);
        let earlier = lab.published();
        for (name, with_supervisors) in [(interrupt(), false), ("KILL", false), ("KILL", true)] {
            let (mut run, students) = start_and_hold(&lab);
            let grader = i64::from(run.0.id());
            if with_supervisors {
                // Stopped first, so that none of them can clear up after another.
                let ours: Vec<_> = lab
                    .processes()
                    .into_iter()
                    .filter(|(pid, _)| !students.contains(pid))
                    .collect();
                ours.iter().for_each(|&(pid, _)| signal("STOP", pid));
                ours.iter()
                    .filter(|(pid, _)| *pid != grader)
                    .for_each(|&(pid, _)| signal(name, pid));
            }
            signal(name, -grader);
            assert!(!run.0.wait().unwrap().success());
            eventually("no process is left", || lab.processes().is_empty());
            assert_eq!(lab.published(), earlier);
        }
        fs::remove_file(lab.path("hold")).unwrap();
        let marks = lab.grade(&[]);
        assert_eq!([marks.score("ann"), marks.score("bob")], [100.0; 2]);
        assert_eq!(tree(&lab.path("tmp")), [lab.path("tmp")]);
    }
}

#[test]
fn a_program_that_someone_else_kills_is_run_again() {
    let lab = lab_with_a_latecomer(User::Own);
    let (mut run, students) = start_and_hold(&lab);
    students.iter().for_each(|&pid| signal("KILL", pid));
    fs::remove_file(lab.path("hold")).unwrap();
    assert!(run.0.wait().unwrap().success());
    assert_eq!(lab.marks("out").score("bob"), 100.0);
}

#[test]
fn a_full_disk_leaves_the_earlier_results_and_gives_nobody_a_zero() {
    let writes = r#"
        #include <stdio.h>
        int main(void) {
            static char block[1 << 20];
            FILE *file = fopen("notes", "w");
            if (file && fwrite(block, sizeof block, 1, file) == 1) puts("ok");
        }"#;
    for (folder, frees) in [
        ("out", &[0, 8 << 10][..]),
        ("tmp", &[0, 40 << 10, 600 << 10]),
    ] {
        let lab = Lab::new(User::Own, "");
        let Some(disk) = Disk::mount(lab.path(folder)) else {
            return eprintln!("skipped: only root can mount a small disk");
        };
        lab.case("one", "").student("ann", PRINTS_OK).grade(&[]);
        lab.student("ann", writes);
        for &free in frees {
            disk.fill_to_within(free);
            let earlier = lab.published();
            Finished::of(&mut lab.grading(&[])).exits(1).says("is full");
            assert!(
                lab.published() == earlier,
                "with {free} bytes free in {folder}: {}",
                lab.read("out/results.json")
            );
        }
        fs::remove_file(disk.0.join("filler")).unwrap();
        assert_eq!(lab.grade(&[]).score("ann"), 100.0);
    }
}
