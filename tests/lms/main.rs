//! From an LMS's download to its gradebook, through the command line.

#[path = "../common/mod.rs"]
mod common;

mod archives;
mod gradebooks;
mod gradescope;
mod teams;
mod times;

use std::io::{Cursor, Read, Write};

use common::{Desk, Finished};

const RIGHT: &str = "#include <stdio.h>\nint main(void) { int n; if (scanf(\"%d\", &n)) \
    printf(\"%d\\n\", 2 * n); }\n";
/// It passes only the first case.
const HALF: &str = "#include <stdio.h>\nint main(void) { puts(\"2\"); }\n";

/// A desk with the lab `lab/`, out of 5, whose program `twice.c` doubles a number.
fn desk(more_rubric: &str) -> Desk {
    let desk = Desk::new();
    let rubric = "name = \"twice\"\ntitle = \"Lab 2\"\nfile = \"twice.c\"\npoints = 5\n[cases]\ndir = \"cases\"\n";
    desk.write("lab/rubric.toml", format!("{rubric}{more_rubric}"));
    desk.write("lab/cases/a.in", "1\n")
        .write("lab/cases/a.out", "2\n");
    desk.write("lab/cases/b.in", "35\n")
        .write("lab/cases/b.out", "70\n");
    desk
}

fn export(desk: &Desk, lms: &str, more: &[&str]) -> Finished {
    desk.run(&[&["export", "out", "--to", lms, "--out", "marks.csv"], more].concat())
}

fn zip_of(files: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, contents) in files {
        zip.start_file(name.as_ref(), zip::write::SimpleFileOptions::default())
            .unwrap();
        zip.write_all(contents.as_ref()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn unzipped(desk: &Desk, path: &str) -> Vec<(String, String)> {
    let mut zip = zip::ZipArchive::new(std::fs::File::open(desk.path(path)).unwrap()).unwrap();
    let count = zip.len();
    let entry = |index| {
        let (mut file, mut bytes) = (zip.by_index(index).unwrap(), Vec::new());
        file.read_to_end(&mut bytes).unwrap();
        (
            file.name().unwrap().into_owned(),
            String::from_utf8_lossy(&bytes).into_owned(),
        )
    };

    (0..count).map(entry).collect()
}
