//! Runs that programs share because they compile to the same code, as those do that differ only in
//! names, comments or layout.

use std::collections::{HashMap, VecDeque};
use std::fs;
use std::path::Path;

use parking_lot::Mutex;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::c::symbols::loaded_image;
use crate::error::Result;
use crate::model::Digest;

/// Past this, the oldest runs are forgotten.
const MOST_BYTES: usize = 4 << 20;
/// What the tables themselves take for each run.
const ENTRY_BYTES: usize = 160;
const LARGEST_EXECUTABLE: u64 = 1 << 20;

#[derive(Default)]
pub struct TwinRuns(Mutex<Kept>);

#[derive(Default)]
struct Kept {
    by_key: HashMap<Digest, Vec<u8>>,
    oldest_first: VecDeque<Digest>,
    bytes: usize,
}

/// What twins have in common. `None` for an executable that is not looked into.
pub fn image_of(executable: &Path) -> Option<Digest> {
    let is_small = fs::metadata(executable).ok()?.len() <= LARGEST_EXECUTABLE;
    let bytes = is_small.then(|| fs::read(executable))?.ok()?;
    Some(Digest::of_bytes(&loaded_image(&bytes)?))
}

impl TwinRuns {
    /// `how` is all else that can change the run. One that is not `lasting` is not shared.
    pub fn get_or_run<T: Serialize + DeserializeOwned>(
        &self,
        image: Option<Digest>,
        how: &impl Serialize,
        run: impl FnOnce() -> Result<T>,
        is_lasting: impl FnOnce(&T) -> bool,
    ) -> Result<T> {
        let Some(key) = image.map(|image| Digest::of(&(image, how))) else {
            return run();
        };
        let known = (self.0.lock().by_key.get(&key)).and_then(|it| postcard::from_bytes(it).ok());
        if let Some(known) = known {
            return Ok(known);
        }
        let done = run()?;
        if is_lasting(&done)
            && let Ok(bytes) = postcard::to_stdvec(&done)
            && bytes.len() <= MOST_BYTES / 16
        {
            self.0.lock().add(key, bytes);
        }
        Ok(done)
    }
}

impl Kept {
    fn add(&mut self, key: Digest, mut run: Vec<u8>) {
        if self.by_key.contains_key(&key) {
            return;
        }
        run.shrink_to_fit();
        self.bytes += run.len() + ENTRY_BYTES;
        self.by_key.insert(key, run);
        self.oldest_first.push_back(key);
        while self.bytes > MOST_BYTES
            && let Some(oldest) = self.oldest_first.pop_front()
        {
            self.bytes -= self.by_key.remove(&oldest).map_or(0, |it| it.len()) + ENTRY_BYTES;
        }
    }
}
