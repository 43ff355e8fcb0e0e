//! From a folder's records to its marks and reports, one student at a time.

use std::collections::BTreeMap;
use std::path::Path;

use itertools::Itertools;
use rayon::prelude::*;

use super::noting::{Seen, note_present, note_work_seen};
use super::warnings::{WarningFacts, warnings};
use crate::console::progress;
use crate::error::Result;
use crate::mark::{Entries, mark};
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
    note_work_seen(&mut state.entries, &state.class.members, &state.marks);
    let reveal = state.options.reveal;
    let bar = progress(state.index.len(), "Writing reports");
    let (results, seen) = mark_all(&output.root, &state, |sheet| {
        bar.step();
        stage_reports(output, sheet, reveal)
    })?;
    drop(bar);
    state.marks = (results
        .students
        .iter()
        .map(|it| (it.id.clone(), PublishedMark::of(it))))
    .collect();
    note_present(
        &mut state.entries,
        &state.class.members,
        &seen,
        results.max_score,
    );
    state.stage(output)?;
    output.stage_json(RESULTS, &results)?;
    output.stage(GRADES, &report::gradebook::grades_csv(&results))?;
    stage_class_page(output, &results, Some(&state))?;
    output.commit()?;
    Records::of(&output.root).keep_only(&state.index);
    tracing::debug!("published {} students", results.students.len());
    Ok(results)
}

/// The results as they were last published.
pub fn results_of(folder: &Path, state: &State) -> Result<Results> {
    Ok(mark_all(folder, state, |_| Ok(()))?.0)
}

fn mark_all(
    folder: &Path,
    state: &State,
    each: impl Fn(&Marksheet) -> Result<()> + Sync,
) -> Result<(Results, BTreeMap<String, Seen>)> {
    let (records, entries) = (Records::of(folder), state.standing());
    let published = state.index.par_iter().map(|(id, &name)| {
        let record = records.read(name)?;
        let sheet = mark(&record, &state.scheme, &entries);
        each(&sheet)?;
        let seen = Seen {
            source: sheet.result.source_digest.clone(),
            uploads: record.uploads.clone(),
            group: sheet.group.as_ref().map(Group::to_string),
        };
        Ok((
            Published {
                facts: WarningFacts::of(&record, &sheet),
                findings: sheet.meanings,
                result: sheet.result,
            },
            (id.clone(), seen),
        ))
    });
    let (published, seen) = published.collect::<Result<(Vec<_>, _)>>()?;
    Ok((results(state, &entries, published), seen))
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
    stage_class_page(&output, &results()?, State::read(folder)?.as_ref())?;
    output.commit()
}

fn stage_class_page(output: &OutputFolder, results: &Results, state: Option<&State>) -> Result<()> {
    let similarity = SimilarityLink::of(&output.root).link(state)?;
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
    let typed = state.entries.iter().filter(|it| !it.is_logged());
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
