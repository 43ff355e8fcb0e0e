//! Why a program was aborted, as the C and C++ libraries say on standard error.

use regex::bytes::regex;

use crate::model::{Ending, Run};

/// Completes "Your program ...". The words are fixed, so they quote nothing of a case.
pub fn how_it_ended(run: &Run) -> String {
    let causes = [
        (regex!(r"Assertion .*failed"), "an assertion failed"),
        (
            regex!(r"terminate called after throwing|uncaught exception"),
            "nothing caught an exception",
        ),
        (
            regex!(r"stack smashing detected|buffer overflow detected"),
            "it wrote past the end of an array",
        ),
        (
            regex!(r"double free"),
            "it freed a block twice, or damaged one",
        ),
        (
            regex!(r"(?m)^(free|malloc|realloc|munmap_chunk)\(\): "),
            "malloc or free met a block that is damaged or not theirs",
        ),
    ];
    let is_aborted = run.ending == Ending::Signalled(libc::SIGABRT);
    let mut said = causes.iter().filter(|_| is_aborted);
    match said.find(|(sign, _)| sign.is_match(&run.stderr)) {
        Some((_, cause)) => format!("was aborted (SIGABRT), because {cause}"),
        None => run.ending.to_string(),
    }
}
