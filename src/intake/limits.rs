//! How much of a download is read, and what happens past that.

use std::cell::Cell;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use crate::error::Error;

pub const MB: u64 = 1 << 20;
pub const MOST_SOURCE_BYTES: u64 = 4 * MB;
/// For a file that is not code.
pub const MOST_TEXT_BYTES: u64 = MB;
const WHOLE_DOWNLOAD: Amount = Amount {
    bytes: 8192 * MB,
    entries: 500_000,
};
/// For an archive within the download, together with the archives within that.
pub const INNER_ARCHIVE: Amount = Amount {
    bytes: 256 * MB,
    entries: 50_000,
};
/// For files that only a marker reads: in the download, and in an archive within it.
const MOST_EXTRA_BYTES: [u64; 2] = [4096 * MB, 16 * MB];
const MOST_NESTED_ARCHIVES: usize = 5;

/// Why the reading of an entry ended early.
pub enum ReadStop {
    /// It costs only the owner of the entry.
    Unusable(String),
    /// Likewise, but it ends the reading of the archives around the entry too.
    OverLimit(String),
    Fatal(Error),
}

impl From<io::Error> for ReadStop {
    fn from(error: io::Error) -> Self {
        Self::Unusable(format!("it cannot be read ({error})"))
    }
}

impl ReadStop {
    pub fn into_error(self, path: &Path) -> Error {
        match self {
            Self::Unusable(reason) | Self::OverLimit(reason) => {
                Error::input(format!("cannot use {}: {reason}", path.display()))
            }
            Self::Fatal(error) => error,
        }
    }
}

#[derive(Clone, Copy, Default)]
pub struct Amount {
    pub bytes: u64,
    entries: u64,
}

impl Amount {
    /// Says which part of `limit` is passed.
    fn add(&mut self, bytes: u64, entries: u64, limit: Self) -> Result<(), String> {
        self.bytes = self.bytes.saturating_add(bytes);
        self.entries += entries;
        if self.bytes > limit.bytes {
            let most = limit.bytes / MB;
            Err(format!("it unpacks to more than the limit of {most} MB"))
        } else if self.entries > limit.entries {
            Err(too_many_entries(limit.entries))
        } else {
            Ok(())
        }
    }
}

pub fn too_many_entries(most: u64) -> String {
    format!("it holds more than the limit of {most} entries")
}

/// What has been unpacked so far.
#[derive(Default)]
pub struct Budget {
    whole: Amount,
    inner: Amount,
    extra: [u64; 2],
    /// How many archives within the download are open.
    depth: usize,
}

impl Budget {
    /// Counts what is about to be unpacked against the limits.
    pub fn spend(&mut self, bytes: u64, entries: u64) -> Result<(), ReadStop> {
        if self.is_in_inner_archive() {
            let spent = self.inner.add(bytes, entries, INNER_ARCHIVE);
            spent.map_err(ReadStop::OverLimit)?;
        }
        let spent = self.whole.add(bytes, entries, WHOLE_DOWNLOAD);
        spent.map_err(|reason| {
            ReadStop::Fatal(Error::input(format!(
                "cannot read the submissions: {reason}. Grade the class in parts."
            )))
        })
    }

    /// Past this limit such a file is only named, which costs nobody a mark.
    pub fn affords_extra(&mut self, bytes: u64) -> bool {
        let spent = self.extra.map(|it| it + bytes);
        let levels = if self.is_in_inner_archive() { 2 } else { 1 };
        let fits = (0..levels).all(|level| spent[level] <= MOST_EXTRA_BYTES[level]);
        if fits {
            self.extra = spent;
        }
        fits
    }

    /// The most entries that the archive being read may hold.
    pub fn most_entries(&self) -> u64 {
        if self.is_in_inner_archive() {
            INNER_ARCHIVE.entries
        } else {
            WHOLE_DOWNLOAD.entries
        }
    }

    pub fn is_in_inner_archive(&self) -> bool {
        self.depth > 0
    }

    pub fn enter_archive(&mut self) -> Result<(), ReadStop> {
        if self.depth == MOST_NESTED_ARCHIVES {
            return Err(ReadStop::OverLimit(format!(
                "it nests archives deeper than the limit of {MOST_NESTED_ARCHIVES}"
            )));
        }
        if self.depth == 0 {
            self.inner = Amount::default();
            self.extra[1] = 0;
        }
        self.depth += 1;
        Ok(())
    }

    pub fn leave_archive(&mut self) {
        self.depth -= 1;
    }
}

/// Fails once it has read its ration. The archive crates hold names and indexes in memory,
/// however large an archive says that they are.
pub struct LimitedReader<'a, R> {
    pub input: R,
    pub left: &'a Cell<u64>,
}

impl<R: Read> Read for LimitedReader<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.left.get() == 0 {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        let count = self.input.read(buffer)?;
        self.left.set(self.left.get().saturating_sub(count as u64));
        Ok(count)
    }
}

impl<R: Seek> Seek for LimitedReader<'_, R> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.input.seek(to)
    }

    fn stream_position(&mut self) -> io::Result<u64> {
        self.input.stream_position()
    }
}
