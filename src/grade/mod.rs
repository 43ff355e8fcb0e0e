//! The pipeline: intake, examining, marking and publishing, in that order.

pub mod containment;
mod doubt;
mod enrol;
mod examining;
mod grading;
pub mod inputs;
mod merge;
mod own;
pub mod publish;
mod refresh;
pub mod shards;
mod warnings;

pub use self::containment::containment;
pub use self::doubt::doubt_about_lab;
pub use self::examining::MachineNeed;
pub use self::grading::{Graded, Grading, remembered_options, remembered_state};
pub use self::inputs::{DEFAULT_OUT, read_class, read_overrides};
pub use self::merge::merge;
pub use self::own::{mark_own, read_own};
pub use self::publish::marksheet;
pub use self::refresh::{Current, picks_differ, refresh, republish};
