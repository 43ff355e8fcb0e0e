//! A small lab on a desk of its own, graded as a chosen user.

use std::collections::BTreeMap;
use std::fs;
use std::ops::Deref;
use std::os::unix::fs::{MetadataExt, PermissionsExt, lchown};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::Duration;

use crate::common::{Desk, Finished, LABGRADE, Marks};

const NOBODY: u32 = 65_534;
pub const GRADE: [&str; 5] = ["grade", "lab/rubric.toml", "class", "--out", "out"];
pub const PRINTS_OK: &str = "#include <stdio.h>\nint main(void) { puts(\"ok\"); return 0; }\n";

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum User {
    Own,
    Nobody,
}

/// Root, and also an ordinary user, where the tests run as root.
pub fn users() -> Vec<User> {
    let is_root = fs::metadata("/proc/self").unwrap().uid() == 0;
    if is_root {
        vec![User::Own, User::Nobody]
    } else {
        vec![User::Own]
    }
}

pub struct Lab {
    desk: Desk,
    user: User,
}

impl Deref for Lab {
    type Target = Desk;
    fn deref(&self) -> &Desk {
        &self.desk
    }
}

impl Lab {
    /// `tables` are added to the smallest rubric.
    pub fn new(user: User, tables: &str) -> Self {
        let desk = Desk::new();
        desk.write(
            "lab/rubric.toml",
            format!("name = 'lab'\nfile = 'a.c'\n[cases]\ndir = 'tests'\n{tables}\n"),
        );
        fs::create_dir(desk.path("tmp")).unwrap();
        if user == User::Nobody {
            // The build folder may be closed to others. A copy made by this process could be busy.
            Finished::of(Command::new("cp").arg(LABGRADE).arg(desk.path("labgrade"))).exits(0);
        }
        Self { desk, user }
    }

    /// A case whose right answer is "ok".
    pub fn case(&self, name: &str, input: &str) -> &Self {
        self.write(&format!("lab/tests/{name}.in"), format!("{input}\n"));
        self.write(&format!("lab/tests/{name}.out"), "ok\n");
        self
    }

    pub fn student(&self, id: &str, source: &str) -> &Self {
        self.write(&format!("class/{id}/a.c"), source);
        self
    }

    pub fn script(&self, path: &str, body: &str) {
        self.write(path, format!("#!/bin/sh\n{body}\n"));
        fs::set_permissions(self.path(path), fs::Permissions::from_mode(0o755)).unwrap();
    }

    /// Any program, started on the desk by the lab's user, who is given all that is there.
    pub fn program(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command
            .current_dir(self.root())
            .env("TMPDIR", self.path("tmp"))
            .env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR"))
            .stdin(Stdio::null());
        if self.user == User::Nobody {
            for path in tree(self.root()) {
                lchown(path, Some(NOBODY), Some(NOBODY)).unwrap();
            }
            command.uid(NOBODY).gid(NOBODY);
        }
        command
    }

    pub fn binary(&self) -> PathBuf {
        if self.user == User::Nobody {
            self.path("labgrade")
        } else {
            LABGRADE.into()
        }
    }

    pub fn grading(&self, more: &[&str]) -> Command {
        let mut command = self.program(self.binary());
        command.args(GRADE).args(more);
        command
    }

    #[track_caller]
    pub fn grade(&self, more: &[&str]) -> Marks {
        self.marks_of(&mut self.grading(more))
    }

    #[track_caller]
    pub fn marks_of(&self, grading: &mut Command) -> Marks {
        Finished::of(grading).exits(0);
        self.marks("out")
    }

    /// All that a person would see in the output folder.
    pub fn published(&self) -> BTreeMap<PathBuf, String> {
        let out = self.path("out");
        let files = tree(&out)
            .into_iter()
            .filter(|path| path.is_file() && !path.starts_with(out.join(".labgrade")));
        files
            .map(|path| {
                (
                    path.clone(),
                    String::from_utf8_lossy(&fs::read(path).unwrap()).into_owned(),
                )
            })
            .collect()
    }

    /// The processes that work on this desk, with their working folders.
    pub fn processes(&self) -> Vec<(i64, PathBuf)> {
        let root = self.root().canonicalize().unwrap();
        let process = |entry: fs::DirEntry| {
            Some((
                entry.file_name().to_str()?.parse().ok()?,
                fs::read_link(entry.path().join("cwd")).ok()?,
            ))
        };
        let all = fs::read_dir("/proc").unwrap().flatten().filter_map(process);
        all.filter(|(_, folder): &(i64, PathBuf)| folder.starts_with(&root))
            .collect()
    }
}

/// A folder and all that is in it, without following links.
pub fn tree(path: &Path) -> Vec<PathBuf> {
    let entries = (!path.is_symlink())
        .then(|| fs::read_dir(path).ok())
        .flatten()
        .into_iter()
        .flatten()
        .flatten();
    [path.to_owned()]
        .into_iter()
        .chain(entries.flat_map(|entry| tree(&entry.path())))
        .collect()
}

pub fn verdicts<'a>(marks: &'a Marks, id: &str) -> BTreeMap<&'a str, &'a str> {
    let cases = marks.student(id)["cases"].as_array().unwrap().iter();
    cases
        .map(|case| {
            (
                case["name"].as_str().unwrap(),
                case["verdict"].as_str().unwrap(),
            )
        })
        .collect()
}

/// A negative `target` is a process group.
pub fn signal(name: &str, target: i64) {
    Finished::of(Command::new("sh").args(["-c", &format!("kill -s {name} -- {target}")]));
}

#[track_caller]
pub fn eventually(what: &str, mut is_so: impl FnMut() -> bool) {
    let happened = (0..3000).any(|_| {
        thread::sleep(Duration::from_millis(10));
        is_so()
    });
    assert!(happened, "waited in vain until {what}");
}

/// A process of the test's, which does not outlive it.
pub struct Started(pub Child);

impl Drop for Started {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// Whether this machine lets a user have a `/tmp` and shared memory of their own.
pub fn has_namespaces() -> bool {
    let mut unshare = Command::new("unshare");
    unshare.args(["--map-root-user", "--mount", "--ipc", "true"]);
    unshare.output().is_ok_and(|done| done.status.success())
}

/// A small disk, over a folder of the test's.
pub struct Disk(pub PathBuf);

impl Disk {
    pub fn mount(folder: PathBuf) -> Option<Self> {
        fs::create_dir_all(&folder).unwrap();
        let mounted = Command::new("mount")
            .args(["-t", "tmpfs", "-o", "size=4m", "tmpfs"])
            .arg(&folder)
            .output();
        mounted
            .is_ok_and(|mounted| mounted.status.success())
            .then(|| Self(folder))
    }

    pub fn fill_to_within(&self, free: u64) {
        let filler = self.0.join("filler");
        assert!(fs::write(&filler, vec![1; 5 << 20]).is_err());
        let file = fs::File::options().write(true).open(filler).unwrap();
        file.set_len(file.metadata().unwrap().len() - free).unwrap();
    }
}

impl Drop for Disk {
    fn drop(&mut self) {
        let _ = Command::new("umount").arg("--lazy").arg(&self.0).output();
    }
}
