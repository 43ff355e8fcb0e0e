//! Imports run one way: up the list of modules in `src/lib.rs`, and never in a circle of files.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use regex::Regex;

/// The names that lead to a module or an item, from the crate's root.
type ItemPath = Vec<String>;

/// Modules that work from data alone, and so never start a process.
const PURE: [&str; 5] = ["c", "intake", "compare", "mark", "report"];

/// The only files below `games` that name it, so that it can be read, or removed, alone.
const GAME_SEAMS: [&str; 6] = [
    "model/exhibit",
    "rubric/keys",
    "rubric/lab",
    "rubric/validate",
    "examine/examiner",
    "report/case",
];

/// The files that make what a student reads.
const STUDENT_VIEWS: [&str; 3] = ["report/view", "report/case", "report/source"];

/// One file, without its comments and tests.
struct Module {
    code: String,
    /// What its `use` lines and its longer paths name.
    uses: BTreeSet<ItemPath>,
    /// What its `pub use` lines pass on.
    exports: BTreeSet<ItemPath>,
}

struct Crate(BTreeMap<ItemPath, Module>);

impl Crate {
    fn read() -> Self {
        let root = Path::new(env!("CARGO_MANIFEST_DIR"));
        let folders = ["src", "reference"].map(|folder| walkdir::WalkDir::new(root.join(folder)));
        let mut sources = BTreeMap::new();
        for file in folders.into_iter().flatten().map(Result::unwrap) {
            let name = file.path().strip_prefix(root).unwrap().to_str().unwrap();
            let Some(name) = name.trim_start_matches("src/").strip_suffix(".rs") else {
                continue;
            };
            let path = name.trim_end_matches("/mod").split('/').map(String::from);
            sources.insert(
                Vec::from_iter(path),
                fs::read_to_string(file.path()).unwrap(),
            );
        }
        sources.retain(|path, _| {
            !path
                .iter()
                .any(|name| ["tests", "fuzz", "lib", "main"].contains(&&**name))
        });
        let modules = sources
            .iter()
            .map(|(path, source)| (path.clone(), Module::read(path, source)));
        Self(modules.collect())
    }

    /// The file that defines what a path names, behind any `pub use`.
    fn home(&self, path: &[String]) -> Option<&ItemPath> {
        let (file, module) = (1..=path.len())
            .rev()
            .find_map(|end| self.0.get_key_value(&path[..end]))?;
        let Some(item) = path.get(file.len()).filter(|item| *item != "*") else {
            return Some(file);
        };
        for export in &module.exports {
            let (last, source) = export.split_last()?;
            if last == item && source != file {
                return self.home(export);
            }
            if last == "*"
                && self
                    .0
                    .get(source)
                    .is_some_and(|source| source.defines(item))
            {
                return self.home(source);
            }
        }
        Some(file)
    }

    /// By file, the other files that it uses.
    fn imports(&self) -> BTreeMap<&ItemPath, BTreeSet<&ItemPath>> {
        let mut imports = BTreeMap::new();
        for (file, module) in &self.0 {
            let homes = module.uses.iter().filter_map(|used| self.home(used));
            imports.insert(file, homes.filter(|home| *home != file).collect());
        }
        imports
    }
}

impl Module {
    fn read(own: &[String], source: &str) -> Self {
        let source = source.split("#[cfg(test)]\nmod tests {").next().unwrap();
        let code = Regex::new(r"(?m)^\s*//.*$")
            .unwrap()
            .replace_all(source, "");
        let use_line = Regex::new(r"(?m)^\s*(pub(?:\(\w+\))? )?use ([^;]+);").unwrap();
        let mut uses = BTreeSet::new();
        let mut exports = BTreeSet::new();
        for line in use_line.captures_iter(&code) {
            let paths = expand(&line[2])
                .into_iter()
                .map(|path| absolute(own, &path));
            match line.get(1) {
                Some(_) => exports.extend(paths),
                None => uses.extend(paths),
            }
        }
        let code = use_line.replace_all(&code, "").into_owned();
        let long_path = Regex::new(r"\b[a-z_]+(?:::\w+)+").unwrap();
        let paths = long_path.find_iter(&code);
        uses.extend(paths.map(|path| absolute(own, path.as_str())));
        Self {
            code,
            uses,
            exports,
        }
    }

