//! Which functions a student's own lines use, read from a compiler's assembly.

use std::collections::{BTreeMap, BTreeSet};

use cpp_demangle::{DemangleOptions, Symbol};
use itertools::Itertools;
use regex::regex;

use crate::model::{Location, NamedFile, normalise};

/// The compiler calls these by itself, to copy a struct or to clear an array.
const IMPLICIT: [&str; 4] = ["memset", "memcpy", "memmove", "memcmp"];

/// They give a source's own calls of those functions another name, and `alloca` a symbol.
pub const RENAMING_FLAGS: [&str; 5] = [
    "-Dmemset=__called_memset",
    "-Dmemcpy=__called_memcpy",
    "-Dmemmove=__called_memmove",
    "-Dmemcmp=__called_memcmp",
    "-D__builtin_alloca=__called_alloca",
];

/// The C library's headers send many calls to a variant: `scanf` becomes `__isoc99_scanf`.
const PREFIXES: [&str; 7] = [
    "__called_",
    "__isoc99_",
    "__isoc23_",
    "__xpg_",
    "__sysv_",
    "__posix_",
    "_IO_",
];
const ALIASES: [(&str, &str); 4] = [
    ("__assert_fail", "assert"),
    ("_setjmp", "setjmp"),
    ("__sigsetjmp", "sigsetjmp"),
    ("__errno_location", "errno"),
];

/// By its name in the source, the first place where `own` uses something that it does not define.
/// `units` has each unit's source and assembly. A source that `forges_lines` answers for its whole
/// unit, since its lines may claim to be a library's.
pub fn names_used<'a>(
    units: impl Iterator<Item = (&'a str, &'a str)>,
    own: &[NamedFile],
    forges_lines: bool,
) -> BTreeMap<String, Option<Location>> {
    let mut listing = AssemblySymbols::default();
    for (source, assembly) in units {
        let is_own_unit = NamedFile::find(own, source).is_some();
        listing.read(assembly, |place| match place {
            Some(at) if NamedFile::find(own, &at.file).is_some() => true,
            Some(_) => is_own_unit && forges_lines,
            None => is_own_unit,
        });
    }
    let mut names = BTreeMap::new();
    for (symbol, place) in listing.used {
        let is_implicit = IMPLICIT.contains(&symbol)
            && !(listing.is_cpp && own.iter().any(|file| file.mentions(symbol)));
        if !is_implicit && !listing.defined.contains(symbol) {
            let place = place.filter(|at| NamedFile::find(own, &at.file).is_some());
            for name in as_in_source(symbol) {
                names.entry(name).or_insert(place.clone());
            }
        }
    }
    names
}

#[derive(Default)]
struct AssemblySymbols<'a> {
    defined: BTreeSet<&'a str>,
    used: Vec<(&'a str, Option<Location>)>,
    /// The renaming flags would break its headers.
    is_cpp: bool,
}

impl<'a> AssemblySymbols<'a> {
    /// `is_own` tells the student's lines. Data has no line.
    fn read(&mut self, assembly: &'a str, is_own: impl Fn(Option<&Location>) -> bool) {
        let mut files = BTreeMap::new();
        let (mut place, mut label, mut is_debug) = (None, None, false);
        self.is_cpp |= assembly.contains("_Z") || assembly.contains("GNU C++");
        for line in assembly.lines() {
            let line = line.split('#').next().unwrap_or_default().trim();
            let (first, rest) = line.split_at(line.find(['\t', ' ']).unwrap_or(line.len()));
            let mut words = rest.split_whitespace();
            match first {
                ".file" => files.extend(words.next().zip(rest.rsplit('"').nth(1))),
                ".loc" => {
                    let file = words.next().and_then(|number| files.get(number));
                    place = file.zip(words.next()).map(|(file, line)| Location {
                        file: normalise(file).unwrap_or_else(|| file.to_string()),
                        line: line.parse().unwrap_or(0),
                    });
                }
                ".section" | ".text" | ".data" | ".bss" => is_debug = rest.contains("debug"),
                _ if first.ends_with(':') && !first.starts_with('.') => {
                    (place, label) = (None, first.strip_suffix(':'));
                }
                _ if is_debug || first.starts_with('.') && !is_address(first) => {}
                _ if is_own(place.as_ref()) => {
                    self.defined.extend(label.take());
                    let operands = regex!(r"[\s,$*:(]([A-Za-z_][\w.$]*)")
                        .captures_iter(rest)
                        .filter_map(|it| it.get(1));
                    self.used
                        .extend(operands.map(|it| (it.as_str(), place.clone())));
                }
                _ => {}
            }
        }
    }
}

fn is_address(directive: &str) -> bool {
    [".quad", ".xword", ".long", ".zero"].contains(&directive)
}

/// The names that a rubric may know a symbol by.
pub fn as_in_source(symbol: &str) -> Vec<String> {
    let symbol = match cfg!(target_vendor = "apple") {
        true => symbol.strip_prefix('_').unwrap_or(symbol),
        false => symbol,
    };
    if symbol.starts_with("_Z") {
        return free_function(symbol).into_iter().collect();
    }
    let alias = ALIASES.iter().find(|(known, _)| *known == symbol);
    let bare = PREFIXES.iter().find_map(|start| symbol.strip_prefix(start));
    let name = alias.map(|(_, name)| *name).or(bare).unwrap_or(symbol);
    let names = [name, name.trim_end_matches("64")];
    names.map(String::from).to_vec()
}

/// `sort` for `std::sort<int*>`. A member function has no name here: `cin.read` is not `read`.
fn free_function(symbol: &str) -> Option<String> {
    let options = DemangleOptions::new().no_params().no_return_type();
    let name = Symbol::new(symbol)
        .ok()?
        .demangle_with_options(&options)
        .ok()?;
    let mut depth = 0;
    let outside_templates = name.chars().filter(|&c| {
        depth += i32::from(c == '<') - i32::from(c == '>');
        depth == 0 && c != '>'
    });
    let name: String = outside_templates.collect();
    let namespaces = ["std", "__cxx11", "__1"];
    let parts = name.split("::").filter(|part| !namespaces.contains(part));
    let name = parts.exactly_one().ok()?.trim_start_matches("operator ");
    Some(name.trim_end_matches("[]").to_owned())
}
