//! What each layer of a diagnosis gives.

use std::collections::BTreeSet;

use crate::reference::risk::mistakes::Mistake;

pub type MistakeSet = BTreeSet<Mistake>;

/// What one layer found.
#[derive(Default)]
pub struct Diagnosis {
    pub mistakes: MistakeSet,
    /// Whether the mistakes account for everything in the layer.
    pub complete: bool,
}

/// The mistakes that every explanation holds. `None` if there is no explanation.
pub fn shared(explanations: impl IntoIterator<Item = MistakeSet>) -> Option<MistakeSet> {
    explanations.into_iter().reduce(|one, other| &one & &other)
}

/// The mistakes whose conditions hold.
pub fn those_of<const N: usize>(conditions: [(bool, Mistake); N]) -> MistakeSet {
    conditions
        .into_iter()
        .filter_map(|(holds, mistake)| holds.then_some(mistake))
        .collect()
}
