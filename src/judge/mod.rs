//! From evidence and a rubric to marks. Pure functions only.
