//! Reading what `mutants/runtime.c` says of each trial.

use super::budget::{CpuBudget, MILLISECOND};
use crate::c::shim::read_trace;
use crate::model::{Ending, NamedFile, Run};

/// What one trial did. One that ran out of steps ends with [`Ending::CpuLimit`].
#[derive(Debug, Clone)]
pub struct MutantRun {
    pub run: Run,
    pub steps: u64,
    pub work: CpuBudget,
    /// How often it ran each of the catalogue's statements. Only from a watched trial.
    pub hits: Vec<u64>,
    /// Its first few thousand. Only from a watched trial.
    pub prints: Vec<PrintCall>,
}

/// A call of one of the catalogue's prints.
#[derive(Debug, Clone, Copy)]
pub struct PrintCall {
    pub print: usize,
    /// The length of standard output after it.
    pub length: usize,
}

/// What is left to read of the runtime's reports. The program can write anything there.
pub struct Reports<'a>(pub &'a [u8]);

impl Reports<'_> {
    fn word(&mut self) -> Option<u64> {
        let (word, rest) = self.0.split_first_chunk()?;
        self.0 = rest;
        Some(u64::from_ne_bytes(*word))
    }

    fn bytes(&mut self) -> Option<Vec<u8>> {
        let size = self.word()?.try_into().ok()?;
        Some(self.0.split_off(..size)?.to_vec())
    }

    fn printed(&mut self) -> Option<PrintCall> {
        Some(PrintCall {
            print: self.word()? as usize,
            length: self.word()? as usize,
        })
    }

    pub fn trial(&mut self, names: &[&str]) -> Option<MutantRun> {
        let ending = match (self.word()?, self.word()? as i32) {
            (0, status) => Ending::Exited(status),
            (1, signal) => Ending::Signalled(signal),
            (2, _) => Ending::CpuLimit,
            _ => Ending::OutputLimit,
        };
        let steps = self.word()?.min(u32::MAX.into());
        let stdout = self.bytes()?;
        let stderr = self.bytes()?;
        let mut files = Vec::new();
        for name in names {
            let exists = self.word()? != 0;
            let bytes = self.bytes()?;
            files.extend(exists.then(|| NamedFile {
                name: name.to_string(),
                bytes,
            }));
        }
        Some(MutantRun {
            steps,
            hits: (0..self.word()?)
                .map(|_| self.word())
                .collect::<Option<_>>()?,
            prints: (0..self.word()?)
                .map(|_| self.printed())
                .collect::<Option<_>>()?,
            run: Run {
                test: None,
                conversation: None,
                ending,
                stdout,
                stderr,
                files,
                trace: read_trace(&self.bytes()?),
            },
            work: self.word()?.clamp(1_000, 100_000 * MILLISECOND),
        })
    }
}
