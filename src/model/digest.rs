//! Content hashes: the keys of the evidence store, and what a mark is defended with.

use std::fs::File;
use std::path::Path;
use std::{fmt, io};

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Digest([u8; 32]);

impl Digest {
    /// Hashes a value's serialised form, in which no two values of one type look alike.
    pub fn of(value: &(impl Serialize + ?Sized)) -> Self {
        Self::of_bytes(&postcard::to_stdvec(value).expect("plain data always serialises"))
    }

    pub fn of_bytes(bytes: &[u8]) -> Self {
        Self(blake3::hash(bytes).into())
    }

    pub fn of_file(path: &Path) -> io::Result<Self> {
        let mut hasher = blake3::Hasher::new();
        Ok(Self(
            hasher.update_reader(File::open(path)?)?.finalize().into(),
        ))
    }

    pub fn as_bytes(&self) -> &[u8; 32] {
        &self.0
    }

    /// Eight hex digits, for names that people read.
    pub fn short(&self) -> String {
        self.to_string()[..8].to_owned()
    }

    pub fn as_seed(&self) -> u64 {
        self.0[..8]
            .iter()
            .fold(0, |seed, &byte| seed << 8 | u64::from(byte))
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        blake3::Hash::from_bytes(self.0).fmt(f)
    }
}
