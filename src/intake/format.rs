//! Telling what kind of archive a file is, and how the names in it are encoded.

use std::io::{self, Read, Seek};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

const TAR_BLOCK: u64 = 512;
/// How many of a zip's names are enough to tell their code page.
const MOST_SAMPLED_NAMES: usize = 1000;

pub trait Seekable: Read + Seek {}
impl<T: Read + Seek> Seekable for T {}

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Zip,
    Tar,
    Gzip,
    Unsupported(&'static str),
}

impl Format {
    /// By the first bytes, since people rename archives.
    pub fn of(input: &mut dyn Seekable) -> io::Result<Option<Self>> {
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

pub fn first_block(reader: &mut dyn Read) -> io::Result<Vec<u8>> {
    let mut head = Vec::new();
    reader.take(TAR_BLOCK).read_to_end(&mut head).map(|_| head)
}

/// The oldest tars have no magic word, but every header has a checksum.
pub fn is_tar(head: &[u8]) -> bool {
    head.len() == TAR_BLOCK as usize && {
        let mut header = tar::Header::from_byte_slice(head).clone();
        let stated = header.cksum().ok();
        header.set_cksum();
        head[257..262] == *b"ustar" || stated.is_some() && stated == header.cksum().ok()
    }
}

/// The code page of the names that are not UTF-8. `None` for the zip format's own, 437, which the
/// detector does not know: it has Western accents, among plain letters, where others have none.
pub fn legacy_encoding<'a>(names: impl Iterator<Item = &'a [u8]>) -> Option<&'static Encoding> {
    let legacy: Vec<_> = names
        .filter(|name| str::from_utf8(name).is_err())
        .take(MOST_SAMPLED_NAMES)
        .collect();
    let text = legacy.join(&b'\n');
    if text.split(u8::is_ascii).all(is_accents_in_437) {
        return None;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&text, true);
    Some(detector.guess(None, Utf8Detection::Deny))
}

fn is_accents_in_437(run: &[u8]) -> bool {
    run.len() <= 2 && run.iter().all(|byte| matches!(byte, 0x80..=0xa5 | 0xe1))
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
