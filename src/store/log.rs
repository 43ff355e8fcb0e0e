//! The marking log: all that markers did in the review page, a line of JSON for each change.
//!
//! Each run of the page adds to a file of its own. So no two writers share a file, even on a
//! network drive, and joining copies of a folder only ever adds a file.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::layout::MARKING;
use crate::error::{Error, IoContext, Result, bail};
use crate::files::write_file;
use crate::model::{Decision, Digest, Entry, TypedIn};
use crate::text::{self, is_clutter};

const FORMAT: u32 = 2;
const ENDING: &str = "jsonl";
const MOST_MB: u64 = 64;

/// The first line of a file.
#[derive(Serialize, Deserialize)]
struct LogHeader {
    format: u32,
    lab: String,
}

/// Sorted by name.
pub fn log_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let marking = folder.join(MARKING);
    let entries = match fs::read_dir(&marking) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            return Ok(Vec::new());
        }
        entries => entries.reading(&marking)?,
    };
    let mut files = Vec::new();
    for entry in entries {
        let entry = entry.reading(&marking)?;
        let is_log = entry.path().extension().is_some_and(|it| it == ENDING);
        if is_log && !is_clutter(&entry.file_name().to_string_lossy()) {
            files.push(entry.path());
        }
    }
    files.sort();
    Ok(files)
}

pub fn read_log(folder: &Path, lab: &str) -> Result<Vec<Entry>> {
    let mut changes = Vec::new();
    for path in log_files(folder)? {
        let bytes = text::read_bytes(&path, MOST_MB)?;
        changes.extend(parse(&path, &String::from_utf8_lossy(&bytes), lab)?);
    }
    Ok(changes)
}

/// Writes those of `entries` that the folder's log lacks to a new file of it. Gives their number.
pub fn add_to_log(folder: &Path, lab: &str, entries: Vec<Entry>) -> Result<usize> {
    let mut logged: HashSet<_> = read_log(folder, lab)?.into_iter().map(|it| it.id).collect();
    let new = entries
        .into_iter()
        .filter(|it| logged.insert(it.id.clone()))
        .collect_vec();
    if !new.is_empty() {
        let name = format!("joined-{}", Digest::of(&new).short());
        LogWriter::new(folder, lab, &name).append(&new)?;
    }
    Ok(new.len())
}

/// Adds what a command has to remember, as a file of its own.
pub fn log_command(
    folder: &Path,
    lab: &str,
    by: &str,
    says: Decision,
    replaces: Vec<String>,
) -> Result<()> {
    // The last word stands, so it must not seem older than one from a machine with another clock.
    let earlier = read_log(folder, lab)?
        .into_iter()
        .filter(|it| it.typed_in == TypedIn::Command);
    let tick = jiff::SignedDuration::from_micros(1);
    let at = earlier
        .filter_map(|it| it.at.checked_add(tick).ok())
        .fold(jiff::Timestamp::now(), Ord::max);
    let id = Digest::of(&(at, &says)).to_string()[..16].to_owned();
    let name = format!(
        "{}-{}-{}",
        at.strftime("%Y-%m-%d"),
        by.replace(' ', "-"),
        &id[..8]
    );
    let entry = Entry {
        typed_in: TypedIn::Command,
        replaces,
        ..Entry::new(id, at, by, says)
    };
    crate::privacy::make_as_for(folder);
    LogWriter::new(folder, lab, &name).append(&[entry])
}

fn parse(path: &Path, text: &str, lab: &str) -> Result<Vec<Entry>> {
    let text = text.trim_start_matches('\u{feff}');
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let (mut changes, mut format) = (Vec::new(), FORMAT);
    for (line, number) in text.split_inclusive('\n').zip(1..) {
        let read = match number {
            1 => serde_json::from_str(line).map(|header: LogHeader| {
                format = header.format;
                ensure_ours(path, &header, lab)
            }),
            _ if line.trim().is_empty() => continue,
            _ => read_entry(line, format).map(|change| {
                let place = match change.typed_in {
                    TypedIn::Copy => change.place.clone(),
                    _ => format!("{MARKING}/{name}:{number}"),
                };
                changes.push(Entry { place, ..change });
                Ok(())
            }),
        };
        match read {
            Ok(checked) => checked?,
            // It is being written, or its writer died. Either way nobody was told that it is saved.
            Err(_) if !line.ends_with('\n') => {}
            Err(error) => {
                let problem = format!("this line of the marking log is damaged: {error}");
                let fix = "restore the file from a copy, or remove the line and mark that again";
                return Err(Error::at_line(path, text, number, &problem, fix));
            }
        }
    }
    Ok(changes)
}

