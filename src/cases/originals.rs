//! Keeps the bytes of those files of a case that reading has cleaned, since they may be meant.

use crate::model::{Case, NamedFile, Original};
use crate::text;

/// The files of a folder of cases that had CRLF line ends or a byte-order mark, by name.
pub struct Originals(Vec<(String, Original)>);

impl Originals {
    pub fn among(files: &[NamedFile]) -> Self {
        let originals = files.iter().filter_map(|file| {
            let cleaned = text::cleaned(file.bytes.clone());
            let saved = (cleaned != file.bytes).then(|| file.bytes.clone())?;
            Some((file.name.clone(), Original { cleaned, saved }))
        });
        Self(originals.collect())
    }

    pub fn attach_to(&self, case: &mut Case) {
        let name = case.name.clone();
        let mut originals = Vec::new();
        for bytes in case.contents_mut() {
            let alike = self.0.iter().filter(|(_, file)| file.cleaned == *bytes);
            // Two cases may differ in nothing but their line ends.
            let own = alike.max_by_key(|(file, _)| {
                file.strip_prefix(&name)
                    .is_some_and(|rest| rest.starts_with(['.', '/']))
            });
            originals.extend(own.map(|(_, original)| original.clone()));
        }
        case.expected.originals = originals;
    }
}
