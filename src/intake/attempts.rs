//! Tells a student's attempts apart, by their times or by the LMS's numbers for the files.

use std::collections::{BTreeMap, BTreeSet};

use super::hand_in::Upload;
use super::names::listed;
use super::picks::Picked;
use super::wanted::Wanted;
use crate::model::{HandedIn, Notice, NoticeKind};

/// An attempt is known by its time. Without times, there is one attempt.
pub struct Attempts<'u, 'a> {
    uploads: &'u [Upload<'a>],
    /// The highest number among the uploads of each name.
    latest: BTreeMap<&'u str, u64>,
}

impl<'u, 'a> Attempts<'u, 'a> {
    pub fn new(uploads: &'u [Upload<'a>]) -> Self {
        let mut latest = BTreeMap::new();
        for upload in uploads.iter().filter(|upload| upload.entry.may_be_code()) {
            if let Some(number) = upload.claim.upload {
                let highest = latest.entry(uploaded_name(upload)).or_default();
                *highest = number.max(*highest);
            }
        }
        Self { uploads, latest }
    }

    pub fn with_code(&self) -> BTreeSet<HandedIn> {
        let code = self.uploads.iter().filter(|it| it.entry.may_be_code());
        code.map(time).collect()
    }

    fn last(&self) -> HandedIn {
        self.uploads.iter().map(time).max().unwrap_or_default()
    }

    /// The one picked from, or else the last with code in it.
    pub fn current(&self, picked: &[Picked]) -> HandedIn {
        let picked = picked.iter().map(|pick| time(pick.upload)).max();
        picked
            .or(self.with_code().pop_last())
            .unwrap_or(self.last())
    }

    /// The uploads of one attempt, with any others that the TA picked from.
    pub fn uploads(&self, attempt: HandedIn, picked: &[Picked]) -> Vec<&'u Upload<'a>> {
        let uploads = self.uploads.iter().filter(|upload| {
            picked
                .iter()
                .any(|it| std::ptr::eq(it.upload.claim, upload.claim))
                || self.is_in(attempt, upload)
        });
        uploads.collect()
    }

    fn is_in(&self, attempt: HandedIn, upload: &Upload) -> bool {
        time(upload) == attempt && !self.is_replaced(upload)
    }

    fn is_replaced(&self, upload: &Upload) -> bool {
        let latest = self.latest.get(uploaded_name(upload)).copied();
        upload.claim.upload.is_some() && latest > upload.claim.upload
    }

    /// What the TA should know about grading only `attempt`.
    pub fn attention(&self, attempt: HandedIn, wanted: &Wanted) -> Vec<Notice> {
        let mut attention = Vec::new();
        if attempt != self.last() {
            attention.push(
                NoticeKind::EarlierAttempt
                    .notice("The last attempt holds no code, so an earlier one was graded."),
            );
        }
        let kept = self.uploads(attempt, &[]);
        let kept_names: BTreeSet<_> = kept.iter().map(|upload| upload.name()).collect();
        // A later upload may have been meant as an addition.
        let lost = self.uploads.iter().filter(|upload| {
            let name = upload.name();
            let may_be_another_file = self.is_replaced(upload) && !wanted.is_named(name);
            upload.entry.code().is_some()
                && !self.is_in(attempt, upload)
                && wanted.matches(name)
                && (!kept_names.contains(name) || may_be_another_file)
        });
        let lost = listed(lost.map(|upload| &upload.entry.path));
        if !lost.is_empty() {
            attention.push(
                NoticeKind::FilesLeftOut
                    .notice(format!(
                        "Only the last upload counts, which leaves out {lost}."
                    ))
                    .about("earlier"),
            );
        }
        attention
    }
}

fn time(upload: &Upload) -> HandedIn {
    match upload.handed_in {
        HandedIn::MarkedLate => HandedIn::Unknown,
        time => time,
    }
}

/// The name of the file or archive that was uploaded.
fn uploaded_name<'a>(upload: &'a Upload) -> &'a str {
    upload.own_path.split('/').next().unwrap_or_default()
}
