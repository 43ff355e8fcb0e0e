//! Which of a student's notices are open, and whether the mark hangs on them.

use itertools::{Either, Itertools};

use super::overrides::Overrides;
use super::scheme::Scheme;
use crate::model::*;

/// Those that follow from how the program did.
pub fn about_work(record: &Record, sheet: &Marksheet) -> impl Iterator<Item = Notice> + use<> {
    let near_miss = near_miss(&sheet.result, record, sheet.report.max_score);
    let about_files = near_miss.or_else(|| misnamed(record));
    about_files
        .into_iter()
        .chain(format_in_doubt(record, sheet))
}

fn misnamed(record: &Record) -> Option<Notice> {
    let mut works = record.parts.iter().map(|part| &part.work);
    let text = "A file has the wrong name, and earns nothing unless you accept it.";
    (works.any(|work| matches!(work, Work::Misnamed(_)))).then(|| NoticeKind::Misnamed.notice(text))
}

/// For work that would earn much, were it not for its name or a slip of syntax.
fn near_miss(result: &StudentResult, record: &Record, full_marks: Score) -> Option<Notice> {
    let would = result
        .would_score
        .filter(|&it| Some(it) > result.score.or(result.score_so_far))?;
    let why = match record
        .parts
        .iter()
        .any(|it| it.status() == Status::MissingFile)
    {
        true => "under the right file name",
        false => "once made to compile",
    };
    let text = format!("Would earn at least half of the marks {why}.");
    (would.0 >= full_marks.0 / 2).then(|| NoticeKind::WouldScore.notice(text))
}

fn format_in_doubt(record: &Record, sheet: &Marksheet) -> Option<Notice> {
    let examinations = record.parts.iter().filter_map(PartRecord::marked);
    examinations
        .flat_map(|it| &it.cases)
        .find(|case| case.is_in_doubt)?;
    Some(NoticeKind::Format.notice(format!(
        "The output does not show whether values are wrong, or only the format. Read one report \
         of the group {}.",
        sheet.group.as_ref()?
    )))
}

/// Lets go of the notices that cannot change this mark, and lists the others.
pub fn sort_out(result: &mut StudentResult, scheme: &Scheme, overrides: &Overrides) {
    let is_adjusted = overrides.iter().any(|it| it.says.adjust.is_some());
    let has_full_marks = result.score >= Some(scheme.full_marks().rounded());
    for notice in &mut result.notices {
        notice.holds_mark &= match notice.kind {
            _ if result.status == Status::Excused => false,
            NoticeKind::Lowered
            | NoticeKind::Resubmitted
            | NoticeKind::Rescaled
            | NoticeKind::Regrouped => true,
            _ if overrides.sets_score() => false,
            NoticeKind::LateWithoutTime | NoticeKind::EarlyExtension => scheme.late.has_price(),
            NoticeKind::LmsExtension => scheme.late.has_price() && result.late_days > 0,
            NoticeKind::Format => !is_adjusted,
            NoticeKind::FilesLeftOut => !has_full_marks,
            _ => true,
        };
    }
    let holding = result
        .notices
        .iter()
        .filter(|it| it.holds_mark && !it.settled);
    result.held = holding.map(|it| it.kind).sorted().dedup().collect();
    (result.settled, result.attention) =
        result.notices.iter().partition_map(|it| match it.settled {
            true => Either::Left(it.text.clone()),
            false => Either::Right(it.text.clone()),
        });
}
