//! The programs of this machine that a rubric lets submissions start.

use std::path::PathBuf;

use crate::error::{Result, bail};
use crate::sandbox::SYSTEM_PATH;
use crate::text::escape;

/// Every program that these names can mean to a submission.
pub fn find(names: &[String]) -> Result<Vec<PathBuf>> {
    let mut programs = Vec::new();
    for name in names {
        let found: Vec<_> = which::which_in_all(name, Some(SYSTEM_PATH), "/")
            .into_iter()
            .flatten()
            .collect();
        if found.is_empty() {
            bail!(
                "`may_run` under [run] names \"{}\", which is not a program on this machine. Give \
                 the name of one in {SYSTEM_PATH}, or a whole path. A script of your own goes in \
                 `provided`, and its interpreter in `may_run`.",
                escape(name)
            );
        }
        programs.extend(found);
    }
    programs.sort();
    programs.dedup();
    Ok(programs)
}
