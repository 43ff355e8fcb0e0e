//! Inputs that a lab allows: drawing them, and telling whether they are fair.

mod fair;
mod fields;
mod fresh;
mod pool;
mod quick;
mod source;
mod varied;

pub use self::fair::{Checked, Fairness, Unfair};
pub use self::fresh::FreshInputs;
pub use self::pool::draw_pool;
pub use self::source::{Drawn, InputSource};
pub use self::varied::varied;
