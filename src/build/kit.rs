//! What every build needs, made once: the flags that this compiler takes, and the compiled shim.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Kit {
    /// Keeps old C acceptable to a new compiler.
    pub dialect: Vec<String>,
    /// Makes variables that are never set hold zero.
    pub zeroing: Vec<String>,
    /// Changes only how fast the build is.
    pub linker: Vec<String>,
    pub shim: Vec<u8>,
}

pub const ZERO_VARIABLES: &str = "-ftrivial-auto-var-init=zero";
/// Each function calls the shim's `__fentry__`, which fills its stack. Only on x86-64.
pub const FILL_STACK: [&str; 2] = ["-fprofile", "-mfentry"];
pub const PERMISSIVE: &str = "-fpermissive";

/// Whether a flag of the dialect would undo one of the rubric's, wherever it stood.
pub fn would_cancel(ours: &str, rubrics: &str) -> bool {
    match rubrics {
        "-pedantic-errors" => ours == PERMISSIVE || ours.starts_with("-Wno-error="),
        "-Werror" => ours.starts_with("-Wno-error="),
        _ => false,
    }
}
