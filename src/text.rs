//! Text as people save it, and text that is safe to show.

use std::fmt::Write;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};
use itertools::Itertools;

use crate::error::{Error, IoContext, Result, bail};

/// A file's text as UTF-8 with LF line ends and no byte-order mark.
pub struct Decoded {
    pub text: String,
    pub encoding: &'static Encoding,
}

/// For people to read: the encoding may be a guess. `None` for binary data.
pub fn decode(bytes: &[u8]) -> Option<Decoded> {
    let clean = clean_text(bytes)?;
    let (text, encoding) = match String::from_utf8(clean) {
        Ok(text) => (text, marked_encoding(bytes)),
        Err(error) => {
            let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
            detector.feed(error.as_bytes(), true);
            let (text, encoding, _) = detector
                .guess(None, Utf8Detection::Deny)
                .decode(error.as_bytes());
            (text.into_owned(), encoding)
        }
    };
    Some(Decoded { text, encoding })
}

pub fn has_byte_order_mark(bytes: &[u8]) -> bool {
    Encoding::for_bom(bytes).is_some()
}

pub fn is_binary(bytes: &[u8]) -> bool {
    bytes.contains(&0) && !has_byte_order_mark(bytes)
}

/// For a compiler or a program to read: without what an editor adds, and with nothing guessed.
/// Binary data stays as it is.
pub fn cleaned(bytes: Vec<u8>) -> Vec<u8> {
    clean_text(&bytes).unwrap_or(bytes)
}

/// The encoding that a byte-order mark names, or else UTF-8.
pub fn marked_encoding(bytes: &[u8]) -> &'static Encoding {
    Encoding::for_bom(bytes).map_or(UTF_8, |(encoding, _)| encoding)
}

/// Without a byte-order mark, with LF line ends, and in UTF-8 if the mark named another encoding.
fn clean_text(bytes: &[u8]) -> Option<Vec<u8>> {
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or((UTF_8, 0));
    let converted;
    let mut text = &bytes[mark..];
    if encoding != UTF_8 {
        converted = encoding.decode_without_bom_handling_and_without_replacement(text)?;
        text = converted.as_bytes();
    }
    // Editors of DOS descent end a file with Ctrl-Z.
    let text = text.strip_suffix(b"\x1a").unwrap_or(text);
    let has_controls = text
        .iter()
        .any(|&byte| byte < b' ' && !byte.is_ascii_whitespace());
    if text.contains(&0) || (has_controls && str::from_utf8(bytes).is_err()) {
        return None;
    }
    if !text.contains(&b'\n') {
        return Some(text.split(|&byte| byte == b'\r').collect_vec().join(&b'\n'));
    }
    let mut clean = Vec::with_capacity(text.len());
    for line in lines(text) {
        match line.strip_suffix(b"\r\n") {
            Some(line) => clean.extend(line.iter().chain(b"\n")),
            None => clean.extend_from_slice(line),
        }
    }
    Some(clean)
}

/// Reads a file that the user named, and refuses one of more than `most_mb` megabytes.
pub fn read_bytes(path: &Path, most_mb: u64) -> Result<Vec<u8>> {
    let most = most_mb << 20;
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(most + 1).read_to_end(&mut bytes))
        .reading(path)?;
    if bytes.len() as u64 > most {
        bail!(
            "{} is larger than the limit of {most_mb} MB",
            path.display()
        );
    }
    Ok(bytes)
}

/// As [`read_bytes`], for a file that has to be text.
pub fn read_text(path: &Path, most_mb: u64) -> Result<String> {
    decode(&read_bytes(path, most_mb)?)
        .map(|decoded| decoded.text)
        .ok_or_else(|| {
            Error::input(format!(
                "{} is not a text file. Save it as plain text, in UTF-8.",
                path.display()
            ))
        })
}

/// Each with its newline, if it has one.
pub fn lines(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.split_inclusive(|&byte| byte == b'\n')
}

/// Whether a character can move the cursor, restyle a terminal, reorder text or hide itself.
pub fn is_unprintable(c: char) -> bool {
    c.is_control()
        || matches!(
            c,
            '\u{ad}' | '\u{61c}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}'
        )
        || matches!(c, '\u{2060}'..='\u{2069}' | '\u{feff}')
}

