//! Lists all that is in a folder or an archive, archives within it included, and keeps the code.

use std::fs::{self, File};
use std::io::{self, BufReader, Read, Seek, Write};
use std::path::{Path, PathBuf};

use tempfile::SpooledTempFile;
use walkdir::WalkDir;

use super::archive::{self, Format};
use super::names::{self, Wanted};
use super::source::{SPOOL_MEMORY, Source, Spool};
use super::{gradescope, lms};
use crate::error::{Error, IoContext, Result};

const MB: u64 = 1 << 20;
const WHOLE_DOWNLOAD: Allowance = Allowance {
    bytes: 8192 * MB,
    entries: 500_000,
};
/// For an archive within the download, together with the archives within that.
const INNER_ARCHIVE: Allowance = Allowance {
    bytes: 256 * MB,
    entries: 50_000,
};
const MOST_NESTED_ARCHIVES: usize = 5;
pub const MOST_SOURCE_BYTES: u64 = 4 * MB;

const MOST_PATH_BYTES: usize = 1024;

#[derive(Debug, Clone)]
pub struct Entry {
    /// From the top of the download, with slashes. An archive counts as a folder.
    pub path: String,
    pub content: Content,
}

#[derive(Debug, Clone)]
pub enum Content {
    Folder,
    Code(Source),
    /// What an LMS says about the submissions.
    Metadata(Source),
    /// A file that holds no code.
    Other,
    /// Nobody's work, for this reason.
    Ignored(&'static str),
    /// It may be or hold code, and cannot be read, for this reason.
    Unusable(String),
}

/// Why the reading of an entry ended early.
pub enum Stop {
    /// It costs only the owner of the entry.
    Unusable(String),
    /// Likewise, but it ends the reading of the archives around the entry too.
    OverLimit(String),
    Fatal(Error),
}

impl From<io::Error> for Stop {
    fn from(error: io::Error) -> Self {
        Self::Unusable(format!("it cannot be read ({error})"))
    }
}

#[derive(Clone, Copy, Default)]
struct Allowance {
    bytes: u64,
    entries: u64,
}

impl Allowance {
    /// Counts against `limit`, and says which part of it is passed.
    fn spend(&mut self, bytes: u64, entries: u64, limit: Self) -> Result<(), String> {
        *self = Self {
            bytes: self.bytes.saturating_add(bytes),
            entries: self.entries + entries,
        };
        if self.bytes > limit.bytes {
            Err(format!(
                "it unpacks to more than the limit of {} MB",
                limit.bytes / MB
            ))
        } else if self.entries > limit.entries {
            Err(format!(
                "it holds more than the limit of {} entries",
                limit.entries
            ))
        } else {
            Ok(())
        }
    }
}

pub struct Scanner<'a> {
    wanted: &'a Wanted<'a>,
    spool: Spool,
    pub entries: Vec<Entry>,
    spent: Allowance,
    spent_on_inner: Allowance,
    /// How many archives within the download are open.
    depth: usize,
}

impl<'a> Scanner<'a> {
    pub fn new(wanted: &'a Wanted<'a>) -> Self {
        let nothing = Allowance::default();
        Self {
            wanted,
            spool: Spool::new(),
            entries: Vec::new(),
            spent: nothing,
            spent_on_inner: nothing,
            depth: 0,
        }
    }

    /// Adds what is in a folder or an archive that the user named.
    pub fn download(&mut self, path: &Path, skip: &[PathBuf]) -> Result<()> {
        let kind = fs::metadata(path).reading(path)?;
        let scanned = if kind.is_dir() {
            self.folder(path, "", skip)
        } else if kind.is_file() {
            let mut file = BufReader::new(File::open(path).reading(path)?);
            match Format::of(&mut file).reading(path)? {
                Some(format) => archive::unpack(self, format, &mut file, "", &disk_name(path)),
                None => Err(Stop::Unusable(
                    "it is neither a folder nor a zip or tar archive".into(),
                )),
            }
        } else {
            Err(Stop::Unusable("it is neither a folder nor a file".into()))
        };
        scanned.map_err(|stop| stop.into_error(path))
    }

    /// Adds a file, folder or archive that the user named, as `name`.
    pub fn named(&mut self, path: &Path, name: &str) -> Result<()> {
        let kind = fs::metadata(path).reading(path)?;
        let scanned = if kind.is_dir() {
            self.folder(path, &format!("{name}/"), &[])
        } else {
            self.disk_file(path, name.to_owned(), kind.is_file())
        };
        scanned.map_err(|stop| stop.into_error(path))
    }

