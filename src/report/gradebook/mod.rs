//! Marks as tables: `grades.csv`, and what an LMS takes back.

mod cells;
mod export;
mod feedback;
mod fill;
mod fresh;
mod grades;
mod mail;

pub use crate::intake::lms::Lms;
pub use cells::{text_cell, to_csv};
pub use export::{Export, ExportRequest};
pub use feedback::feedback;
pub use fill::fill;
pub use fresh::fresh;
pub use grades::grades_csv;
pub use mail::{is_address, mail};
