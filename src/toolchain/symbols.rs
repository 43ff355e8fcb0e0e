//! Which library functions a program uses, from its object file.

use std::collections::BTreeSet;

use object::{Object, ObjectSymbol};

/// The names that the object needs from elsewhere, as they are spelt in C.
pub fn undefined(object: &[u8]) -> Option<BTreeSet<String>> {
    let object = object::File::parse(object).ok()?;
    let names = object.symbols().filter(ObjectSymbol::is_undefined).filter_map(|symbol| symbol.name().ok());
    Some(names.map(as_in_source).collect())
}

/// The C library's headers send many calls to a variant: `scanf` becomes `__isoc99_scanf`.
fn as_in_source(symbol: &str) -> String {
    let name = symbol.trim_start_matches('_');
    let name =
        ["isoc99_", "isoc23_", "xpg_", "sysv_"].iter().find_map(|p| name.strip_prefix(p)).unwrap_or(name);
    let name = name.strip_suffix("_chk").unwrap_or(name);
    if name == "assert_fail" { "assert" } else { name }.to_owned()
}
