//! Hand marks: the entries that markers made, what stands of them, and what that gives a student.

mod fold;
mod marks;
mod standing;
mod student;

pub use self::fold::fold;
pub use self::marks::HandMarks;
pub use self::standing::{last_step, standing};
pub use self::student::{ByHand, Scored, locate};
