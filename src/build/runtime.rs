//! Our own objects and headers that programs are built with. Each is made when it is first needed.

use std::fs;

use super::cache::Cache;
use super::toolchain::Toolchain;
use super::variant::Runtime;
use crate::c::includes::takes_bool_for_granted;
use crate::c::{self, shim};
use crate::error::{Error, IoContext, Result};
use crate::files::write_file;
use crate::model::{Build, Digest, NamedFile};

impl Toolchain {
    /// The path of the object.
    pub(super) fn object(&self, runtime: Runtime) -> Result<String> {
        let made = self.objects[runtime as usize].get_or_init(|| {
            let bytes = self.kept_object(runtime)?;
            let path = self.support.join(format!("{}.o", runtime.name()));
            fs::write(&path, bytes).writing(&path)?;
            Ok(path.display().to_string())
        });
        made.clone()
    }

    /// The flags that add or replace a header, for a program of these files.
    pub(super) fn header_flags(&self, files: &[NamedFile]) -> Result<Vec<String>> {
        let mut flags = self.rand_headers(files)?;
        let names_standard = self
            .rules
            .flags
            .iter()
            .any(|it| it == "-ansi" || it.starts_with("-std="));
        // What builds under the plain compiler must not fail for the older standard that we ask for.
        if !names_standard
            && self.capabilities(&self.rules.compiler)?.knows_bool
            && takes_bool_for_granted(files)
        {
            flags.push("-includestdbool.h".to_owned());
        }
        Ok(flags)
    }

    /// The flags by which `RAND_MAX` follows a pinned `rand()`.
    fn rand_headers(&self, files: &[NamedFile]) -> Result<Vec<String>> {
        let Some(rand) = (self.rules.rand).filter(|_| !shim::draws_only_from_random(files)) else {
            return Ok(Vec::new());
        };
        let folder = self.support.join("include");
        for header in ["stdlib.h", "cstdlib"] {
            if !folder.join(header).exists() {
                let wrapper = shim::stdlib_wrapper(rand).replace("stdlib.h", header);
                write_file(&folder.join(header), wrapper.as_bytes())?;
            }
        }
        Ok(vec![format!("-isystem{}", folder.display())])
    }

    /// Compiling ours takes as long as grading several students, so they are kept for all labs.
    fn kept_object(&self, runtime: Runtime) -> Result<Vec<u8>> {
        let line = self.command_line(runtime);
        let Some((cache, library)) = Cache::of_user().zip(self.compiler.c_library()) else {
            return self.compile_object(runtime, &line);
        };
        let key = Digest::of(&(c::RUNTIME_SOURCES, &line, self.compiler.digest, library));
        if let Some(bytes) = cache.get(key) {
            return Ok(bytes);
        }
        let bytes = self.compile_object(runtime, &line)?;
        // A full home folder is no reason to stop.
        let _ = cache.put(key, &bytes);
        Ok(bytes)
    }

    fn command_line(&self, runtime: Runtime) -> String {
        let mut line = format!(
            "-O1 -U_FORTIFY_SOURCE -fno-stack-protector -fPIC -pipe -w -c -xc {}.c",
            runtime.name()
        );
        if runtime != Runtime::MutantRunner {
            line += " -fno-builtin";
        }
        if let Some(rand) = self.rules.rand {
            line += &format!(" -DLABGRADE_RAND -DLABGRADE_RAND_{}", rand.name());
        }
        if self.rules.seeds_from_clock {
            line += " -DLABGRADE_SEEDS_FROM_CLOCK";
        }
        line
    }

    fn compile_object(&self, runtime: Runtime, line: &str) -> Result<Vec<u8>> {
        let sources = c::RUNTIME_SOURCES.map(|(name, text)| NamedFile::new(name, text));
        let folder = self.scratch.folder_with(&sources)?;
        let args: Vec<_> = line.split(' ').collect();
        let Build { succeeded, log, .. } = self.invoke(&self.compiler, &folder, &args)?;
        match runtime {
            _ if succeeded => {
                fs::read(folder.join(format!("{}.o", runtime.name()))).writing(&folder)
            }
            Runtime::Shim => Err(Error::grader(format!(
                "{} cannot compile a correct program, so nobody was marked. Are the C library's \
                 headers installed (on Debian or Ubuntu, `build-essential`)?\n{log}",
                self.compiler.path.display(),
            ))),
            _ => Err(Error::cannot_look("that needs Linux with glibc")),
        }
    }
}
