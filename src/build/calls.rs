//! From the log of a command's calls of the compiler to the plan that they amount to.
//!
//! A student's Makefile can write anything in that log, so no path in it leaves the folder.

use std::path::Path;

use itertools::Itertools;
use object::read::archive::ArchiveFile;

use super::plan::{BuildPlan, Invocation, Unit, joined};
use crate::model::{FileKind, NamedFile, base_name, normalise};

const NAMES_A_PATH: [&str; 7] = [
    "-I",
    "-L",
    "-include",
    "-imacros",
    "-isystem",
    "-iquote",
    "-idirafter",
];

/// With one of these a call makes nothing that is linked.
const MAKES_NO_OBJECT: [&str; 5] = ["-E", "-S", "-M", "-MM", "-fsyntax-only"];

struct CompilerCall {
    invocation: Invocation,
    inputs: Vec<String>,
    /// With `-c` and no `-o` there is one for each input.
    outputs: Vec<String>,
    makes_program: bool,
}

/// What a command did, and the files that were there when it ended.
pub struct Calls<'a> {
    calls: Vec<CompilerCall>,
    files: &'a [NamedFile],
}

impl<'a> Calls<'a> {
    /// Each call is logged as its compiler, its folder, its count of words and those words.
    pub fn read(log: &[u8], root: &Path, files: &'a [NamedFile]) -> Self {
        let log = String::from_utf8_lossy(log);
        let mut words = log.split('\0');
        let mut calls = Vec::new();
        while let Some((compiler, folder, count)) = words.next_tuple() {
            let args = words.by_ref().take(count.parse().unwrap_or(0));
            let args = args.map(str::to_owned).collect_vec();
            calls.extend(CompilerCall::new(
                compiler,
                &root.to_string_lossy(),
                folder,
                &args,
            ));
        }
        Self { calls, files }
    }

    /// The plan of the call that linked `program`, or else of the last that linked anything.
    pub fn plan_of(&self, program: &str) -> Option<BuildPlan> {
        let links = self.calls.iter().enumerate();
        let links = links.filter(|(_, call)| call.makes_program);
        let (place, link) = links.max_by_key(|(_, call)| call.outputs == [program])?;
        let mut plan = BuildPlan {
            link: link.invocation.clone(),
            ..BuildPlan::default()
        };
        self.add_inputs(place, &mut plan);
        plan.units = plan
            .units
            .into_iter()
            .unique_by(|it| it.source.clone())
            .collect();
        Some(plan)
    }

    /// The units that a failed command got to.
    pub fn partial_plan(&self) -> BuildPlan {
        let units = self.calls.iter().flat_map(|call| {
            let sources = call.inputs.iter().filter(|it| FileKind::of(it).is_source());
            sources.map(|source| call.unit(source))
        });
        BuildPlan {
            units: units.collect(),
            ..BuildPlan::default()
        }
    }

    fn add_inputs(&self, place: usize, plan: &mut BuildPlan) {
        let call = &self.calls[place];
        for input in &call.inputs {
            if FileKind::of(input).is_source() {
                plan.units.push(call.unit(input));
            } else if !self.add_made(input, place, plan) {
                plan.link.flags.insert(0, format!("./{input}"));
            }
        }
        for flag in &call.invocation.flags {
            let Some(library) = self.own_library(flag, call) else {
                continue;
            };
            plan.link.flags.retain(|other| other != flag);
            if !self.add_made(&library, place, plan) {
                plan.link.flags.insert(0, format!("./{library}"));
            }
        }
    }

    /// Adds the units behind a file that a call before `place` made, if one did.
    fn add_made(&self, file: &str, place: usize, plan: &mut BuildPlan) -> bool {
        let bytes = NamedFile::find(self.files, file).unwrap_or_default();
        if let Ok(archive) = ArchiveFile::parse(bytes) {
            let members = archive.members().flatten();
            let names = members.map(|it| String::from_utf8_lossy(it.name()).into_owned());
            let names = names.collect_vec();
            return names.iter().all(|name| self.maker(name, place).is_some())
                && names.iter().all(|name| self.add_made(name, place, plan));
        }
        let Some((maker, output)) = self.maker(file, place) else {
            return false;
        };
        let call = &self.calls[maker];
        match &call.outputs[..] {
            [_] => self.add_inputs(maker, plan),
            _ => plan.units.push(call.unit(&call.inputs[output])),
        }
        true
    }