/// One line that is safe in a terminal: unprintable characters and invalid bytes become escapes.
pub fn escape(bytes: impl AsRef<[u8]>) -> String {
    let mut shown = String::new();
    for chunk in bytes.as_ref().utf8_chunks() {
        for c in chunk.valid().chars() {
            // Writing to a `String` cannot fail.
            let _ = match c {
                '\n' | '\r' | '\t' => write!(shown, "{}", c.escape_default()),
                c if c.is_ascii_control() => write!(shown, "\\x{:02x}", c as u32),
                c if is_unprintable(c) => write!(shown, "{}", c.escape_unicode()),
                c => shown.write_char(c),
            };
        }
        shown.extend(chunk.invalid().iter().map(|byte| format!("\\x{byte:02x}")));
    }
    shown
}

/// As [`escape`], line by line.
pub fn escape_lines(bytes: impl AsRef<[u8]>) -> String {
    bytes
        .as_ref()
        .split(|&byte| byte == b'\n')
        .map(escape)
        .join("\n")
}

/// The first `most` characters, with an ellipsis if there were more.
pub fn shorten(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// "a, b, c and 7 more".
pub fn some_of(
    names: impl ExactSizeIterator<Item = impl std::fmt::Display>,
    most: usize,
) -> String {
    some_joined(names, most, ", ")
}

pub fn some_joined(
    names: impl ExactSizeIterator<Item = impl std::fmt::Display>,
    most: usize,
    between: &str,
) -> String {
    let more = names.len().saturating_sub(most);
    let listed = names.take(most).join(between);
    if more == 0 {
        listed
    } else {
        format!("{listed} and {more} more")
    }
}

/// "a, b and c".
pub fn listed(items: impl Iterator<Item = impl std::fmt::Display>) -> String {
    match &items.map(|it| it.to_string()).collect_vec()[..] {
        [first @ .., last] if !first.is_empty() => format!("{} and {last}", first.join(", ")),
        few => few.concat(),
    }
}

/// "1 case", "3 cases".
pub fn plural(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Whether a file or folder is left by an operating system or a tool, and is nobody's work.
pub fn is_clutter(name: &str) -> bool {
    name.starts_with('.')
        || name.ends_with('~')
        || ["__MACOSX", "Thumbs.db", "desktop.ini"]
            .iter()
            .any(|clutter| name.eq_ignore_ascii_case(clutter))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::fuzz::seeded;

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn every_way_of_saving_gives_the_clean_text(
            lines in prop::collection::vec("[a-z ]{3,9}é?[0-9]", 1..6),
        ) {
            let clean = lines.join("\n") + "\n";
            let windows = clean.replace('\n', "\r\n");
            let marked = format!("\u{feff}{windows}");
            for saved in [
                windows.into_bytes(),
                clean.replace('\n', "\r").into_bytes(),
                marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
                marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
                marked.into_bytes(),
            ] {
                prop_assert_eq!(&decode(&saved).unwrap().text, &clean);
                prop_assert_eq!(cleaned(saved), clean.as_bytes());
            }
        }

        #[test]
        fn cleaning_changes_no_byte_between_line_ends(bytes: Vec<u8>) {
            let mut bytes = [b"x", &bytes[..], b"\n"].concat();
            bytes.retain(|&byte| byte != b'\r');
            prop_assert_eq!(cleaned(bytes.clone()), bytes);
        }

        #[test]
        fn escaped_bytes_hold_nothing_unprintable(bytes: Vec<u8>) {
            prop_assert!(!escape(bytes).chars().any(is_unprintable));
        }
    }

    #[test]
    fn text_in_an_older_encoding_is_read() {
        for (encoding, text) in [
            (encoding_rs::WINDOWS_1252, "1,José Muñoz\n2,Zoë\n"),
            (encoding_rs::GBK, "这个数字是奇数\n"),
            (encoding_rs::WINDOWS_1251, "Сумма чисел\n"),
        ] {
            let decoded = decode(&encoding.encode(text).0).unwrap();
            assert_eq!((decoded.encoding, &*decoded.text), (encoding, text));
        }
    }

    #[test]
    fn an_executable_is_not_text() {
        assert!(decode(b"\x7fELF\x02\x01\x01\0\0\0\xff\x10\x20").is_none());
    }
}
