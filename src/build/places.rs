//! From addresses in an executable to lines of its sources.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::toolchain::Toolchain;
use crate::error::{Error, Result};
use crate::model::Ending;
use crate::sandbox::JobOutcome;

impl Toolchain {
    /// `FILE:LINE` for each offset from `start`. A file of the build is relative, and a system
    /// header absolute.
    pub fn places(
        &self,
        executable: &Path,
        start: u64,
        offsets: BTreeSet<u64>,
    ) -> Result<BTreeMap<u64, String>> {
        if offsets.is_empty() {
            return Ok(BTreeMap::new());
        }
        let folder = executable.parent().unwrap_or(executable);
        let args = ["-e".to_owned(), executable.display().to_string()];
        let mut job = self.job(&self.compiler, folder, &args);
        job.program = "addr2line".into();
        let addresses = offsets.iter().map(|offset| offset.wrapping_add(start));
        let addresses: String = addresses.map(|address| format!("{address:x}\n")).collect();
        match self.sandbox.run(&job, addresses.as_bytes()) {
            Ok(JobOutcome::Finished(done)) if done.ending == Ending::Exited(0) => {
                let lines = String::from_utf8_lossy(&done.stdout);
                let lines = lines.replace(&format!("{}/", folder.display()), "");
                let lines = lines
                    .lines()
                    .filter_map(|it| it.split(" (discriminator").next());
                let lines = lines.map(|line| line.replace("./", ""));
                Ok(offsets.into_iter().zip(lines).collect())
            }
            _ => Err(Error::grader(
                "addr2line, which finds the line of a leak, does not run. Install binutils",
            )),
        }
    }
}