    fn folder(&mut self, root: &Path, prefix: &str, skip: &[PathBuf]) -> Result<(), Stop> {
        let root = root.canonicalize()?;
        fs::read_dir(&root)?;
        let skip: Vec<_> = skip
            .iter()
            .filter_map(|path| path.canonicalize().ok())
            .collect();
        let path_of = |file: &Path| {
            let parts = file
                .strip_prefix(&root)
                .unwrap_or(file)
                .iter()
                .map(|part| disk_name(part.as_ref()));
            format!("{prefix}{}", parts.collect::<Vec<_>>().join("/"))
        };
        let mut walk = WalkDir::new(&root)
            .min_depth(1)
            .sort_by_file_name()
            .into_iter();
        while let Some(found) = walk.next() {
            self.spend(0, 1)?;
            let found = match found {
                Ok(found) => found,
                Err(error) => {
                    let path = path_of(error.path().unwrap_or(&root));
                    let cause = error
                        .io_error()
                        .map(ToString::to_string)
                        .unwrap_or_default();
                    self.push(
                        path,
                        Content::Unusable(format!("it cannot be read ({cause})")),
                    );
                    continue;
                }
            };
            let path = path_of(found.path());
            let is_skipped = skip.iter().any(|skipped| skipped == found.path());
            if is_skipped || self.passes_over(&path) {
                if found.file_type().is_dir() {
                    walk.skip_current_dir();
                }
            } else if found.file_type().is_dir() {
                self.push(path, Content::Folder);
            } else {
                self.disk_file(found.path(), path, found.file_type().is_file())?;
            }
        }
        Ok(())
    }

    fn disk_file(&mut self, file: &Path, path: String, is_plain: bool) -> Result<(), Stop> {
        if !is_plain {
            self.special(path);
            return Ok(());
        }
        self.file(path, |scanner, path| {
            let mut file = File::open(file)?;
            scanner.contents(path, file.metadata()?.len(), &mut file)
        })
    }

    pub fn push(&mut self, path: String, content: Content) {
        self.entries.push(Entry { path, content });
    }

    /// Adds a link, a pipe or a device, none of which is ever opened.
    pub fn special(&mut self, path: String) {
        const REASON: &str = "it is a link or a special file, and those are never followed";
        let may_be_work = self.reads(&path);
        self.push(
            path,
            if may_be_work {
                Content::Unusable(REASON.into())
            } else {
                Content::Ignored(REASON)
            },
        );
    }

    /// Accounts for clutter, and for a path that no file should have. Says whether it was either.
    pub fn passes_over(&mut self, path: &str) -> bool {
        let is_unsafe =
            |part: &str| part.is_empty() || part == ".." || part.len() > 255 || part.contains('\0');
        if path.len() > MOST_PATH_BYTES || path.split('/').any(is_unsafe) {
            let reason = "its path is absolute, leads out of its folder, or is too long";
            self.push(
                crate::text::shorten(path, MOST_PATH_BYTES),
                Content::Unusable(reason.into()),
            );
            return true;
        }
        let Some(depth) = path.split('/').position(names::is_clutter) else {
            return false;
        };
        let clutter = path
            .split('/')
            .take(depth + 1)
            .collect::<Vec<_>>()
            .join("/");
        if self.entries.last().is_none_or(|last| last.path != clutter) {
            self.push(
                clutter,
                Content::Ignored("left by an operating system or a tool"),
            );
        }
        true
    }

    /// Whether the contents of a file matter.
    pub fn reads(&self, path: &str) -> bool {
        let name = names::base(path);
        let may_hide_code = ["", "txt"].contains(&&*names::extension(name));
        self.wanted.is_code(name)
            || names::is_archive(name)
            || lms::is_metadata(name)
            || may_hide_code
    }

    /// The size beyond which a file is not read.
    pub fn most_bytes(path: &str) -> u64 {
        let is_bulky = names::is_archive(path) || names::base(path) == gradescope::METADATA;
        if is_bulky {
            INNER_ARCHIVE.bytes
        } else {
            MOST_SOURCE_BYTES
        }
    }

    /// Adds a file, by `read` if its contents matter. What goes wrong with it is recorded against it.
    pub fn file(
        &mut self,
        path: String,
        read: impl FnOnce(&mut Self, &str) -> Result<Content, Stop>,
    ) -> Result<(), Stop> {
        let before = self.entries.len();
        let outcome = if self.reads(&path) {
            read(self, &path)
        } else {
            Ok(Content::Other)
        };
        let content = match outcome {
            Ok(content) => content,
            Err(Stop::Unusable(reason)) => Content::Unusable(reason),
            Err(Stop::OverLimit(reason)) if self.depth == 0 => Content::Unusable(reason),
            Err(stop) => return Err(stop),
        };
        if let Content::Unusable(_) = content {
            self.entries.truncate(before);
        }
        self.push(path, content);
        Ok(())
    }

