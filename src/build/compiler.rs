//! Finding the compiler, and telling one from another.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use itertools::Itertools;

use crate::error::{Error, Result};
use crate::model::Digest;

/// The compilers that a lab's command may call, besides the rubric's.
pub const USUAL_NAMES: &str = r"(?:gcc|cc|clang\+\+|clang|g\+\+|c\+\+)(?:-[0-9]+)?";

#[derive(Debug)]
pub struct Compiler {
    pub path: PathBuf,
    /// The first line of `--version`.
    pub version: String,
    pub digest: Digest,
    installation: OnceLock<Vec<PathBuf>>,
    c_library: OnceLock<Option<Digest>>,
}

impl Compiler {
    /// `name` is a path, or a command on `PATH`.
    pub fn find(name: &Path) -> Result<Self> {
        let unusable = |why: &str| {
            Error::grader(format!(
                "the compiler `{}` {why}, so nobody was marked.\nInstall it (on Debian or Ubuntu: \
                 `apt install build-essential`), or name another with `compiler` under [build] in \
                 the rubric.",
                name.display()
            ))
        };
        // ccache poses as gcc on some systems, and cannot reach its cache when contained.
        let is_cache =
            |path: &PathBuf| fs::canonicalize(path).is_ok_and(|real| real.ends_with("ccache"));
        let path = (which::which_all(name).into_iter().flatten())
            .min_by_key(is_cache)
            .and_then(|path| std::path::absolute(path).ok())
            .ok_or_else(|| unusable("was not found"))?;
        let version = ask(&path, &["--version"]).ok_or_else(|| unusable("does not run"))?;
        let contents = fs::read(&path).unwrap_or_default();
        Ok(Self {
            digest: Digest::of(&(&version, Digest::of_bytes(&contents))),
            version: version.lines().next().unwrap_or_default().to_owned(),
            path,
            installation: OnceLock::new(),
            c_library: OnceLock::new(),
        })
    }

    pub fn is_usual_name(name: &Path) -> bool {
        let usual =
            regex::Regex::new(&format!("^{USUAL_NAMES}$")).expect("the expression is valid");
        usual.is_match(&name.to_string_lossy())
    }

    pub fn is_for_cpp(&self) -> bool {
        self.path
            .file_name()
            .is_some_and(|name| name.to_string_lossy().contains("++"))
    }

    pub fn library(&self, name: &str) -> Option<PathBuf> {
        Some(
            ask(&self.path, &[&format!("-print-file-name={name}")])?
                .trim()
                .into(),
        )
    }

    /// Changes when the C library that it builds for does. `None` unless that is glibc.
    pub fn c_library(&self) -> Option<Digest> {
        *self.c_library.get_or_init(|| {
            let path = self.library("libc.so.6").filter(|it| it.is_absolute())?;
            let file = fs::metadata(&path).ok()?;
            Some(Digest::of(&(path.as_os_str(), file.len(), file.mtime())))
        })
    }

    /// Where it has the linker look under these flags, each folder once.
    pub fn library_folders(&self, flags: &[&str]) -> Vec<PathBuf> {
        let said = ask(&self.path, &[&["-print-search-dirs"], flags].concat()).unwrap_or_default();
        let lists = said
            .lines()
            .filter_map(|it| it.strip_prefix("libraries: ="));
        let folders = lists.flat_map(std::env::split_paths);
        folders.flat_map(fs::canonicalize).unique().collect()
    }

    pub fn is_clang(&self) -> bool {
        self.version.contains("clang")
    }

    /// PREFIX, if the compiler keeps its own files in PREFIX/lib/gcc/TARGET/VERSION or in
    /// PREFIX/lib/clang/VERSION, and its target's name.
    fn prefix_and_target(&self) -> Option<(PathBuf, PathBuf)> {
        if self.is_clang() {
            let private =
                fs::canonicalize(ask(&self.path, &["-print-resource-dir"])?.trim()).ok()?;
            let target = ask(&self.path, &["-dumpmachine"])?;
            return Some((private.ancestors().nth(3)?.into(), target.trim().into()));
        }
        let folders = ask(&self.path, &["-print-search-dirs"])?;
        let private = fs::canonicalize(folders.lines().next()?.strip_prefix("install: ")?).ok()?;
        let target = private.parent()?.file_name()?;
        Some((private.ancestors().nth(4)?.into(), target.into()))
    }

    /// The parts of its installation that lie outside the system's folders.
    pub fn installation(&self) -> &[PathBuf] {
        self.installation.get_or_init(|| self.find_installation())
    }

    fn find_installation(&self) -> Vec<PathBuf> {
        let mut paths = vec![self.path.clone()];
        if let Some((prefix, target)) = self.prefix_and_target() {
            paths.extend(
                ["bin", "lib", "lib64", "libexec", "include"].map(|part| prefix.join(part)),
            );
            paths.push(prefix.join(target));
        }
        let real = paths
            .into_iter()
            .filter_map(|path| fs::canonicalize(path).ok());
        real.filter(|path| !crate::sandbox::exposes(path)).collect()
    }
}

fn ask(compiler: &Path, question: &[&str]) -> Option<String> {
    let output = Command::new(compiler)
        .args(question)
        .env("LC_ALL", "C")
        .env_remove("LIBRARY_PATH")
        .output()
        .ok()?;
    output
        .status
        .success()
        .then(|| String::from_utf8_lossy(&output.stdout).into_owned())
}
