//! The flags that a compiler takes, found by trying them.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::compiler::Compiler;
use crate::error::{Error, Result};
use crate::model::Build;

const PATTERN_IN_VARIABLES: &str = "-ftrivial-auto-var-init=pattern";
const ZERO_VARIABLES: &str = "-ftrivial-auto-var-init=zero";

/// Each function calls the shim's `__fentry__`, which fills its stack. Only on x86-64.
pub const FILL_STACK: [&str; 2] = ["-fprofile", "-mfentry"];

const PERMISSIVE: &str = "-fpermissive";
const STANDARD: &str = "-std=gnu17";
const CPP_STANDARD: &str = "-std=gnu++17";
const GOLD: [&str; 2] = ["-fuse-ld=gold", "-fno-use-linker-plugin"];

/// A file for the folder of each link. It has gcc start gold itself, and name no folder or library
/// twice: gold lists every folder that it is given, which is a third of its work.
pub const SPECS: (&str, &str) = (
    ".program.specs",
    "*linker:\nld.gold\n\n*link_libgcc:\n-nostdlib\n\n*link_gcc_c_sequence:\n%L %G\n\n",
);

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

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct CompilerCapabilities {
    /// Keeps old C acceptable to a new compiler.
    pub dialect: Vec<String>,
    /// Whether `bool` needs no header in the standard that it would use by itself.
    pub knows_bool: bool,
    /// Makes variables that are never set hold zero.
    pub zeroing: Vec<String>,
    /// Makes them hold a pattern.
    pub poisoning: Vec<String>,
    /// Changes only how fast the build is.
    pub linker: Vec<String>,
}

/// Whether a flag of the dialect would undo a planned one, or say the same twice.
pub fn would_cancel(ours: &str, planned: &str) -> bool {
    match planned {
        "-pedantic-errors" => ours == PERMISSIVE || ours.starts_with("-Wno-error="),
        "-Werror" => ours.starts_with("-Wno-error="),
        _ => ours.starts_with("-std=") && (planned == "-ansi" || planned.starts_with("-std=")),
    }
}

/// Builds an empty program with these flags.
type ProbeBuild<'a> = &'a (dyn Fn(&[&str]) -> Result<Build> + Sync);

struct CompilerProbe<'a> {
    compiler: &'a Compiler,
    build: ProbeBuild<'a>,
}

impl CompilerCapabilities {
    /// Fails if `flags` cannot build anything.
    pub fn probe(compiler: &Compiler, flags: &[String], build: ProbeBuild) -> Result<Self> {
        let probe = CompilerProbe { compiler, build };
        let (linker, zeroing, dialect, knows_bool) = std::thread::scope(|scope| {
            let linker =
                scope.spawn(|| probe.linker(&flags.iter().map(String::as_str).collect_vec()));
            let (zeroing, dialect, knows_bool) =
                (probe.zeroing(), probe.dialect(), probe.knows_bool());
            (
                linker.join().expect("a probe does not panic"),
                zeroing,
                dialect,
                knows_bool,
            )
        });
        let zeroing = zeroing?;
        Ok(Self {
            dialect: dialect?,
            knows_bool: knows_bool?,
            poisoning: match zeroing.iter().any(|flag| flag == ZERO_VARIABLES) {
                true => vec![PATTERN_IN_VARIABLES.to_owned()],
                false => zeroing.clone(),
            },
            zeroing,
            linker: linker?,
        })
    }
}

impl CompilerProbe<'_> {
    fn dialect(&self) -> Result<Vec<String>> {
        let permissive = match self.compiler.is_clang() {
            _ if self.compiler.is_for_cpp() => {
                return self
                    .first_taken(&[&[CPP_STANDARD, "-w"]])
                    .map(|it| it.into_iter().take(1).collect());
            }
            true => &CLANG_PERMISSIVE[..],
            false => &[PERMISSIVE],
        };
        // Only a gcc that takes that flag is new enough to default to a later standard.
        self.first_taken(&[&[permissive, &[STANDARD]].concat()])
    }

    fn knows_bool(&self) -> Result<bool> {
        Ok(!self.compiler.is_for_cpp() && !self.first_taken(&[&["-w", "-Dint=bool"]])?.is_empty())
    }

    fn zeroing(&self) -> Result<Vec<String>> {
        let mut choices = vec![&[ZERO_VARIABLES][..]];
        if self.compiler.is_clang() {
            choices.push(&[ZERO_VARIABLES, CLANG_CONSENT]);
        } else if cfg!(all(target_os = "linux", target_arch = "x86_64")) {
            choices.push(&FILL_STACK);
        }
        self.first_taken(&choices)
    }

    fn linker(&self, own: &[&str]) -> Result<Vec<String>> {
        let gold = GOLD.map(String::from).to_vec();
        let folders = self.compiler.library_folders(own).into_iter();
        let mut direct = vec![
            format!("-specs=./{}", SPECS.0),
            "-Wl,--build-id=none".into(),
        ];
        // Tidying each header's path takes time, and only the messages of C++ need it.
        let is_for_c = !self.compiler.is_for_cpp();
        direct.extend(is_for_c.then(|| "-fno-canonical-system-headers".to_owned()));
        direct.extend(folders.map(|it| format!("-L{}", it.display())));
        let has_lto = own.iter().any(|flag| flag.starts_with("-flto"));
        for flags in [[&gold[..], &direct].concat(), gold] {
            let args = own.iter().copied().chain(flags.iter().map(String::as_str));
            let is_taken = |build: Build| build.succeeded && build.log.is_empty();
            if !has_lto && is_taken((self.build)(&args.collect_vec())?) {
                return Ok(flags);
            }
        }
        let plain = (self.build)(own)?;
        if plain.succeeded {
            return Ok(Vec::new());
        }
        let message = format!(
            "an empty program does not build with {} and the rubric's flags ({}), so nobody was \
             marked. A library has to be installed, or be in `provided`.\n{}",
            self.compiler.path.display(),
            own.join(" "),
            plain.log
        );
        Err(match (self.build)(&[])?.succeeded {
            true => Error::Input(message),
            false => Error::Grader(message),
        })
    }

    /// The first of these sets of flags that the compiler takes without a word, or no flags.
    fn first_taken(&self, choices: &[&[&str]]) -> Result<Vec<String>> {
        for &flags in choices {
            let build = (self.build)(&[flags, &["-fsyntax-only"]].concat())?;
            if build.succeeded && build.log.is_empty() {
                return Ok(flags.iter().map(ToString::to_string).collect());
            }
        }
        Ok(Vec::new())
    }
}
