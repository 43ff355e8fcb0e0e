//! From a folder's records to its marks and reports, one student at a time.

use std::collections::BTreeMap;
use std::path::Path;

use itertools::Itertools;
use rayon::prelude::*;

use super::warnings::{WarningFacts, warnings};
use crate::error::{IoContext, Result};
use crate::mark::{Entries, Overrides, mark};
use crate::model::*;
use crate::report::{self, ReportView};
use crate::store::{
    CLASS_PAGE, GRADES, OutputFolder, RESULTS, Records, ReportPaths, SimilarityLink, State,
    read_first_release,
};

/// What is kept of a student once the reports are written.
struct Published {
    result: StudentResult,
    /// By name, what each finding means.
    findings: Vec<(String, String)>,
    facts: WarningFacts,
}

/// What an output folder of marks is said to hold.
pub fn job(lab: &str) -> String {
    format!("the marks of the lab \"{lab}\"")
}

/// The state's `marks` are those from before, which say what work the TA last saw.
pub fn publish(output: &OutputFolder, mut state: State) -> Result<Results> {
    note_work_seen(&mut state);
    let reveal = state.options.reveal;
    let (results, sources) = mark_all(&output.root, &state, |sheet| {
        stage_reports(output, sheet, reveal)
    })?;
    let mut applied = sources.into_iter().into_group_map();
    state.marks = (results
        .students
        .iter()
        .map(|it| (it.id.clone(), PublishedMark::of(it))))
    .collect();
    for entry in &mut state.entries {
        let students = applied.remove(&entry.id).unwrap_or_default();
        for id in students.iter().chain(entry.says.student()) {
            if let Some(mark) = state.marks.get(id) {
                entry
                    .saw
                    .entry(id.clone())
                    .or_insert(mark.source_digest.clone());
            }
        }
    }
    state.stage(output)?;
    let json = serde_json::to_string_pretty(&results).map_err(std::io::Error::other);
    output.stage(RESULTS, (json.writing(&output.root)? + "\n").as_bytes())?;
    output.stage(GRADES, &report::gradebook::grades_csv(&results))?;
    stage_class_page(output, &results)?;
    output.commit()?;
    Records::of(&output.root).keep_only(&state.index);
    tracing::debug!("published {} students", results.students.len());
    Ok(results)
}

/// A new entry in a file is about the work that was last published. A choice of files is not,
/// since it changes the work by itself.
fn note_work_seen(state: &mut State) {
    for entry in state.entries.iter_mut().filter(|it| it.saw.is_empty()) {
        let team = match &entry.says {
            Decision::Override(says) if !says.files.is_empty() => continue,
            Decision::Override(says) => says.team.as_ref(),
            _ => None,
        };
        let members = team.iter().flat_map(|&team| {
            state
                .class
                .members
                .iter()
                .filter(move |it| it.team.as_ref() == Some(team))
        });
        for id in members.map(|it| &it.id).chain(entry.says.student()) {
            let source = state.marks.get(id).and_then(|it| it.source_digest.clone());
            entry
                .saw
                .extend(source.map(|source| (id.clone(), Some(source))));
        }
    }
}

/// The results as they were last published.
pub fn results_of(folder: &Path, state: &State) -> Result<Results> {
    Ok(mark_all(folder, state, |_| Ok(()))?.0)
}

/// Also gives the id of each override with that of each student whom it is for.
fn mark_all(
    folder: &Path,
    state: &State,
    each: impl Fn(&Marksheet) -> Result<()> + Sync,
) -> Result<(Results, Vec<(String, String)>)> {
    let (records, entries) = (Records::of(folder), state.standing());
    let published = state.index.par_iter().map(|(id, &name)| {
        let record = records.read(name)?;
        let sheet = mark(&record, &state.scheme, &entries);
        each(&sheet)?;
        let group = sheet.group.as_ref().map(Group::to_string);
        let overrides = Overrides::of(&entries, &record, group.as_deref());
        let applied = overrides
            .iter()
            .map(|it| (it.id.clone(), id.clone()))
            .collect_vec();
        Ok((
            Published {
                facts: WarningFacts::of(&record, &sheet),
                findings: sheet.meanings,
                result: sheet.result,
            },
            applied,
        ))
    });
    let (published, applied): (_, Vec<_>) = published.collect::<Result<(Vec<_>, _)>>()?;
    Ok((results(state, &entries, published), applied.concat()))
}

