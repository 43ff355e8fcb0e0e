//! The ways in which one plan is built, and the flags of each.

use serde::Serialize;

use super::capabilities::{CompilerCapabilities, FILL_STACK, would_cancel};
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

const WRAP_ALLOCATORS: &str = "-Wl,--wrap=malloc,--wrap=_Znwm,--wrap=_Znam";

const TRAPS: &str = "-fsanitize=signed-integer-overflow,float-cast-overflow,shift-exponent \
                     -fsanitize=integer-divide-by-zero,bounds -fsanitize-undefined-trap-on-error";

/// In DWARF 5, addr2line 2.40 takes an included file for the one that includes it.
const WITH_LINES: &str = "-gdwarf-4";

/// The macros take out the attributes by which a source exempts itself.
const FOR_SANITIZERS: &str = "-g -O0 -fno-omit-frame-pointer -w -Dno_sanitize(...)= \
                              -Dno_sanitize_address= -Dno_sanitize_thread= -Dno_sanitize_undefined=";

/// Optimising thousands of mutants would take longer than running them. A failed unit test has to
/// end its own run, and not the process. One `const` choice would make a whole switch `const`.
const FOR_MUTANTS: &str = "-O0 -g0 -w -Wl,-z,now -D_Exit=exit -Dconst=";

/// The recorder takes the address of each variable.
const FOR_RECORDER: &str = "-O0 -g0 -w -Dregister=";

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub enum Variant {
    /// As the rubric says. This one is marked.
    Plain,
    /// With warnings left as warnings.
    Lenient,
    /// With nothing that fills variables, which hides some warnings. It is never run.
    Unfilled,
    /// Memory that is never set holds zero, where the marked build has a pattern.
    Zeroed,
    /// The shim, and not gcc, puts the pattern there: only in the top of each frame, and only on
    /// x86-64.
    LightlyFilled,
    /// Likewise, with every plain variable in that part, and a fill that each run chooses.
    Refilled,
    Sanitized,
    /// With ThreadSanitizer.
    RaceChecked,
    /// It records its blocks, and reports those that are lost when it ends.
    LeakChecked,
    /// It stops at an overflow, or an index outside an array. It needs no library, and is quick.
    Trapping,
    /// It runs its mutants one after another.
    Mutants,
    TrappingMutants,
    /// As `Mutants`, with zeros in memory that is never set, and a trap at undefined behaviour.
    Screening,
    /// It has its mutants in it, and each run is one of them.
    Switched,
    /// It makes every call that the source makes, and says on which line.
    Literal,
    /// Its sources call the recorder.
    Recorded,
    /// Likewise, and it ends at the first fault that a sanitizer sees.
    RecordedToFault,
}

impl Variant {
    /// The plan's flags come after our defaults, and so may overrule them.
    pub(super) fn flags(self, compiler: &CompilerCapabilities, planned: &[String]) -> Vec<String> {
        let own = self.own_flags();
        // gcc looks for what it would warn of, even when it is told to keep quiet.
        let is_quiet = own.split_whitespace().any(|flag| flag == "-w");
        let is_wanted = |flag: &&String| self.takes(flag) && !(is_quiet && asks_for_warning(flag));
        let planned = || planned.iter().filter(is_wanted);
        let dialect = compiler.dialect.iter();
        let dialect = dialect.filter(|ours| !planned().any(|flag| would_cancel(ours, flag)));
        let filling = match (self, self.fill()) {
            (Self::Unfilled | Self::LightlyFilled | Self::Refilled | Self::Literal, _) => &[][..],
            (_, Fill::Zero) => &compiler.zeroing,
            _ => &compiler.poisoning,
        };
        let flags = dialect.chain(filling).chain(planned()).cloned();
        flags
            .chain(own.split_whitespace().map(String::from))
            .collect()
    }

    /// Whether it has a sanitizer of ours, whose report is all of its standard error.
    pub fn reports_faults(self) -> bool {
        matches!(
            self,
            Self::Sanitized | Self::RaceChecked | Self::RecordedToFault
        )
    }

