//! Reads a file's contents into the listing, and through zip and tar archives to those within.

use std::borrow::Cow;
use std::cell::Cell;
use std::collections::{HashMap, HashSet};
use std::io::{self, BufReader, Read, Seek, Write};

use encoding_rs::Encoding;
use tempfile::SpooledTempFile;
use zip::ZipArchive;
use zip::result::ZipError;

use super::format::{self, Format, Seekable};
use super::gzip::GzipStream;
use super::limits::{self, LimitedReader, MB, MOST_SOURCE_BYTES, MOST_TEXT_BYTES, ReadStop};
use super::listing::{self, Content, Listing};
use super::names::{self, lossless};
use super::source::SPOOL_MEMORY;
use crate::error::IoContext;
use crate::model::base_name;
use crate::text;

/// What an archive's index may spend on an entry, on average.
const INDEX_BYTES_AN_ENTRY: u64 = 400;
/// What a tar may spend on the headers of one entry.
const MOST_HEADER_BYTES: u64 = 1 << 20;

/// Reads a file that claims to hold `size` bytes, and never more than that.
pub fn read_file(
    listing: &mut Listing,
    path: &str,
    size: u64,
    reader: &mut dyn Read,
) -> Result<Content, ReadStop> {
    let name = base_name(path);
    let is_metadata = listing::is_metadata(name);
    let is_code = listing.wanted.is_code(name);
    let most = listing::most_bytes(name);
    if size > most {
        if is_code || is_metadata || names::is_archive(name) {
            let reason = format!("it is larger than the limit of {} MB", most / MB);
            return Err(ReadStop::Unusable(reason));
        }
        return Ok(Content::Other);
    }
    if names::is_archive(name) {
        return read_inner_archive(listing, path, size, reader);
    }
    let mut bytes = Vec::with_capacity(size as usize + 1);
    // One more byte, so that a zip's reader reaches the end and verifies its checksum.
    if reader.take(size + 1).read_to_end(&mut bytes)? as u64 != size {
        return Err(ReadStop::Unusable("it is damaged or cut short".into()));
    }
    let may_hide_code = ["", "txt"].contains(&&*names::extension(name));
    if !is_code && may_hide_code && Format::of(&mut io::Cursor::new(&bytes))?.is_some() {
        return read_inner_archive(listing, path, size, &mut &bytes[..]);
    }
    let is_kept = !text::is_binary(&bytes) && size <= MOST_TEXT_BYTES;
    if !(is_code || is_metadata || is_kept || may_hide_code && mentions_main(&bytes)) {
        return Ok(Content::Other);
    }
    let source = listing.spool.keep(bytes).map_err(ReadStop::Fatal)?;
    Ok(if is_metadata {
        Content::Metadata(source)
    } else if is_code || may_hide_code && source.outline.defines_main {
        Content::Code(source)
    } else if is_kept {
        Content::Text(source)
    } else {
        Content::Other
    })
}

fn mentions_main(bytes: &[u8]) -> bool {
    text::decode(bytes).is_some_and(|file| file.text.contains("main"))
}

fn read_inner_archive(
    listing: &mut Listing,
    path: &str,
    size: u64,
    reader: &mut dyn Read,
) -> Result<Content, ReadStop> {
    let mut copy = BufReader::new(seekable(&mut reader.take(size + 1))?);
    let format = Format::of(&mut copy)?.ok_or_else(damaged)?;
    let prefix = format!("{path}/");
    listing.budget.enter_archive()?;
    let unpacked = unpack(listing, format, &mut copy, &prefix, base_name(path));
    listing.budget.leave_archive();
    unpacked.map(|()| Content::Folder)
}

/// A copy of a stream. A failure to read it is its owner's; a failure to write the copy is ours.
fn seekable(reader: &mut dyn Read) -> Result<SpooledTempFile, ReadStop> {
    let mut copy = SpooledTempFile::new(SPOOL_MEMORY);
    let mut buffer = [0; 1 << 14];
    loop {
        match reader.read(&mut buffer)? {
            0 => return ours(copy.rewind()).map(|()| copy),
            count => ours(copy.write_all(&buffer[..count]))?,
        }
    }
}

