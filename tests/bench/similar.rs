//! How well and how quickly `labgrade similar` finds copies, on Ljubovic's homework set.
//!
//! `LJUBOVIC` has to name the folder with `src/` and `ground-truth-static-anon.txt`. Needs GNU
//! `time`. The classes that it makes are left in `target/tmp/similar`, for other tools to run on.

#[path = "../similar/disguise/mod.rs"]
mod disguise;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use disguise::{DISGUISES, Dice, Disguise};

/// Smaller files are the course's starter.
const FEWEST_BYTES: usize = 150;
const FEWEST_PAIRS: usize = 10;
const COPIES: usize = 20;
/// With the originals and their copies, these make a class of 140.
const BYSTANDERS: usize = 100;

/// By file name.
type Files = BTreeMap<String, Vec<u8>>;
type Pairs = BTreeSet<[String; 2]>;

struct Class {
    name: String,
    files: Files,
    copies: Pairs,
}

#[derive(Default)]
struct Totals {
    classes: usize,
    precision: f64,
    copies: usize,
    flagged: usize,
    flagged_copies: usize,
}

fn id(file: &str) -> &str {
    file.split('.').next().unwrap()
}

fn pair(a: &str, b: &str) -> [String; 2] {
    [a.min(b), a.max(b)].map(String::from)
}

fn files_in(folder: &Path) -> Files {
    let entries = fs::read_dir(folder)
        .into_iter()
        .flatten()
        .map(Result::unwrap);
    let files = entries.map(|it| {
        (
            it.file_name().into_string().unwrap(),
            fs::read(it.path()).unwrap(),
        )
    });
    files
        .filter(|(_, bytes)| bytes.len() >= FEWEST_BYTES)
        .collect()
}

/// One assignment, with identical files made one. Each line of `rings` is students who copied.
fn assignment(corpus: &Path, name: &str, rings: &str) -> Class {
    let mut first_with = HashMap::new();
    let mut stands_for = HashMap::new();
    let mut files = files_in(&corpus.join("src").join(name));
    files.retain(|file, bytes| {
        let first = first_with
            .entry(bytes.clone())
            .or_insert(id(file).to_owned());
        stands_for.insert(id(file).to_owned(), first.clone());
        first == id(file)
    });
    let mut copies = Pairs::new();
    for ring in rings.lines() {
        let ring: BTreeSet<_> = ring
            .trim()
            .split(',')
            .filter_map(|it| stands_for.get(it))
            .collect();
        for a in &ring {
            copies.extend(ring.iter().filter(|b| a < b).map(|b| pair(a, b)));
        }
    }
    Class {
        name: name.replace('/', "-"),
        files,
        copies,
    }
}

fn shuffled<T>(mut items: Vec<T>) -> Vec<T> {
    let mut dice = Dice(1);
    for at in 1..items.len() {
        items.swap(at, dice.below(at + 1));
    }
    items
}

/// Students who are not labelled, with a disguised copy of some.
fn planted(class: &Class, disguise: &Disguise, bystanders: usize) -> Class {
    let is_labelled = |file: &str| class.copies.iter().flatten().any(|it| it == id(file));
    let honest = class
        .files
        .clone()
        .into_iter()
        .filter(|(file, _)| !is_labelled(file));
    let mut files = shuffled(honest.collect());
    files.truncate(COPIES.saturating_add(bystanders));
    let mut dice = Dice(2);
    let mut copies = Pairs::new();
    let originals = files[..COPIES].to_vec();
    for (file, bytes) in originals {
        let copy = format!("copy-{file}");
        copies.insert(pair(id(&file), id(&copy)));
        files.push((
            copy,
            disguise
                .apply(&String::from_utf8_lossy(&bytes), &mut dice)
                .into(),
        ));
    }
    Class {
        name: class.name.clone(),
        files: files.into_iter().collect(),
        copies,
    }
}

fn write(name: &str, files: &Files) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR"))
        .join("similar")
        .join(name);
    let _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder).unwrap();
    for (file, bytes) in files {
        fs::write(folder.join(file), bytes).unwrap();
    }
    folder
}

struct Run {
    seconds: f64,
    megabytes: f64,
    table: String,
}

fn run(folder: &Path, flags: &[&str]) -> Run {
    let out = folder.with_extension("out");
    let mut command = Command::new("time");
    command.args(["-f", "%U %S %M", env!("CARGO_BIN_EXE_labgrade"), "similar"]);
    let output = command
        .arg(folder)
        .arg("--out")
        .arg(&out)
        .args(flags)
        .output()
        .unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{said}");
    let figures: Vec<f64> = said
        .split_whitespace()
        .map(|it| it.parse().unwrap())
        .collect();
    let table = fs::read_to_string(out.join("similarity.csv")).unwrap();
    fs::remove_dir_all(out).unwrap();
    Run {
        seconds: figures[0] + figures[1],
        megabytes: figures[2] / 1024.0,
        table,
    }
}

