//! One cheap build, which shows whether the zeroed and the sanitized builds have anything to find.
//!
//! Most wrong programs are only wrong. A trial never gives a mark or a finding: where one differs
//! from the marked run, or cannot be made, the real builds decide.

use itertools::Itertools;

use crate::build::Variant;
use crate::c::unset::UnsetRisk;
use crate::run::{CaseRun, Program, StandIn};

/// Gives the stand-in if, with zeros in unset memory and a trap at undefined behaviour, it does as
/// the marked build did on every case that failed.
pub fn screen<'p>(program: &Program<'p>, runs: &[CaseRun]) -> Option<StandIn<'p>> {
    let failed = runs.iter().filter(|it| !it.has_passed()).collect_vec();
    let may_agree = |it: &&CaseRun| StandIn::can_repeat(program, &it.case.input, &it.run);
    if failed.is_empty()
        || !failed.iter().all(may_agree)
        || program.executables.unset_risk() == UnsetRisk::Variables
    {
        return None;
    }
    let stand_in = StandIn::of(program, Variant::Screening, None).ok()?;
    let agrees = |it: &&CaseRun| {
        let trial = stand_in.run(&it.case.input).ok().flatten();
        trial.is_some_and(|trial| trial.is_same_as(&it.run))
    };
    failed.iter().all(agrees).then_some(stand_in)
}

/// Whether the screen's traps see all that AddressSanitizer would. A format that does not suit its
/// variable also writes outside it, and only the compiler tells of that.
pub fn traps_suffice(program: &Program) -> bool {
    let mut warnings = program.build.diagnostics.iter();
    let flags = &program.executables.rules.flags;
    flags.iter().any(|it| it == "-Wall")
        && !warnings.any(|it| it.message.contains("format"))
        && !crate::c::pointers::uses_pointers(&program.executables.files())
}
