//! Making the kit, by trying what this compiler takes.

use std::path::Path;
use std::{fs, thread};

use super::Toolchain;
use super::kit::{FILL_STACK, Kit, PERMISSIVE, ZERO_VARIABLES};
use crate::c::shim;
use crate::error::{Error, IoContext, Result};
use crate::model::Build;

const FAST_LINKER: [&str; 2] = ["-fuse-ld=gold", "-fno-use-linker-plugin"];
/// Before version 16, clang wants this beside [`ZERO_VARIABLES`].
const CLANG_CONSENT: &str =
    "-enable-trivial-auto-var-init-zero-knowing-it-will-be-removed-from-clang";
/// What [`PERMISSIVE`] does for gcc. A version that lacks one of these has no such error.
const CLANG_PERMISSIVE: [&str; 7] = [
    "-Wno-unknown-warning-option",
    "-Wno-error=implicit-function-declaration",
    "-Wno-error=implicit-int",
    "-Wno-error=int-conversion",
    "-Wno-error=incompatible-pointer-types",
    "-Wno-error=incompatible-function-pointer-types",
    "-Wno-error=return-type",
];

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
        let mut args = [
            "-O1",
            "-fno-builtin",
            "-fPIC",
            "-pipe",
            "-w",
            "-c",
            "-xc",
            "shim.c",
        ]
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
                "{} cannot compile a correct program, so nobody was marked. Are the C library's \
                 headers installed (on Debian or Ubuntu, `build-essential`)?\n{}",
                self.compiler.path.display(),
                build.log
            )));
        }
        fs::read(folder.join("shim.o")).writing(folder)
    }

    fn probe_flags(&self, folder: &Path) -> Result<Kit> {
        Ok(Kit {
            dialect: self.probe_dialect(folder)?,
            zeroing: self.probe_zeroing(folder)?,
            linker: self.probe_linker(folder)?,
            shim: Vec::new(),
        })
    }

    fn probe_dialect(&self, folder: &Path) -> Result<Vec<String>> {
        if self.rules.is_cpp {
            return Ok(Vec::new());
        }
        let permissive = match self.compiler.is_clang() {
            true => &CLANG_PERMISSIVE[..],
            false => &[PERMISSIVE],
        };
        let mut dialect = self.first_taken(folder, &[permissive])?;
        let names_standard = |flag: &String| flag == "-ansi" || flag.starts_with("-std=");
        // Only a gcc that takes that flag is new enough to default to a later standard.
        if !dialect.is_empty() && !self.rules.flags.iter().any(names_standard) {
            dialect.push("-std=gnu17".to_owned());
        }
        Ok(dialect)
    }

    fn probe_zeroing(&self, folder: &Path) -> Result<Vec<String>> {
        let mut choices = vec![&[ZERO_VARIABLES][..]];
        if self.compiler.is_clang() {
            choices.push(&[ZERO_VARIABLES, CLANG_CONSENT]);
        } else if cfg!(all(target_os = "linux", target_arch = "x86_64")) {
            choices.push(&FILL_STACK);
        }
        self.first_taken(folder, &choices)
    }

    /// Also finds out whether the rubric's flags can build anything.
    fn probe_linker(&self, folder: &Path) -> Result<Vec<String>> {
        let own: Vec<_> = self.rules.flags.iter().map(String::as_str).collect();
        if !own.iter().any(|flag| flag.starts_with("-flto")) {
            let fast = self.build_probe(folder, &[&FAST_LINKER[..], &own].concat())?;
            if fast.succeeded && fast.log.is_empty() {
                return Ok(FAST_LINKER.map(String::from).to_vec());
            }
        }
        let plain = self.build_probe(folder, &own)?;
        if plain.succeeded {
            return Ok(Vec::new());
        }
        let message = format!(
            "an empty program does not build with {} and the rubric's flags ({}), so nobody was \
             marked:\n{}",
            self.compiler.path.display(),
            own.join(" "),
            plain.log
        );
        Err(match self.build_probe(folder, &[])?.succeeded {
            true => Error::Input(message),
            false => Error::Grader(message),
        })
    }

    /// The first of these sets of flags that the compiler takes without a word, or no flags.
    fn first_taken(&self, folder: &Path, choices: &[&[&str]]) -> Result<Vec<String>> {
        for &flags in choices {
            let build = self.build_probe(folder, &[flags, &["-fsyntax-only"]].concat())?;
            if build.succeeded && build.log.is_empty() {
                return Ok(flags.iter().map(ToString::to_string).collect());
            }
        }
        Ok(Vec::new())
    }

    fn build_probe(&self, folder: &Path, flags: &[&str]) -> Result<Build> {
        let args = ["probe.c", "-o", "probe"].iter().chain(flags);
        self.invoke(folder, &Vec::from_iter(args.map(ToString::to_string)))
    }
}