fn measure(title: &str, classes: impl Iterator<Item = Class>) {
    let mut totals = Totals::default();
    for class in classes {
        let folder = write(&format!("{title}/{}", class.name), &class.files);
        let labels = class.copies.iter().map(|pair| pair.join(",") + "\n");
        fs::write(folder.with_extension("labels"), labels.collect::<String>()).unwrap();
        let mut found = 0.0;
        for (row, rank) in run(&folder, &["--pages", "0"])
            .table
            .lines()
            .skip(1)
            .zip(1..)
        {
            let cells: Vec<_> = row.split(',').collect();
            let is_copy = class.copies.contains(&pair(cells[0], cells[1]));
            if is_copy {
                found += 1.0;
                totals.precision += found / f64::from(rank) / class.copies.len() as f64;
            }
            totals.flagged += usize::from(cells[3] == "true");
            totals.flagged_copies += usize::from(cells[3] == "true" && is_copy);
        }
        totals.classes += 1;
        totals.copies += class.copies.len();
    }
    let Totals {
        classes,
        precision,
        copies,
        flagged,
        flagged_copies,
    } = totals;
    println!(
        "{title:18} {classes:2} classes  mean average precision {:.3}  \
         flagged {flagged}, with {flagged_copies} of the {copies} known copies",
        precision / classes as f64
    );
}

fn scale(corpus: &Path, names: &[&str]) {
    let mut all = Vec::new();
    for name in names {
        let prefix = name.replace('/', "-");
        let files = files_in(&corpus.join("src").join(name)).into_iter();
        all.extend(files.map(|(file, bytes)| (format!("{prefix}-{file}"), bytes)));
    }
    let mut all = shuffled(all);
    all.truncate(15_000);
    let small = run(&write("1500", &all[..1500].iter().cloned().collect()), &[]);
    let varied = run(&write("15000", &all.iter().cloned().collect()), &[]);
    let longest = all[..20]
        .iter()
        .map(|(_, bytes)| bytes.clone())
        .max_by_key(Vec::len)
        .unwrap();
    for (number, (_, bytes)) in all[..6000].iter_mut().enumerate() {
        // Half are identical, and half differ in a comment.
        let comment = if number % 2 == 0 {
            format!("// {number}\n")
        } else {
            String::new()
        };
        *bytes = [comment.as_bytes(), &longest].concat();
    }
    let alike = run(&write("15000-alike", &all.into_iter().collect()), &[]);
    for (title, run) in [
        ("1,500 files", &small),
        ("15,000", &varied),
        ("6,000 of them alike", &alike),
    ] {
        let Run {
            seconds, megabytes, ..
        } = run;
        let times = seconds / small.seconds;
        println!(
            "{title:20} {seconds:5.2} s of CPU, {times:4.1} times the first, {megabytes:.0} MB"
        );
    }
}

fn main() {
    let Some(corpus) = std::env::var_os("LJUBOVIC").map(PathBuf::from) else {
        return println!("Set LJUBOVIC to the folder of the homework set; see docs/similar.md.");
    };
    let truth = fs::read_to_string(corpus.join("ground-truth-static-anon.txt")).unwrap();
    let sections = truth
        .split("- ")
        .filter_map(|section| section.split_once('\n'));
    let sections: Vec<_> = sections.map(|(name, rings)| (name.trim(), rings)).collect();
    let course = |course: &'static str, fewest_pairs: usize| {
        let own = sections
            .iter()
            .filter(move |(name, _)| name.starts_with(course));
        let classes = own.map(|(name, rings)| assignment(&corpus, name, rings));
        classes.filter(move |class| class.copies.len() >= fewest_pairs)
    };
    measure("A2016", course("A2016", FEWEST_PAIRS));
    measure("B2016", course("B2016", 1));
    for disguise in &DISGUISES {
        let classes = course("A2016", FEWEST_PAIRS);
        measure(
            disguise.name,
            classes.map(|class| planted(&class, disguise, BYSTANDERS)),
        );
    }
    let all = DISGUISES.last().unwrap();
    let classes = course("A2016", FEWEST_PAIRS);
    measure(
        "all-in-whole-class",
        classes.map(|class| planted(&class, all, usize::MAX)),
    );
    let names = sections
        .iter()
        .map(|(name, _)| *name)
        .filter(|name| name.contains("2016"));
    scale(&corpus, &Vec::from_iter(names));
}
