//! What `export` has written from a folder, which it may replace without keeping a copy.

use std::path::{Path, PathBuf};

use super::layout::PRIVATE;
use crate::error::Result;
use crate::files::{write_file, write_named};
use crate::model::Digest;
use crate::privacy;

pub fn write_export(folder: &Path, path: &Path, bytes: &[u8]) -> Result<()> {
    write_named(path, bytes, |there| receipt(folder, there).exists())?;
    privacy::make_as_for(folder);
    // Without a receipt, as in a folder that is read-only, the next export only keeps a copy more.
    if folder.join(PRIVATE).exists() {
        let _ = write_file(&receipt(folder, bytes), &[]);
    }
    Ok(())
}

fn receipt(folder: &Path, bytes: &[u8]) -> PathBuf {
    folder
        .join(PRIVATE)
        .join("exports")
        .join(Digest::of_bytes(bytes).to_string())
}
