//! Lists of students as spreadsheets and LMSs save them: rosters, lists of teams and gradebooks.

mod cells;
mod columns;
mod dates;
mod members;
mod names;
mod pairing;
mod person;
mod sheet;

pub use dates::DateColumn;
pub use members::{former_student, member_of_team, students_of_rows, unknown_student};
pub use names::{folded, heading_key, name_key, names_disagree};
pub use pairing::{Pairing, pair};
pub use person::{Field, Person};
pub use sheet::Table;