    /// The last call before `place` that made this file, and which of its outputs it is. An object
    /// may have been moved since, and an archive keeps only its bare name.
    fn maker(&self, file: &str, place: usize) -> Option<(usize, usize)> {
        let outputs = self.calls[..place]
            .iter()
            .enumerate()
            .flat_map(|(at, call)| {
                let outputs = call.outputs.iter().enumerate();
                outputs.map(move |(output, name)| (name, (at, output)))
            });
        let namesakes = outputs.filter(|(name, _)| base_name(name) == base_name(file));
        Some(namesakes.max_by_key(|(name, _)| *name == file)?.1)
    }

    /// The file in the program's folder that a flag such as `-lwork` stands for.
    fn own_library(&self, flag: &str, call: &CompilerCall) -> Option<String> {
        let name = flag.strip_prefix("-l")?;
        let flags = call.invocation.flags.iter();
        let folders = flags.filter_map(|flag| flag.strip_prefix("-L"));
        folders
            .cartesian_product(["so", "a"])
            .filter_map(|(folder, ending)| normalise(&format!("{folder}/lib{name}.{ending}")))
            .find(|path| NamedFile::find(self.files, path).is_some())
    }
}

impl CompilerCall {
    fn new(compiler: &str, root: &str, folder: &str, args: &[String]) -> Option<Self> {
        let from_root = |path: &str| {
            let whole = Path::new(folder).join(path);
            normalise(whole.strip_prefix(root).ok()?.to_str()?)
        };
        let has = |flag: &str| args.iter().any(|arg| arg == flag);
        let (mut flags, mut inputs, mut outputs) = (Vec::new(), Vec::new(), Vec::new());
        for word in joined(args) {
            let mut starts = NAMES_A_PATH.iter();
            let path =
                starts.find_map(|start| Some((start, from_root(word.strip_prefix(start)?)?)));
            if let Some((start, path)) = path {
                flags.push(format!("{start}./{path}"));
            } else if let Some(output) = word.strip_prefix("-o") {
                outputs = vec![from_root(output)?];
            } else if let Some(input) = from_root(&word).filter(|_| !word.starts_with('-')) {
                // A rule may hand the compiler all of its prerequisites.
                inputs.extend((FileKind::of(&input) != FileKind::Header).then_some(input));
            } else if !["-c", "-r", "-shared"].contains(&&*word)
                && !word.starts_with("-M")
                && !word.starts_with("-x")
            {
                flags.push(word);
            }
        }
        if outputs.is_empty() {
            let made = |input: &String| match has("-c") {
                true => from_root(Path::new(base_name(input)).with_extension("o").to_str()?),
                false => from_root("a.out"),
            };
            outputs = inputs.iter().filter_map(made).dedup().collect();
        }
        (!inputs.is_empty() && !MAKES_NO_OBJECT.into_iter().any(has)).then(|| Self {
            invocation: Invocation {
                compiler: compiler.into(),
                flags,
            },
            inputs,
            outputs,
            makes_program: !["-c", "-r", "-shared"].into_iter().any(has),
        })
    }

    fn unit(&self, source: &str) -> Unit {
        Unit {
            source: source.to_owned(),
            compile: self.invocation.clone(),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::fuzz::seeded;

    fn plan(calls: &[(&str, &str)]) -> Option<BuildPlan> {
        let logged = calls.iter().map(|(folder, line)| {
            let words = line.split(' ').collect_vec();
            format!("gcc\0/w/{folder}\0{}\0{}\0", words.len(), words.join("\0"))
        });
        Calls::read(logged.collect::<String>().as_bytes(), Path::new("/w"), &[]).plan_of("prog")
    }

    #[test]
    fn a_plan_has_the_units_of_the_program_and_no_others() {
        let plan = plan(&[
            ("src", "-c -I ../include -D N=3 -MMD -MF a.d a.c b.c"),
            ("", "-c test.c"),
            ("", "-o prog src/a.o /w/main.c given.o -lm"),
            ("", "-o test test.o src/b.o"),
        ]);
        let plan = plan.unwrap();
        let sources = plan.units.iter().map(|unit| &unit.source).collect_vec();
        assert_eq!(sources, ["src/a.c", "main.c"]);
        assert_eq!(plan.units[0].compile.flags, ["-I./include", "-DN=3"]);
        assert_eq!(plan.link.flags, ["./given.o", "-lm"]);
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn no_log_names_a_source_outside_the_folder(
            lines in prop::collection::vec(r"((-c|-o|-shared|prog|a\.o|(\.\./|/|b/)?a\.c) ){1,5}", 1..5),
        ) {
            let calls = lines.iter().map(|line| ("b", line.trim())).collect_vec();
            for unit in plan(&calls).iter().flat_map(|plan| &plan.units) {
                prop_assert_eq!(normalise(&unit.source), Some(unit.source.clone()));
            }
        }
    }
}
