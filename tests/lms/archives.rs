//! Archives of every kind, damaged and oversized ones included.

use std::io::Write;
use std::process::Command;

use flate2::{Compression, write::GzEncoder};
use tar::EntryType;

use crate::common::{Desk, Finished};
use crate::{RIGHT, desk, zip_of};

fn list(desk: &Desk, submissions: &str) -> Finished {
    desk.run(&["grade", "lab", submissions, "--dry-run"])
}

/// What the listing says of one student.
fn line<'a>(listing: &'a Finished, id: &str) -> &'a str {
    let start = format!("  {id}  {id}  ");
    let line = listing
        .stdout
        .lines()
        .find_map(|line| line.strip_prefix(&start));
    line.unwrap_or_else(|| panic!("no {id} in\n{}{}", listing.stdout, listing.stderr))
}

/// Written without the crate's checks on names.
fn header(name: &str, kind: EntryType, size: usize, link: &str) -> Vec<u8> {
    let mut header = tar::Header::new_gnu();
    header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
    header.as_old_mut().linkname[..link.len()].copy_from_slice(link.as_bytes());
    header.set_entry_type(kind);
    header.set_size(size as u64);
    header.set_cksum();
    header.as_bytes().to_vec()
}

fn tar_file(name: &str, contents: impl AsRef<[u8]>) -> Vec<u8> {
    let mut entry = [
        &header(name, EntryType::Regular, contents.as_ref().len(), ""),
        contents.as_ref(),
    ]
    .concat();
    entry.resize(entry.len().next_multiple_of(512), 0);
    entry
}

fn tar_of(entries: &[Vec<u8>]) -> Vec<u8> {
    [entries.concat(), vec![0; 1024]].concat()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// Changes every place in an archive that holds `from`.
fn patched(mut bytes: Vec<u8>, from: &[u8], to: &[u8]) -> Vec<u8> {
    for at in 0..=bytes.len() - from.len() {
        if bytes[at..].starts_with(from) {
            bytes[at..at + to.len()].copy_from_slice(to);
        }
    }
    bytes
}

/// Changes a field of the first entry in a zip's index.
fn with_field(mut zip: Vec<u8>, offset: usize, value: &[u8]) -> Vec<u8> {
    let at = zip
        .windows(4)
        .position(|bytes| bytes == b"PK\x01\x02")
        .unwrap()
        + offset;
    zip[at..at + value.len()].copy_from_slice(value);
    zip
}

#[test]
fn work_is_found_in_any_nest_of_archives_and_graded_like_a_clean_file() {
    let desk = desk("");
    let utf16: Vec<_> = format!("\u{feff}{RIGHT}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let inner = gzip(&tar_of(&[tar_file(
        "./lab/twice.c",
        RIGHT.replace('\n', "\r\n"),
    )]));
    let class = zip_of(&[
        (
            "ann.zip",
            zip_of(&[
                ("work\\inner.tgz", &inner[..]),
                ("__MACOSX/work/._twice.c", b"\0\x05"),
            ]),
        ),
        ("bo/twice.c.gz", gzip(RIGHT.as_bytes())),
        ("cy.rar", zip_of(&[("twice.c", utf16)])),
        ("Jos# M#ller/twice.c", RIGHT.into()),
    ]);
    let class = patched(class, b"Jos# M#", b"Jos\x82 M\x81");
    desk.write("download.tar", tar_of(&[tar_file("week 2/all.zip", class)]));
    let marks = desk.grade("lab", "download.tar", &[]);
    for id in ["ann", "bo", "cy", "José Müller"] {
        assert_eq!(marks.score(id), 5.0);
        assert_eq!(
            marks.student(id)["source_digest"],
            marks.student("ann")["source_digest"]
        );
    }
    assert!(desk.report("cy").contains("UTF-16"));
}

#[test]
fn a_bad_archive_costs_only_its_owner() {
    let desk = desk("");
    let (zip, tar) = (
        zip_of(&[("twice.c", RIGHT)]),
        tar_of(&[tar_file("twice.c", RIGHT)]),
    );
    let nested = (0..5).fold(zip.clone(), |inner, _| zip_of(&[("more.zip", inner)]));
    let crowd = gzip(&header("d/", EntryType::Directory, 0, "").repeat(1000)).repeat(51);
    let long_name = [
        header("", EntryType::GNULongName, 1 << 30, ""),
        vec![b'a'; 2 << 20],
    ]
    .concat();
    let cases = [
        ("cut.zip", zip[..zip.len() - 30].to_vec(), "damaged"),
        ("empty.zip", Vec::new(), "damaged"),
        ("short.tar", tar[..1024].to_vec(), "damaged"),
        ("torn.tar.gz", gzip(&tar)[..100].to_vec(), "damaged"),
        (
            "flipped.zip",
            with_field(zip.clone(), 16, b"crc!"),
            "cannot be read",
        ),
        ("locked.zip", with_field(zip.clone(), 8, &[1]), "password"),
        (
            "lying.zip",
            with_field(zip.clone(), 24, &[5, 0, 0, 0]),
            "twice.c: it",
        ),
        ("other.7z", b"7z\xbc\xaf\x27\x1c".to_vec(), "7z format"),
        (
            "huge.zip",
            with_field(zip.clone(), 24, &[0, 0, 0, 0x70]),
            "limit of 4 MB",
        ),
        (
            "bomb.tgz",
            gzip(&header("zeros", EntryType::Regular, 1 << 40, "")),
            "limit of 256 MB",
        ),
        ("crowd.tgz", crowd, "limit of 50000 entries"),
        ("deep.zip", nested, "limit of 5"),
        ("name.tgz", gzip(&long_name), "damaged"),
    ];
    for (name, bytes, _) in &cases {
        desk.write(&format!("class/{name}"), bytes);
    }
    let listing = list(desk.write("class/fine.zip", &zip), "class").exits(0);
    desk.run(&["grade", "lab", "class", "--out", "out"])
        .exits(1);
    let marks = desk.marks("out");
    assert_eq!(marks.score("fine"), 5.0);
    for (name, _, reason) in cases {
        let id = name.split('.').next().unwrap();
        assert!(
            line(&listing, id).contains(reason),
            "{}",
            line(&listing, id)
        );
        assert!(marks.student(id)["score"].is_null() && marks.status(id) == "not-graded");
    }
}

