//! What a TA writes: the rubric, read and validated.

mod build;
mod build_rules;
mod capabilities;
mod compare;

mod dead_keys;
mod folder;
pub mod keys;
mod lab;
mod manual;
mod marking_keys;
mod parts;
mod paths;
mod pattern;
mod programs;
mod rules;
mod sets;
mod staff_program;
pub mod toml_file;
pub mod validate;

pub use self::build_rules::{BuildCommand, BuildRules};
pub use self::capabilities::Feature;
pub use self::compare::{CompareRules, Ignore, Prompts, Protocol, ShapeRules, Tolerance};
pub use self::folder::{LabFolder, read_tree};
pub use self::keys::{Check, Leaks};
pub use self::lab::*;
pub use self::paths::{inside, is_pattern, matcher};
pub use self::pattern::{BOUNDS, Constants, DomainKind, FieldValues, NamedField, Pattern, Sample};

pub use self::staff_program::{Language, StaffProgram};
pub use self::toml_file::choose_from;
pub use self::validate::{BuiltInLabs, RubricReader, parse_deadline};

pub use self::sets::DEFAULT_COUNT;
