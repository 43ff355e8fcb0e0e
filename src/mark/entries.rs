//! What stands of all that the TA has decided. The output folder gathers the entries, and `mark`
//! applies them.

use itertools::Itertools;

use super::hand::{HandMarks, fold, standing};
use crate::model::{Decision, Digest, Entry, ManualRule, Member, Override};

#[derive(Debug, Clone, Default)]
pub struct Entries {
    /// In the order that they were read.
    pub overrides: Vec<Entry<Override>>,
    pub hand: HandMarks,
    /// Changes whenever a mark or a report could.
    pub digest: Option<Digest>,
}

impl Entries {
    pub fn new(all: &[Entry], rules: &[ManualRule], class: &[Member]) -> Self {
        let standing = standing(all);
        let overrides = standing.iter().filter_map(|entry| match &entry.says {
            Decision::Override(says) => Some(entry.saying(says.clone())),
            _ => None,
        });
        let content = standing.iter().map(|it| (&it.id, &it.by, &it.says));
        Self {
            overrides: overrides.collect(),
            hand: fold(all, &standing, rules, class),
            digest: Some(Digest::of(&content.collect_vec())),
        }
    }
}
