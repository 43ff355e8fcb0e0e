//! C source as a tree. This is the one module that knows the parser.

pub mod edits;
pub mod lexer;
pub mod sketch;
mod tree;
mod unit;

pub use tree::{Node, Tree};
