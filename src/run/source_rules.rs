//! The `[[rule]]`s that a program breaks.

use super::program::Program;
use crate::c::rules::{self, Expanded};
use crate::error::Result;
use crate::model::{Digest, Finding};

impl Program<'_> {
    /// Fails for a source that the rules cannot read.
    pub fn broken_source_rules(&self) -> Result<Vec<Finding>> {
        let toolchain = &self.runner.toolchain;
        let (wanted, provided) = (&toolchain.rules.source_rules, &toolchain.rules.provided);
        if wanted.is_empty() {
            return Ok(Vec::new());
        }
        let own = &self.executables.own;
        let mut code = own
            .iter()
            .filter(|file| file.is_source() || file.is_header());
        if let Some(file) = code.find(|file| rules::renumbers_lines(file)) {
            let why = format!("{} says that its lines are another file's", file.name);
            return Err(rules::unchecked(&why));
        }
        let key = Digest::of(&("rules", self.digest, wanted));
        self.runner.store.get_or_make(key, || {
            let preprocessed = toolchain.preprocess(own, provided)?;
            rules::broken(wanted, &Expanded::read(&preprocessed, provided))
        })
    }
}
