//! The few cases on which edits are tried, and the work that is left to try them with.

use std::collections::HashMap;

use super::closeness::closeness;
use super::context::{SearchContext, is_right};
use crate::error::Result;
use crate::model::{Case, Digest, Ending, Read, Run, Verdict};
use crate::run::budget::{CpuBudget, MILLISECOND, START_WORK};
use crate::run::mutants::{MutantBinary, MutantLimits};
use crate::run::{FEW_STEPS, MutantRun, StandIn, TrialProcess};

/// The limit holds for the failed ones, and for the passed.
const MOST_CASES: usize = 12;
/// For a slow case, which is tried only if no other fails.
const MANY_STEPS: u64 = 10_000_000;
/// Any edit may take this many steps more than the program itself suggests.
const SPARE_STEPS: u64 = 3_000;
/// Judging a longer answer takes so long that too few edits could be tried on it.
const LONGEST_ANSWER: usize = 64 << 10;
/// Judging costs this much for an output, and this much more for each byte of it.
const JUDGING_WORK: CpuBudget = 40_000;
const BYTE_WORK: CpuBudget = 600;

/// How a program did on one case.
#[derive(Debug, Clone, Copy)]
pub struct MutantOutcome {
    pub verdict: Verdict,
    /// 1 if every value is right, and otherwise at most a half.
    pub score: f32,
    /// Equal for equal runs.
    pub behaviour: Digest,
}

impl MutantOutcome {
    pub fn is_right(self) -> bool {
        is_right(self.verdict)
    }
}

/// A case, and what the program does on it as it is.
pub struct SearchCase<'c> {
    pub case: &'c Case,
    /// That of its real run, if it is one of the lab's own cases.
    pub marked: Option<Verdict>,
    pub trial: MutantRun,
    pub outcome: MutantOutcome,
}

impl SearchCase<'_> {
    fn bounds(&self, work: CpuBudget) -> MutantLimits {
        let Self { case, trial, .. } = self;
        let own_steps = if trial.run.ending.is_exit() {
            trial.steps
        } else {
            0
        };
        let text = (case.input.size() + case.expected.size()) as u64;
        MutantLimits {
            steps: SPARE_STEPS + 3 * own_steps + 4 * text,
            output: 1024 + 3 * case.expected.size() as u64,
            work,
        }
    }

    /// An edited program is taken to read where this one did, as long as it prints the same.
    fn reads_within(&self, stdout: &[u8]) -> Vec<Read> {
        let pairs = self.trial.run.stdout.iter().zip(stdout);
        let same = pairs.take_while(|(ours, theirs)| ours == theirs).count();
        let reads = self.trial.run.trace.reads.iter().copied();
        reads
            .take_while(|read| read.printed as usize <= same)
            .collect()
    }
}

pub struct SearchCases<'a, 'd> {
    /// The failed ones first, and the cheapest first among those.
    pub samples: Vec<SearchCase<'d>>,
    pub work_left: CpuBudget,
    lab: SearchContext<'a, 'd>,
    process: TrialProcess,
    /// Most edits lead to an output that another has led to.
    judged: HashMap<(Digest, Digest), MutantOutcome>,
}

impl<'a, 'd> SearchCases<'a, 'd> {
    /// Watches the program on the smallest cases.
    pub fn new(lab: SearchContext<'a, 'd>, bare: &StandIn, work: CpuBudget) -> Result<Self> {
        let mut cases = Self {
            samples: Vec::new(),
            work_left: work,
            lab,
            process: TrialProcess::default(),
            judged: HashMap::new(),
        };
        let failed = lab.failed();
        let passed = lab.ran.iter().filter(|(_, outcome)| !outcome.is_wrong());
        let passed = passed.map(|&(case, outcome)| (case, outcome.verdict));
        for (case, verdict) in failed.take(MOST_CASES).chain(passed.take(MOST_CASES)) {
            cases.add(bare, case, Some(verdict), FEW_STEPS)?;
        }
        for case in lab.fresh()? {
            cases.add(bare, case, None, FEW_STEPS)?;
        }
        if let Some((case, verdict)) = lab.failed().next().filter(|_| cases.failed().count() == 0) {
            cases.add(bare, case, Some(verdict), MANY_STEPS)?;
        }
        cases
            .samples
            .sort_by_key(|sample| (sample.outcome.is_right(), sample.trial.work));
        Ok(cases)
    }

