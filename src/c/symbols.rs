//! Reading a built program: what it loads, and what it needs of the sandbox.

use std::collections::BTreeSet;
use std::fs;
use std::ops::Range;
use std::path::Path;

use object::Endianness;
use object::elf::STT_GNU_IFUNC;
use object::read::elf::{ElfFile64, FileHeader};
use object::{Object, ObjectSection, ObjectSegment, ObjectSymbol, SymbolFlags, SymbolKind};

fn imported(executable: &[u8]) -> Option<BTreeSet<String>> {
    let object = object::File::parse(executable).ok()?;
    let symbols = object.symbols().chain(object.dynamic_symbols());
    let names = symbols
        .filter(ObjectSymbol::is_undefined)
        .filter_map(|symbol| symbol.name().ok());
    Some(names.map(String::from).collect())
}

/// All of an ELF file that a run can depend on, which leaves out the names in its source.
pub fn loaded_image(executable: &[u8]) -> Option<Vec<u8>> {
    /// Where the header says how far on the list of sections is.
    const PLACE_OF_SECTIONS: Range<usize> = 40..48;
    let file = ElfFile64::<Endianness>::parse(executable).ok()?;
    let range = |(start, size): (u64, u64)| start as usize..start.saturating_add(size) as usize;
    let mut masked = executable.to_vec();
    // That is a hash of the whole file.
    let build_id = file.section_by_name(".note.gnu.build-id");
    if let Some(place) = build_id.and_then(|it| it.file_range()) {
        masked
            .get_mut(range(place))
            .filter(|it| it.len() <= 64)?
            .fill(0);
    }
    masked[PLACE_OF_SECTIONS].fill(0);
    let loaded = file.segments().map(|it| range(it.file_range()).end).max()?;
    let headers =
        file.elf_header().e_phoff(file.endian()) as usize + size_of_val(file.elf_program_headers());
    masked.truncate(loaded.max(headers));
    Some(masked)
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
