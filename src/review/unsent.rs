//! Text that a marker typed and has not saved. The page's address is new each time, so the browser
//! cannot keep it.

use std::collections::BTreeMap;
use std::fs;

use super::session::ReviewSession;
use crate::error::Result;
use crate::files::write_file;
use crate::store::unsent_text_path;

/// By form, and then by field.
type Texts = BTreeMap<String, BTreeMap<String, String>>;

/// Keeps these changes, in which a form without fields is done with. Gives all that is kept.
pub fn exchange(session: &ReviewSession, changes: Texts) -> Result<Texts> {
    let path = unsent_text_path(&session.folder, &session.marker);
    let mut texts: Texts =
        serde_json::from_slice(&fs::read(&path).unwrap_or_default()).unwrap_or_default();
    if !changes.is_empty() {
        texts.extend(changes);
        texts.retain(|_, fields| fields.values().any(|text| !text.is_empty()));
        write_file(
            &path,
            &serde_json::to_vec(&texts).expect("plain data always serialises"),
        )?;
    }
    Ok(texts)
}
