//! Building and running one student's program, to learn what its record holds.

mod basis;
mod batch;
mod driver;
mod encodings;
mod examiner;
mod faults;
mod game;
mod leaks;
mod locate;
mod mistakes;
mod play;
mod refusals;
mod second_chance;

pub use self::basis::{lab_digest, machine_digest};
pub use self::driver::Driver;
pub use self::examiner::{Examiner, with_driver};
pub use self::game::GameDriver;
pub use self::play::{Review, losing_move};