/// Writes the class page again, and leaves all else as it is.
pub fn republish_class_page(folder: &Path) -> Result<()> {
    let results = || {
        State::read(folder)?.map_or_else(
            || read_first_release(folder),
            |state| results_of(folder, &state),
        )
    };
    let output = OutputFolder::open(folder, &job(&results()?.lab))?;
    output.keep_all();
    // Another run may have published while this one waited for the folder.
    stage_class_page(&output, &results()?)?;
    output.commit()
}

fn stage_class_page(output: &OutputFolder, results: &Results) -> Result<()> {
    let similarity = SimilarityLink::of(&output.root).page();
    output.stage(
        CLASS_PAGE,
        report::class_page(results, similarity).as_bytes(),
    )
}

/// One student's marksheet as it was published. `None` in a folder without records.
pub fn marksheet(folder: &Path, student: &StudentResult) -> Result<Option<Marksheet>> {
    let Some(state) = State::read(folder)? else {
        return Ok(None);
    };
    let Some(&name) = state.index.get(&student.id) else {
        return Ok(None);
    };
    let record = Records::of(folder).read(name)?;
    Ok(Some(mark(&record, &state.scheme, &state.standing())))
}

fn stage_reports(output: &OutputFolder, sheet: &Marksheet, reveal: Reveal) -> Result<()> {
    let paths = ReportPaths::of(&sheet.result.id);
    let own = ReportView::for_student(&sheet.report, reveal);
    output.stage(&paths.student_text, own.text().as_bytes())?;
    output.stage(&paths.student_page, own.html().as_bytes())?;
    let full = ReportView::for_ta(sheet);
    output.stage(&paths.staff_text, full.text().as_bytes())?;
    output.stage(&paths.staff_page, full.html().as_bytes())
}

fn results(state: &State, entries: &Entries, published: Vec<Published>) -> Results {
    let mut students = Vec::new();
    let mut facts = Vec::new();
    let mut findings = BTreeMap::new();
    for student in published {
        students.push(student.result);
        facts.push(student.facts);
        findings.extend(student.findings);
    }
    Results {
        format: RESULTS_FORMAT,
        lab: state.scheme.name.clone(),
        title: state.scheme.title.clone(),
        max_score: state.scheme.full_marks().rounded(),
        provenance: provenance(state),
        shard: state.options.shard,
        intake: state.class.intake.clone(),
        warnings: warnings(state, entries, &students, &facts),
        lab_notes: state
            .labs
            .iter()
            .flat_map(|lab| lab.notes.clone())
            .collect(),
        findings,
        students,
    }
}

pub fn provenance(state: &State) -> Provenance {
    let deadline = state.scheme.late.deadline.as_ref().map(ToString::to_string);
    let typed = state
        .entries
        .iter()
        .filter(|it| it.typed_in != TypedIn::Page);
    let options = Digest::of(&(
        typed.map(|it| &it.id).collect_vec(),
        deadline,
        state.options.reveal,
    ));
    let tests = joint_digest(state.labs.iter().map(|lab| Some(lab.tests_digest)));
    let labs = state.labs.iter();
    Provenance {
        labgrade: env!("CARGO_PKG_VERSION").to_owned(),
        rubric_digest: state.rubric_digest.to_string(),
        tests_digest: tests.map_or(String::new(), |digest| digest.to_string()),
        class_digest: state.class.digest.to_string(),
        options_digest: options.to_string(),
        compiler: labs.clone().map(|lab| &lab.compiler).unique().join("; "),
        flags: labs.clone().map(|lab| lab.flags.clone()).unique().concat(),
        containment: labs.map(|lab| &lab.containment).unique().join("; "),
    }
}
