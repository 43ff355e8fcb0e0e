//! What examining has learnt about the lab itself, as a record is about a student.

use serde::{Deserialize, Serialize};

use super::digest::Digest;
use super::outcome::{CaseLabel, CaseOutcome};
use super::record::{CacheKey, Examination};

/// One for each program that the lab asks for. A new field needs `#[serde(default)]`.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct LabRecord {
    pub basis: CacheKey,
    /// Set by set.
    pub cases: Vec<CaseLabel>,
    pub tests_digest: Digest,
    /// What the TA should know about the cases.
    pub warnings: Vec<String>,
    /// What the class page says about the lab.
    pub notes: Vec<String>,
    pub compiler: String,
    pub flags: Vec<String>,
    pub containment: String,
    /// How the reference does as a student's program.
    #[serde(default)]
    pub reference: Option<Examination>,
    /// How a program that does nothing does, if one builds.
    #[serde(default)]
    pub idle: Vec<CaseOutcome>,
}
