//! The ways in which one plan is built, and the flags of each.

use serde::Serialize;

use super::capabilities::{CompilerCapabilities, FILL_STACK, ZERO_VARIABLES, would_cancel};
use crate::c::shim::Fill;

pub const MATHS: &str = "-lm";

/// These would take away the lines, the symbols or the shared C library that a check relies on.
const HIDES_EVIDENCE: [&str; 8] = [
    "-s",
    "-static",
    "-static-pie",
    "-Wl,-s",
    "-Wl,-S",
    "-Wl,--strip-all",
    "-Wl,--strip-debug",
    "-gsplit-dwarf",
];

const TRAPS: &str = "-fsanitize=signed-integer-overflow,float-cast-overflow,shift-exponent \
                     -fsanitize=integer-divide-by-zero,bounds -fsanitize-undefined-trap-on-error";

/// Optimising thousands of mutants would take longer than running them. A failed unit test has to
/// end its own run, and not the process. One `const` choice would make a whole switch `const`.
const FOR_MUTANTS: &str = "-O0 -g0 -w -Wl,-z,now -D_Exit=exit -Dconst=";

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub enum Variant {
    /// As the rubric says. This one is marked.
    Plain,
    /// With warnings left as warnings.
    Lenient,
    /// Variables that are never set hold a pattern.
    Poisoned,
    /// The shim, and not gcc, fills them: only the top of each frame, and only on x86-64.
    FrameTops(Fill),
    Sanitized,
    /// It records its blocks, and reports those that are lost when it ends.
    LeakChecked,
    /// It stops at an overflow, or an index outside an array. It needs no library, and is quick.
    Trapping,
    /// It runs its mutants one after another.
    Mutants,
    TrappingMutants,
    /// It makes every call that the source makes, and says on which line.
    Literal,
}

impl Variant {
    /// The plan's flags come after our defaults, and so may overrule them.
    pub(super) fn flags(self, compiler: &CompilerCapabilities, planned: &[String]) -> Vec<String> {
        let planned = || planned.iter().filter(|flag| self.takes(flag));
        let dialect = compiler.dialect.iter();
        let dialect = dialect.filter(|ours| !planned().any(|flag| would_cancel(ours, flag)));
        let zeroing = compiler.zeroing.iter();
        let zeroing = zeroing.filter(|_| !matches!(self, Self::FrameTops(_) | Self::Literal));
        let own = self.own_flags(compiler);
        let flags = dialect.chain(zeroing).chain(planned()).cloned();
        flags
            .chain(own.split_whitespace().map(String::from))
            .collect()
    }

    /// Whether it behaves as the marked build does, and so keeps a sanitizer that the plan has.
    pub fn keeps_sanitizers(self) -> bool {
        matches!(
            self,
            Self::Plain | Self::Lenient | Self::Poisoned | Self::FrameTops(_)
        )
    }

    fn takes(self, flag: &str) -> bool {
        let is_strict = flag.starts_with("-Werror") || flag == "-pedantic-errors";
        let is_in_the_way = HIDES_EVIDENCE.contains(&flag)
            || ["-fsanitize", "-flto"]
                .iter()
                .any(|it| flag.starts_with(it));
        self == Self::Plain || !is_strict && (self.keeps_sanitizers() || !is_in_the_way)
    }

    fn own_flags(self, compiler: &CompilerCapabilities) -> String {
        let has_fills = compiler.zeroing.iter().any(|flag| flag == ZERO_VARIABLES);
        match self {
            Self::Poisoned if has_fills => "-ftrivial-auto-var-init=pattern".to_owned(),
            Self::Plain | Self::Lenient | Self::Poisoned => String::new(),
            Self::FrameTops(_) => FILL_STACK.join(" "),
            // An optimiser drops a block that is never used, and moves calls to other lines.
            // In DWARF 5, addr2line 2.40 takes an included file for the one that includes it.
            Self::LeakChecked => "-gdwarf-4 -O0 -fno-builtin -w".to_owned(),
            Self::Literal => "-g -O0 -fno-builtin -w -D__NO_CTYPE".to_owned(),
            Self::Sanitized => {
                "-g -O0 -fsanitize=address,undefined -fno-omit-frame-pointer -w".to_owned()
            }
            Self::Trapping => format!("{TRAPS} -w"),
            Self::Mutants => FOR_MUTANTS.to_owned(),
            Self::TrappingMutants => format!("{TRAPS} {FOR_MUTANTS}"),
        }
    }
}

/// One of our own objects, which is linked into a program.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Runtime {
    Shim,
    LeakChecker,
    MutantRunner,
}

impl Runtime {
    pub const COUNT: usize = 3;

    /// The objects that come before a variant's sources, and those that come after them. Behind an
    /// array of gigabytes, the shim's variables would be out of reach.
    pub fn around(variant: Variant) -> (Self, Option<Self>) {
        match variant {
            Variant::Mutants | Variant::TrappingMutants => (Self::MutantRunner, Some(Self::Shim)),
            Variant::LeakChecked => (Self::Shim, Some(Self::LeakChecker)),
            _ => (Self::Shim, None),
        }
    }

    pub fn name(self) -> &'static str {
        ["shim", "leaks", "mutants"][self as usize]
    }
}
