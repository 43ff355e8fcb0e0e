//! Building programs. A program's first build gives its plan, and every other build follows that.

mod cache;
mod calls;
mod capabilities;
mod command;
mod compiler;
mod inspect;
mod leaks;
mod places;
mod plan;
mod recent;
mod runtime;
mod staff_objects;
mod toolchain;
mod variant;

pub use self::cache::Cache;
pub use self::compiler::Compiler;
pub use self::leaks::{LEAK_REPORT, Leak, LeakKind};
pub use self::plan::{BuildPlan, Unit};
pub use self::recent::Recent;
pub use self::staff_objects::HARNESS_RUNTIME;
pub use self::toolchain::{EXECUTABLE, TOOL_LIMITS, Toolchain};
pub use self::variant::Variant;
