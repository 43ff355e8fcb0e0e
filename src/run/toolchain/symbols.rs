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

/// Whether a program hands the kernel a time of day to wait for, which has to be the real one.
pub fn sets_deadlines(executable: &Path) -> bool {
    let parts = [
        "_timed",
        "_clockwait",
        "_clocklock",
        "clock_nanosleep",
        "_settime",
    ];
    imports_any(executable, &parts)
}

/// Whether an executable takes a function from a library whose name has one of these parts.
fn imports_any(executable: &Path, parts: &[&str]) -> bool {
    let names = fs::read(executable)
        .ok()
        .and_then(|bytes| undefined(&bytes));
    names
        .iter()
        .flatten()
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
