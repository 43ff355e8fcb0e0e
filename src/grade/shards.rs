//! Whether some folders are the shards of one run.

use std::path::Path;

use itertools::Itertools;

use super::inputs::is_same_folder;
use crate::error::{Error, Result, bail};
use crate::model::{Provenance, Shard};

/// Fails unless the shards are complete and were made in the same way. `options` names what their
/// `options_digest` covers.
pub fn ensure_alike(
    shards: &[(&Path, Option<Shard>, &Provenance)],
    options: &str,
    out: &Path,
) -> Result<()> {
    ensure_complete(
        shards.iter().map(|&(folder, shard, _)| (folder, shard)),
        out,
    )?;
    for ((one, _, a), (other, _, b)) in shards.iter().zip(shards.iter().skip(1)) {
        if let Some(what) = difference(a, b, options) {
            bail!(
                "{} and {} were made with different {what}. Make every shard with the same command \
                 and files.",
                one.display(),
                other.display()
            );
        }
    }
    Ok(())
}

/// Fails unless the folders hold each part of one run once, and `out` is none of them.
fn ensure_complete<'a>(
    shards: impl Iterator<Item = (&'a Path, Option<Shard>)>,
    out: &Path,
) -> Result<()> {
    let mut seen: Vec<(&Path, Shard)> = Vec::new();
    for (folder, shard) in shards {
        let fault = |problem: String| Err(Error::input(format!("{} {problem}", folder.display())));
        let Some(shard) = shard else {
            return fault("is not a shard: it was made without --shard".to_owned());
        };
        if is_same_folder(out, folder) {
            return fault("is one of the shards. Give another folder with --out.".to_owned());
        }
        if let Some((other, earlier)) = seen
            .iter()
            .find(|(_, earlier)| earlier.of != shard.of || earlier.part == shard.part)
        {
            let Shard { part, of } = shard;
            let problem = if earlier.of == of {
                "is repeated"
            } else {
                "is from another split"
            };
            return fault(format!(
                "is shard {part}/{of}, which {problem}: {} is {}/{}",
                other.display(),
                earlier.part,
                earlier.of
            ));
        }
        seen.push((folder, shard));
    }
    let of = seen.first().map_or(0, |(_, shard)| shard.of);
    let missing = (1..=of).filter(|&part| seen.iter().all(|(_, shard)| shard.part != part));
    match missing
        .take(20)
        .map(|part| format!("{part}/{of}"))
        .collect_vec()
    {
        missing if missing.is_empty() => Ok(()),
        missing => Err(Error::input(format!(
            "missing shards: {}. Give the folders of all {of}.",
            missing.join(", ")
        ))),
    }
}

fn difference<'a>(a: &Provenance, b: &Provenance, options: &'a str) -> Option<&'a str> {
    let differences = [
        (a.labgrade != b.labgrade, "versions of labgrade"),
        (a.rubric_digest != b.rubric_digest, "rubrics"),
        (a.class_digest != b.class_digest, "submissions"),
        (a.tests_digest != b.tests_digest, "tests"),
        (a.compiler != b.compiler || a.flags != b.flags, "compilers"),
        (a.options_digest != b.options_digest, options),
        (
            (a.containment == "limits-only") != (b.containment == "limits-only"),
            "containment",
        ),
    ];
    differences
        .into_iter()
        .find(|(differs, _)| *differs)
        .map(|(_, what)| what)
}
