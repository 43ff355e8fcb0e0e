//! Text as people save it, and text that is safe to show.

use std::fmt::Write;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::error::{Error, IoContext, Result};

/// A file's text as UTF-8 with LF line ends and no byte-order mark.
pub struct Decoded {
    pub text: String,
    pub encoding: &'static Encoding,
}

/// Decodes UTF-8, UTF-16 with or without its mark, or else Windows-1252. `None` for binary data.
pub fn decode(bytes: &[u8]) -> Option<Decoded> {
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or_else(|| (guess_encoding(bytes), 0));
    let (text, malformed) = encoding.decode_without_bom_handling(&bytes[mark..]);
    // Editors of DOS descent end a file with Ctrl-Z.
    let text = text.strip_suffix('\x1a').unwrap_or(&text);
    let is_binary = text.contains('\0')
        || (encoding != UTF_8
            && (malformed || text.chars().any(|c| c < ' ' && !c.is_whitespace())));
    if is_binary {
        return None;
    }
    let text = if text.contains('\n') {
        text.replace("\r\n", "\n")
    } else {
        text.replace('\r', "\n")
    };
    Some(Decoded { text, encoding })
}

/// Text as [`decode`] gives it, and binary data as it is.
pub fn cleaned(bytes: Vec<u8>) -> Vec<u8> {
    decode(&bytes).map_or(bytes, |decoded| decoded.text.into_bytes())
}

fn guess_encoding(bytes: &[u8]) -> &'static Encoding {
    let zeros_at = |parity: usize| {
        bytes
            .iter()
            .skip(parity)
            .step_by(2)
            .filter(|&&byte| byte == 0)
            .count()
    };
    let mostly =
        |zeros: usize| bytes.len() >= 4 && bytes.len().is_multiple_of(2) && zeros * 3 > bytes.len();
    if mostly(zeros_at(1)) {
        UTF_16LE
    } else if mostly(zeros_at(0)) {
        UTF_16BE
    } else if std::str::from_utf8(bytes).is_ok() {
        UTF_8
    } else {
        WINDOWS_1252
    }
}

/// Reads a file that the user named, and refuses one of more than `most_mb` megabytes.
pub fn read_bytes(path: &Path, most_mb: u64) -> Result<Vec<u8>> {
    let most = most_mb << 20;
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(most + 1).read_to_end(&mut bytes))
        .reading(path)?;
    if bytes.len() as u64 > most {
        return Err(Error::input(format!(
            "{} is larger than the limit of {most_mb} MB",
            path.display()
        )));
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
        .collect::<Vec<_>>()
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
    let more = names.len().saturating_sub(most);
    let listed = Vec::from_iter(names.take(most).map(|name| name.to_string())).join(", ");
    if more == 0 {
        listed
    } else {
        format!("{listed} and {more} more")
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
    use crate::model::seeded;

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn every_way_of_saving_gives_the_clean_text(lines in prop::collection::vec("[a-z ]{3,9}é?[0-9]", 1..6)) {
            let clean = lines.join("\n") + "\n";
            let windows = clean.replace('\n', "\r\n");
            let utf16 = |order: fn(u16) -> [u8; 2]| windows.encode_utf16().flat_map(order).collect::<Vec<_>>();
            for saved in [
                windows.clone().into_bytes(),
                clean.replace('\n', "\r").into_bytes(),
                format!("\u{feff}{windows}").into_bytes(),
                WINDOWS_1252.encode(&windows).0.into_owned(),
                utf16(u16::to_le_bytes),
                [vec![0xfe, 0xff], utf16(u16::to_be_bytes)].concat(),
            ] {
                prop_assert_eq!(&decode(&saved).unwrap().text, &clean);
            }
        }

        #[test]
        fn escaped_bytes_hold_nothing_unprintable(bytes: Vec<u8>) {
            prop_assert!(!escape(bytes).chars().any(is_unprintable));
        }
    }

    #[test]
    fn an_executable_is_not_text() {
        assert!(decode(b"\x7fELF\x02\x01\x01\0\0\0\xff\x10\x20").is_none());
    }
}
