//! From evidence and a rubric to marks. Pure functions only.

pub mod lateness;
