//! Kattis's protocol: `validator INPUT ANSWER FEEDBACK_DIR`, with the program's output on standard
//! input. It exits with 42 to accept and 43 to reject.

use std::path::Path;

use itertools::Itertools;

use super::{Repeat, Runner, Tool};
use crate::build::TOOL_LIMITS;
use crate::error::{Error, IoContext, Result};
use crate::model::{Conversation, Digest, Ending, Input, Limits, NamedFile, Points, Validation};
use crate::sandbox::scratch::{Folder, written_file};
use crate::sandbox::{Finished, Job};
use crate::text::lines;

const ARGS: [&str; 3] = ["input", "answer", "feedback/"];
const ACCEPTED: Ending = Ending::Exited(42);
const REJECTED: Ending = Ending::Exited(43);
const LONGEST_FEEDBACK: u64 = 64 << 10;
const SPEAKERS: [&[u8]; 2] = [b"you:   ", b"judge: "];
/// A longer conversation is shown by its two ends.
const LINES_AT_EACH_END: usize = 9;

impl Tool {
    /// Judges an output that is complete.
    pub fn validate(
        &self,
        runner: &Runner,
        input: &[u8],
        answer: &[u8],
        output: &[u8],
    ) -> Result<Validation> {
        let call = Input {
            stdin: output.to_vec(),
            args: ARGS.map(String::from).to_vec(),
            ..Input::default()
        };
        let attempt = || {
            let folder = self.folder_for(runner, input, answer)?;
            let done = self.attempt(runner, &folder, &call, TOOL_LIMITS, Repeat::First)?;
            done.map(|done| self.validation(&folder, &done)).transpose()
        };
        let key = Digest::of(&(self.digest, input, answer, output));
        runner.cache.get_or_make(key, || runner.fairly(attempt))
    }

    /// Talks with a program. `None` if the machine stalled.
    pub(super) fn converse(
        &self,
        runner: &Runner,
        program: &Job,
        input: &Input,
    ) -> Result<Option<(Finished, Conversation)>> {
        let main = input.main(runner.rules.input.as_deref());
        let folder = self.folder_for(runner, main, &input.answer)?;
        // Where each waits for the other, the program has to be the one that runs out of time.
        let limits = Limits {
            time: TOOL_LIMITS.time + 4 * program.limits.time,
            ..TOOL_LIMITS
        };
        let job = self.job(&folder, &ARGS.map(String::from), limits, Repeat::First);
        let Some(exchange) = runner.sandbox.exchange([program, &job])? else {
            return Ok(None);
        };
        let [mut finished, own] = exchange.finished;
        let validation = self.validation(&folder, &own)?;
        let first_to_end = exchange.turns.iter().find(|(_, words)| words.is_empty());
        // What a program does once it was rejected, and its input has ended, is not why it failed.
        let was_rejected_first =
            !validation.is_accepted && first_to_end.is_some_and(|(speaker, _)| *speaker == 1);
        if was_rejected_first && finished.ending != Ending::Exited(0) {
            finished.ending = Ending::Exited(0);
            // Nor is what a sanitizer says of it.
            finished.stderr.clear();
        }
        let heard = exchange
            .turns
            .split(|(speaker, words)| *speaker == 1 && words.is_empty())
            .next();
        let transcript = transcript(heard.unwrap_or_default());
        Ok(Some((
            finished,
            Conversation {
                transcript,
                validation,
            },
        )))
    }

    fn folder_for(&self, runner: &Runner, input: &[u8], answer: &[u8]) -> Result<Folder> {
        let given = [
            NamedFile::new(ARGS[0], input),
            NamedFile::new(ARGS[1], answer),
        ];
        let folder = runner
            .scratch
            .folder_with(self.staff.files.iter().chain(&given))?;
        std::fs::create_dir(folder.join(ARGS[2])).writing(&folder)?;
        Ok(folder)
    }

    fn validation(&self, folder: &Path, done: &Finished) -> Result<Validation> {
        if ![ACCEPTED, REJECTED].contains(&done.ending) {
            let failure = self.failure(done);
            return Err(Error::grader(format!(
                "the validator has to exit with 42 or 43, but {failure}"
            )));
        }
        let feedback = |name: &str| {
            let file = written_file(folder, &format!("{}{name}", ARGS[2]), LONGEST_FEEDBACK)?;
            Some(String::from_utf8_lossy(&file.bytes).trim().to_owned()).filter(|it| !it.is_empty())
        };
        let number = |name: &str| {
            let number =
                feedback(name).map(|text| text.parse().ok().filter(|it| (0.0..1e15).contains(it)));
            let unreadable =
                || Error::grader(format!("the validator's {name} holds no number from 0 up"));
            number
                .map(|it| it.map(Points::decimal).ok_or_else(unreadable))
                .transpose()
        };
        let message = feedback("teammessage.txt").or_else(|| feedback("judgemessage.txt"));
        Ok(Validation {
            is_accepted: done.ending == ACCEPTED,
            score: number("score.txt")?,
            share: number("score_multiplier.txt")?,
            // Some keep a log there, which ends with the verdict.
            message: message
                .and_then(|it| it.lines().last().map(String::from))
                .unwrap_or_default(),
        })
    }
}

fn transcript(turns: &[(usize, Vec<u8>)]) -> Vec<u8> {
    let mut shown = Vec::new();
    for turn in turns.chunk_by(|a, b| a.0 == b.0) {
        let words = turn
            .iter()
            .flat_map(|(_, words)| words)
            .copied()
            .collect_vec();
        let said = lines(&words).map(|line| line.strip_suffix(b"\n").unwrap_or(line));
        shown.extend(said.map(|line| [SPEAKERS[turn[0].0], line, b"\n"].concat()));
    }
    if shown.len() > 2 * LINES_AT_EACH_END + 1 {
        let middle = LINES_AT_EACH_END..shown.len() - LINES_AT_EACH_END;
        let gap = format!("({} more lines)\n", middle.len());
        shown.splice(middle, [gap.into_bytes()]);
    }
    shown.concat()
}
