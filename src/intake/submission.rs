//! What intake gives to the rest of the grader.

use std::collections::BTreeMap;

use super::source::{ProgramFile, Sources};
use crate::model::{self, HandedIn, IntakeRecord, Notice, OtherFile};

#[derive(Debug)]
pub struct Class {
    /// Sorted by id, which is unique.
    pub submissions: Vec<Submission>,
    pub record: IntakeRecord,
    pub warnings: Vec<String>,
}

/// One student, with their own work or their team's.
#[derive(Debug, Clone)]
pub struct Submission {
    pub id: String,
    /// The id, where no name is known.
    pub name: String,
    pub team: Option<String>,
    /// Other ids, for gradebooks.
    pub lms: BTreeMap<String, String>,
    /// One for each part of the lab.
    pub works: Vec<HandedInWork>,
    pub handed_in: HandedIn,
    /// An extension that the LMS has granted.
    pub extended_to: HandedIn,
    /// For the student.
    pub notes: Vec<String>,
    /// For the TA.
    pub attention: Vec<Notice>,
    /// All the code in this attempt, whether or not it is graded.
    pub code: Sources,
    /// The code of other attempts, which the TA may still pick from.
    pub other_code: Sources,
    /// What this attempt holds besides the files that are graded.
    pub other_files: Vec<OtherFile<ProgramFile>>,
    /// Changes with any text that was handed in, in any attempt.
    pub uploads: Option<String>,
    /// The earlier attempts that hold code, the oldest first.
    pub earlier: Vec<Submission>,
}

/// What was handed in at one time.
#[derive(Debug, Clone)]
pub struct Attempt {
    /// One for each part of the lab.
    pub works: Vec<HandedInWork>,
    pub handed_in: HandedIn,
    /// For the student.
    pub notes: Vec<String>,
    /// For the TA.
    pub attention: Vec<Notice>,
}

/// What there is to grade for one part.
pub type HandedInWork = model::Work<Sources>;
