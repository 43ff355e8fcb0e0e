//! A sanitizer's report, as a line of the source and a cause in plain words.
//!
//! The words are fixed ones: the report's own may quote a hidden input.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use regex::bytes::{Captures, Regex, regex};

use super::diagnostics::location;
use crate::model::{Cause, Explanation, Finding, Limits, Location, NamedFile};

/// Leak checks need ptrace, and a leak changes no output. clang's symbolizer is another program.
const OPTIONS: &str = "detect_leaks=0:abort_on_error=1:handle_abort=1:allocator_may_return_null=1:\
                       color=never:print_legend=0:external_symbolizer_path=";

/// What a program that was built with any sanitizer is run with.
pub fn environment() -> impl Iterator<Item = (String, String)> {
    ["ASAN", "LSAN", "MSAN", "TSAN", "UBSAN"]
        .into_iter()
        .map(|sanitizer| (format!("{sanitizer}_OPTIONS"), OPTIONS.to_owned()))
}

/// Has AddressSanitizer print bare addresses. To name them, it would read the C library's debugging
/// symbols, which takes longer than a build.
pub fn without_names() -> (String, String) {
    ("ASAN_OPTIONS".to_owned(), format!("{OPTIONS}:symbolize=0"))
}

/// A frame of such a report that lies in the program itself.
fn own_frame() -> &'static Regex {
    regex!(r"(?m)\(/.*/\.program\+0x([0-9a-f]+)\).*$")
}

fn address_in(frame: &Captures) -> Option<u64> {
    u64::from_str_radix(str::from_utf8(&frame[1]).ok()?, 16).ok()
}

pub fn own_addresses(report: &[u8]) -> BTreeSet<u64> {
    let frames = own_frame().captures_iter(report);
    frames.filter_map(|it| address_in(&it)).collect()
}

/// The report, with `FILE:LINE` in place of those addresses.
pub fn with_places(report: &[u8], places: &BTreeMap<u64, String>) -> Vec<u8> {
    let place = |frame: &Captures| {
        let place = address_in(frame).and_then(|it| places.get(&it));
        place.cloned().unwrap_or_default()
    };
    own_frame().replace_all(report, place).into_owned()
}

/// Room for a sanitizer's record of each block, the freed blocks that it holds back, and its
/// thread.
pub fn with_overhead(limits: Limits) -> Limits {
    Limits {
        memory: limits.memory * 5 + (384 << 20),
        processes: limits.processes + u32::from(limits.processes > 1),
        ..limits
    }
}

const NULL_POINTER: &str = "follows a pointer that is NULL, or holds no real address";
const BY_ZERO: &str = "divides by zero";

/// The first row whose phrase occurs in a report explains it. Its words complete "It ...".
const CAUSES: &[(&str, Cause, &str)] = &[
    (
        "out of bounds",
        Cause::MemoryError,
        "uses an index that lies outside its array",
    ),
    (
        "null pointer",
        Cause::MemoryError,
        "follows a pointer that is NULL",
    ),
    ("division by zero", Cause::UndefinedBehaviour, BY_ZERO),
    (
        "integer overflow",
        Cause::UndefinedBehaviour,
        "works out a result that is too large for its integer type",
    ),
    (
        "shift",
        Cause::UndefinedBehaviour,
        "shifts past the width of a type, or shifts a negative number",
    ),
    (
        "variable length array",
        Cause::UndefinedBehaviour,
        "gives an array a length of zero or less",
    ),
    (
        "heap-buffer-",
        Cause::MemoryError,
        "reads or writes outside a block from malloc",
    ),
    (
        "-buffer-",
        Cause::MemoryError,
        "reads or writes outside an array",
    ),
    (
        "use-after-free",
        Cause::MemoryError,
        "uses a block after it was freed",
    ),
    (
        "stack-use-after",
        Cause::MemoryError,
        "uses a local variable after the end of its function or block",
    ),
    (
        "double-free",
        Cause::MemoryError,
        "frees the same block twice",
    ),
    (
        "not malloc()-ed",
        Cause::MemoryError,
        "frees something that did not come from malloc",
    ),
    (
        "stack-overflow",
        Cause::MemoryError,
        "runs out of stack, as a recursion that does not end or a huge local array does",
    ),
    (
        "param-overlap",
        Cause::MemoryError,
        "copies between two areas that overlap",
    ),
    ("zero page", Cause::MemoryError, NULL_POINTER),
    ("high value address", Cause::MemoryError, NULL_POINTER),
    (
        "SEGV",
        Cause::MemoryError,
        "follows a pointer to memory that is not its own, or writes to a string constant",
    ),
    ("FPE", Cause::UndefinedBehaviour, BY_ZERO),
    ("ABRT", Cause::Crashes, "is aborted"),
];

/// For a run that ended at its first fault. It completes "It ...".
pub fn what_happened(stderr: &[u8]) -> Option<&'static str> {
    let report = String::from_utf8_lossy(stderr);
    let mut signs = [": runtime error: ", "ERROR: AddressSanitizer: "].into_iter();
    let (_, fault) = signs.find_map(|sign| report.split_once(sign))?;
    let what = fault.split("    #0").next()?;
    let known = CAUSES.iter().find(|(phrase, ..)| what.contains(phrase));
    Some(known.map_or(
        "does something that C gives no meaning to",
        |(.., words)| words,
    ))
}

