//! Students' reports, named so that an LMS hands each to its owner.

use std::collections::BTreeMap;

use super::export::{Export, ExportRequest};
use crate::error::{Error, Result, bail};
use crate::intake::lms::Lms;
use crate::model::{Status, StudentResult};
use crate::report::zipped::ZipBuilder;

/// A zip of the reports of the students who handed something in and whose mark can leave.
pub fn feedback(
    request: &ExportRequest,
    report: impl Fn(&str) -> Result<Vec<u8>>,
) -> Result<Export> {
    let ExportRequest { results, lms, .. } = *request;
    ensure_takes_feedback(lms)?;
    let mut readers: BTreeMap<String, Vec<&StudentResult>> = BTreeMap::new();
    let mut unknown = Vec::new();
    for student in &results.students {
        match lms.gradebook.feedback_path(student) {
            _ if matches!(student.status, Status::NotGraded | Status::NoSubmission) => {}
            _ if !request.holds(student, &[]).is_empty() => {}
            Some(path) => readers.entry(path).or_default().push(student),
            None => unknown.push(student),
        }
    }
    if readers.is_empty() && !unknown.is_empty() {
        bail!(
            "{} matches feedback by the numbers in its own download's names, which these \
             submissions lack",
            lms.name
        );
    }

    let mut files: Vec<_> = readers.into_iter().collect();
    files.sort_by_key(|(_, readers)| &readers[0].id);
    let mut zip = ZipBuilder::new();
    let mut count = 0;
    let mut personal = Vec::new();
    for (path, readers) in files {
        let (shared, own): (Vec<&StudentResult>, Vec<_>) = readers
            .iter()
            .partition(|student| is_fit_for_all(student, &readers));
        if let Some(student) = shared.first() {
            zip.add(&path, &report(&student.id)?)?;
            count += 1;
        }
        personal.extend(own);
    }
    let mut export = Export {
        bytes: zip.finish()?,
        count,
        sent: Vec::new(),
        warnings: Vec::new(),
    };
    let no_file = format!("No feedback, as they have no file in {}", lms.name);
    export.warn_of(&unknown, &no_file);
    let not_shared = format!(
        "{} shows a team's feedback to all of its members, so send these their own reports, \
         which hold an override for them alone",
        lms.name
    );
    export.warn_of(&personal, &not_shared);
    Ok(export)
}

/// Whether a student's report holds no word from the TA that is not for all of its readers.
fn is_fit_for_all(student: &StudentResult, readers: &[&StudentResult]) -> bool {
    readers.iter().all(|reader| {
        let mut overrides = student.overrides.iter();
        overrides.all(|entry| reader.overrides.contains(entry))
    })
}

fn ensure_takes_feedback(lms: Lms) -> Result<()> {
    if lms.gradebook.takes_feedback() {
        return Ok(());
    }
    let takers = Lms::all().iter().filter(|it| it.gradebook.takes_feedback());
    let mut names: Vec<_> = takers.map(|lms| lms.name).collect();
    names.sort_unstable();
    Err(Error::input(format!(
        "only {} take feedback as a zip; leave out --feedback",
        names.join(" and ")
    )))
}
