//! What can be learnt only from the whole class.

pub mod similarity;