    /// Reads a file that claims to hold `size` bytes, and never more than that.
    pub fn contents(
        &mut self,
        path: &str,
        size: u64,
        reader: &mut dyn Read,
    ) -> Result<Content, Stop> {
        let name = names::base(path);
        let is_metadata = lms::is_metadata(name);
        let is_code = self.wanted.is_code(name) || self.wanted.is_named(name);
        let most = Self::most_bytes(name);
        if size > most {
            let reason = format!("it is larger than the limit of {} MB", most / MB);
            let matters = is_code || is_metadata || names::is_archive(name);
            return if matters {
                Err(Stop::Unusable(reason))
            } else {
                Ok(Content::Other)
            };
        }
        if names::is_archive(name) {
            return self.inner_archive(path, size, reader);
        }
        let mut bytes = Vec::with_capacity(size as usize + 1);
        // One more byte, so that a zip's reader reaches the end and verifies its checksum.
        if reader.take(size + 1).read_to_end(&mut bytes)? as u64 != size {
            return Err(Stop::Unusable("it is damaged or cut short".into()));
        }
        if !is_code && Format::of(&mut io::Cursor::new(&bytes))?.is_some() {
            return self.inner_archive(path, size, &mut &bytes[..]);
        }
        if !is_code
            && !is_metadata
            && !crate::text::decode(&bytes).is_some_and(|file| file.text.contains("main"))
        {
            return Ok(Content::Other);
        }
        let source = self.spool.keep(bytes).map_err(Stop::Fatal)?;
        Ok(match source {
            _ if is_metadata => Content::Metadata(source),
            _ if is_code || source.outline.defines_main => Content::Code(source),
            _ => Content::Other,
        })
    }

    fn inner_archive(
        &mut self,
        path: &str,
        size: u64,
        reader: &mut dyn Read,
    ) -> Result<Content, Stop> {
        if self.depth == MOST_NESTED_ARCHIVES {
            let reason =
                format!("it nests archives deeper than the limit of {MOST_NESTED_ARCHIVES}");
            return Err(Stop::OverLimit(reason));
        }
        if self.depth == 0 {
            self.spent_on_inner = Allowance::default();
        }

        let mut copy = BufReader::new(seekable(&mut reader.take(size + 1))?);
        let format =
            Format::of(&mut copy)?.ok_or_else(|| Stop::Unusable(archive::DAMAGED.into()))?;
        self.depth += 1;
        let unpacked = archive::unpack(
            self,
            format,
            &mut copy,
            &format!("{path}/"),
            names::base(path),
        );
        self.depth -= 1;
        unpacked.map(|()| Content::Folder)
    }

    /// Counts what is about to be unpacked against the limits.
    pub fn spend(&mut self, bytes: u64, entries: u64) -> Result<(), Stop> {
        if self.depth > 0 {
            self.spent_on_inner
                .spend(bytes, entries, INNER_ARCHIVE)
                .map_err(Stop::OverLimit)?;
        }
        self.spent
            .spend(bytes, entries, WHOLE_DOWNLOAD)
            .map_err(|reason| {
                Stop::Fatal(Error::input(format!(
                    "cannot read the submissions: {reason}. Grade the class in parts."
                )))
            })
    }

    /// The most entries that the archive being read may hold.
    pub fn most_entries(&self) -> u64 {
        if self.depth > 0 {
            INNER_ARCHIVE.entries
        } else {
            WHOLE_DOWNLOAD.entries
        }
    }
}

impl Stop {
    fn into_error(self, path: &Path) -> Error {
        match self {
            Self::Unusable(reason) | Self::OverLimit(reason) => {
                Error::input(format!("cannot use {}: {reason}", path.display()))
            }
            Self::Fatal(error) => error,
        }
    }
}

/// A copy of a stream. A failure to read it is its owner's; a failure to write the copy is ours.
pub fn seekable(reader: &mut dyn Read) -> Result<SpooledTempFile, Stop> {
    let ours = |done: io::Result<()>| done.writing(&std::env::temp_dir()).map_err(Stop::Fatal);
    let (mut copy, mut buffer) = (SpooledTempFile::new(SPOOL_MEMORY), [0; 1 << 14]);
    loop {
        match reader.read(&mut buffer)? {
            0 => return ours(copy.rewind()).map(|()| copy),
            count => ours(copy.write_all(&buffer[..count]))?,
        }
    }
}

/// The last part of a path, as text.
pub fn disk_name(path: &Path) -> String {
    lossless(
        path.file_name()
            .unwrap_or(path.as_os_str())
            .as_encoded_bytes(),
    )
}

/// Bytes that are not UTF-8 become `%E9`, so that two names never become one.
pub fn lossless(name: &[u8]) -> String {
    let mut text = String::new();
    for chunk in name.utf8_chunks() {
        text += chunk.valid();
        text.extend(chunk.invalid().iter().map(|byte| format!("%{byte:02X}")));
    }
    text
}
