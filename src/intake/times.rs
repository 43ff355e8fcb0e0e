//! Hand-in times for work that does not bear them: from a spreadsheet, or from each clone.

use std::collections::BTreeMap;
use std::path::Path;

use super::git::last_commit_time;
use super::submission::{Class, Submission};
use crate::error::{Result, bail};
use crate::model::{HandedIn, Member, NoticeKind, iso_time};
use crate::table::{DateColumn, Table, students_of_rows, unknown_student};

const HEADINGS: [&str; 8] = [
    "time",
    "submitted",
    "submitted at",
    "submission time",
    "handed in",
    "timestamp",
    "date",
    "when",
];

/// `members` are those of `class`. A team has the last of its members' times.
pub fn times_from_sheet(class: &mut Class, members: &[Member], path: &Path) -> Result<()> {
    let table = Table::read(path)?;
    let Some(column) = table.column_headed(&HEADINGS) else {
        return Err(
            table.fault_in_header("no column is headed Time", "head the columns id and time")
        );
    };
    table.ensure_owned(column)?;
    let dates = DateColumn::new(&table, column);
    let (mut by_student, mut by_team) = (BTreeMap::new(), BTreeMap::new());
    for (row, member) in students_of_rows(&table, members).into_iter().enumerate() {
        let Some(text) = dates.read(row)? else {
            continue;
        };
        let member = member.ok_or_else(|| unknown_student(&table, row, members))?;
        let time = iso_time(&text).ok_or_else(|| {
            table.fault(
                row,
                "this has no time of day",
                "write it as in 2025-03-02 21:14",
            )
        })?;
        if by_student
            .insert(&member.id, time)
            .is_some_and(|earlier| earlier != time)
        {
            return Err(table.fault(
                row,
                "above, this student has another time",
                "keep the row for the work that is graded",
            ));
        }
        if let Some(team) = &member.team {
            let last = by_team.entry(team).or_insert(time);
            *last = time.max(*last);
        }
    }
    for student in &mut class.submissions {
        let shared = student.team.as_ref().and_then(|team| by_team.get(team));
        let time = shared.or(by_student.get(&student.id)).copied();
        set_time(student, time, "The list of times has no row for this work");
    }
    Ok(())
}

pub fn times_from_git(class: &mut Class, folder: &Path) -> Result<()> {
    let mut has_any = false;
    for student in &mut class.submissions {
        let graded = student
            .works
            .iter()
            .filter_map(|it| it.sources())
            .flat_map(|it| it.paths());
        let paths: Vec<_> = graded
            .chain(student.other_files.iter().map(|it| it.path.clone()))
            .collect();
        let around = paths
            .iter()
            .take(1)
            .flat_map(|path| Path::new(path).ancestors());
        // The folder itself may be the TA's own repository. A repository within a clone is not it.
        let clones = around
            .filter(|it| *it != Path::new(""))
            .map(|it| folder.join(it).join(".git"));
        let clone = clones
            .filter(|it| it.symlink_metadata().is_ok_and(|found| found.is_dir()))
            .last();
        let time = clone
            .map(|git| last_commit_time(&git))
            .transpose()?
            .flatten();
        has_any |= time.is_some();
        student
            .notes
            .extend(time.map(|_| "Your hand-in time is the date of your last commit.".to_owned()));
        set_time(
            student,
            time.map(HandedIn::At),
            "This work is in no clone with a commit that can be read",
        );
    }
    if !has_any {
        bail!(
            "--times git needs a folder with a clone for each student, and {} has none.",
            folder.display()
        );
    }
    let warning = "The times are those of each clone's last commit. A commit's date is the student's own claim, and can be set to anything.";
    class.warnings.push(warning.to_owned());
    Ok(())
}

fn set_time(student: &mut Submission, time: Option<HandedIn>, why_none: &str) {
    let has_work = student.works.iter().any(|it| it.sources().is_some());
    let is_known = student.handed_in > HandedIn::MarkedLate;
    student
        .attention
        .retain(|it| it.kind != NoticeKind::LateWithoutTime);
    match time {
        Some(time) if student.uploads.is_some() => student.handed_in = time,
        _ if has_work && !is_known => {
            let text = format!("{why_none}, so it is not counted as late.");
            student
                .attention
                .push(NoticeKind::LateWithoutTime.notice(text));
        }
        _ => {}
    }
}
