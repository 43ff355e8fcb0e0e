//! The Rust side of `leaks.c`: its report as lines of the source.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use object::{Object, ObjectSegment};

use super::toolchain::Toolchain;
use crate::error::{IoContext, Result};
use crate::model::{Location, NamedFile};

/// The report's name, in the folder of the run.
pub const LEAK_REPORT: &str = ".labgrade-leaks";

/// In the order of `leaks.c`, which is also the worst first.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize,
)]
pub enum LeakKind {
    /// Nothing points to it.
    Lost,
    Reachable,
    OpenFile,
}

/// What one line allocated or opened, and one run never gave back.
#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Leak {
    pub kind: LeakKind,
    pub allocated: Location,
    pub blocks: u64,
    pub bytes: u64,
}

/// One line of the report. A stack is offsets into the executable, innermost first.
struct LeakEntry {
    kind: LeakKind,
    blocks: u64,
    bytes: u64,
    stack: Vec<u64>,
    /// That of the lost block which leads to these.
    stack_of_head: Vec<u64>,
}

impl Toolchain {
    /// What the files `own` leaked, the worst first. A block is theirs if they allocated it, and
    /// also the lost block that leads to it.
    pub fn lost_by(
        &self,
        own: &[NamedFile],
        executable: &Path,
        report: &[u8],
    ) -> Result<Vec<Leak>> {
        let report = String::from_utf8_lossy(report);
        let entries: Vec<_> = report.lines().filter_map(entry).collect();
        if entries.is_empty() {
            return Ok(Vec::new());
        }
        let stacks = entries.iter().flat_map(|e| [&e.stack, &e.stack_of_head]);
        let start = load_address(&fs::read(executable).writing(executable)?).unwrap_or(0);
        let places = self.places(executable, start, stacks.flatten().copied().collect())?;
        let mut by_line: BTreeMap<_, Leak> = BTreeMap::new();
        for entry in &entries {
            let head = own_line(&entry.stack_of_head, &places, own);
            if let Some(line) = head.and(own_line(&entry.stack, &places, own)) {
                let lost = by_line.entry((entry.kind, line.clone())).or_insert(Leak {
                    kind: entry.kind,
                    allocated: line,
                    blocks: 0,
                    bytes: 0,
                });
                lost.blocks = lost.blocks.saturating_add(entry.blocks);
                lost.bytes = lost.bytes.saturating_add(entry.bytes);
            }
        }
        let mut lost: Vec<_> = by_line.into_values().collect();
        lost.sort_by_key(|lost| (lost.kind, std::cmp::Reverse(lost.bytes)));
        Ok(lost)
    }
}

fn load_address(executable: &[u8]) -> Option<u64> {
    let file = object::File::parse(executable).ok()?;
    file.segments().map(|segment| segment.address()).min()
}

/// The program can write anything there, so nothing is assumed.
fn entry(line: &str) -> Option<LeakEntry> {
    let mut lists = line.split('/').map(|list| {
        let numbers = list.split_whitespace().map(|word| word.parse().ok());
        numbers.collect::<Option<Vec<u64>>>()
    });
    let [kind, blocks, bytes] = lists.next()??[..] else {
        return None;
    };
    Some(LeakEntry {
        kind: *[LeakKind::Lost, LeakKind::Reachable, LeakKind::OpenFile].get(kind as usize)?,
        blocks,
        bytes,
        stack: lists.next()??,
        stack_of_head: lists.next()??,
    })
}

/// The innermost call outside the system's headers, if it lies in one of the files `own`.
fn own_line(stack: &[u64], places: &BTreeMap<u64, String>, own: &[NamedFile]) -> Option<Location> {
    let mut places = stack.iter().filter_map(|offset| places.get(offset));
    // The shim has no lines.
    let place = places.find(|place| !place.starts_with(['/', '?']) && !place.ends_with(":?"))?;
    crate::c::diagnostics::location(place).filter(|at| NamedFile::find(own, &at.file).is_some())
}
