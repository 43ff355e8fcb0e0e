//! Uses of the compiler that stop short of a program.

use std::fs;

use super::{Toolchain, Variant, inputs};
use crate::c::rules::{PARSER_DEFINES, unchecked};
use crate::error::{Error, Result};
use crate::model::{Build, NamedFile};
use crate::sandbox::scratch::Folder;

const EXPANDED: &str = ".expanded";

impl Toolchain {
    /// The errors and warnings of a student's own sources. What they lack shows only when linked.
    pub fn compile_alone(&self, files: &[NamedFile], variant: Variant) -> Result<(Build, Folder)> {
        if !files.iter().any(NamedFile::is_source) {
            let build = Build {
                succeeded: true,
                ..Build::default()
            };
            return Ok((build, self.scratch.folder()?));
        }
        let mut flags = self.flags_for(variant)?;
        flags.retain(|flag| !starts_with_any(flag, &["-l", "-L", "-Wl,"]));
        flags.push("-c".to_owned());
        self.compile(None, files, flags)
    }

    /// A student's sources after the preprocessor, one after another.
    pub fn preprocess(&self, own: &[NamedFile], provided: &[NamedFile]) -> Result<String> {
        // Only gcc marks the text that comes from a library's macro.
        let gcc = match self.compiler.is_clang() {
            true => self.other_compiler("gcc"),
            false => Some(self),
        };
        let gcc = gcc.ok_or_else(|| Error::grader("a [[rule]] needs gcc, which was not found"))?;
        let files: Vec<_> = own.iter().chain(provided).cloned().collect();
        let folder = self.scratch.folder_with(&files)?;
        let mut flags = self.rules.flags.clone();
        flags.retain(|flag| starts_with_any(flag, &["-D", "-U", "-I", "-std=", "-ansi"]));
        flags.extend(["-E", "-w", "-I.", "-o", EXPANDED].map(String::from));
        flags.extend(PARSER_DEFINES.map(String::from));
        flags.extend(inputs::header_folders(&files));
        let mut expanded = String::new();
        for source in own.iter().filter(|file| file.is_source()) {
            let args = [&flags[..], &[format!("./{}", source.name)]].concat();
            let build = gcc.invoke(&folder, &args)?;
            match fs::read(folder.join(EXPANDED)) {
                Ok(text) if build.succeeded => expanded += &String::from_utf8_lossy(&text),
                _ => return Err(unchecked(&format!("gcc -E says: {}", build.log.trim()))),
            }
        }
        Ok(expanded)
    }
}

fn starts_with_any(flag: &str, starts: &[&str]) -> bool {
    starts.iter().any(|start| flag.starts_with(start))
}
