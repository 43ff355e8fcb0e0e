//! Plain data that the other modules pass to each other.

mod by_hand;
mod case;
mod cause;
mod code_line;
mod command;
mod digest;
mod disclosure;
mod dispute;
mod entry;
mod evidence;
mod exhibit;
mod file_kind;
mod finding;
mod group;
mod handed_in;
mod harness;
mod lab_record;
mod layout;
mod located;
mod marksheet;
mod notice;
mod observation;
mod outcome;
mod overriding;
mod path;
mod points;
mod record;
mod results;
mod sent;
mod time;
mod validation;
mod verdict;

pub use by_hand::*;
pub use case::*;
pub use cause::*;
pub use code_line::*;
pub use command::*;
pub use digest::*;
pub use disclosure::*;
pub use dispute::*;
pub use entry::*;
pub use evidence::*;
pub use exhibit::*;
pub use file_kind::*;
pub use finding::*;
pub use group::*;
pub use handed_in::*;
pub use harness::*;
pub use lab_record::*;
pub use layout::*;
pub use located::*;
pub use marksheet::*;
pub use notice::*;
pub use observation::*;
pub use outcome::*;
pub use overriding::*;
pub use path::*;
pub use points::*;
pub use record::*;
pub use results::*;
pub use sent::*;
pub use time::*;
pub use validation::{Conversation, Validation};
pub use verdict::*;

/// Settings for property tests: quick, and the same cases on every run.
#[cfg(test)]
pub fn seeded() -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        cases: 200,
        rng_seed: proptest::test_runner::RngSeed::Fixed(2005),
        failure_persistence: None,
        ..Default::default()
    }
}
