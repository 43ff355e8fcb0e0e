//! The ways in which one source is built, and the flags of each.

use serde::Serialize;

use super::kit::{FILL_STACK, Kit, ZERO_VARIABLES, would_cancel};
use crate::c::shim::Fill;

pub const MATHS: &str = "-lm";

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
    /// A generator or a checker, to which the lab's flags and provided files do not apply.
    Tool,
    /// It stops at an overflow, or an index outside an array. It needs no library, and is quick.
    Trapping,
}

impl Variant {
    /// The rubric's flags come after ours, and so have the last word.
    pub(super) fn flags(self, kit: &Kit, rubrics: &[String]) -> Vec<String> {
        let rubrics = Vec::from_iter(rubrics.iter().filter(|flag| self.takes(flag)));
        let dialect = (kit.dialect.iter())
            .filter(|ours| !rubrics.iter().any(|flag| would_cancel(ours, flag)));
        let zeroing = (kit.zeroing.iter()).filter(|_| !matches!(self, Self::FrameTops(_)));
        let mut flags: Vec<_> = dialect.chain(zeroing).cloned().collect();
        flags.extend(rubrics.into_iter().cloned());
        flags.extend(self.own_flags(kit).iter().map(ToString::to_string));
        flags.push(MATHS.to_owned());
        flags
    }

    /// Whether one of the rubric's flags is used for it.
    fn takes(self, flag: &str) -> bool {
        let is_strict = flag.starts_with("-Werror") || flag == "-pedantic-errors";
        match self {
            Self::Plain => true,
            Self::Tool => false,
            // Most sanitizers cannot be combined.
            Self::Sanitized => !is_strict && !asks_for_sanitizer(flag),
            _ => !is_strict,
        }
    }

    fn own_flags(self, kit: &Kit) -> &'static [&'static str] {
        match self {
            Self::FrameTops(_) => &FILL_STACK,
            Self::Poisoned if kit.zeroing.iter().any(|flag| flag == ZERO_VARIABLES) => {
                &["-ftrivial-auto-var-init=pattern"]
            }
            // An optimiser drops a block that is never used, and moves calls to other lines.
            Self::LeakChecked => &["-g", "-O0", "-fno-builtin", "-fno-sanitize=all", "-w"],
            Self::Sanitized => &[
                "-g",
                "-fsanitize=address,undefined",
                "-fno-omit-frame-pointer",
                "-w",
            ],
            Self::Trapping => &[
                "-fsanitize=signed-integer-overflow,float-cast-overflow,shift-exponent",
                "-fsanitize=integer-divide-by-zero,bounds",
                "-fsanitize-undefined-trap-on-error",
                "-w",
            ],
            _ => &[],
        }
    }
}

pub fn asks_for_sanitizer(flag: &str) -> bool {
    flag.starts_with("-fsanitize=")
}
