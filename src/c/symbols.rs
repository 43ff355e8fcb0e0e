//! Which library functions a program uses, from its object file.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use object::{Object, ObjectSymbol};

/// The compiler calls these by itself, to copy a struct or to clear an array.
const IMPLICIT: [&str; 4] = ["memset", "memcpy", "memmove", "memcmp"];
const EXPLICIT: &str = "called_";

/// Give the source's own calls of those functions another name.
pub fn renaming_flags() -> impl Iterator<Item = String> {
    IMPLICIT
        .iter()
        .map(|name| format!("-D{name}=__{EXPLICIT}{name}"))
}

/// The names that the object needs from elsewhere, as they are spelt in C.
pub fn undefined(object: &[u8]) -> Option<BTreeSet<String>> {
    let object = object::File::parse(object).ok()?;
    let names = object
        .symbols()
        .filter(ObjectSymbol::is_undefined)
        .filter_map(|symbol| symbol.name().ok());
    Some(
        names
            .filter(|name| !IMPLICIT.contains(&name.trim_start_matches('_')))
            .map(as_in_source)
            .collect(),
    )
}

/// What a program needs that is not given to all, by the functions that it takes from libraries.
#[derive(Debug, Clone, Copy, Default)]
pub struct Needs {
    /// It hands the kernel a time of day to wait for.
    pub real_clock: bool,
    pub shared_objects: bool,
    pub starts_programs: bool,
}

impl Needs {
    pub fn of(executable: &Path) -> Self {
        let bytes = fs::read(executable).unwrap_or_default();
        let names = undefined(&bytes).unwrap_or_default();
        Self {
            real_clock: has_any(
                &names,
                &[
                    "_timed",
                    "_clockwait",
                    "_clocklock",
                    "clock_nanosleep",
                    "_settime",
                ],
            ),
            shared_objects: has_any(&names, &["shm", "semget", "sem_open", "msgget", "mq_open"]),
            starts_programs: has_any(&names, &["exec", "posix_spawn"]),
        }
    }
}

fn has_any(names: &BTreeSet<String>, parts: &[&str]) -> bool {
    names
        .iter()
        .any(|name| parts.iter().any(|part| name.contains(part)))
}

/// The C library's headers send many calls to a variant: `scanf` becomes `__isoc99_scanf`.
fn as_in_source(symbol: &str) -> String {
    let name = symbol.trim_start_matches('_');
    let name = [EXPLICIT, "isoc99_", "isoc23_", "xpg_", "sysv_"]
        .iter()
        .find_map(|p| name.strip_prefix(p))
        .unwrap_or(name);
    let name = name.strip_suffix("_chk").unwrap_or(name);
    if name == "assert_fail" {
        "assert"
    } else {
        name
    }
    .to_owned()
}
