//! Numbers, characters and strings from a program's memory, as C would write them.

use crate::text::{escape, shorten};

const LONGEST_TEXT: usize = 40;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Char,
    Signed,
    Unsigned,
    Real,
    Pointer,
}

impl Kind {
    /// `None` for a type that is not shown.
    pub fn from_code(code: u8) -> Option<Self> {
        Some(match code {
            b'c' => Self::Char,
            b'i' => Self::Signed,
            b'u' => Self::Unsigned,
            b'f' => Self::Real,
            b'p' | b's' => Self::Pointer,
            _ => return None,
        })
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Scalar {
    pub kind: Kind,
    /// From 1 to 8.
    size: usize,
    pub bits: u64,
}

impl Scalar {
    pub fn new(kind: Kind, bytes: &[u8]) -> Option<Self> {
        let mut word = [0; 8];
        word.get_mut(..bytes.len())?.copy_from_slice(bytes);
        (!bytes.is_empty()).then(|| Self {
            kind,
            size: bytes.len(),
            bits: u64::from_le_bytes(word),
        })
    }

    /// Whether it is what gcc or clang put in memory that was never set. A single byte may be so
    /// by chance.
    pub fn is_pattern(self) -> bool {
        let bytes = self.bits.to_le_bytes();
        let is_all = |fill| bytes[..self.size].iter().all(|&byte| byte == fill);
        is_all(0xfe) || is_all(0xaa) || self.kind == Kind::Real && is_all(0xff)
    }

    pub fn is_byte(self) -> bool {
        self.size == 1
    }

    /// A pointer needs the rest of memory to be put in words.
    pub fn number(self) -> String {
        let spare = 64 - 8 * self.size as u32;
        let signed = (self.bits << spare) as i64 >> spare;
        match (self.kind, self.bits as u8) {
            (Kind::Char, 0) => "'\\0'".to_owned(),
            (Kind::Char, b'"') => "'\"'".to_owned(),
            (Kind::Char, byte @ (b' '..=b'~' | b'\n' | b'\t' | b'\r')) => {
                format!("'{}'", byte.escape_ascii())
            }
            (Kind::Char | Kind::Signed, _) => signed.to_string(),
            (Kind::Real, _) if self.size == 4 => format!("{:?}", f32::from_bits(self.bits as u32)),
            (Kind::Real, _) => format!("{:?}", f64::from_bits(self.bits)),
            (Kind::Unsigned | Kind::Pointer, _) => self.bits.to_string(),
        }
    }
}

pub fn quoted(bytes: &[u8]) -> String {
    format!("\"{}\"", shorten(&escape(bytes), LONGEST_TEXT))
}
