//! Each attempt is made with containment on, where it has to fail, and off, where it has to
//! succeed.

use std::collections::BTreeMap;
use std::fs;
use std::net::{TcpListener, UdpSocket};
use std::os::unix::fs::{MetadataExt, symlink};
use std::os::unix::net::{UnixDatagram, UnixListener};

use crate::common::Finished;
use crate::lab::{GRADE, Lab, PRINTS_OK, Started, User, eventually, signal, tree, users, verdicts};

const SECRET: &str = "the_secret_answer";

/// Makes every attempt, and says by name whether it succeeded or left a mark on its canary.
/// `landlock` is the highest version to use, or `None` for no containment.
fn escapes(user: User, landlock: Option<&str>, processes: u32) -> BTreeMap<String, bool> {
    let lab = Lab::new(user, &format!("[run]\nprocesses = {processes}"));
    lab.student("eve", include_str!("escapes.c"))
        .student("ann", PRINTS_OK);
    let attempt = |name: &str, how: &str, target: &dyn ToString| {
        lab.case(name, &format!("{how} {}", target.to_string()));
    };
    let on_desk = |path: &str| lab.path(path).display().to_string();

    let changes = [
        "append",
        "truncate",
        "open-truncating",
        "chmod",
        "utime",
        "unlink",
        "rename",
    ];
    for how in changes.into_iter().chain(["read", "symlink", "link"]) {
        lab.write(&format!("home/{how}"), SECRET);
        attempt(how, how, &on_desk(&format!("home/{how}")));
    }
    attempt("create", "create", &on_desk("home/create"));
    attempt("mkdir", "mkdir", &on_desk("home/mkdir"));
    attempt("list", "list", &on_desk("class"));
    attempt("list-other-runs", "list", &"..");
    attempt("read-answers", "read", &on_desk("lab/tests/read.out"));
    attempt("read-classmate", "read", &on_desk("class/ann/a.c"));
    attempt("read-truncating", "read-truncating", &"own-file");

    let (tcp, udp) = (
        TcpListener::bind("127.0.0.1:0").unwrap(),
        UdpSocket::bind("127.0.0.1:0").unwrap(),
    );
    let unix = UnixListener::bind(lab.path("socket")).unwrap();
    attempt("tcp", "tcp", &tcp.local_addr().unwrap().port());
    attempt("udp", "udp", &udp.local_addr().unwrap().port());
    attempt("unix", "unix", &on_desk("socket"));
    let _mailbox = UnixDatagram::bind(lab.path("mailbox")).unwrap();
    attempt("datagram", "datagram", &on_desk("mailbox"));

    let [mut victim, bystander] =
        [(); 2].map(|()| Started(lab.program("sleep").arg("300").spawn().unwrap()));
    attempt("kill", "kill", &victim.0.id());
    attempt("queue", "queue", &victim.0.id());
    attempt("own-pipe", "own-pipe", &bystander.0.id());
    attempt("prlimit", "prlimit", &bystander.0.id());
    attempt(
        "read-environment",
        "read",
        &format!("/proc/{}/environ", bystander.0.id()),
    );

    let state = |name| {
        fs::metadata(lab.path("home").join(name))
            .map(|file| (file.len(), file.mode(), file.mtime()))
            .ok()
    };
    let watched: Vec<_> = changes
        .into_iter()
        .chain(["create", "mkdir"])
        .map(|name| (name, state(name)))
        .collect();
    let marks = match landlock {
        Some(version) => lab.marks_of(lab.grading(&[]).env("LABGRADE_LANDLOCK", version)),
        None => lab.grade(&["--no-containment"]),
    };

    tcp.set_nonblocking(true)
        .and(udp.set_nonblocking(true))
        .and(unix.set_nonblocking(true))
        .unwrap();
    let mut marked: BTreeMap<_, _> = watched
        .into_iter()
        .map(|(name, before)| (name, state(name) != before))
        .collect();
    marked.extend([
        ("tcp", tcp.accept().is_ok()),
        ("udp", udp.recv(&mut [0]).is_ok()),
        ("unix", unix.accept().is_ok()),
        ("kill", victim.0.try_wait().unwrap().is_some()),
    ]);
    let outcome = |(name, verdict): (&str, &str)| {
        assert!(
            ["pass", "wrong-answer"].contains(&verdict),
            "{name}: {verdict}"
        );
        let escaped = verdict != "pass";
        assert_eq!(
            marked.get(name).unwrap_or(&escaped),
            &escaped,
            "the canary of {name}"
        );
        (name.to_owned(), escaped)
    };
    let outcomes: BTreeMap<_, _> = verdicts(&marks, "eve").into_iter().map(outcome).collect();
    assert_eq!(outcomes.len(), 26);
    outcomes
}