pub fn explain(stderr: &[u8], sources: &[NamedFile]) -> Option<Finding> {
    let report = String::from_utf8_lossy(stderr);
    let in_source = |place: &str| own_line(place, sources);
    let mut remarks = report
        .lines()
        .filter_map(|line| line.split_once(": runtime error: "))
        .map(|(at, what)| (in_source(at), what));
    // An assertion that fails after a remark tells less than the remark.
    let fatal = (report.split_once("ERROR: AddressSanitizer: ")).filter(|(before, fatal)| {
        !(fatal.starts_with("ABRT") && before.contains(": runtime error: "))
    });
    let (location, what, fallback) = match fatal {
        None => remarks
            .next()
            .map(|(at, what)| (at, what.to_owned(), Cause::UndefinedBehaviour))?,
        Some((_, fatal)) => {
            // The first stack is where it happened; later ones are where the memory came from.
            let first = fatal.split("\n\n").next().unwrap_or(fatal);
            let frames = first
                .lines()
                .filter(|line| line.trim_start().starts_with('#'));
            let places = frames.filter_map(|frame| in_source(frame.rsplit('/').next()?));
            let places: Vec<_> = places.collect();
            let at = match first.starts_with("stack-overflow") {
                true => recursive_call(&places),
                false => places.first(),
            }
            .cloned();
            // UBSan goes on after a remark, so only those on the same line are about this fault.
            let same_line = remarks
                .filter(|(place, _)| at.is_some() && *place == at)
                .map(|(_, what)| what);
            let what: String = same_line.chain(first.split("    #0").next()).collect();
            (at, what, Cause::MemoryError)
        }
    };
    let known = CAUSES.iter().find(|(phrase, ..)| what.contains(phrase));
    let mut finding = Finding::from(known.map_or(fallback, |&(_, cause, _)| cause));
    if let Some((_, cause, words)) = known {
        let opening = cause
            .advice()
            .split_inclusive('.')
            .next()
            .unwrap_or_default();
        finding.advice = Explanation::public(format!("{opening} It {words}."));
    }
    Some(Finding {
        location,
        ..finding
    })
}

/// The first race, with the line of each of the two threads.
pub fn explain_race(stderr: &[u8], sources: &[NamedFile]) -> Option<Finding> {
    let report = String::from_utf8_lossy(stderr);
    let (_, race) = report.split_once("WARNING: ThreadSanitizer: data race")?;
    let lines = race.split("\n\n").take(2).filter_map(|stack| {
        let mut words = stack.split_whitespace();
        words.find_map(|word| own_line(word.rsplit('/').next()?, sources))
    });
    // Which thread came first is chance.
    let lines = lines.sorted().collect_vec();
    let [one, other] = [lines.first()?, lines.last()?].map(|at| format!("{}:{}", at.file, at.line));
    let places = match one == other {
        true => format!("Both are at {one}."),
        false => format!("One is at {one}, and the other at {other}."),
    };
    let finding = Finding::from(Cause::DataRace);
    Some(Finding {
        advice: finding.advice.clone().then(Explanation::public(places)),
        location: lines.into_iter().next(),
        ..finding
    })
}

/// A file that speaks to the sanitizers, and so may have hidden something from them.
pub fn addressed_by(sources: &[NamedFile]) -> Option<&NamedFile> {
    let words =
        regex!(r"(?i-u)no_sanitize|no_address_safety|_sanitizer\b|__sanitize_|\b__(a|l|t|ub)san_");
    sources
        .iter()
        .find(|file| file.is_code() && words.is_match(&file.bytes))
}

/// A file with a `malloc` of its own, which can break the sanitizers before `main` is reached.
pub fn replaced_by(sources: &[NamedFile]) -> Option<&NamedFile> {
    let definition = regex!(r"(?-u)\b(malloc|calloc|realloc|free)\s*\([^;(){}]*\)\s*\{");
    sources
        .iter()
        .find(|file| file.is_code() && definition.is_match(&file.bytes))
}

/// The line that most frames are at. The innermost is only where the stack happened to end.
fn recursive_call(frames: &[Location]) -> Option<&Location> {
    let count = |place: &&Location| frames.iter().filter(|other| other == place).count();
    frames.iter().rev().max_by_key(count)
}

fn own_line(place: &str, sources: &[NamedFile]) -> Option<Location> {
    let Location { file, line } = location(place)?;
    let source = sources.iter().find(|source| {
        (file
            .strip_suffix(&source.name)
            .or(file.strip_suffix(source.base_name())))
        .is_some_and(|before| before.is_empty() || before.ends_with([' ', '/']))
    })?;
    let lines = source.bytes.split(|&byte| byte == b'\n').count();
    (line as usize <= lines).then(|| Location {
        file: source.name.clone(),
        line,
    })
}
