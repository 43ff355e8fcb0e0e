//! Giving each submission a record, with whatever is already known of the same files.

use rayon::prelude::*;

use crate::error::Result;
use crate::intake::{self, Sources, Submission};
use crate::model::{Files, Notice, NoticeKind, OtherFile, PartRecord, Record, Work};
use crate::store::{RecordIndex, Records};

pub fn enrol(
    submissions: &[&Submission],
    records: &Records,
    earlier: &RecordIndex,
) -> Result<RecordIndex> {
    let enrolled = submissions.par_iter().map(|submission| {
        let mut record = unexamined(submission)?;
        // A damaged record is as good as none.
        let name = earlier.get(&submission.id);
        if let Some(earlier) = name.and_then(|&name| records.read(name).ok()) {
            carry_over(&earlier, &mut record);
            record.attention.extend(vanished(&earlier, &record));
        }
        Ok((submission.id.clone(), records.write(&record)?))
    });
    enrolled.collect()
}

pub fn unexamined(submission: &Submission) -> Result<Record> {
    let parts = submission.works.iter().map(|work| {
        Ok(PartRecord {
            work: loaded(work)?,
            examination: None,
        })
    });
    let earlier = submission.earlier.iter().map(unexamined);
    let others = submission.other_files.iter().map(|file| {
        Ok(OtherFile {
            path: file.path.clone(),
            text: file.text.as_ref().map(|it| it.load()).transpose()?,
        })
    });
    Ok(Record {
        id: submission.id.clone(),
        name: submission.name.clone(),
        team: submission.team.clone(),
        lms: submission.lms.clone(),
        handed_in: submission.handed_in,
        extended_to: submission.extended_to,
        notes: submission.notes.clone(),
        attention: submission.attention.clone(),
        parts: parts.collect::<Result<_>>()?,
        earlier: earlier.collect::<Result<_>>()?,
        other_files: others.collect::<Result<_>>()?,
        uploads: submission.uploads.clone(),
    })
}

fn loaded(work: &intake::HandedInWork) -> Result<Work> {
    Ok(match work {
        intake::HandedInWork::Found(sources) => Work::Found(files(sources)?),
        intake::HandedInWork::Misnamed(sources) => Work::Misnamed(files(sources)?),
        intake::HandedInWork::Missing => Work::Missing,
        intake::HandedInWork::Absent => Work::Absent,
        intake::HandedInWork::Undecided(why) => Work::Undecided(why.clone()),
    })
}

fn files(sources: &Sources) -> Result<Files> {
    Ok(Files {
        paths: sources.paths(),
        digest: sources.digest(),
        sources: sources.load()?,
        own_names: sources.own_names(),
    })
}

/// A download of only some of the class must not turn the others' marks into zeros.
fn vanished(earlier: &Record, record: &Record) -> Option<Notice> {
    let is_absent = |record: &Record| {
        record
            .parts
            .iter()
            .all(|it| matches!(it.work, Work::Absent))
    };
    let had_work = !is_absent(earlier)
        || earlier
            .attention
            .iter()
            .any(|it| it.kind == NoticeKind::Vanished);
    let text = "This student had work when last graded, in the download or through a team, and now has none.";
    (had_work && is_absent(record)).then(|| NoticeKind::Vanished.notice(text))
}

/// Gives each attempt what `known` has found out about the same files, in any attempt.
fn carry_over(known: &Record, record: &mut Record) {
    for (index, part) in record.parts.iter_mut().enumerate() {
        let mut candidates = known.attempts().filter_map(|it| it.parts.get(index));
        if let Some(same) = candidates.find(|known| has_same_sources(known, part)) {
            part.examination.clone_from(&same.examination);
        }
    }
    for attempt in &mut record.earlier {
        carry_over(known, attempt);
    }
}

fn has_same_sources(one: &PartRecord, other: &PartRecord) -> bool {
    let both = one.work.sources().zip(other.work.sources());
    both.is_some_and(|(one, other)| one.sources == other.sources)
}
