//! Examining one student's work.

mod assess;
mod batch;
mod driver;
mod game;
mod play;

pub use self::assess::{Assessment, Assessor};
pub use self::batch::BatchDriver;
pub use self::driver::Driver;
pub use self::game::GameDriver;
pub use self::play::Review;
