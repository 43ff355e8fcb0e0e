//! Two Unix users of one group on one folder: `cargo test --test reports -- --ignored`, as root.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, chown};
use std::process::Command;

use crate::common::{Desk, Finished, LABGRADE};
use crate::marking::{mark, marked_class, points};
use crate::served::Served;

const GROUP: u32 = 61_000;
const MEI: u32 = 61_001;
const RAJ: u32 = 61_002;

/// Runs a line of shell in the course's folder. Each user's own group is not the course's.
fn shell(desk: &Desk, user: u32, umask: &str, line: &str) -> Command {
    let mut command = Command::new("setpriv");
    command
        .args([
            format!("--reuid={user}"),
            format!("--regid={user}"),
            format!("--groups={GROUP}"),
        ])
        .args(["sh", "-c", &format!("umask {umask}; {line}")])
        .current_dir(desk.path("course"));
    command
}

#[test]
#[ignore = "needs root"]
fn two_users_mark_one_folder_under_any_umask() {
    for umask in ["022", "077"] {
        let desk = marked_class();
        fs::copy(LABGRADE, desk.path("labgrade")).unwrap();
        fs::create_dir(desk.path("course")).unwrap();
        chown(desk.path("course"), None, Some(GROUP)).unwrap();
        for (path, mode) in [("", 0o755), ("labgrade", 0o755), ("course", 0o2770)] {
            fs::set_permissions(desk.path(path), Permissions::from_mode(mode)).unwrap();
        }
        let run = |user, line: &str| Finished::of(&mut shell(&desk, user, umask, line)).exits(0);
        run(
            MEI,
            "cp -r ../lab.toml ../public ../hidden ../class . && mkdir out && ../labgrade grade lab.toml class --out out",
        );
        run(
            MEI,
            r#"printf '[[override]]\nstudent="dev"\nscore=5\nreason="Oral."' > out/overrides.toml && ../labgrade regrade out"#,
        );

        let [raj, mei] = [(RAJ, "raj"), (MEI, "mei")].map(|(user, name)| {
            Served::of(shell(
                &desk,
                user,
                umask,
                &format!("exec ../labgrade review out --as {name}"),
            ))
        });
        for (server, id, given) in [
            (&raj, "ann", 9),
            (&mei, "ben", 8),
            (&raj, "cho", 7),
            (&mei, "ann", 6),
        ] {
            mark(server, id, points(given));
            server.await_reports();
        }
        drop((mei, raj));
        // What Mei made under 077 is hers alone, and Raj can do without it.
        if umask == "022" {
            run(RAJ, "../labgrade regrade out");
        }
        for user in [RAJ, MEI] {
            run(
                user,
                "../labgrade export out --to blackboard --out book.csv && ../labgrade similar out",
            );
            let book = desk.read("course/book.csv").replace('"', "");
            assert_eq!(
                book.lines().skip(1).collect::<Vec<_>>(),
                ["ann,36", "ben,35", "cho,34", "dev,5"]
            );
        }
        for entry in walkdir::WalkDir::new(desk.path("course/out")) {
            let entry = entry.unwrap();
            let mode = fs::metadata(entry.path()).unwrap().permissions().mode();
            assert_eq!(mode & 0o060, 0o060, "{}", entry.path().display());
        }
    }
}
