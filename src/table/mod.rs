//! Lists of students as spreadsheets and LMSs save them: rosters, lists of teams and gradebooks.

mod cells;
mod columns;
mod names;
mod pairing;
mod person;
mod sheet;

pub use names::{folded, heading_key, name_key, names_disagree};
pub use pairing::{Pairing, pair};
pub use person::{Field, Person};
pub use sheet::Table;
