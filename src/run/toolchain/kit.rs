//! What every build needs, made once: the flags that this compiler takes, and the compiled shim.

use std::path::Path;
use std::{fs, thread};

use serde::{Deserialize, Serialize};

use super::{Toolchain, shim};
use crate::error::{Error, IoContext, Result};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Kit {
    /// Keeps old C acceptable to a new gcc.
    pub dialect: Vec<String>,
    /// Makes variables that are never set hold zero.
    pub zeroing: Vec<String>,
    /// Changes only how fast the build is.
    pub linker: Vec<String>,
    pub shim: Vec<u8>,
}

pub const ZERO_VARIABLES: &str = "-ftrivial-auto-var-init=zero";
/// Each function calls the shim's `__fentry__`, which fills its stack. Only on x86-64.
pub const FILL_STACK: [&str; 2] = ["-fprofile", "-mfentry"];
const FAST_LINKER: [&str; 2] = ["-fuse-ld=gold", "-fno-use-linker-plugin"];

impl Toolchain {
    pub(super) fn make_kit(&self) -> Result<Kit> {
        let folder = self.scratch.folder()?;
        let probe = ("probe.c", "int main(void) { return 0; }\n");
        for (name, text) in shim::SOURCES.into_iter().chain([probe]) {
            fs::write(folder.join(name), text).writing(&folder)?;
        }
        let (shim, flags) = thread::scope(|scope| {
            let shim = scope.spawn(|| self.compile_shim(&folder));
            let flags = self.probe_flags(&folder);
            (
                shim.join()
                    .unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
                flags,
            )
        });
        Ok(Kit {
            shim: shim?,
            ..flags?
        })
    }

    fn compile_shim(&self, folder: &Path) -> Result<Vec<u8>> {
        let mut args = ["-O1", "-fPIC", "-pipe", "-w", "-c", "shim.c"]
            .map(String::from)
            .to_vec();
        if let Some(rand) = self.rules.rand {
            args.extend([
                "-DLABGRADE_RAND".to_owned(),
                format!("-DLABGRADE_RAND_{}", rand.name()),
            ]);
        }
        let build = self.invoke(folder, &args)?;
        if !build.succeeded {
            return Err(Error::grader(format!(
                "{} cannot compile a correct program, so nobody was marked. Are the C library's headers installed \
                 (on Debian or Ubuntu, `build-essential`)?\n{}",
                self.compiler.path.display(),
                build.log
            )));
        }
        fs::read(folder.join("shim.o")).writing(folder)
    }

    fn probe_flags(&self, folder: &Path) -> Result<Kit> {
        let build = |flags: &[&[String]]| {
            let args = [
                &["probe.c", "-o", "probe"].map(String::from)[..],
                &flags.concat(),
            ]
            .concat();
            self.invoke(folder, &args)
        };
        let if_taken = |flags: &[&str]| -> Result<Option<Vec<String>>> {
            let flags: Vec<_> = flags.iter().map(ToString::to_string).collect();
            let build = build(&[&flags, &["-fsyntax-only".to_owned()]])?;
            Ok((build.succeeded && build.log.is_empty()).then_some(flags))
        };
        let own = &self.rules.flags;
        let mut dialect = if_taken(&["-fpermissive"])?.unwrap_or_default();
        // Only a gcc that takes that flag is new enough to default to a later standard.
        if !dialect.is_empty()
            && !own
                .iter()
                .any(|flag| flag == "-ansi" || flag.starts_with("-std="))
        {
            dialect.push("-std=gnu17".to_owned());
        }
        let zeroing = match if_taken(&[ZERO_VARIABLES])? {
            Some(flags) => flags,
            None if cfg!(all(target_os = "linux", target_arch = "x86_64")) => {
                if_taken(&FILL_STACK)?.unwrap_or_default()
            }
            None => Vec::new(),
        };
        let mut linker = FAST_LINKER.map(String::from).to_vec();
        let fast = build(&[&linker, own])?;
        if !fast.succeeded
            || !fast.log.is_empty()
            || own.iter().any(|flag| flag.starts_with("-flto"))
        {
            linker.clear();
            let plain = build(&[own])?;
            if !plain.succeeded {
                let fault = if build(&[])?.succeeded {
                    Error::Input
                } else {
                    Error::Grader
                };
                return Err(fault(format!(
                    "an empty program does not build with {} and the rubric's flags ({}), so nobody was marked:\n{}",
                    self.compiler.path.display(),
                    own.join(" "),
                    plain.log
                )));
            }
        }
        Ok(Kit {
            dialect,
            zeroing,
            linker,
            shim: Vec::new(),
        })
    }
}
