//! Plain data that the other modules pass to each other.

mod case;
mod cause;
mod detail;
mod digest;
mod evidence;
mod handed_in;
mod outcome;
mod points;
mod replay;
mod results;
mod tournament;

pub use case::*;
pub use cause::*;
pub use detail::*;
pub use digest::*;
pub use evidence::*;
pub use handed_in::*;
pub use outcome::*;
pub use points::*;
pub use replay::*;
pub use results::*;
pub use tournament::*;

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