#[test]
fn a_download_that_cannot_be_used_is_an_input_error() {
    let desk = desk("");
    let zip = zip_of(&[("ann/twice.c", RIGHT)]);
    desk.write("cut.zip", &zip[..zip.len() / 2])
        .write("notes.txt", "hello")
        .write("empty/.DS_Store", "");
    desk.write(
        "bomb.tar",
        header("ann/zeros", EntryType::Regular, 1 << 40, ""),
    )
    .write("own/twice.c", RIGHT);
    for (path, message) in [
        ("cut.zip", "cut short"),
        ("notes.txt", "neither a folder nor"),
        ("empty", "holds no submissions"),
        ("own", "labgrade check"),
        ("bomb.tar", "limit of 8192 MB"),
        ("nowhere", "cannot read nowhere"),
    ] {
        list(&desk, path).exits(2).says(message);
    }
}

#[test]
fn paths_and_links_never_lead_out_of_a_submission() {
    let desk = desk("");
    let answer = desk
        .write("answer.c", RIGHT)
        .path("answer.c")
        .display()
        .to_string();
    let escaped = desk.path("escaped.c").display().to_string();
    desk.write(
        "class/climber.zip",
        zip_of(&[
            ("../../escaped.c", RIGHT),
            (&escaped, RIGHT),
            ("twice.c", RIGHT),
        ]),
    );
    desk.write(
        "class/thief.zip",
        zip_of(&[("../climber.zip/twice.c", RIGHT)]),
    );
    desk.write(
        "class/soft.tar",
        tar_of(&[header("twice.c", EntryType::Symlink, 0, &answer)]),
    );
    desk.write(
        "class/hard.tar",
        tar_of(&[header("twice.c", EntryType::Link, 0, &answer)]),
    );
    desk.write("class/linked/notes", "")
        .write("class/piped/notes", "");
    std::os::unix::fs::symlink(&answer, desk.path("class/linked/twice.c")).unwrap();
    Finished::of(Command::new("mkfifo").arg(desk.path("class/piped/twice.c"))).exits(0);

    let listing = list(&desk, "class")
        .exits(0)
        .says("ignored climber.zip/../../escaped.c");
    assert_eq!(line(&listing, "climber"), "climber.zip/twice.c");
    assert!(line(&listing, "thief").contains("leads out of its folder"));
    for id in ["soft", "hard", "linked", "piped"] {
        assert!(line(&listing, id).contains("never followed"), "{id}");
    }
    assert!(!desk.path("escaped.c").exists());
}

#[test]
fn a_program_in_several_folders_builds_whatever_its_files_are_called() {
    let desk = desk("");
    desk.edit("lab/rubric.toml", "twice.c", "*.c");
    let main = RIGHT
        .replace("2 * n", "twice(n)")
        .replace("int main", "#include \"../include/-o.h\"\nint main");
    desk.write("class/ann/src/@main.c", main)
        .write("class/ann/include/-o.h", "int twice(int);\n");
    desk.write(
        "class/ann/lib/-o.c",
        "#include \"-o.h\"\nint twice(int n) { return 2 * n; }\n",
    );
    desk.write("class/bo/main.c", RIGHT);
    // The output folder lies among the submissions, and is nobody's on a regrade.
    for _ in 0..2 {
        desk.run(&["grade", "lab", "class", "--out", "class/out"])
            .exits(0);
    }
    let marks = desk.marks("class/out");
    assert_eq!((marks.students().len(), marks.score("ann")), (2, 5.0));
}

#[test]
fn unusual_but_sound_archives_are_read() {
    let desk = desk("");
    let mut old = tar::Header::new_old();
    old.set_path("twice.c").unwrap();
    old.set_size(RIGHT.len() as u64);
    old.set_cksum();
    let v7 = [old.as_bytes(), &tar_file("twice.c", RIGHT)[512..]].concat();
    let padded = [gzip(&tar_of(&[tar_file("twice.c", RIGHT)])), vec![0; 700]].concat();
    let folders = zip_of(&[("one/", ""), ("two/", ""), ("one/twice.c", RIGHT)]);
    desk.write("class/v7.tgz", gzip(&tar_of(&[v7])))
        .write("class/padded.tgz", padded)
        .write("class/folders.zip", patched(folders, b"two/", b"one/"));
    let marks = desk.grade("lab", "class", &[]);
    assert_eq!(
        ["v7", "padded", "folders"].map(|id| marks.score(id)),
        [5.0; 3]
    );
}
