//! The Rust side of `shim.c`: its source, its settings and its trace.

use std::sync::LazyLock;

use regex::bytes::Regex;
use serde::Serialize;

use crate::lab::Rand;
use crate::model::{NamedFile, Trace};

pub const SOURCES: [(&str, &str); 2] = [
    ("shim.c", include_str!("shim.c")),
    ("rand.c", include_str!("rand.c")),
];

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
    static WORD: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"(?s-u)//[^\n]*|/\*.*?\*/|"(?:[^"\\\n]|\\.)*"|\brand\b|\brandom\s*\("#)
            .expect("the pattern is valid")
    });
    let words = || {
        files
            .iter()
            .flat_map(|file| WORD.find_iter(&file.bytes))
            .map(|word| word.as_bytes())
    };
    words().any(|word| word.starts_with(b"random")) && words().all(|word| word != b"rand")
}

/// What memory holds before a program sets it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub enum Fill {
    #[default]
    Zero,
    Negative,
    /// A maximum that is never set works as well from a negative number as from zero.
    Positive,
}

/// How the shim behaves in one run.
#[derive(Debug, Clone, Copy, Default, Serialize)]
pub struct Conditions {
    pub fill: Fill,
    /// The clock and the process id are not the usual ones.
    pub later: bool,
    /// The clock ticks finely enough for a player to budget its time.
    pub live_clock: bool,
    pub forks: bool,
    /// Standard output is written in blocks, not line by line.
    pub prints_much: bool,
}

impl Conditions {
    pub fn environment(self) -> Vec<(String, String)> {
        let digits = [
            self.fill as u8,
            self.later.into(),
            self.live_clock.into(),
            self.forks.into(),
            self.prints_much.into(),
        ];
        // glibc fills each new block with this byte's complement.
        let perturb = ["000", "001", "180"][self.fill as usize];
        vec![
            (
                "LABGRADE_RUN".to_owned(),
                digits.map(|digit| digit.to_string()).concat(),
            ),
            ("MALLOC_PERTURB_".to_owned(), perturb.to_owned()),
        ]
    }
}

/// Reads `struct trace`. The program can write anything there, so nothing is assumed.
pub fn read_trace(page: &[u8]) -> Trace {
    let Some(page) = page.get(..219) else {
        return Trace::default();
    };
    let (counts, rest) = page.split_at(24);
    let (seeds, rest) = rest.split_at(64);
    let count = |index: usize| u64::from_ne_bytes(counts.as_chunks().0[index]);
    let missing_file = rest[3..]
        .split(|&byte| byte == 0)
        .next()
        .filter(|name| !name.is_empty());
    Trace {
        rand_calls: count(0),
        srand_calls: count(1),
        clock_calls: count(2),
        seeds: seeds
            .as_chunks()
            .0
            .iter()
            .take(count(1) as usize)
            .copied()
            .map(u32::from_ne_bytes)
            .collect(),
        read_stdin: rest[0] != 0,
        opened_file: rest[1] != 0,
        read_file: rest[2] != 0,
        missing_file: missing_file.map(|name| String::from_utf8_lossy(name).into_owned()),
    }
}
