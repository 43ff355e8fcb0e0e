//! The pipeline: intake, examining, marking and publishing, in that order.

mod containment;
mod enrol;
mod examining;
mod grading;
mod inputs;
mod merge;
mod own;
mod publish;
mod shards;
pub mod similar;
pub mod tournament;
mod warnings;

pub use self::containment::containment;
pub use self::examining::MachineNeed;
pub use self::grading::{Graded, Grading, refresh, remembered_options};
pub use self::inputs::{DEFAULT_OUT, read_class};
pub use self::merge::merge;
pub use self::own::{mark_own, read_own};
pub use self::publish::marksheet;
pub use crate::examine::{Driver, GameDriver};
