//! Checking a rubric's `[[rule]]`s on the syntax tree of a preprocessed program. Pure.

mod check;
mod constructs;
mod dead_code;
mod expanded;
mod outline;
mod rule;
#[cfg(test)]
mod tests;

pub use self::check::broken;
pub use self::expanded::{Expanded, PARSER_DEFINES, renumbers_lines};

pub use self::rule::{Construct, KEYWORDS, SourceRule};
