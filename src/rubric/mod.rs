//! Reading and validating a rubric.
