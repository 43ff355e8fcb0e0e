//! What a search may spend, counted so that it ends in the same place on any machine.

/// A count that stands for CPU time, and is the same on any machine: about a nanosecond each.
pub type CpuBudget = u64;
pub const MILLISECOND: CpuBudget = 1_000_000;
/// Building a small program costs about this much.
pub const BUILD_WORK: CpuBudget = 45 * MILLISECOND;
/// Each edit that is compiled into it adds this much.
pub const EDIT_WORK: CpuBudget = 130_000;
/// Asking for trials is counted as this much, which covers starting a contained process.
pub const START_WORK: CpuBudget = 3 * MILLISECOND;

/// A turn of a loop, or a call.
pub const STEP_WORK: CpuBudget = 40;
