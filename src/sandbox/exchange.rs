//! Two jobs that talk with each other, each contained by itself. All that they say passes through
//! the grader, which keeps it.

use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::thread;

use parking_lot::Mutex;

use super::capture::PIPEFUL;
use super::{Finished, Job, JobOutcome, Sandbox};
use crate::error::{Error, Result};
use crate::model::Ending;

/// The jobs are known by their places, 0 and 1.
pub struct Exchange {
    pub finished: [Finished; 2],
    /// Who said what, in order. An empty turn is the end of that job's output.
    pub turns: Vec<(usize, Vec<u8>)>,
}

impl Sandbox {
    /// `None` if either job stalled.
    pub fn exchange(&self, jobs: [&Job; 2]) -> Result<Option<Exchange>> {
        let pipe =
            || io::pipe().map_err(|error| Error::grader(format!("cannot make a pipe: {error}")));
        let ((first_in, to_first), (from_first, first_out)) = (pipe()?, pipe()?);
        let ((second_in, to_second), (from_second, second_out)) = (pipe()?, pipe()?);
        let turns = Mutex::new(Vec::new());
        let mut second = Ok(JobOutcome::Stalled);
        let first = thread::scope(|scope| {
            scope.spawn(|| relay(0, jobs[0], from_first, to_second, &turns));
            scope.spawn(|| relay(1, jobs[1], from_second, to_first, &turns));
            scope.spawn(|| second = self.run_piped(jobs[1], [second_in.into(), second_out.into()]));
            self.run_piped(jobs[0], [first_in.into(), first_out.into()])
        });
        let (JobOutcome::Finished(first), JobOutcome::Finished(second)) = (first?, second?) else {
            return Ok(None);
        };
        let (mut finished, turns) = ([first, second], turns.into_inner());
        for (speaker, words) in &turns {
            let finished = &mut finished[*speaker];
            finished.stdout.extend(words);
            if finished.stdout.len() as u64 > jobs[*speaker].limits.output {
                finished.ending = Ending::OutputLimit;
            }
        }
        Ok(Some(Exchange { finished, turns }))
    }
}

fn relay(
    speaker: usize,
    job: &Job,
    from: PipeReader,
    mut to: PipeWriter,
    turns: &Mutex<Vec<(usize, Vec<u8>)>>,
) {
    let mut from = from.take(job.limits.output + 1);
    let mut buffer = vec![0; PIPEFUL];
    while let Ok(length @ 1..) = from.read(&mut buffer) {
        turns.lock().push((speaker, buffer[..length].to_vec()));
        // The listener may have ended, which is no reason for the speaker to die.
        let _ = to.write_all(&buffer[..length]);
    }
    turns.lock().push((speaker, Vec::new()));
}
