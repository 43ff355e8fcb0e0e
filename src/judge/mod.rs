//! From evidence and a rubric to marks. Pure functions only.

mod batch;
mod compare;
pub mod findings;
mod game;
pub mod lateness;
mod outcome;
mod score;

pub use self::batch::{BatchJudge, Judgement, Ruling};
pub use self::compare::whole_output_regex;
pub use self::game::Review;
pub use self::outcome::{CaseOutcome, Stake};
pub use self::score::{Tally, apply_credit};
