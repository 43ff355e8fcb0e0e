//! C source as a tree. This is the one module that knows the parser.

mod tree;

pub use tree::{Node, Tree, Unparsed};
