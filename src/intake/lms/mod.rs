//! What is particular to each learning management system: one file a vendor, for reading its
//! download and for writing what it takes back.

mod blackboard;
mod brightspace;
mod canvas;
mod download;
pub mod gradescope;
mod moodle;
mod time;
mod vendor;

use std::sync::LazyLock;

use clap::builder::PossibleValue;

use crate::error::Result;

pub use download::{Claims, Download, DownloadItem, ItemRole, Known, Ownership};
pub use vendor::{Gradebook, GradebookRow, LmsStatus, TeamNumber, Vendor};

/// In the order tried, which ends with the one whose names are the least distinctive.
const VENDORS: &[&dyn Vendor] = &[
    &gradescope::Gradescope,
    &moodle::Moodle,
    &blackboard::Blackboard,
    &brightspace::Brightspace,
    &canvas::Canvas,
];

/// The LMS that a download came from, with whose work it says each item is.
pub fn recognise(download: &Download) -> Result<Option<(&'static dyn Vendor, Claims)>> {
    for &vendor in VENDORS {
        if let Some(claims) = vendor.claims(download)? {
            return Ok(Some((vendor, claims)));
        }
    }
    Ok(None)
}

/// What some LMS would mean by a file or folder of this name.
pub fn role_of(name: &str) -> Option<ItemRole> {
    VENDORS.iter().find_map(|vendor| vendor.role_of(name))
}

/// An LMS that imports marks, as `export --to` names it.
#[derive(Clone, Copy)]
pub struct Lms {
    pub name: &'static str,
    pub vendor: &'static dyn Vendor,
    pub gradebook: &'static dyn Gradebook,
}

impl Lms {
    pub fn all() -> &'static [Self] {
        static ALL: LazyLock<Vec<Lms>> =
            LazyLock::new(|| VENDORS.iter().copied().filter_map(Lms::of).collect());
        &ALL
    }

    fn of(vendor: &'static dyn Vendor) -> Option<Self> {
        Some(Self {
            name: vendor.name(),
            vendor,
            gradebook: vendor.gradebook()?,
        })
    }
}

impl clap::ValueEnum for Lms {
    fn value_variants<'a>() -> &'a [Self] {
        Self::all()
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.gradebook.key()))
    }
}
