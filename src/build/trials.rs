//! Building a program with the runtime of trials, which is `trials.c`.

use std::fs;

use super::{EXECUTABLE, Toolchain, Variant, asks_for_sanitizer};
use crate::error::Result;
use crate::model::{Build, Digest, NamedFile};
use crate::sandbox::scratch::Folder;

const SOURCES: [(&str, &str); 2] = [
    ("trials.c", include_str!("../c/mutants/runtime.c")),
    ("system.h", include_str!("../c/shim/system.h")),
];
/// No source can have this name.
const OBJECT: &str = ".trials.o";

impl Toolchain {
    /// `None` on a system for which the runtime does not compile.
    pub fn build_for_trials(
        &self,
        sources: &[NamedFile],
        variant: Variant,
    ) -> Result<Option<(Build, Folder)>> {
        let Some(runtime) = self.trials_runtime()? else {
            return Ok(None);
        };
        let mut files = sources.to_vec();
        files.push(NamedFile {
            name: OBJECT.to_owned(),
            bytes: runtime,
        });
        let mut flags = self.flags_for(variant)?;
        // A sanitizer's library keeps memory that the runtime cannot put back.
        flags.retain(|flag| !(asks_for_sanitizer(flag) && self.rules.flags.contains(flag)));
        flags.extend_from_slice(&self.kit()?.linker);
        flags.push(self.support()?.join("shim.o").display().to_string());
        // Optimising thousands of edits would take longer than running them.
        flags.extend(["-O0", "-g0", "-w", "-Wl,-z,now", "-o", EXECUTABLE].map(String::from));
        // A failed unit test has to end its trial, and not the process.
        flags.push("-D_Exit=exit".to_owned());
        self.compile(Some(OBJECT.to_owned()), &files, flags)
            .map(Some)
    }

    fn trials_runtime(&self) -> Result<Option<Vec<u8>>> {
        let key = Digest::of(&("trials", self.digest, SOURCES));
        let made = self
            .trials
            .get_or_init(|| self.store.get_or_make(key, || self.compile_trials()));
        made.clone()
    }

    fn compile_trials(&self) -> Result<Option<Vec<u8>>> {
        let files = SOURCES.map(|(name, text)| NamedFile {
            name: name.to_owned(),
            bytes: text.into(),
        });
        let folder = self.scratch.folder_with(&files)?;
        let args = [
            "-O1",
            "-U_FORTIFY_SOURCE",
            "-fPIC",
            "-pipe",
            "-w",
            "-c",
            "-xc",
            "trials.c",
        ];
        let build = self.invoke(&folder, &args.map(String::from))?;
        tracing::debug!(build.succeeded, build.log, "compiled the runtime of trials");
        Ok(fs::read(folder.join("trials.o"))
            .ok()
            .filter(|_| build.succeeded))
    }
}
