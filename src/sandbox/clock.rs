//! Tells from samples of a program whether its time is up, whatever the load on the machine.

use std::time::{Duration, Instant};

use crate::model::Ending;

/// How long a player may wait for input that cannot come, since it is the one to move.
const DEADLOCK: Duration = Duration::from_millis(500);
/// A longer gap between samples means that the machine or the whole job was suspended.
const LONGEST_GAP: Duration = Duration::from_millis(250);

/// A sample of all of a program's processes and threads.
#[derive(Debug, Clone, Copy, Default)]
pub struct Usage {
    pub cpu: Duration,
    /// Time on a core or in the queue for one.
    pub awake: Duration,
    /// Whether any of them is running, or waits for a core, a disk or the supervisor.
    pub is_busy: bool,
    /// Whether they all wait to read standard input.
    pub awaits_input: bool,
    pub resident: u64,
    /// Whether it has reserved more address space than any machine could back.
    pub is_hoarding: bool,
    pub tasks: usize,
}

/// Why a run was stopped.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum StopReason {
    Ended(Ending),
    Stalled,
}

pub struct Clock {
    pub allowance: Duration,
    cpu_before: Duration,
    started: Instant,
    last_sample: (Instant, Duration),
    asleep: Duration,
    deadlocked: Duration,
}

impl Clock {
    pub fn start(allowance: Duration, usage: &Usage, now: Instant) -> Self {
        Self {
            allowance,
            cpu_before: usage.cpu,
            started: now,
            last_sample: (now, usage.awake),
            asleep: Duration::ZERO,
            deadlocked: Duration::ZERO,
        }
    }

    /// Forgets the time that has passed, but not the CPU time that was used in it.
    pub fn resume(&mut self, allowance: Duration, usage: &Usage, now: Instant) {
        *self = Self {
            cpu_before: self.cpu_before,
            ..Self::start(allowance, usage, now)
        };
    }

    pub fn is_over(&self, cpu: Duration) -> bool {
        cpu.saturating_sub(self.cpu_before) > self.allowance
    }

    pub fn advance(&mut self, usage: &Usage, now: Instant) -> Option<StopReason> {
        let (then, awake_then) = std::mem::replace(&mut self.last_sample, (now, usage.awake));
        // The kernel books a wait for a core only when it is over, so a busy sample proves no
        // sleep.
        if !usage.is_busy {
            let slept = (now - then)
                .saturating_sub(usage.awake.saturating_sub(awake_then))
                .min(LONGEST_GAP);
            self.asleep += slept;
            self.deadlocked = if usage.awaits_input {
                self.deadlocked + slept
            } else {
                Duration::ZERO
            };
        }
        let backstop = self
            .allowance
            .saturating_mul(50)
            .saturating_add(Duration::from_secs(30));
        if self.is_over(usage.cpu) {
            Some(StopReason::Ended(Ending::CpuLimit))
        } else if self.asleep > self.allowance || self.deadlocked > DEADLOCK {
            Some(StopReason::Ended(Ending::Asleep))
        } else {
            (now - self.started > backstop).then_some(StopReason::Stalled)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How a program with two seconds is stopped, and after how many milliseconds.
    fn stop(usage_after: impl Fn(Duration) -> Usage) -> Option<(StopReason, u64)> {
        let start = Instant::now();
        let mut clock = Clock::start(Duration::from_secs(2), &Usage::default(), start);
        (10..1_000_000).step_by(10).find_map(|ms| {
            let passed = Duration::from_millis(ms);
            Some((clock.advance(&usage_after(passed), start + passed)?, ms))
        })
    }

    #[test]
    fn waiting_for_a_core_is_neither_cpu_time_nor_sleep() {
        let crowded = |passed| Usage {
            cpu: passed / 20,
            awake: passed,
            ..Usage::default()
        };
        assert_eq!(
            stop(crowded),
            Some((StopReason::Ended(Ending::CpuLimit), 40_010))
        );
    }

    #[test]
    fn a_starved_program_gets_no_verdict() {
        assert_eq!(
            stop(|_| Usage {
                is_busy: true,
                ..Usage::default()
            }),
            Some((StopReason::Stalled, 130_010))
        );
    }

    #[test]
    fn sleep_has_the_same_limit_and_a_deadlock_a_shorter_one() {
        let asleep = StopReason::Ended(Ending::Asleep);
        assert_eq!(stop(|_| Usage::default()), Some((asleep, 2010)));
        assert_eq!(
            stop(|_| Usage {
                awaits_input: true,
                ..Usage::default()
            }),
            Some((asleep, 510))
        );
    }
}
