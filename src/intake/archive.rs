//! Walks zip and tar archives on behalf of the scanner.

use std::cell::Cell;
use std::collections::HashMap;
use std::io::{self, Read, Seek, SeekFrom};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use flate2::read::MultiGzDecoder;
use zip::ZipArchive;
use zip::result::ZipError;

use super::names;
use super::scan::{Content, MOST_SOURCE_BYTES, Scanner, Stop, lossless};

pub const DAMAGED: &str = "the archive is damaged, cut short or of an unknown kind";
const TAR_BLOCK: u64 = 512;
/// What an archive's index may spend on an entry, on average.
const INDEX_BYTES_AN_ENTRY: u64 = 400;
/// What a tar may spend on the headers of one entry.
const MOST_HEADER_BYTES: u64 = 1 << 20;

pub trait Input: Read + Seek {}
impl<T: Read + Seek> Input for T {}

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Zip,
    Tar,
    Gzip,
    Unsupported(&'static str),
}

impl Format {
    /// By the first bytes, since people rename archives.
    pub fn of(input: &mut dyn Input) -> io::Result<Option<Self>> {
        let head = first_block(input)?;
        input.rewind()?;
        Ok(match &head[..] {
            [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => Some(Self::Zip),
            [0x1f, 0x8b, ..] => Some(Self::Gzip),
            [b'R', b'a', b'r', b'!', 0x1a, ..] => Some(Self::Unsupported("RAR")),
            [b'7', b'z', 0xbc, 0xaf, ..] => Some(Self::Unsupported("7z")),
            [b'B', b'Z', b'h', _, b'1', b'A', ..] => Some(Self::Unsupported("bzip2")),
            [0xfd, b'7', b'z', b'X', ..] => Some(Self::Unsupported("xz")),
            [0x28, 0xb5, 0x2f, 0xfd, ..] => Some(Self::Unsupported("Zstandard")),
            _ => is_tar(&head).then_some(Self::Tar),
        })
    }
}

fn first_block(reader: &mut dyn Read) -> io::Result<Vec<u8>> {
    let mut head = Vec::new();
    reader.take(TAR_BLOCK).read_to_end(&mut head).map(|_| head)
}

fn is_tar(head: &[u8]) -> bool {
    head.get(257..262) == Some(b"ustar")
}

/// Adds the entries of the archive called `name`, with `prefix` before each path.
pub fn unpack(
    scanner: &mut Scanner,
    format: Format,
    input: &mut dyn Input,
    prefix: &str,
    name: &str,
) -> Result<(), Stop> {
    match format {
        Format::Zip => unzip(scanner, input, prefix),
        Format::Tar => untar(scanner, input, prefix),
        Format::Gzip => {
            let mut stream = MultiGzDecoder::new(input);
            let mut head = first_block(&mut stream).map_err(damaged)?;
            if is_tar(&head) {
                return untar(scanner, &mut head.chain(stream), prefix);
            }
            stream
                .take(MOST_SOURCE_BYTES)
                .read_to_end(&mut head)
                .map_err(damaged)?;
            let size = head.len() as u64;
            scanner.spend(size, 1)?;
            let path = format!("{prefix}{}", names::stem(name));
            scanner.file(path, |scanner, path| {
                scanner.contents(path, size, &mut &head[..])
            })
        }
        Format::Unsupported(kind) => Err(Stop::Unusable(format!(
            "it is in the {kind} format, and only zip, tar and tar.gz are read"
        ))),
    }
}

fn damaged(_: io::Error) -> Stop {
    Stop::Unusable(DAMAGED.into())
}

/// An entry's path in the download; `None` for the archive's own top folder.
fn path_of(prefix: &str, name: &str) -> Option<String> {
    let parts: Vec<_> = name
        .split(['/', '\\'])
        .filter(|part| !["", "."].contains(part))
        .collect();
    let root = if name.starts_with(['/', '\\']) {
        "/"
    } else {
        ""
    };
    (!parts.is_empty()).then(|| format!("{prefix}{root}{}", parts.join("/")))
}

fn unzip(scanner: &mut Scanner, input: &mut dyn Input, prefix: &str) -> Result<(), Stop> {
    let left = Cell::new(scanner.most_entries() * INDEX_BYTES_AN_ENTRY);
    let mut zip =
        ZipArchive::new(Rationed { input, left: &left }).map_err(|_| match left.get() {
            0 => Stop::OverLimit(format!(
                "it holds more than the limit of {} entries",
                scanner.most_entries()
            )),
            _ => Stop::Unusable(DAMAGED.into()),
        })?;
    left.set(u64::MAX);
    if zip.has_duplicate_names() {
        return Err(Stop::Unusable(
            "two entries of the archive have the same name".into(),
        ));
    }
    scanner.spend(0, zip.len() as u64)?;
    let index = zip.metadata();
    let encoding = legacy_encoding(zip.file_names_raw());
    let mut files = Vec::new();
    for number in 0..zip.len() {
        let entry = index.entry(number).map_err(unreadable)?;
        let raw = entry.name_raw();
        let name = str::from_utf8(raw).ok().map(Into::into);
        let name =
            name.or_else(|| encoding?.decode_without_bom_handling_and_without_replacement(raw));
        let name = name.map_or_else(|| entry.name(), Ok).map_err(unreadable)?;
        let Some(path) = path_of(prefix, &name).filter(|path| !scanner.passes_over(path)) else {
            continue;
        };
        if name.ends_with(['/', '\\']) {
            scanner.push(path, Content::Folder);
        } else if entry.is_symlink() {
            scanner.special(path);
        } else {
            // Every size is counted before anything is unpacked, so that a bomb is refused at once.
            let is_read = scanner.reads(&path) && entry.size() <= Scanner::most_bytes(&path);
            scanner.spend(if is_read { entry.size() } else { 0 }, 0)?;
            files.push((number, path, entry.size(), entry.encrypted()));
        }
    }
    files
        .into_iter()
        .try_for_each(|(number, path, size, is_encrypted)| {
            scanner.file(path, |scanner, path| match is_encrypted {
                true => Err(Stop::Unusable("it is encrypted with a password".into())),
                false => {
                    scanner.contents(path, size, &mut zip.by_index(number).map_err(unreadable)?)
                }
            })
        })
}

fn unreadable(error: ZipError) -> Stop {
    Stop::Unusable(format!("it cannot be unpacked ({error})"))
}

/// The code page of the names that are not UTF-8. `None` for the zip format's own, 437, which the
/// detector does not know: it has Western accents, among plain letters, where others have none.
fn legacy_encoding<'a>(names: impl Iterator<Item = &'a [u8]>) -> Option<&'static Encoding> {
    let legacy: Vec<_> = names
        .filter(|name| str::from_utf8(name).is_err())
        .take(1000)
        .collect();
    let text = legacy.join(&b'\n');
    let is_accents =
        |run: &[u8]| run.len() <= 2 && run.iter().all(|byte| matches!(byte, 0x80..=0xa5 | 0xe1));
    if text.split(u8::is_ascii).all(is_accents) {
        return None;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&text, true);
    Some(detector.guess(None, Utf8Detection::Deny))
}

