//! What students get of a lab. It is made from a list of what they need, and not by leaving out
//! what they must not have.

mod pack;
mod rubric;
mod script;

pub use self::pack::Handout;
