//! What the tests share: a temporary folder, and running labgrade in it.
// Each test binary uses its own part of this module.
#![allow(dead_code)]

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

pub const LABGRADE: &str = env!("CARGO_BIN_EXE_labgrade");

/// A path within the repository.
pub fn repo(relative: &str) -> String {
    format!("{}/{relative}", env!("CARGO_MANIFEST_DIR"))
}

/// The most memory that a running process has held, where the system tells it.
pub fn peak_megabytes(process: u32) -> Option<u64> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let line = status
        .lines()
        .find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(line.split_whitespace().next()?.parse::<u64>().ok()? >> 10)
}

/// A temporary folder, which is labgrade's working folder.
pub struct Desk(tempfile::TempDir);

impl Desk {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn root(&self) -> &Path {
        self.0.path()
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.root().join(relative)
    }

    pub fn write(&self, relative: &str, contents: impl AsRef<[u8]>) -> &Self {
        let path = self.path(relative);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
        self
    }

    pub fn read(&self, relative: &str) -> String {
        let bytes =
            fs::read(self.path(relative)).unwrap_or_else(|error| panic!("{relative}: {error}"));
        String::from_utf8_lossy(&bytes).into_owned()
    }

    /// Replaces text that has to be there.
    pub fn edit(&self, relative: &str, from: &str, to: &str) -> &Self {
        let text = self.read(relative);
        assert!(text.contains(from), "{relative} has no {from:?}");
        self.write(relative, text.replace(from, to))
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(LABGRADE);
        command
            .args(args)
            .current_dir(self.root())
            .env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR"))
            .stdin(Stdio::null());
        command
    }

    pub fn run(&self, args: &[&str]) -> Finished {
        Finished::of(&mut self.command(args))
    }

    /// Grades into `out`, expects the job to be done, and gives the results.
    pub fn grade(&self, rubric: &str, submissions: &str, more: &[&str]) -> Marks {
        self.run(&[&["grade", rubric, submissions, "--out", "out"], more].concat())
            .exits(0);
        self.marks("out")
    }

    pub fn marks(&self, out: &str) -> Marks {
        Marks(serde_json::from_str(&self.read(&format!("{out}/results.json"))).unwrap())
    }

    /// The report that a student is handed, from `out`.
    pub fn report(&self, id: &str) -> String {
        self.read(&format!("out/students/{id}/report.txt"))
    }
}

/// `gcc`, and those that `LABGRADE_TEST_COMPILERS` lists with colons between.
pub fn compilers() -> Vec<String> {
    let others = std::env::var("LABGRADE_TEST_COMPILERS").unwrap_or_default();
    let all = others.split(':').filter(|it| !it.is_empty()).chain(["gcc"]);
    all.map(String::from).collect()
}

#[derive(Debug)]
pub struct Finished {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Finished {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        Self {
            status: output.status.code(),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }

    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(
            self.status,
            Some(status),
            "\n{}\n{}",
            self.stdout,
            self.stderr
        );
        self
    }

    /// On either stream.
    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        assert!(
            self.stdout.contains(words) || self.stderr.contains(words),
            "no {words:?} in\n{}\n{}",
            self.stdout,
            self.stderr
        );
        self
    }
}

/// `results.json`.
#[derive(Debug, PartialEq)]
pub struct Marks(pub Value);

impl Marks {
    pub fn students(&self) -> &[Value] {
        self.0["students"].as_array().unwrap()
    }

    #[track_caller]
    pub fn student(&self, id: &str) -> &Value {
        self.students()
            .iter()
            .find(|student| student["id"] == id)
            .unwrap_or_else(|| panic!("no student {id}"))
    }

    #[track_caller]
    pub fn score(&self, id: &str) -> f64 {
        self.student(id)["score"]
            .as_f64()
            .unwrap_or_else(|| panic!("no score: {:#}", self.student(id)))
    }

    pub fn status(&self, id: &str) -> &str {
        self.student(id)["status"].as_str().unwrap()
    }

    pub fn findings(&self, id: &str) -> Vec<&str> {
        self.student(id)["findings"]
            .as_array()
            .unwrap()
            .iter()
            .map(|name| name.as_str().unwrap())
            .collect()
    }

    pub fn verdicts(&self, id: &str) -> Vec<&str> {
        self.student(id)["cases"]
            .as_array()
            .unwrap()
            .iter()
            .map(|case| case["verdict"].as_str().unwrap())
            .collect()
    }
}