fn read_entry(line: &str, format: u32) -> serde_json::Result<Entry> {
    let mut entry = serde_json::from_str(line)?;
    if format == 1 {
        super::migrate::entry(&mut entry);
    }
    serde_json::from_value(entry)
}

fn ensure_ours(path: &Path, header: &LogHeader, lab: &str) -> Result<()> {
    let shown = path.display();
    if header.format > FORMAT {
        bail!("{shown} needs a later labgrade");
    }
    if header.lab != lab {
        bail!(
            "{shown} holds marks for the lab \"{}\", not \"{lab}\". Move it to that lab's folder.",
            header.lab
        );
    }
    Ok(())
}

/// The file that one run of the review page adds to. It is made with the first change.
pub struct LogWriter {
    path: PathBuf,
    /// All that the file should hold.
    written: String,
}

impl LogWriter {
    /// No other run may have the same `name`.
    pub fn new(folder: &Path, lab: &str, name: &str) -> Self {
        let header = LogHeader {
            format: FORMAT,
            lab: lab.to_owned(),
        };
        Self {
            path: folder.join(MARKING).join(format!("{name}.{ENDING}")),
            written: line_of(&header),
        }
    }

    /// When it returns, the changes are on the disk.
    pub fn append(&mut self, changes: &[Entry]) -> Result<()> {
        let lines: String = changes.iter().map(line_of).collect();
        self.restore()?;
        append_to(&self.path, &lines).writing(&self.path)?;
        self.written += &lines;
        Ok(())
    }

    /// Writes the file anew if it is not as it was left: not there yet, cut short by a full disk,
    /// or replaced by an older copy of itself.
    fn restore(&self) -> Result<()> {
        if File::open(&self.path)
            .and_then(|file| file.metadata())
            .is_ok_and(|file| file.len() == self.written.len() as u64)
        {
            return Ok(());
        }
        write_file(&self.path, self.written.as_bytes())?;
        // Not every file system can sync a folder.
        let _ = (self.path.parent()).map(|folder| File::open(folder)?.sync_all());
        Ok(())
    }
}

fn append_to(path: &Path, lines: &str) -> io::Result<()> {
    let mut file = File::options().append(true).open(path)?;
    file.write_all(lines.as_bytes())?;
    file.sync_data()
}

fn line_of(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("plain data always serialises") + "\n"
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::fuzz::{mangled, seeded};
    use crate::model::Note;

    fn comment(text: &str) -> Entry {
        let note = Note {
            student: "ben".to_owned(),
            text: text.to_owned(),
            line: None,
        };
        Entry::new(
            text.to_owned(),
            jiff::Timestamp::UNIX_EPOCH,
            "ann",
            Decision::Comment(note),
        )
    }

    #[test]
    fn a_log_that_an_older_copy_replaced_is_made_whole_again() {
        let folder = tempfile::tempdir().unwrap();
        let mut writer = LogWriter::new(folder.path(), "sum", "ann");
        writer.append(&[comment("one")]).unwrap();
        let older = fs::read(&writer.path).unwrap();
        writer.append(&[comment("two")]).unwrap();
        fs::write(&writer.path, older).unwrap();
        writer.append(&[comment("three")]).unwrap();
        let read = read_log(folder.path(), "sum").unwrap();
        let ids: Vec<_> = read.iter().map(|change| &change.id).collect();
        assert_eq!(ids, ["one", "two", "three"]);
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn a_mangled_log_is_refused_by_name_or_read(log in mangled(&[
            include_str!("../../tests/release-0.2/marking.jsonl"),
        ])) {
            match parse(Path::new("ann.jsonl"), &log, "sum") {
                Ok(entries) => prop_assert!(entries.len() <= log.lines().count()),
                Err(error) => prop_assert!(error.to_string().contains("ann.jsonl"), "{error}"),
            }
        }

        #[test]
        fn a_log_cut_anywhere_keeps_its_whole_lines(
            texts in prop::collection::vec("[a\n\"é語\\\\]{0,6}", 0..4),
            cut in any::<prop::sample::Index>(),
        ) {
            let mut log = LogWriter::new(Path::new(""), "sum", "ann").written;
            log.extend(texts.iter().map(|text| line_of(&comment(text))));
            let kept = String::from_utf8_lossy(&log.as_bytes()[..cut.index(log.len() + 1)]);
            let read = parse(Path::new("ann.jsonl"), &kept, "sum").unwrap();
            prop_assert!(read.len() >= kept.matches('\n').count().saturating_sub(1));
            for (change, text) in read.iter().zip(&texts) {
                prop_assert_eq!(&change.says, &comment(text).says);
            }
        }
    }
}
