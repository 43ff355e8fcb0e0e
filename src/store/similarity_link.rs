//! Remembers where a class's search for copies is, so that each new class page links to it.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::layout::PRIVATE;
use super::records::Records;
use super::state::State;
use crate::error::{IoContext, Result};
use crate::files::write_file;
use crate::model::{Digest, SearchLink};

/// What a search had to read. Release 0.2 did not note it.
#[derive(Serialize, Deserialize)]
struct Searched {
    date: jiff::civil::Date,
    works: BTreeSet<String>,
}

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

    /// `state` is that of the class as it was searched.
    pub fn point_to(
        &self,
        search: &Path,
        date: jiff::civil::Date,
        state: Option<&State>,
    ) -> Result<()> {
        let works = state.map(|state| self.works(state)).transpose()?;
        let searched = works.map(|works| Searched { date, works });
        let json = serde_json::to_vec(&searched).expect("plain data always serialises");
        write_file(&self.file().with_extension("json"), &json)?;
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

    /// While the search is there. `state` is that of the class as it is now.
    pub fn link(&self, state: Option<&State>) -> Result<Option<SearchLink>> {
        let page = fs::read_to_string(self.file()).ok();
        let Some(page) = page.filter(|page| self.folder.join(page).is_file()) else {
            return Ok(None);
        };
        let json = fs::read(self.file().with_extension("json")).unwrap_or_default();
        let searched: Option<Searched> = serde_json::from_slice(&json).unwrap_or_default();
        let searched = match searched.zip(state) {
            Some((then, now)) => {
                Some((then.date, self.works(now)?.difference(&then.works).count()))
            }
            None => None,
        };
        Ok(Some(SearchLink { page, searched }))
    }

    /// A digest for each student who handed something in.
    fn works(&self, state: &State) -> Result<BTreeSet<String>> {
        let mut works = BTreeSet::new();
        for &name in state.index.values() {
            let record = Records::of(self.folder).read(name)?;
            let work = record.uploads.as_ref().map(|uploads| (&record.id, uploads));
            works.extend(work.map(|work| Digest::of(&work).short()));
        }
        Ok(works)
    }
}
