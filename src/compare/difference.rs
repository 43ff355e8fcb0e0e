//! How one output differs from the expected one.

use super::credit::AnswerShare;
use super::slips::Slips;
use crate::model::{Cause, Digest};

/// Made by a `Comparer`, for the judge.
#[derive(Debug, Clone)]
pub struct Difference {
    /// `None` where the values are right, and only the format is not.
    pub credit: Option<AnswerShare>,
    pub slips: Slips,
    pub kind: Option<Cause>,
    /// The verdict hangs on what the program meant, which the cases cannot show.
    pub is_in_doubt: bool,
    /// The expected line and the program's, from 0, of the first wrong value.
    pub focus: Option<(usize, usize)>,
    /// Equal for outputs with the same values.
    pub values: Digest,
    /// The expected output and the program's as they were compared, where that is not as they are:
    /// without prompts, or with lines in another order.
    pub compared: Option<[Vec<u8>; 2]>,
}

impl Difference {
    /// For an output that is judged as a whole.
    pub fn wrong(actual: &[u8], kind: Option<Cause>) -> Self {
        Self {
            credit: Some(AnswerShare::none()),
            kind,
            values: Digest::of_bytes(actual),
            ..Self::format(Slips::default())
        }
    }

    pub fn format(slips: Slips) -> Self {
        Self {
            credit: None,
            slips,
            kind: None,
            is_in_doubt: false,
            focus: None,
            values: Digest::of_bytes(b""),
            compared: None,
        }
    }

    /// For text that holds no answer, where whatever differs is format.
    pub fn in_fixed_text(self, expected: &[u8]) -> Self {
        match (&self.credit, expected) {
            (None, _) => self,
            (_, []) => Self::format(Slips::only(Cause::ExtraText)),
            _ => Self::format(Slips::only(Cause::Wording)),
        }
    }
}
