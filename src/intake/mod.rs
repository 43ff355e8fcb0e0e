//! From a folder or a download to a list of students and their files.
//!
//! `scan` lists every entry, and `layout` says whose hand-in each is in. `enrolment` sets those
//! against the roster and the teams. For each student, `gather` then has `attempts` tell the
//! attempts apart, and `work` choose the files for each part of the lab.

mod archive;
mod attempts;
mod by_hand;
mod doubts;
mod enrolment;
mod format;
mod gather;
mod git;
mod gzip;
mod hand_in;
mod item;
mod layout;
mod limits;
mod listing;
mod lists;
pub mod lms;
mod names;
mod parts;
mod picks;
mod program;
mod project;
mod read;
mod roster;
mod scan;
mod source;
mod student;
mod submission;
mod teams;
#[cfg(test)]
mod tests;
mod times;
mod wanted;
mod warnings;
mod work;

pub use picks::Picks;
pub use read::{Request, read, read_own};
pub use source::Sources;
pub use submission::{Class, HandedInWork, Submission};
pub use times::{times_from_git, times_from_sheet};
pub use wanted::WantedPart;
