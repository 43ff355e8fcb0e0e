//! A mark against the one that has gone out.

use itertools::Itertools;

use crate::model::{Marksheet, Moved, NoticeKind, Points, Score, SentMark};

/// Says why the mark has moved, if it has. One that would fall gets a notice, which is
/// settled only against this `export`.
pub fn compare_with(export: &str, sent: &SentMark, sheet: &mut Marksheet) {
    let result = &sheet.result;
    if sent.score == result.score && result.is_decided() {
        return;
    }
    let total = |items: &[(String, Score)], label| {
        Score(
            items
                .iter()
                .filter(|(own, _)| own == label)
                .map(|(_, score)| score.0)
                .sum(),
        )
    };
    let labels = result
        .items
        .iter()
        .chain(&sent.items)
        .map(|(label, _)| label)
        .unique();
    let lines = labels.filter_map(|label| {
        let change = Points::from(total(&result.items, label)) - total(&sent.items, label).into();
        let item = sheet
            .report
            .items
            .iter()
            .rfind(|it| it.label == *label && it.max_score.is_none());
        let reason = item.map_or(String::new(), |it| {
            format!(" ({})", it.reason.trim_end_matches('.'))
        });
        (!change.is_zero()).then(|| format!("{label} {}{reason}", change.signed()))
    });
    let is_comparable = sent.score.is_some() && result.score.is_some();
    let work =
        (sent.source != result.source_digest).then(|| "another hand-in counts now".to_owned());
    let why = match work
        .into_iter()
        .chain(lines.filter(|_| is_comparable))
        .join("; ")
    {
        none if none.is_empty() && result.is_decided() => "an excusal has changed".to_owned(),
        none if none.is_empty() => "it awaits a decision".to_owned(),
        why => why,
    };
    let falls = result.score.filter(|&now| {
        sent.score
            .map_or(now < sheet.report.max_score, |then| now < then)
    });
    let then = sent.score.map_or("excused".to_owned(), |it| it.to_string());
    sheet.result.notices.extend(falls.map(|now| {
        let text = format!("Went out as {then}, and would fall to {now}: {why}.");
        NoticeKind::Lowered
            .notice(text)
            .about(&format!("{export}/{now}"))
    }));
    sheet.result.moved = Some(Moved {
        from: sent.score,
        why,
    });
}
