//! Edits that work, as the record keeps them.

use similar::TextDiff;

use crate::c::mutants::{Catalogue, Edit};
use crate::model::{Case, Effect, Location, Mend, NamedFile, Secret, Suspect};

/// The lines of edits that work.
pub fn suspects(catalogue: &Catalogue, edits: &[&Edit]) -> Vec<Suspect> {
    let mut suspects: Vec<Suspect> = Vec::new();
    for edit in edits {
        for &line in &edit.lines {
            let location = Location {
                file: catalogue.files[edit.file].name.clone(),
                line,
            };
            if suspects.iter().all(|earlier| earlier.location != location) {
                suspects.push(Suspect {
                    location,
                    advice: edit.kind.advice().to_owned(),
                    change: Some(Secret::new(catalogue.edited_line(edits, edit.file, line))),
                });
            }
        }
    }
    suspects
}

pub fn of_edits(catalogue: &Catalogue, edits: &[&Edit], effect: Effect, hidden: &[&Case]) -> Mend {
    let gists: Vec<_> = edits.iter().map(|edit| catalogue.gist(edit)).collect();
    let mut numbers = edits.iter().flat_map(|edit| catalogue.new_numbers(edit));
    let is_in_hidden = |number: &str| {
        let mut all = hidden.iter().flat_map(|it| it.texts());
        all.any(|text| {
            text.split(|it| !it.is_ascii_digit())
                .any(|it| it == number.as_bytes())
        })
    };
    let is_worked_out = edits.iter().any(|edit| edit.kind.quotes_a_case());
    Mend {
        effect,
        changes: edits.len(),
        gist: Secret::new(gists.join("; ")),
        diff: Secret::new(diff(&catalogue.files, &catalogue.edited(edits))),
        quotes_hidden: is_worked_out && !hidden.is_empty() || numbers.any(is_in_hidden),
    }
}

/// Both lists hold the same files, in the same order.
pub fn diff(before: &[NamedFile], after: &[NamedFile]) -> String {
    let changed = before.iter().zip(after).filter(|(old, new)| old != new);
    changed.map(|(old, new)| diff_of_file(old, new)).collect()
}

fn diff_of_file(old: &NamedFile, new: &NamedFile) -> String {
    let before = String::from_utf8_lossy(&old.bytes);
    let after = String::from_utf8_lossy(&new.bytes);
    TextDiff::from_lines(
        before.trim_start_matches('\u{feff}'),
        after.trim_start_matches('\u{feff}'),
    )
    .unified_diff()
    .context_radius(0)
    .missing_newline_hint(false)
    .header(&old.name, &new.name)
    .to_string()
}