    /// Whether it behaves as the marked build does, and so keeps a sanitizer that the plan has.
    pub fn keeps_sanitizers(self) -> bool {
        matches!(
            self,
            Self::Plain | Self::Lenient | Self::Unfilled | Self::Zeroed | Self::LightlyFilled
        )
    }

    fn takes(self, flag: &str) -> bool {
        let is_strict = flag.starts_with("-Werror") || flag == "-pedantic-errors";
        let is_in_the_way = HIDES_EVIDENCE.contains(&flag)
            || ["-fsanitize", "-fno-sanitize", "--param=asan", "-flto"]
                .iter()
                .any(|it| flag.starts_with(it));
        matches!(self, Self::Plain | Self::Unfilled)
            || !is_strict && (self.keeps_sanitizers() || !is_in_the_way)
    }

    /// A check gets zeros, so that it does not find a second fault that only follows from ours.
    /// A recording needs the pattern, to tell what was never set.
    pub fn fill(self) -> Fill {
        match self {
            Self::Zeroed
            | Self::Screening
            | Self::Sanitized
            | Self::RaceChecked
            | Self::LeakChecked
            | Self::Trapping => Fill::Zero,
            _ => Fill::Negative,
        }
    }

    /// Has the shim fill each new block.
    pub(super) fn link_flags(self) -> Option<String> {
        let fills = !self.reports_faults() && self != Self::LeakChecked;
        (fills && cfg!(target_os = "linux")).then(|| WRAP_ALLOCATORS.to_owned())
    }

    fn own_flags(self) -> String {
        match self {
            Self::Plain | Self::Lenient | Self::Unfilled => String::new(),
            Self::Zeroed => "-w".to_owned(),
            Self::LightlyFilled => FILL_STACK.join(" "),
            Self::Refilled => format!("{} -O0 -fno-stack-protector -w", FILL_STACK.join(" ")),
            // An optimiser drops a block that is never used, and moves calls to other lines.
            Self::LeakChecked => format!("{WITH_LINES} -O0 -fno-builtin -w"),
            Self::Literal => "-g -O0 -fno-builtin -w -D__NO_CTYPE".to_owned(),
            Self::Sanitized => {
                format!("-fsanitize=address,undefined {FOR_SANITIZERS} {WITH_LINES}")
            }
            Self::RaceChecked => format!("-fsanitize=thread {FOR_SANITIZERS}"),
            Self::Recorded => FOR_RECORDER.to_owned(),
            Self::RecordedToFault => {
                format!("-fsanitize=address,undefined -fno-sanitize-recover=all {FOR_RECORDER}")
            }
            Self::Trapping => format!("{TRAPS} -w"),
            Self::Switched => "-O0 -g0 -w -Dconst=".to_owned(),
            Self::Mutants => FOR_MUTANTS.to_owned(),
            Self::Screening => format!("-fsanitize=undefined {TRAPS} {FOR_MUTANTS}"),
            Self::TrappingMutants => format!("{TRAPS} {FOR_MUTANTS}"),
        }
    }
}

fn asks_for_warning(flag: &str) -> bool {
    let others = ["-Wno-", "-Wl,", "-Wp,", "-Wa,"];
    flag.starts_with("-W") && !others.iter().any(|it| flag.starts_with(it))
}

/// One of our own objects, which is linked into a program.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Runtime {
    Shim,
    LeakChecker,
    MutantRunner,
    Switches,
    Recorder,
}

impl Runtime {
    pub const COUNT: usize = 5;

    /// The objects that come before a variant's sources, and those that come after them. Behind an
    /// array of gigabytes, the shim's variables would be out of reach.
    pub fn around(variant: Variant) -> (Self, Option<Self>) {
        match variant {
            Variant::Mutants | Variant::TrappingMutants | Variant::Screening => {
                (Self::MutantRunner, Some(Self::Shim))
            }
            Variant::Switched => (Self::Shim, Some(Self::Switches)),
            Variant::LeakChecked => (Self::Shim, Some(Self::LeakChecker)),
            Variant::Recorded | Variant::RecordedToFault => (Self::Shim, Some(Self::Recorder)),
            _ => (Self::Shim, None),
        }
    }

    pub fn name(self) -> &'static str {
        ["shim", "leaks", "mutants", "switches", "recorder"][self as usize]
    }
}
