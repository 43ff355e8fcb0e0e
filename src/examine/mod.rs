//! Building and running one student's program, to learn what its record holds.

mod basis;
mod batch;
pub mod driver;
mod examiner;
mod faults;
mod leaks;
mod locate;
mod mistakes;
mod refusals;
mod retries;

pub use self::basis::{lab_digest, machine_digest};
pub use self::driver::Driver;
pub use self::examiner::{Examiner, with_driver};