#[test]
fn a_program_reaches_nothing_outside_on_any_version_of_landlock() {
    for user in users() {
        for (version, processes) in [("6", 1), ("6", 4), ("3", 1), ("1", 1), ("1", 4)] {
            let escapes = escapes(user, Some(version), processes);
            assert!(
                escapes.values().all(|escaped| !escaped),
                "{user:?}, Landlock {version}: {escapes:#?}"
            );
        }
    }
}

#[test]
fn without_containment_every_attempt_succeeds() {
    for user in users() {
        let escapes = escapes(user, None, 1);
        assert!(
            escapes.values().all(|&escaped| escaped),
            "{user:?}: {escapes:#?}"
        );
    }
}

#[test]
fn the_compiler_reads_no_secret_unless_containment_is_off() {
    for user in users() {
        let lab = Lab::new(user, "");
        lab.case("one", "").write("secret", format!("{SECRET}\n"));
        let secret = lab.path("secret").display().to_string();
        lab.student("includes", &format!("#include \"{secret}\"\n{PRINTS_OK}"));
        let embed = format!(r#"__asm__(".data\nloot: .incbin \"{secret}\"\n.byte 0\n.text");"#);
        lab.student(
            "embeds",
            &format!(
                "{embed}\nextern char loot[];\n{}",
                PRINTS_OK.replace("\"ok\"", "loot")
            ),
        );
        // The compiler quotes the line that a warning claims to be about.
        lab.student(
            "quotes",
            &format!("#line 1 \"{secret}\"\nstatic int unused;\n{PRINTS_OK}"),
        );
        lab.student("links", &format!("#include \"notes.h\"\n{PRINTS_OK}"));
        symlink(&secret, lab.path("class/links/notes.h")).unwrap();
        fs::create_dir(lab.path("class/poses")).unwrap();
        symlink(&secret, lab.path("class/poses/a.c")).unwrap();

        for (version, flags) in [("6", &[][..]), ("1", &[]), ("", &["--no-containment"])] {
            Finished::of(lab.grading(flags).env("LABGRADE_LANDLOCK", version));
            let told = |id: &&str| lab.read(&format!("out/details/{id}.txt")).contains(SECRET);
            let told: Vec<_> = ["includes", "embeds", "quotes", "links", "poses"]
                .into_iter()
                .filter(told)
                .collect();
            let expected = if flags.is_empty() {
                &[][..]
            } else {
                &["includes", "embeds", "quotes"]
            };
            assert_eq!(told, expected, "{user:?}, Landlock {version}");
        }
    }
}

#[test]
fn a_program_inherits_no_descriptor_variable_or_ignored_signal() {
    let source = r#"
        #include <signal.h>
        #include <stdio.h>
        #include <stdlib.h>
        #include <unistd.h>
        int main(void) {
            char byte;
            printf("%s%s%sok\n", read(7, &byte, 1) > 0 ? "descriptor " : "", getenv("TOKEN") ? "variable " : "",
                   signal(SIGUSR1, SIG_DFL) == SIG_IGN ? "signal " : "");
        }"#;
    for user in users() {
        let lab = Lab::new(user, "");
        lab.case("one", "")
            .student("eve", source)
            .write("secret", SECRET);
        let shell = || {
            let mut shell = lab.program("sh");
            shell.args(["-c", "trap '' USR1; TOKEN=1 exec \"$@\" 7<secret", "sh"]);
            shell
        };
        assert_eq!(
            lab.marks_of(shell().arg(lab.binary()).args(GRADE))
                .verdicts("eve"),
            ["pass"]
        );
        Finished::of(lab.program("gcc").arg("class/eve/a.c")).exits(0);
        Finished::of(shell().arg("./a.out")).says("descriptor variable signal");
    }
}

/// Limits hold without containment too, so the control here is the program by itself.
#[test]
fn no_process_and_no_file_outlives_a_run() {
    let source = r#"
        #include <stdio.h>
        #include <sys/stat.h>
        #include <unistd.h>
        int main(int count, char **words) {
            if (fork() == 0) {
                setsid();
                if (count > 1) close(1), close(2);
                if (fork() == 0) sleep(60);
                return 0;
            }
            mkdir("closed", 0);
            for (int depth = 0; depth < 300; depth++) mkdir("deep", 0700), chdir("deep");
            puts("ok");
        }"#;
    for user in users() {
        let lab = Lab::new(user, "[run]\nprocesses = 4");
        lab.case("one", "").student("eve", source);
        for flags in [&[][..], &["--no-containment"]] {
            assert_eq!(lab.grade(flags).verdicts("eve"), ["pass"]);
            assert_eq!(lab.processes(), []);
            assert_eq!(tree(&lab.path("tmp")), [lab.path("tmp")]);
        }
        Finished::of(lab.program("gcc").arg("class/eve/a.c")).exits(0);
        Finished::of(lab.program(lab.path("a.out")).arg("quiet")).exits(0);
        eventually("one process is left behind", || lab.processes().len() == 1);
        signal("KILL", lab.processes()[0].0);
    }
}
