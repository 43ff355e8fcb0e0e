//! Recording one run of a C program, with no debugger.
//!
//! `instrument` rewrites the source to call `runtime.c`, which writes a `log`. `replay` turns that
//! into steps: each a line, with the values that it read and the variables after it.

mod expressions;
mod instrument;
mod log;
mod memory;
mod names;
mod outline;
mod replay;
mod rewriter;
mod value;

pub use instrument::instrument;
pub use log::{LOG, LOG_SIZE, Stop, empty_log};
pub use memory::is_partly_unset;
pub use outline::{Outline, Role, SiteKind};
pub use replay::{Note, Recording};
pub use value::quoted;
