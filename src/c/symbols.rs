//! What a built program needs of the sandbox, going by the functions that it imports.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use object::elf::STT_GNU_IFUNC;
use object::{Object, ObjectSymbol, SymbolFlags, SymbolKind};

fn imported(executable: &[u8]) -> Option<BTreeSet<String>> {
    let object = object::File::parse(executable).ok()?;
    let symbols = object.symbols().chain(object.dynamic_symbols());
    let names = symbols
        .filter(ObjectSymbol::is_undefined)
        .filter_map(|symbol| symbol.name().ok());
    Some(names.map(String::from).collect())
}

/// Whether it has code that the loader calls even before the shim.
pub fn has_resolvers(executable: &[u8]) -> bool {
    let object = object::File::parse(executable);
    let is_dynamic = object
        .iter()
        .any(|it| it.dynamic_symbols().next().is_some());
    let mut symbols = object
        .iter()
        .flat_map(|it| it.symbols())
        .filter(|it| !it.is_undefined());
    is_dynamic && symbols.any(|it| matches!(it.flags(), SymbolFlags::Elf { st_info, .. } if st_info.st_type() == STT_GNU_IFUNC))
}

/// The functions that a shared library offers, by their names in a source.
pub fn exported_functions(library: &[u8]) -> BTreeSet<String> {
    let object = object::File::parse(library);
    let symbols = object.iter().flat_map(|it| it.dynamic_symbols());
    let functions = symbols.filter(|it| !it.is_undefined() && it.kind() == SymbolKind::Text);
    let names = functions
        .filter_map(|it| it.name().ok())
        .flat_map(super::assembly::as_in_source);
    // The others are called by the compiler, or by a macro of the library's.
    names
        .filter(|name| !name.starts_with("__") && name != "errno")
        .collect()
}

/// What a program needs that is not given to all, by the functions that it takes from libraries.
#[derive(Debug, Clone, Copy, Default)]
pub struct Requirements {
    /// It hands the kernel a time of day to wait for.
    pub real_clock: bool,
    pub shared_objects: bool,
    pub starts_programs: bool,
}

impl Requirements {
    pub fn of(executable: &Path) -> Self {
        let bytes = fs::read(executable).unwrap_or_default();
        let names = imported(&bytes).unwrap_or_default();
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
