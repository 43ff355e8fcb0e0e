//! Building and running one student's program, to learn what its record holds.

mod batch;
mod cache_key;
mod conditions;
pub mod driver;
mod examiner;
mod faults;
mod leaks;
mod locate;
mod mistakes;
mod observe;
mod refusals;
mod retries;
mod screen;
mod self_test;
mod unset_memory;

pub use self::batch::BatchDriver;
pub use self::cache_key::{lab_digest, machine_digest};
pub use self::driver::Driver;
pub use self::examiner::{Examiner, with_driver};
