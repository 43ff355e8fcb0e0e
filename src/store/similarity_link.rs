//! Remembers where a class's search for copies is, so that each new class page links to it.

use std::fs;
use std::path::{Path, PathBuf};

use super::layout::PRIVATE;
use crate::error::{IoContext, Result};
use crate::files::write_file;

/// It is stored as a path from the output folder, so the two can be moved together.
pub struct SimilarityLink<'a> {
    folder: &'a Path,
}

impl<'a> SimilarityLink<'a> {
    pub fn of(folder: &'a Path) -> Self {
        Self { folder }
    }

    fn file(&self) -> PathBuf {
        self.folder.join(PRIVATE).join("similarity")
    }

    pub fn point_to(&self, search: &Path) -> Result<()> {
        let from = self.folder.canonicalize().reading(self.folder)?;
        let to = search.canonicalize().reading(search)?;
        let shared = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
        let up = from.iter().skip(shared).map(|_| "..".as_ref());
        let path: PathBuf = up.chain(to.iter().skip(shared)).collect();
        write_file(
            &self.file(),
            path.join("index.html").as_os_str().as_encoded_bytes(),
        )
    }

    /// The search's first page, while it is there.
    pub fn page(&self) -> Option<String> {
        fs::read_to_string(self.file())
            .ok()
            .filter(|page| self.folder.join(page).is_file())
    }
}
