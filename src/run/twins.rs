//! Runs that programs share because they compile to the same code, as those do that differ only in
//! names, comments or layout.

use std::fs;
use std::path::Path;

use crate::build::Recent;
use crate::c::symbols::loaded_image;
use crate::model::Digest;

const LARGEST_EXECUTABLE: u64 = 1 << 20;

/// By the image, and all else that can change the run.
pub type TwinRuns = Recent<{ 4 << 20 }, { 256 << 10 }>;

/// What twins have in common. `None` for an executable that is not looked into.
pub fn image_of(executable: &Path) -> Option<Digest> {
    let is_small = fs::metadata(executable).ok()?.len() <= LARGEST_EXECUTABLE;
    let bytes = is_small.then(|| fs::read(executable))?.ok()?;
    Some(Digest::of_bytes(&loaded_image(&bytes)?))
}
