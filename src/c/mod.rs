//! All that knows C: its syntax, what compilers say of it, and the code that is linked into a
//! program. Nothing here starts a process.

pub mod abort;
pub mod assembly;
pub mod diagnostics;
mod error_words;
pub mod harness;
pub mod includes;
pub mod lexer;
pub mod mutants;
pub mod plain_errors;
pub mod pointers;
pub mod reads;
pub mod recorder;
pub mod repairs;
pub mod rules;
pub mod sanitizer;
pub mod shim;
pub mod symbols;
pub mod tree;
pub mod unset;

/// The code of ours that is linked into programs: the shim, the leak checker, the recorder and the
/// mutants' runner.
pub const RUNTIME_SOURCES: [(&str, &str); 15] = [
    ("recorder.c", include_str!("recorder/runtime.c")),
    ("shim.c", include_str!("shim/shim.c")),
    ("system.h", include_str!("shim/system.h")),
    ("state.h", include_str!("shim/state.h")),
    ("clock.c", include_str!("shim/clock.c")),
    ("input.c", include_str!("shim/input.c")),
    ("stuck.c", include_str!("shim/stuck.c")),
    ("files.c", include_str!("shim/files.c")),
    ("guard.c", include_str!("shim/guard.c")),
    ("secrets.c", include_str!("shim/secrets.c")),
    ("seeds.c", include_str!("shim/seeds.c")),
    ("rand.c", include_str!("shim/rand.c")),
    ("leaks.c", include_str!("leaks.c")),
    ("switches.c", include_str!("mutants/switches.c")),
    ("mutants.c", include_str!("mutants/runtime.c")),
];
