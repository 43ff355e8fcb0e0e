//! Keeping what labgrade writes apart from what people gave it.

use std::path::{Path, PathBuf};

use crate::catalogue;
use crate::error::{Result, bail};
use crate::files::lies_in;
use crate::rubric::{CaseSource, LabFolder, Rubric, RubricReader};
use crate::store::{Options, State, is_own_place};

/// The output folder holds nothing of the lab, and lies in none of its folders of cases.
pub fn ensure_apart(rubric: &Rubric, options: &Options, out: &Path) -> Result<()> {
    let submissions = options.submissions.to_path_buf();
    for place in lab_places(rubric).iter().chain([&submissions]) {
        if lies_in(place, out) || lies_in(out, place) && *place != submissions {
            bail!(
                "the output folder {} overlaps with {}, which it could overwrite or give away. Give a folder of its own with --out.",
                out.display(),
                place.display()
            );
        }
    }
    Ok(())
}

/// Two labs may have one name, as when a rubric was copied. Their tests and overrides must not mix.
pub fn ensure_same_lab(rubric: &Rubric, before: &State, out: &Path) -> Result<()> {
    let earlier = &*before.options.rubric;
    let home = if earlier.is_file() {
        earlier.parent()
    } else {
        Some(earlier)
    };
    let is_elsewhere = home.is_some_and(|home| earlier.exists() && !lies_in(&rubric.path, home));
    if is_elsewhere && rubric.name == before.scheme.name && rubric.digest != before.rubric_digest {
        bail!(
            "{0} holds the marks of {1}, which is also called \"{2}\". Give this lab its own `name`, or another folder with --out. If it is the same lab, run `labgrade regrade {0} --rubric {3}`.",
            out.display(),
            earlier.display(),
            rubric.name,
            rubric.path.display()
        );
    }
    Ok(())
}

/// For a file that is about to be written from the folder's marks.
pub fn ensure_not_an_input(path: &Path, folder: &Path) -> Result<()> {
    let mut given = Vec::new();
    if let Some(mut options) = State::read(folder)?.map(|state| state.options) {
        let rubric = catalogue::load(&options.rubric, RubricReader::Ta);
        given.extend(rubric.iter().flat_map(lab_places));
        // The rubric's own folder may well be where the TA keeps the gradebook.
        given.extend(options.places().skip(1).map(|it| it.to_path_buf()));
    }
    let is_given = path.exists()
        && given
            .iter()
            .any(|it| lies_in(path, it) && !lies_in(folder, it));
    if is_given || is_own_place(path, folder) {
        bail!(
            "{} belongs to the lab or its marks, so it is not overwritten. Give another name.",
            path.display()
        );
    }
    Ok(())
}

fn lab_places(rubric: &Rubric) -> Vec<PathBuf> {
    let LabFolder::Disk(root) = &rubric.folder else {
        return Vec::new();
    };
    let folders = rubric.sets().iter().filter_map(|set| match &set.source {
        CaseSource::Folder(folder) => Some(folder),
        _ => None,
    });
    let own = folders
        .chain(&rubric.named_files)
        .map(|path| root.join(path));
    own.chain([rubric.path.clone()])
        .chain(rubric.parts().iter().flat_map(lab_places))
        .collect()
}
