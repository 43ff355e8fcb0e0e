//! The programs of this machine that a rubric lets submissions start.

use std::env;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::sandbox::SYSTEM_PATH;
use crate::text::escape;

/// Every program that these names can mean to a submission.
pub fn find(names: &[String]) -> Result<Vec<PathBuf>> {
    let mut programs = Vec::new();
    for name in names {
        // Joining leaves a whole path as it is.
        let places = env::split_paths(SYSTEM_PATH).map(|folder| folder.join(name));
        let found: Vec<_> = places.filter(|path| is_program(path)).collect();
        if found.is_empty() {
            return Err(Error::input(format!(
                "`may_run` under [run] names \"{}\", which is not a program on this machine. Give \
                 the name of one in {SYSTEM_PATH}, or a whole path. A script of your own goes in \
                 `provided`, and its interpreter in `may_run`.",
                escape(name)
            )));
        }
        programs.extend(found);
    }
    programs.sort();
    programs.dedup();
    Ok(programs)
}

fn is_program(path: &Path) -> bool {
    path.metadata()
        .is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
}
