//! Joining the shards of a run: their records go into one folder, which is then published.

use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::grading::{Graded, remembered_state};
use super::publish::{job, provenance, publish};
use super::shards::ensure_alike;
use crate::error::{Error, Result, bail};
use crate::rubric::read_tree;
use crate::store::*;

pub fn merge(folders: &[PathBuf], out: &Path) -> Result<Graded> {
    let shards: Vec<_> = folders
        .iter()
        .map(|it| remembered_state(it))
        .try_collect()?;
    let made = shards.iter().map(provenance).collect_vec();
    let made = itertools::izip!(folders, &shards, &made)
        .map(|(folder, state, made)| (folder.as_path(), state.options.shard, made));
    ensure_alike(
        &made.collect_vec(),
        "overrides, --marks, deadlines or --reveal",
        out,
    )?;
    let first = shards
        .first()
        .ok_or_else(|| Error::input("give the shards' folders"))?;
    let output = OutputFolder::open(out, &job(&first.scheme.name))?;

    let mut merged = first.clone();
    merged.options.shard = None;
    let own = Some(folders[0].join(OVERRIDES)).filter(|path| path.exists());
    merged.options.overrides.extend(own.map(StoredPath::from));
    let earlier = State::read_if_sound(out)?;
    if let Some(earlier) = &earlier {
        merged.options = merged.options.keeping_flags_of(&earlier.options);
        merged.options.reveal = earlier.options.reveal;
        ensure_shards_had_flags(&first.options, &merged.options, out)?;
        let deadline = merged.options.deadline.clone();
        merged.scheme.late.deadline = deadline.or(merged.scheme.late.deadline);
    }
    merged.options = merged.options.anchored();
    let records = Records::of(out);
    for (folder, state) in folders.iter().zip(&shards) {
        for (id, &name) in &state.index {
            let record = Records::of(folder).read(name)?;
            merged.index.insert(id.clone(), records.write(&record)?);
        }
        let logged = all_entries(&[], &read_log(folder, &state.scheme.name)?, &state.entries);
        add_to_log(out, &state.scheme.name, logged)?;
    }
    // Each shard has noted what its own students' work was when an entry was written.
    merged.entries.extend(
        earlier
            .iter()
            .flat_map(|it| &it.entries)
            .filter(|it| it.is_logged())
            .cloned(),
    );
    merged.entries = merged.current_entries(out)?;
    for state in shards.iter().chain(&earlier) {
        merged.entries = with_known_dates(merged.entries, &state.entries);
        merged.marks.extend(state.marks.clone());
    }

    // A regrade of the whole has to meet the same hidden tests.
    let generated = folders[0].join(GENERATED_TESTS);
    if generated.is_dir() {
        output.replace_tests(read_tree(&generated)?)?;
    }
    Ok(Graded {
        results: publish(&output, merged)?,
        earlier: earlier.map(|state| state.marks),
    })
}

/// These flags act while grading, so keeping them for the whole would change marks at its next
/// regrade.
fn ensure_shards_had_flags(shards: &Options, kept: &Options, out: &Path) -> Result<()> {
    for (flag, theirs, kept) in [
        ("roster", &shards.roster, &kept.roster),
        ("teams", &shards.teams, &kept.teams),
        ("times", &shards.times, &kept.times),
        ("tests", &shards.tests, &kept.tests),
    ] {
        if let (None, Some(path)) = (theirs, kept) {
            bail!(
                "{} was graded with --{flag} {}, and the shards were not. Give it to each shard, \
                 or merge into another folder.",
                out.display(),
                path.display()
            );
        }
    }
    Ok(())
}
