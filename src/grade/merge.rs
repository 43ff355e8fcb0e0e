//! Joining the shards of a run: their records go into one folder, which is then published.

use std::fs;
use std::path::{Path, PathBuf};

use super::grading::Graded;
use super::publish::{job, publish, publish_results};
use super::shards::ensure_alike;
use crate::error::{Error, IoContext, Result};
use crate::files::{ensure_unused, write_new_folder};
use crate::model::Results;
use crate::rubric::read_tree;
use crate::store::*;

pub fn merge(folders: &[PathBuf], out: &Path) -> Result<Graded> {
    let shards = folders.iter().map(|folder| read_results(folder));
    let shards = shards.collect::<Result<Vec<_>>>()?;
    let made: Vec<_> = (folders.iter().zip(&shards))
        .map(|(folder, results)| (folder.as_path(), results.shard, &results.provenance))
        .collect();
    ensure_alike(&made, "overrides, --marks, deadlines or --reveal", out)?;
    let first = (shards.first()).ok_or_else(|| Error::input("give the shards' folders"))?;

    let output = OutputFolder::open(out, &job(&first.lab))?;
    let earlier = read_results(out).ok();
    let states = folders.iter().map(|folder| State::read(folder));
    let results = match states.collect::<Result<Option<Vec<_>>>>()? {
        Some(states) => publish(&output, &join_records(folders, states, out)?, &shards)?,
        None => copy_reports(folders, &shards, &output)?,
    };
    Ok(Graded { results, earlier })
}

/// There is at least one shard.
fn join_records(folders: &[PathBuf], states: Vec<State>, out: &Path) -> Result<State> {
    let mut merged = states[0].clone();
    merged.options.shard = None;
    let overrides = overrides_file(merged.options.overrides.as_deref(), &folders[0]);
    merged.options.overrides = overrides.map(Into::into);
    merged.options = merged.options.anchored();
    let records = Records::of(out);
    for (folder, state) in folders.iter().zip(states) {
        for (id, name) in state.roll {
            let record = Records::of(folder).read(name)?;
            merged.roll.insert(id, records.write(&record)?);
        }
        copy_log(folder, out)?;
    }
    let log = read_log(out, &merged.scheme.name)?;
    merged.entries = merged.entries_with(merged.entries.from_files.clone(), &log);
    // A regrade of the whole has to meet the same hidden tests.
    let generated = folders[0].join(GENERATED_TESTS);
    let copy = out.join(GENERATED_TESTS);
    if generated.is_dir() && ensure_unused(&copy).is_ok() {
        write_new_folder(&copy, read_tree(&generated)?)?;
    }
    Ok(merged)
}

/// The first release's shards have reports and no records.
fn copy_reports(folders: &[PathBuf], shards: &[Results], output: &OutputFolder) -> Result<Results> {
    let mut merged = Results {
        shard: None,
        students: Vec::new(),
        ..shards[0].clone()
    };
    for (folder, results) in folders.iter().zip(shards) {
        let students = results.students.iter();
        for relative in students.flat_map(|student| ReportPaths::of(&student.id).all()) {
            let path = folder.join(&relative);
            output.stage(&relative, &fs::read(&path).reading(&path)?)?;
        }
        // What holds for the whole class is said by every shard.
        (merged.warnings).retain(|warning| results.warnings.contains(warning));
        merged.findings.extend(results.findings.clone());
        merged.students.extend_from_slice(&results.students);
    }
    merged.students.sort_by(|a, b| a.id.cmp(&b.id));
    publish_results(output, &merged)?;
    Ok(merged)
}
