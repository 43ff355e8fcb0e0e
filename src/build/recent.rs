//! Results that are kept in memory, for other programs that need the same.

use std::collections::{HashMap, VecDeque};

use parking_lot::Mutex;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::Result;
use crate::model::Digest;

/// What the tables themselves take for each entry.
const ENTRY_BYTES: usize = 160;

/// Past `MOST_BYTES` the oldest are forgotten. One of more than `LARGEST` is never kept.
#[derive(Default)]
pub struct Recent<const MOST_BYTES: usize, const LARGEST: usize>(Mutex<Kept>);

#[derive(Default)]
struct Kept {
    by_key: HashMap<Digest, Vec<u8>>,
    oldest_first: VecDeque<Digest>,
    bytes: usize,
}

impl<const MOST_BYTES: usize, const LARGEST: usize> Recent<MOST_BYTES, LARGEST> {
    /// A result with no key, or one that is not lasting, is not kept.
    pub fn get_or_make<T: Serialize + DeserializeOwned>(
        &self,
        key: Option<Digest>,
        make: impl FnOnce() -> Result<T>,
        is_lasting: impl FnOnce(&T) -> bool,
    ) -> Result<T> {
        let Some(key) = key else {
            return make();
        };
        let known = (self.0.lock().by_key.get(&key)).and_then(|it| postcard::from_bytes(it).ok());
        if let Some(known) = known {
            return Ok(known);
        }
        let made = make()?;
        if is_lasting(&made)
            && let Ok(bytes) = postcard::to_stdvec(&made)
            && bytes.len() <= LARGEST
        {
            self.0.lock().add(key, bytes, MOST_BYTES);
        }
        Ok(made)
    }
}

impl Kept {
    fn add(&mut self, key: Digest, mut entry: Vec<u8>, most_bytes: usize) {
        if self.by_key.contains_key(&key) {
            return;
        }
        entry.shrink_to_fit();
        self.bytes += entry.len() + ENTRY_BYTES;
        self.by_key.insert(key, entry);
        self.oldest_first.push_back(key);
        while self.bytes > most_bytes
            && let Some(oldest) = self.oldest_first.pop_front()
        {
            self.bytes -= self.by_key.remove(&oldest).map_or(0, |it| it.len()) + ENTRY_BYTES;
        }
    }
}
