//! Whether a build of labgrade starts on Gradescope's machine: Ubuntu 22.04, on x86-64.

use std::path::Path;

use object::{Architecture, BinaryFormat, Object, ObjectSection};

use crate::error::{Error, IoContext, Result};
use crate::text;

/// Ubuntu 22.04 has glibc 2.35.
const NEWEST_GLIBC: u32 = 35;
const STATIC_BUILD: &str = ".ci/package";

/// The build that the TA gave, or else this one, provided that it will start there.
pub fn grader(given: Option<&Path>) -> Result<Vec<u8>> {
    let path = given.map_or_else(
        || std::env::current_exe().reading("labgrade".as_ref()),
        |path| Ok(path.into()),
    )?;
    let bytes = text::read_bytes(&path, 1024)?;
    match obstacle(&bytes) {
        None => Ok(bytes),
        Some(obstacle) => Err(Error::input(format!(
            "{} would not start on Gradescope: {obstacle}.\nOn x86-64 Linux, make a static build in labgrade's \
             source folder, and give it with --binary:\n  {STATIC_BUILD}",
            path.display()
        ))),
    }
}

fn obstacle(bytes: &[u8]) -> Option<String> {
    let is_for_linux = |file: &object::File| {
        file.format() == BinaryFormat::Elf && file.architecture() == Architecture::X86_64
    };
    let Some(file) = object::File::parse(bytes).ok().filter(is_for_linux) else {
        return Some("it is not a program for x86-64 Linux".into());
    };
    let strings = |section| {
        let data = file
            .section_by_name(section)
            .and_then(|section| section.data().ok())
            .unwrap_or_default();
        data.split(|&byte| byte == 0)
            .filter_map(|string| str::from_utf8(string).ok())
    };
    // A static build has no loader.
    let loader = strings(".interp").find(|loader| !loader.is_empty())?;
    if loader != "/lib64/ld-linux-x86-64.so.2" {
        return Some(format!("it needs the loader {}", text::escape(loader)));
    }
    let minor = |version: &str| {
        version
            .strip_prefix("GLIBC_2.")?
            .split('.')
            .next()?
            .parse::<u32>()
            .ok()
    };
    let relocations = strings(".dynstr")
        .any(|version| version == "GLIBC_ABI_DT_RELR")
        .then_some(36);
    let needed = strings(".dynstr")
        .filter_map(minor)
        .chain(relocations)
        .max()?;
    (needed > NEWEST_GLIBC)
        .then(|| format!("it needs glibc 2.{needed}, and Gradescope has 2.{NEWEST_GLIBC}"))
}