    pub fn failed(&self) -> impl Iterator<Item = &SearchCase<'d>> + Clone {
        self.samples
            .iter()
            .filter(|sample| !sample.outcome.is_right())
    }

    /// Failed cases that are not tried here, such as those of another harness, count too.
    pub fn has_one_failure(&self) -> bool {
        self.failed().count().max(self.lab.failed().count()) == 1
    }

    pub fn spend(&mut self, work: CpuBudget) {
        self.work_left = self.work_left.saturating_sub(work);
    }

    /// About what one edit takes on the cheapest failed sample.
    pub fn work_of_one_trial(&self) -> CpuBudget {
        let finished = self
            .failed()
            .filter(|sample| sample.trial.run.ending != Ending::CpuLimit);
        let least = finished.map(|sample| sample.trial.work - START_WORK).min();
        least.unwrap_or(MILLISECOND / 5).max(1)
    }

    /// How each set of edits does on one sample, for as many of them as `work` pays for.
    pub fn try_on(
        &mut self,
        mutants: &MutantBinary,
        sample: usize,
        sets: &[&[usize]],
        work: CpuBudget,
    ) -> Result<Vec<MutantOutcome>> {
        let case = self.samples[sample].case;
        let bounds = self.samples[sample].bounds(work.min(self.work_left));
        let key = Digest::of(&(&case.input, &case.expected.test));
        let mut outcomes = Vec::new();
        for mut trial in mutants.run(&self.process, &case.input, sets, bounds)? {
            if self.work_left == 0 {
                break;
            }
            trial.run.trace.reads = self.samples[sample].reads_within(&trial.run.stdout);
            self.spend(trial.work);
            outcomes.push(self.judge(case, key, &trial.run)?);
        }
        Ok(outcomes)
    }

    /// How often each statement runs with these edits. Empty where only a whole run could tell.
    pub fn hits_with(
        &mut self,
        mutants: &MutantBinary,
        sample: usize,
        edits: &[usize],
    ) -> Result<Vec<u64>> {
        if !mutants.is_quick() {
            return Ok(Vec::new());
        }
        let sample = &self.samples[sample];
        let trial = mutants.watch(&self.process, &sample.case.input, edits, sample.bounds(0))?;
        self.spend(trial.work);
        Ok(trial.hits)
    }

    /// A case is left out where the trial fails in a way that the real run did not.
    fn add(
        &mut self,
        bare: &StandIn,
        case: &'d Case,
        real: Option<Verdict>,
        steps: u64,
    ) -> Result<()> {
        // Trials share a folder, so each would find what the one before made of a script's files.
        if !bare.binary.serves(&case.input) || case.input.setup.is_some() || is_too_long(case) {
            return Ok(());
        }
        let trial = bare.watch(&case.input, steps)?;
        self.spend(trial.work);
        let outcome = self.judge(
            case,
            Digest::of(&(&case.input, &case.expected.test)),
            &trial.run,
        )?;
        let never_ended = real.is_some_and(|real| real >= Verdict::Crash);
        let is_faithful = match trial.run.ending {
            Ending::CpuLimit => never_ended,
            Ending::Signalled(_) if bare.binary.traps() => false,
            // One that is right only by luck has to stay right, and so rules out edits.
            _ => outcome.is_right() || real.is_none_or(|real| !is_right(real)),
        };
        if is_faithful {
            self.samples.push(SearchCase {
                case,
                marked: real,
                trial,
                outcome,
            });
        }
        Ok(())
    }

    fn judge(&mut self, case: &Case, key: Digest, run: &Run) -> Result<MutantOutcome> {
        // A conversation has no expected output to come close to.
        let rejected = (run.conversation.as_ref())
            .filter(|it| !it.validation.is_accepted)
            .map(|_| Verdict::WrongAnswer);
        if let Some(verdict) = run.ending.verdict().or(rejected) {
            return Ok(MutantOutcome {
                verdict,
                score: 0.0,
                behaviour: Digest::of(&verdict),
            });
        }
        let outputs = [&run.stdout, &run.stderr].map(|it| serde_bytes::Bytes::new(it));
        let behaviour = Digest::of(&(run.ending, outputs, &run.files, &run.test));
        if let Some(outcome) = self.judged.get(&(key, behaviour)) {
            return Ok(*outcome);
        }
        let has_checker = self.lab.references.rubric.compare.checker.is_some();
        let written: usize = run.files.iter().map(|it| it.bytes.len()).sum();
        self.spend(JUDGING_WORK + BYTE_WORK * (run.stdout.len() + written) as CpuBudget);
        self.spend(if has_checker { START_WORK } else { 0 });
        let verdict = self.lab.references.verdict_on(self.lab.judge, case, run)?;
        let score = if is_right(verdict) {
            1.0
        } else {
            closeness(&case.expected, run) / 2.0
        };
        let outcome = MutantOutcome {
            verdict,
            score,
            behaviour,
        };
        self.judged.insert((key, behaviour), outcome);
        Ok(outcome)
    }
}

pub fn is_too_long(case: &Case) -> bool {
    case.expected.size() > LONGEST_ANSWER
}