fn untar(scanner: &mut Scanner, input: &mut dyn Read, prefix: &str) -> Result<(), Stop> {
    let left = Cell::new(MOST_HEADER_BYTES);
    let mut tar = tar::Archive::new(Rationed { input, left: &left });
    let mut files: HashMap<String, usize> = HashMap::new();
    let mut declared_end = 0;
    for entry in tar.entries().map_err(damaged)? {
        let mut entry = entry.map_err(damaged)?;
        let (kind, size) = (entry.header().entry_type(), entry.size());
        let headers = entry.raw_file_position().saturating_sub(declared_end);
        scanner.spend(size.saturating_add(headers), 1)?;
        declared_end = entry.raw_file_position() + size;
        left.set(size + MOST_HEADER_BYTES);
        let path = path_of(prefix, &lossless(&entry.path_bytes()));
        let Some(path) =
            path.filter(|path| !kind.is_pax_global_extensions() && !scanner.passes_over(path))
        else {
            continue;
        };
        let link = entry.link_name_bytes().filter(|_| kind.is_hard_link());
        let original = link.and_then(|name| files.get(&path_of(prefix, &lossless(&name))?));
        let original = original.map(|&index| scanner.entries[index].content.clone());
        if kind.is_dir() {
            scanner.push(path, Content::Folder);
            continue;
        } else if kind.is_file() {
            scanner.file(path.clone(), |scanner, path| {
                scanner.contents(path, size, &mut entry)
            })?;
        } else if let Some(content @ Content::Code(_)) = original {
            scanner.push(path.clone(), content);
        } else {
            scanner.special(path.clone());
        }
        if let Some(earlier) = files.insert(path, scanner.entries.len() - 1) {
            scanner.entries[earlier].content =
                Content::Ignored("superseded by a later entry of the same name");
        }
    }
    // A whole tar ends with a second empty block, and a gzip with its checksum.
    match io::copy(&mut tar.into_inner(), &mut io::sink()).map_err(damaged)? {
        0 => Err(Stop::Unusable(DAMAGED.into())),
        _ => Ok(()),
    }
}

/// Fails once it has read its ration. The archive crates hold names and indexes in memory,
/// however large an archive says that they are.
struct Rationed<'a, R> {
    input: R,
    left: &'a Cell<u64>,
}

impl<R: Read> Read for Rationed<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.left.get() == 0 {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        let count = self.input.read(buffer)?;
        self.left.set(self.left.get().saturating_sub(count as u64));
        Ok(count)
    }
}

impl<R: Seek> Seek for Rationed<'_, R> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.input.seek(to)
    }

    fn stream_position(&mut self) -> io::Result<u64> {
        self.input.stream_position()
    }
}

#[cfg(test)]
mod tests {
    use encoding_rs::{EUC_KR, GBK, IBM866, SHIFT_JIS};

    use super::*;

    #[test]
    fn the_code_page_of_legacy_names_is_recognised() {
        assert_eq!(
            legacy_encoding([&b"Jos\x82 M\x81ller/risk.c"[..]].into_iter()),
            None
        );
        for (encoding, name) in [
            (GBK, "张伟的作业"),
            (SHIFT_JIS, "山田さくら"),
            (EUC_KR, "김민준 과제"),
            (IBM866, "Иван Петров"),
        ] {
            assert_eq!(
                legacy_encoding([&*encoding.encode(name).0].into_iter()),
                Some(encoding)
            );
        }
    }
}
