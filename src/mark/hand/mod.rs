//! Hand marks: the entries that markers made, what stands of them, and what that gives a student.

mod fold;
mod marks;
mod remarks;
mod standing;
mod student;

pub use self::fold::fold;
pub use self::marks::HandMarks;
pub use self::standing::{is_same_marker, last_step, last_undo, standing};
pub use self::student::{ByHand, Scored};