fn ours(written: io::Result<()>) -> Result<(), ReadStop> {
    written
        .writing(&std::env::temp_dir())
        .map_err(ReadStop::Fatal)
}

/// Adds the entries of the archive called `name`, with `prefix` before each path.
pub fn unpack(
    listing: &mut Listing,
    format: Format,
    input: &mut dyn Seekable,
    prefix: &str,
    name: &str,
) -> Result<(), ReadStop> {
    match format {
        Format::Zip => unzip(listing, input, prefix),
        Format::Tar => untar(listing, input, prefix),
        Format::Gzip => gunzip(listing, input, prefix, name),
        Format::Unsupported(kind) => Err(ReadStop::Unusable(format!(
            "it is in the {kind} format, and only zip, tar and tar.gz are read"
        ))),
    }
}

fn damaged() -> ReadStop {
    ReadStop::Unusable("the archive is damaged, cut short or of an unknown kind".into())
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

fn gunzip(
    listing: &mut Listing,
    input: &mut dyn Seekable,
    prefix: &str,
    name: &str,
) -> Result<(), ReadStop> {
    let mut stream = GzipStream::new(input);
    let mut bytes = format::first_block(&mut stream).map_err(|_| damaged())?;
    if format::is_tar(&bytes) {
        return untar(listing, &mut bytes.chain(stream), prefix);
    }
    let mut rest = stream.take(MOST_SOURCE_BYTES);
    rest.read_to_end(&mut bytes).map_err(|_| damaged())?;
    let size = bytes.len() as u64;
    listing.budget.spend(size, 1)?;
    let path = format!("{prefix}{}", names::stem(name));
    listing.add_file(path, size, |listing, path| {
        read_file(listing, path, size, &mut &bytes[..])
    })
}

/// A file in a zip's index.
struct ZipEntry {
    number: usize,
    path: String,
    size: u64,
    is_encrypted: bool,
}

fn unzip(listing: &mut Listing, input: &mut dyn Seekable, prefix: &str) -> Result<(), ReadStop> {
    let most_entries = listing.budget.most_entries();
    let left = Cell::new(most_entries * INDEX_BYTES_AN_ENTRY);
    let mut zip = match ZipArchive::new(LimitedReader { input, left: &left }) {
        Ok(zip) => zip,
        Err(_) if left.get() > 0 => return Err(damaged()),
        Err(_) => return Err(ReadStop::OverLimit(limits::too_many_entries(most_entries))),
    };
    left.set(u64::MAX);
    if zip.has_duplicate_names() {
        let (start, mut reader) = (zip.central_directory_start(), zip.into_inner());
        if repeats_a_file(&mut reader, start)? {
            let reason = "two entries of the archive have the same name";
            return Err(ReadStop::Unusable(reason.into()));
        }
        zip = ZipArchive::new(reader).map_err(unreadable)?;
    }
    for file in read_index(listing, &zip, prefix)? {
        listing.add_file(file.path, file.size, |listing, path| {
            if file.is_encrypted {
                return Err(ReadStop::Unusable("it is encrypted with a password".into()));
            }
            let mut reader = zip.by_index(file.number).map_err(unreadable)?;
            read_file(listing, path, file.size, &mut reader)
        })?;
    }
    Ok(())
}

/// A folder may be listed twice. The zip crate keeps only one entry of a name, so this reads the
/// index itself.
fn repeats_a_file(zip: &mut impl Seekable, index_start: u64) -> io::Result<bool> {
    zip.seek(io::SeekFrom::Start(index_start))?;
    let (mut names, mut header) = (HashSet::new(), [0; 46]);
    while zip.read_exact(&mut header).is_ok() && header.starts_with(b"PK\x01\x02") {
        let [name, extra, comment] =
            [28, 30, 32].map(|at| u16::from_le_bytes([header[at], header[at + 1]]));
        let mut name = vec![0; name.into()];
        zip.read_exact(&mut name)?;
        zip.seek_relative(i64::from(extra) + i64::from(comment))?;
        if !matches!(name.last(), Some(b'/' | b'\\')) && !names.insert(name) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Adds all but the files, whose sizes it counts before any is unpacked, so that a bomb is
/// refused at once.
fn read_index(
    listing: &mut Listing,
    zip: &ZipArchive<impl Seekable>,
    prefix: &str,
) -> Result<Vec<ZipEntry>, ReadStop> {
    listing.budget.spend(0, zip.len() as u64)?;
    let index = zip.metadata();
    let encoding = format::legacy_encoding(zip.file_names_raw());
    let mut files = Vec::new();
    for number in 0..zip.len() {
        let entry = index.entry(number).map_err(unreadable)?;
        let name = match decoded_name(entry.name_raw(), encoding) {
            Some(name) => name,
            None => entry.name().map_err(unreadable)?,
        };
        let Some(path) = path_of(prefix, &name).filter(|path| !listing.passes_over(path)) else {
            continue;
        };
        if name.ends_with(['/', '\\']) {
            listing.add(path, Content::Folder);
        } else if entry.is_symlink() {
            listing.add_special(path);
        } else {
            if listing.needs(&path) && entry.size() <= listing::most_bytes(&path) {
                listing.budget.spend(entry.size(), 0)?;
            }
            files.push(ZipEntry {
                number,
                path,
                size: entry.size(),
                is_encrypted: entry.encrypted(),
            });
        }
    }
    Ok(files)
}

fn decoded_name<'a>(raw: &'a [u8], legacy: Option<&'static Encoding>) -> Option<Cow<'a, str>> {
    match str::from_utf8(raw) {
        Ok(name) => Some(name.into()),
        Err(_) => legacy?.decode_without_bom_handling_and_without_replacement(raw),
    }
}

fn unreadable(error: ZipError) -> ReadStop {
    ReadStop::Unusable(format!("it cannot be unpacked ({error})"))
}

fn untar(listing: &mut Listing, input: &mut dyn Read, prefix: &str) -> Result<(), ReadStop> {
    let left = Cell::new(MOST_HEADER_BYTES);
    let mut tar = tar::Archive::new(LimitedReader { input, left: &left });
    // By path, each file's place in the listing.
    let mut places: HashMap<String, usize> = HashMap::new();
    let mut declared_end = 0;
    for entry in tar.entries().map_err(|_| damaged())? {
        let mut entry = entry.map_err(|_| damaged())?;
        let kind = entry.header().entry_type();
        let size = entry.size();
        let headers = entry.raw_file_position().saturating_sub(declared_end);
        listing.budget.spend(size.saturating_add(headers), 1)?;
        declared_end = entry.raw_file_position() + size;
        left.set(size + MOST_HEADER_BYTES);
        let Some(path) = path_of(prefix, &lossless(&entry.path_bytes())) else {
            continue;
        };
        if kind.is_pax_global_extensions() || listing.passes_over(&path) {
            continue;
        }
        if kind.is_dir() {
            listing.add(path, Content::Folder);
            continue;
        }
        let link = entry.link_name_bytes().filter(|_| kind.is_hard_link());
        let original = link.and_then(|name| places.get(&path_of(prefix, &lossless(&name))?));
        if kind.is_file() {
            listing.add_file(path.clone(), size, |listing, path| {
                read_file(listing, path, size, &mut entry)
            })?;
        } else if let Some(source) = original.and_then(|&place| listing.entries[place].code()) {
            listing.add(path.clone(), Content::Code(source.clone()));
        } else {
            listing.add_special(path.clone());
        }
        if let Some(earlier) = places.insert(path, listing.entries.len() - 1) {
            listing.entries[earlier].content =
                Content::Ignored("superseded by a later entry of the same name");
        }
    }
    // A whole tar ends with a second empty block, and a gzip with its checksum.
    match io::copy(&mut tar.into_inner(), &mut io::sink()) {
        Ok(0) | Err(_) => Err(damaged()),
        Ok(_) => Ok(()),
    }
}
