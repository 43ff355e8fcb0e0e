//! Imports run one way: up the list of modules in `src/lib.rs`.

use std::fs;
use std::path::Path;

#[test]
fn a_module_imports_only_what_it_may() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let lib = fs::read_to_string(root.join("src/lib.rs")).unwrap();
    let layers: Vec<_> = lib
        .lines()
        .filter_map(|line| line.strip_prefix("mod ")?.strip_suffix(';'))
        .collect();
    let import = regex::Regex::new(r"crate::(\{[^}]*\}|\w+)").unwrap();
    let mut checked = 0;
    for file in ["src", "reference"]
        .into_iter()
        .flat_map(|folder| walkdir::WalkDir::new(root.join(folder)))
    {
        let path = file.unwrap().into_path();
        let relative = path
            .strip_prefix(root.join("src"))
            .or(path.strip_prefix(root))
            .unwrap()
            .with_extension("");
        let layer = relative.iter().next().unwrap_or_default().to_str().unwrap();
        let place = layers.iter().position(|&name| name == layer);
        let Some(place) = place.filter(|_| {
            path.extension().is_some_and(|extension| extension == "rs")
                && !path.ends_with("tests.rs")
        }) else {
            continue;
        };
        let source = fs::read_to_string(&path).unwrap();
        let source = source.split("#[cfg(test)]\nmod tests {").next().unwrap();
        for used in import
            .captures_iter(source)
            .flat_map(|found| found.get(1).unwrap().as_str().split(','))
        {
            let used = used
                .trim_matches(['{', '}', ' ', '\n'])
                .split("::")
                .next()
                .unwrap();
            let is_barred = match layer {
                "judge" => ["sandbox", "store", "toolchain", "exercise"].contains(&used),
                "report" => !["error", "text", "model", "table", "lms", "report"].contains(&used),
                _ => used == "reference" && !["reference", "cli"].contains(&layer),
            };
            assert!(
                !is_barred && !layers[place + 1..].contains(&used),
                "{} imports {used}",
                path.display()
            );
            checked += 1;
        }
    }
    assert!(checked > 100, "only {checked} imports were found");
}
