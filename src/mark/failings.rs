//! The ways in which one student's work fails, under which the class's summary lists them.

use super::scheme::Scheme;
use crate::model::*;

pub fn of(record: &Record, scheme: &Scheme) -> Vec<Failing> {
    let parts = record.parts.iter().zip(&scheme.parts);
    if record
        .parts
        .iter()
        .all(|it| it.status() == Status::NoSubmission)
    {
        return vec![Failing::untold(Status::NoSubmission)];
    }
    let failings = parts.flat_map(|(part, scheme)| {
        let lead = scheme
            .name
            .as_ref()
            .map_or(String::new(), |it| format!("{it}: "));
        of_part(part).into_iter().map(move |it| Failing {
            title: format!("{lead}{}", it.title),
            ..it
        })
    });
    failings.collect()
}

fn of_part(part: &PartRecord) -> Vec<Failing> {
    let examination = part.marked();
    let when = examination.and_then(|it| it.located.fails_when.as_ref());
    let when = when.and_then(|it| it.open(Clearance::STAFF).condition());
    let group = Group::of(part).map(|group| match (&group, when) {
        (Group::Output(_), Some(when)) => Failing::untold(format!("fails when {when}")),
        (Group::Findings(names), _) => Failing {
            title: group.to_string(),
            findings: names.iter().map(FindingName::to_string).collect(),
        },
        _ => Failing::untold(group),
    });
    // These cost marks whatever the program prints.
    let findings = examination.iter().flat_map(|it| &it.findings);
    let breaches = findings.filter(|it| match it.category() {
        Category::Rule => true,
        Category::Fault => {
            group.is_none() || matches!(it.cause(), Some(Cause::MemoryLeak | Cause::DataRace))
        }
        _ => false,
    });
    let names = breaches.map(|it| it.name.to_string());
    let others = names.filter(|name| group.iter().all(|it| it.title != *name));
    let others = others.map(|name| Failing {
        title: name.clone(),
        findings: vec![name],
    });
    group.clone().into_iter().chain(others).collect()
}

impl Failing {
    /// One that no finding tells more of.
    fn untold(title: impl ToString) -> Self {
        Self {
            title: title.to_string(),
            findings: Vec::new(),
        }
    }
}
