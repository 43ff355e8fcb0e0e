//! A program's variables and blocks at one moment of a replay, and their values in words.

use std::collections::BTreeMap;
use std::rc::Rc;

use itertools::Itertools;

use super::outline::{Outline, Start};
use super::value::{Kind, Scalar, quoted};
use crate::text::plural;

pub const NOT_SET: &str = "not set";
const NOT_ENDED: &str = " with no '\\0' after it";
const MOST_ITEMS: usize = 12;
const MOST_ROWS: usize = 4;

/// For a value in words.
pub fn is_partly_unset(text: &str) -> bool {
    text == NOT_SET || text.ends_with(NOT_ENDED)
}

/// One live variable.
pub struct Cell {
    pub variable: usize,
    address: u64,
    size: u64,
    kind: Option<Kind>,
    row: usize,
    item: usize,
    /// Of a large array, only the first.
    bytes: Vec<u8>,
    /// For each of those, whether it is known to have had no value yet.
    unset: Vec<bool>,
    /// The step that last wrote to it, if that was recorded.
    pub set_at: Option<usize>,
    /// Kept until it changes.
    text: Option<Rc<str>>,
}

struct Block {
    size: u64,
    /// The line that freed it.
    freed: Option<u32>,
}

pub struct Memory<'a> {
    outline: &'a Outline,
    /// The globals, and then each frame's, as the runtime has them.
    pub cells: Vec<Option<Cell>>,
    blocks: BTreeMap<u64, Block>,
}

impl Cell {
    pub fn new(variable: usize, address: u64, [kind, row, item]: [u64; 3]) -> Self {
        Self {
            variable,
            address,
            size: 0,
            kind: Kind::from_code(kind as u8).filter(|_| (1..=8).contains(&item)),
            row: row.max(1) as usize,
            item: item.max(1) as usize,
            bytes: Vec::new(),
            unset: Vec::new(),
            set_at: None,
            text: None,
        }
    }

    pub fn start(&mut self, size: u64, bytes: &[u8], start: Start) {
        (self.size, self.bytes) = (size, bytes.to_vec());
        self.unset = vec![start == Start::Unset; bytes.len()];
    }

    pub fn change(&mut self, offset: usize, bytes: &[u8], step: Option<usize>) {
        for (at, &byte) in (offset..self.bytes.len()).zip(bytes) {
            self.unset[at] &= self.bytes[at] == byte;
            self.bytes[at] = byte;
        }
        (self.set_at, self.text) = (step, None);
    }

    pub fn assign(&mut self, step: Option<usize>) {
        self.unset.fill(false);
        (self.set_at, self.text) = (step, None);
    }

    /// Whether a change of any of its shown elements would have been seen.
    pub fn is_watched_whole(&self) -> bool {
        self.bytes.len() as u64 == self.size
            || self.kind == Some(Kind::Char) && self.bytes.contains(&0)
    }

    /// `None` past the bytes that are watched.
    fn scalar(&self, offset: usize) -> Option<Scalar> {
        Scalar::new(self.kind?, self.bytes.get(offset..)?.get(..self.item)?)
    }

    /// It has to hold the pattern too, as a library may have stored what happened to be there.
    pub fn is_unset(&self, offset: usize) -> bool {
        self.scalar(offset).is_some_and(Scalar::is_pattern)
            && self.unset[offset..offset + self.item].iter().all(|&it| it)
    }

    pub fn has(&self, value: Scalar) -> bool {
        self.scalar(0).is_some_and(|it| it.bits == value.bits)
    }

    pub fn pointer(&self) -> Option<u64> {
        let first = self.scalar(0).filter(|it| it.kind == Kind::Pointer)?;
        (self.size == self.item as u64).then_some(first.bits)
    }

    fn holds(&self, address: u64) -> bool {
        address.wrapping_sub(self.address) < self.size
    }

    fn elements(&self) -> String {
        let length = plural((self.size / self.row as u64) as usize, "element");
        match self.row / self.item {
            0 | 1 => length,
            columns => format!("{} rows of {columns}", self.size / self.row as u64),
        }
    }

    fn string(&self, start: usize, length: usize) -> String {
        let offsets = (start..self.bytes.len()).take(length);
        let text = offsets.take_while(|&at| self.bytes[at] != 0 && !self.is_unset(at));
        let end = start + text.count();
        let text = quoted(self.bytes.get(start..end).unwrap_or_default());
        match end - start {
            0 if self.is_unset(start) => NOT_SET.to_owned(),
            _ if end - start == length || self.is_unset(end) => text + NOT_ENDED,
            _ => text,
        }
    }

