//! All that knows C: its syntax, what compilers say of it, and the code that is linked into a
//! program. Nothing here starts a process.

pub mod diagnostics;
pub mod harness;
pub mod lexer;
pub mod mutants;
pub mod plain_errors;
pub mod repairs;
pub mod rules;
pub mod sanitizer;
pub mod shim;
pub mod symbols;
pub mod tree;
