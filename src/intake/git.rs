//! The date of a clone's last commit. A repository's settings can name programs for git to run, so
//! git is shown only the clone's objects.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use jiff::Timestamp;

use crate::error::{Error, IoContext, Result};
use crate::model::normalise;
use crate::text;

const SHA_256_DIGITS: usize = 64;

/// `git` is the clone's `.git` folder. `None` if it has no commit, or is damaged.
pub fn last_commit_time(git: &Path) -> Result<Option<Timestamp>> {
    let Some(commit) = head(git) else {
        return Ok(None);
    };
    let empty = tempfile::tempdir().writing(&std::env::temp_dir())?;
    let config = match commit.len() {
        SHA_256_DIGITS => {
            "[core]\nrepositoryformatversion = 1\n[extensions]\nobjectformat = sha256\n"
        }
        _ => "",
    };
    fs::create_dir(empty.path().join("refs"))
        .and_then(|()| fs::write(empty.path().join("HEAD"), "ref: refs/heads/main\n"))
        .and_then(|()| fs::write(empty.path().join("config"), config))
        .writing(empty.path())?;
    let shown = Command::new("git")
        .args(["cat-file", "commit", &commit])
        .env("GIT_DIR", empty.path())
        .env("GIT_OBJECT_DIRECTORY", git.join("objects"))
        .stdin(Stdio::null())
        .output()
        .map_err(|error| Error::grader(format!("--times git cannot run git: {error}")))?;
    let shown = String::from_utf8_lossy(&shown.stdout);
    let mut header = shown.lines().take_while(|line| !line.is_empty());
    let seconds = header.find_map(|line| {
        line.strip_prefix("committer ")?
            .rsplit(' ')
            .nth(1)?
            .parse()
            .ok()
    });
    Ok(seconds.and_then(|it| Timestamp::from_second(it).ok()))
}

fn head(git: &Path) -> Option<String> {
    let read = |name: &str| {
        let path = Some(git.join(name)).filter(|it| it.is_file())?;
        text::read_text(&path, 16).ok()
    };
    let head = read("HEAD")?;
    let commit = match head.trim().strip_prefix("ref: ") {
        None => head.clone(),
        Some(branch) => read(&normalise(branch)?).or_else(|| {
            let packed = read("packed-refs")?;
            let mut lines = packed.lines().filter_map(|line| line.split_once(' '));
            Some(lines.find(|(_, name)| *name == branch)?.0.to_owned())
        })?,
    };
    Some(commit.trim().to_owned()).filter(|it| it.bytes().all(|digit| digit.is_ascii_hexdigit()))
}
