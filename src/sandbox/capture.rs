//! Collects what a program prints.

use std::io::{self, ErrorKind, PipeReader, Read};
use std::os::fd::{AsFd, BorrowedFd};

use crate::text::lines;

/// As much as a pipe holds.
pub const PIPEFUL: usize = 64 << 10;

/// The first bytes from a pipe. The rest is read and dropped.
pub struct Capture {
    pipe: Option<PipeReader>,
    most: usize,
    pub bytes: Vec<u8>,
    pub overflowed: bool,
    /// How many bytes have been taken as lines.
    taken: usize,
    /// Where the last whole line ends.
    lines_end: usize,
}

impl Capture {
    pub fn new(pipe: PipeReader, most: u64) -> Self {
        Self {
            pipe: Some(pipe),
            most: most as usize,
            bytes: Vec::new(),
            overflowed: false,
            taken: 0,
            lines_end: 0,
        }
    }

    pub fn descriptor(&self) -> Option<BorrowedFd<'_>> {
        self.pipe.as_ref().map(AsFd::as_fd)
    }

    /// Reads what is there without waiting, and says how much that was.
    pub fn read(&mut self) -> io::Result<usize> {
        let Some(pipe) = &self.pipe else { return Ok(0) };
        let before = self.bytes.len();
        match pipe.take(PIPEFUL as u64).read_to_end(&mut self.bytes) {
            Ok(0) => self.pipe = None,
            Err(error) if error.kind() != ErrorKind::WouldBlock => return Err(error),
            _ => {}
        }
        let length = self.bytes.len() - before;
        self.overflowed |= self.bytes.len() > self.most;
        self.bytes.truncate(self.most);
        if let Some(at) = self.bytes[before..].iter().rposition(|&it| it == b'\n') {
            self.lines_end = before + at + 1;
        }
        Ok(length)
    }

    pub fn has_line(&self) -> bool {
        self.lines_end > self.taken
    }

    /// The next line, whole or not, without its newline.
    pub fn take_line(&mut self) -> Option<Vec<u8>> {
        let line = lines(&self.bytes[self.taken..]).next()?;
        self.taken += line.len();
        Some(line.strip_suffix(b"\n").unwrap_or(line).to_vec())
    }
}
