//! The Rust side of `shim.c`: its source, its settings and its trace.

use itertools::Itertools;
use regex::bytes::regex;
use serde::Serialize;

use crate::lab::Rand;
use crate::model::{NamedFile, Read, Trace};

/// Wraps `<stdlib.h>`. A forced include would hide the warning for a student who forgot the header.
pub fn stdlib_wrapper(rand: Rand) -> String {
    format!(
        "#include_next <stdlib.h>\n#undef RAND_MAX\n#define RAND_MAX {}\n",
        rand.largest()
    )
}

/// Whether a program draws from `random()` alone. That stays the C library's, and so must the
/// `RAND_MAX` that it is scaled by.
pub fn draws_only_from_random(files: &[NamedFile]) -> bool {
    // Comments and strings are matched only to be passed over.
    let words = || {
        files
            .iter()
            .flat_map(|file| {
                regex!(r#"(?s-u)//[^\n]*|/\*.*?\*/|"(?:[^"\\\n]|\\.)*"|\brand\b|\brandom\s*\("#)
                    .find_iter(&file.bytes)
            })
            .map(|word| word.as_bytes())
    };
    words().any(|word| word.starts_with(b"random")) && words().all(|word| word != b"rand")
}

/// Whether a call of `srand` takes the time or the process id.
pub fn seeds_from_clock(files: &[NamedFile]) -> bool {
    let tokens = regex!(
        r#"(?s-u)//[^\n]*|/\*.*?\*/|"(?:[^"\\\n]|\\.)*"|\bsrand(?:om)?\s*\([^;]*\b(?:time|clock|getpid)\s*\("#
    );
    let mut found = files.iter().flat_map(|file| tokens.find_iter(&file.bytes));
    found.any(|token| token.as_bytes().starts_with(b"srand"))
}

/// What memory holds before a program sets it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub enum Fill {
    #[default]
    Zero,
    Negative,
    /// A maximum that is never set works as well from a negative number as from zero. Its
    /// bytes differ, so that as text it is no palindrome.
    Positive,
}

/// How one run is set up, mostly by the shim. A program's job is made from them.
#[derive(Debug, Clone, Copy, Default, Serialize)]
pub struct Conditions {
    pub fill: Fill,
    /// Which of ten starting times and process ids the program is shown.
    pub epoch: u8,
    pub real_clock: bool,
    /// As without the shim: the real process id, the usual buffers, and no handlers.
    pub unpinned: bool,
    /// The supervisor notes what the sandbox refuses.
    pub observed: bool,
    pub forks: bool,
    /// Standard output is written in blocks, not line by line.
    pub prints_much: bool,
    /// The program's own standard error is dropped, which leaves a sanitizer's report.
    pub mutes_stderr: bool,
}

impl Conditions {
    /// Each line leaves at once, however many there may be.
    pub fn in_conversation(self) -> Self {
        Self {
            prints_much: false,
            ..self
        }
    }

    pub fn environment(self) -> Vec<(String, String)> {
        // In the order of `run` in state.h.
        let digits = [
            self.fill as u8,
            self.epoch,
            (self.real_clock || self.unpinned).into(),
            self.unpinned.into(),
            self.forks.into(),
            self.prints_much.into(),
            self.mutes_stderr.into(),
        ];
        vec![("LABGRADE_RUN".to_owned(), digits.iter().join(""))]
    }
}

const KEPT_SEEDS: usize = 16;
const KEPT_READS: usize = 400;

/// Reads `struct trace` of state.h. The program can write anything there, so nothing is assumed.
pub fn read_trace(page: &[u8]) -> Trace {
    Fields(page).trace().unwrap_or_default()
}

/// What is left of the page.
struct Fields<'a>(&'a [u8]);

impl Fields<'_> {
    fn trace(&mut self) -> Option<Trace> {
        let _only_for_the_shim = self.next::<40>()?;
        let rand_calls = u64::from_ne_bytes(self.next()?);
        let srand_calls = u64::from_ne_bytes(self.next()?);
        let clock_calls = u64::from_ne_bytes(self.next()?);
        let mut seeds: Vec<_> = (0..KEPT_SEEDS).map_while(|_| self.word()).collect();
        seeds.truncate(srand_calls as usize);
        let [read_stdin, opened_file, read_file, asked_pid] = self.next()?.map(|flag| flag != 0);
        let name = self.next::<128>()?;
        let missing_file = name.split(|&byte| byte == 0).next()?;
        let read_count = KEPT_READS.min(self.word()? as usize);
        Some(Trace {
            rand_calls,
            srand_calls,
            clock_calls,
            seeds,
            read_stdin,
            opened_file,
            read_file,
            asked_pid,
            missing_file: (!missing_file.is_empty())
                .then(|| String::from_utf8_lossy(missing_file).into_owned()),
            reads: (0..read_count).map_while(|_| self.read()).collect(),
            refusals: Vec::new(),
        })
    }

    fn read(&mut self) -> Option<Read> {
        Some(Read {
            printed: self.word()?,
            taken: self.word()?,
        })
    }

    fn word(&mut self) -> Option<u32> {
        self.next().map(u32::from_ne_bytes)
    }

    fn next<const N: usize>(&mut self) -> Option<[u8; N]> {
        let (field, rest) = self.0.split_first_chunk()?;
        self.0 = rest;
        Some(*field)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::fuzz::seeded;

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn a_forged_page_gives_a_trace_within_bounds(
            page in prop::collection::vec(any::<u8>(), 0..4096),
        ) {
            let mut trace = read_trace(&page);
            trace.keep_reads_within(1 << 31, 1 << 31);
            prop_assert!(trace.seeds.len() <= KEPT_SEEDS && trace.reads.len() <= KEPT_READS);
            prop_assert!(trace.reads.is_sorted_by(|a, b| a.printed < b.printed));
            prop_assert!(trace.reads.iter().all(|read| read.taken <= 1 << 31));
        }
    }
}
