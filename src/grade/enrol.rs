//! Giving each submission a record, with whatever is already known of the same files.

use rayon::prelude::*;

use crate::error::Result;
use crate::folder::{Records, Roll};
use crate::intake::{self, Sources, Submission};
use crate::model::{Files, PartRecord, Record, Work};

pub fn enrol(submissions: &[&Submission], records: &Records, earlier: &Roll) -> Result<Roll> {
    let enrolled = submissions.par_iter().map(|submission| {
        let mut record = unexamined(submission)?;
        // A damaged record is as good as none.
        let name = earlier.get(&submission.id);
        if let Some(earlier) = name.and_then(|&name| records.read(name).ok()) {
            carry_over(earlier, &mut record);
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
    Ok(Record {
        id: submission.id.clone(),
        name: submission.name.clone(),
        team: submission.team.clone(),
        lms: submission.lms.clone(),
        handed_in: submission.handed_in,
        notes: submission.notes.clone(),
        attention: submission.attention.clone(),
        parts: parts.collect::<Result<_>>()?,
    })
}

fn loaded(work: &intake::Work) -> Result<Work> {
    Ok(match work {
        intake::Work::Found(sources) => Work::Found(files(sources)?),
        intake::Work::Misnamed(sources) => Work::Misnamed(files(sources)?),
        intake::Work::Missing => Work::Missing,
        intake::Work::Absent => Work::Absent,
        intake::Work::Undecided(why) => Work::Undecided(why.clone()),
    })
}

fn files(sources: &Sources) -> Result<Files> {
    Ok(Files {
        paths: sources.paths(),
        digest: sources.digest(),
        sources: sources.load()?,
    })
}

fn carry_over(earlier: Record, record: &mut Record) {
    for (earlier, part) in earlier.parts.into_iter().zip(&mut record.parts) {
        if let (Some(before), Some(now)) = (earlier.work.sources(), part.work.sources())
            && before.sources == now.sources
        {
            part.examination = earlier.examination;
        }
    }
}
