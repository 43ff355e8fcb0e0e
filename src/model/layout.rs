//! How the submissions were laid out.

use std::fmt;

use serde::{Deserialize, Serialize};

const BY_HAND: &str = "a folder, archive or file for each student";
const WITHIN: &str = ", in ";

/// Intake finds it, and `export` reads it to know whose ids the students bear. It is stored as
/// the phrase that people read. A `folder` wraps the class, and is empty if none does.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub enum Layout {
    /// The TA chose the ids.
    ByHand { folder: String },
    /// An LMS's download.
    Lms { vendor: String, folder: String },
}

impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (source, folder) = match self {
            Self::ByHand { folder } => (BY_HAND, folder),
            Self::Lms { vendor, folder } => (vendor.as_str(), folder),
        };
        let within = if folder.is_empty() { "" } else { WITHIN };
        write!(f, "{source}{within}{folder}")
    }
}

impl From<Layout> for String {
    fn from(layout: Layout) -> Self {
        layout.to_string()
    }
}

impl From<String> for Layout {
    fn from(phrase: String) -> Self {
        let (source, folder) = phrase.split_once(WITHIN).unwrap_or((&phrase, ""));
        match source {
            BY_HAND => Self::ByHand {
                folder: folder.to_owned(),
            },
            vendor => Self::Lms {
                vendor: vendor.to_owned(),
                folder: folder.to_owned(),
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_stored_phrases_are_read_and_written_alike() {
        let by_hand = Layout::ByHand {
            folder: "a, in b/".into(),
        };
        let canvas = Layout::Lms {
            vendor: "Canvas".into(),
            folder: String::new(),
        };
        for (phrase, layout) in [
            (
                "a folder, archive or file for each student, in a, in b/",
                by_hand,
            ),
            ("Canvas", canvas),
        ] {
            assert_eq!(layout.to_string(), phrase);
            assert_eq!(Layout::from(phrase.to_owned()), layout);
        }
    }
}