    fn list(&self, start: usize, length: usize) -> String {
        if self.kind == Some(Kind::Char) {
            return self.string(start, length);
        }
        let end = start.saturating_add(length);
        let offsets = (start..end.min(self.bytes.len()))
            .step_by(self.item)
            .collect_vec();
        let set = offsets.iter().rposition(|&at| !self.is_unset(at));
        let Some(last) = set else {
            return NOT_SET.to_owned();
        };
        let shown = &offsets[..(last + 1).min(MOST_ITEMS)];
        let items = shown.iter().filter_map(|&at| {
            let scalar = self.scalar(at)?;
            Some(match scalar.kind {
                _ if self.is_unset(at) => "?".to_owned(),
                Kind::Pointer if scalar.bits == 0 => "NULL".to_owned(),
                Kind::Pointer => "an address".to_owned(),
                _ => scalar.number(),
            })
        });
        let more = (shown.len() * self.item < length).then(|| "…".to_owned());
        format!("{{{}}}", items.chain(more).join(", "))
    }
}

impl<'a> Memory<'a> {
    pub fn new(outline: &'a Outline) -> Self {
        Self {
            outline,
            cells: Vec::new(),
            blocks: BTreeMap::new(),
        }
    }

    pub fn cell(&self, place: usize) -> Option<&Cell> {
        self.cells.get(place)?.as_ref()
    }

    pub fn allocate(&mut self, address: u64, size: u64) {
        let within = self.blocks.range(address..address.saturating_add(size));
        for reused in within.map(|(start, _)| *start).collect_vec() {
            self.blocks.remove(&reused);
        }
        self.blocks.insert(address, Block { size, freed: None });
    }

    pub fn free(&mut self, address: u64, line: Option<u32>) {
        if let Some(block) = self.blocks.get_mut(&address) {
            block.freed = line;
        }
    }

    /// The place of the variable that an address lies in.
    pub fn target(&self, address: u64) -> Option<usize> {
        let mut cells = self.cells.iter();
        cells.position(|it| it.as_ref().is_some_and(|it| it.holds(address)))
    }

    /// The place of the variable that starts at an address.
    pub fn array_at(&self, address: u64) -> Option<usize> {
        let starts_there = |it: &usize| self.cell(*it).is_some_and(|it| it.address == address);
        self.target(address).filter(starts_there)
    }

    /// `None` for a type that is not shown.
    pub fn text(&mut self, place: usize) -> Option<Rc<str>> {
        let cell = self.cell(place).filter(|it| it.kind.is_some())?;
        // What a pointer points to can change without it.
        if let Some(text) = cell.text.as_ref().filter(|_| cell.pointer().is_none()) {
            return Some(text.clone());
        }
        let size = cell.size as usize;
        let text: Rc<str> = Rc::from(match self.outline.variables[cell.variable].rank {
            0 if cell.is_unset(0) => NOT_SET.to_owned(),
            0 => self.scalar_in_words(cell.scalar(0)?),
            1 => cell.list(0, size),
            _ => {
                let starts = (0..cell.bytes.len()).step_by(cell.row).take(MOST_ROWS);
                let rows = starts.map(|start| cell.list(start, cell.row)).collect_vec();
                let more = (rows.len().saturating_mul(cell.row) < size).then(|| "…".to_owned());
                format!("{{{}}}", rows.into_iter().chain(more).join(", "))
            }
        });
        self.cells[place].as_mut()?.text = Some(text.clone());
        Some(text)
    }

    /// Never the address itself, which differs from run to run.
    pub fn scalar_in_words(&self, scalar: Scalar) -> String {
        let address = scalar.bits;
        if scalar.kind != Kind::Pointer {
            return scalar.number();
        }
        if let Some(cell) = self.target(address).and_then(|it| self.cell(it)) {
            let variable = &self.outline.variables[cell.variable];
            let index = (address - cell.address) / cell.row as u64;
            return match variable.rank {
                0 => format!("the address of {}", variable.name),
                _ => format!("the address of {}[{index}]", variable.name),
            };
        }
        match self.blocks.get(&address) {
            Some(Block {
                freed: Some(line), ..
            }) => format!("a block that line {line} freed"),
            Some(Block { size, .. }) => format!("a block of {}", plural(*size as usize, "byte")),
            None if address == 0 => "NULL".to_owned(),
            None => "an address".to_owned(),
        }
    }

    /// The string at an address. `fetched` is what the runtime found there.
    pub fn string(&self, address: u64, fetched: &[u8]) -> Option<String> {
        let is_freed = self
            .blocks
            .get(&address)
            .is_some_and(|it| it.freed.is_some());
        let length = fetched
            .iter()
            .take_while(|it| ![0, 0xfe].contains(it))
            .count();
        let text = quoted(&fetched[..length]);
        match fetched.get(length) {
            _ if fetched.is_empty() || is_freed => None,
            Some(0xfe) if length == 0 => None,
            Some(0xfe) => Some(text + NOT_ENDED),
            _ => Some(text),
        }
    }

    /// Such as "10 elements", for the array at this place.
    pub fn room(&self, place: usize) -> Option<String> {
        let cell = self.cell(place)?;
        (self.outline.variables[cell.variable].rank > 0).then(|| cell.elements())
    }
}