    fn defines(&self, item: &str) -> bool {
        let mut kinds = ["struct", "enum", "fn", "const", "type", "trait"].iter();
        kinds.any(|kind| {
            let definition = format!("pub {kind} {item}");
            let mut rests = self.code.split(&definition).skip(1);
            rests.any(|rest| !rest.starts_with(|c: char| c.is_alphanumeric() || c == '_'))
        })
    }
}

/// `a::{b, c::{d, e}}` as three paths.
fn expand(tree: &str) -> Vec<String> {
    let Some((prefix, list)) = tree.split_once('{') else {
        return Vec::from_iter(tree.split_whitespace().next().map(String::from));
    };
    let mut depth = 0;
    let branches = list[..list.rfind('}').unwrap()].split(|c| {
        depth += i32::from(c == '{') - i32::from(c == '}');
        c == ',' && depth == 0
    });
    let paths = branches.flat_map(expand);
    paths
        .map(|path| format!("{}{path}", prefix.trim()))
        .collect()
}

/// A path from another crate comes out as an item of the module itself, which imports nothing.
fn absolute(own: &[String], path: &str) -> ItemPath {
    let mut absolute = own.to_vec();
    for name in path.split("::") {
        match name {
            "crate" => absolute.clear(),
            "super" => drop(absolute.pop()),
            "self" => {}
            _ => absolute.push(name.to_owned()),
        }
    }
    absolute
}

fn leads_to<T: Ord + Copy>(imports: &BTreeMap<T, BTreeSet<T>>, from: T, to: T) -> bool {
    let mut seen = BTreeSet::from([from]);
    let mut pending = vec![from];
    while let Some(file) = pending.pop() {
        pending.extend(imports[&file].iter().filter(|&&used| seen.insert(used)));
    }
    seen.contains(&to)
}

/// Each import that is part of a circle.
fn in_circles<T: Ord + Copy>(imports: &BTreeMap<T, BTreeSet<T>>) -> Vec<(T, T)> {
    let all = imports
        .iter()
        .flat_map(|(&file, used)| used.iter().map(move |&used| (file, used)));
    all.filter(|&(file, used)| leads_to(imports, used, file))
        .collect()
}

#[test]
fn a_module_imports_only_what_it_may() {
    let lib = include_str!("../src/lib.rs").lines();
    let layers =
        Vec::from_iter(lib.filter_map(|line| line.strip_prefix("mod ")?.strip_suffix(';')));
    let place = |name: &str| layers.iter().position(|&layer| layer == name).unwrap();
    let source = Crate::read();
    let imports = source.imports();
    let mut faults = Vec::new();
    for (file, used) in &imports {
        for used in used {
            let (layer, other) = (file[0].as_str(), used[0].as_str());
            let is_barred = match other {
                "sandbox" | "build" | "run" => PURE.contains(&layer),
                "reference" => !["reference", "catalogue"].contains(&layer),
                _ => false,
            };
            let is_seam = other == "games"
                && (layer == "reference" || GAME_SEAMS.contains(&&*file.join("/")));
            if is_barred || place(other) > place(layer) && !is_seam {
                faults.push(format!("{} imports {}", file.join("/"), used.join("/")));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert!(imports.values().flatten().count() > 500);
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let source = Crate::read();
    let lines = in_circles(&source.imports())
        .into_iter()
        .map(|(file, used)| format!("{} imports {}\n", file.join("/"), used.join("/")));
    let circles: String = lines.collect();
    assert!(circles.is_empty(), "\n{circles}");
}

#[test]
fn a_students_view_never_takes_the_staffs_clearance() {
    let source = Crate::read();
    let views = source.0.iter().filter(|(file, _)| {
        let file = file.join("/");
        STUDENT_VIEWS.iter().any(|view| file.starts_with(view))
    });
    let views: Vec<_> = views.collect();
    assert!(views.len() >= STUDENT_VIEWS.len());
    for (file, module) in views {
        let opens_all = ["Clearance::STAFF", "for_staff("].map(|key| module.code.contains(key));
        assert!(opens_all == [false; 2], "{file:?}");
    }
}

#[test]
fn a_circle_is_found_and_a_chain_is_not() {
    let imports = [(1, [2]), (2, [3]), (3, [2]), (4, [1])].map(|(file, used)| (file, used.into()));
    assert!(in_circles(&imports.into()) == [(2, 3), (3, 2)]);
}
