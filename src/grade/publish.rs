//! From a folder's records to its marks and reports, one student at a time.

use std::collections::BTreeMap;
use std::path::Path;

use rayon::prelude::*;

use super::warnings::{Glance, warnings};
use crate::error::{IoContext, Result};
use crate::mark::mark;
use crate::model::*;
use crate::report::{self, View};
use crate::store::{
    OutputFolder, RESULTS, Records, ReportPaths, SimilarityLink, State, read_results,
};

/// What is kept of a student once the reports are written.
struct Published {
    result: StudentResult,
    /// By name, what each finding means.
    findings: Vec<(String, String)>,
    glance: Glance,
}

/// What an output folder of marks is said to hold.
pub fn job(lab: &str) -> String {
    format!("the marks of the lab \"{lab}\"")
}

/// `earlier` has the students' results from before, which date the overrides.
pub fn publish(output: &OutputFolder, state: &State, earlier: &[Results]) -> Result<Results> {
    let records = Records::of(&output.root);
    let published = state.roll.par_iter().map(|(id, &name)| {
        let record = records.read(name)?;
        let earlier = earlier.iter().find_map(|results| results.student(id));
        let sheet = mark(&record, &state.scheme, &state.entries, earlier);
        stage_reports(output, &sheet, state.options.reveal)?;
        Ok(Published {
            glance: Glance::of(&record, &sheet),
            findings: sheet.findings.iter().map(meaning).collect(),
            result: sheet.result,
        })
    });
    let results = results(state, published.collect::<Result<_>>()?);
    state.stage(output)?;
    publish_results(output, &results)?;
    records.keep_only(&state.roll);
    tracing::debug!("published {} students", results.students.len());
    Ok(results)
}

/// Stages the files for the whole class, and moves all that is staged into place.
pub fn publish_results(output: &OutputFolder, results: &Results) -> Result<()> {
    let json = serde_json::to_string_pretty(results).map_err(std::io::Error::other);
    output.stage(RESULTS, (json.writing(&output.root)? + "\n").as_bytes())?;
    output.stage("grades.csv", &report::gradebook::grades_csv(results))?;
    stage_class_page(output, results)?;
    output.commit()
}

/// Writes the class page again from the published results, and leaves all else as it is.
pub fn republish_class_page(folder: &Path) -> Result<()> {
    let output = OutputFolder::open(folder, &job(&read_results(folder)?.lab))?;
    output.keep_all();
    // Another run may have published while this one waited for the folder.
    stage_class_page(&output, &read_results(folder)?)?;
    output.commit()
}

fn stage_class_page(output: &OutputFolder, results: &Results) -> Result<()> {
    let similarity = SimilarityLink::of(&output.root).page();
    output.stage(
        "index.html",
        report::class_page(results, similarity).as_bytes(),
    )
}

/// One student's marksheet as it was published. `None` in a folder without records.
pub fn marksheet(folder: &Path, student: &StudentResult) -> Result<Option<Marksheet>> {
    let Some(state) = State::read_if_sound(folder)? else {
        return Ok(None);
    };
    let Some(&name) = state.roll.get(&student.id) else {
        return Ok(None);
    };
    let record = Records::of(folder).read(name)?;
    Ok(Some(mark(
        &record,
        &state.scheme,
        &state.entries,
        Some(student),
    )))
}

fn stage_reports(output: &OutputFolder, sheet: &Marksheet, reveal: Reveal) -> Result<()> {
    let paths = ReportPaths::of(&sheet.result.id);
    let own = View::for_student(sheet, reveal);
    output.stage(&paths.student_text, own.text().as_bytes())?;
    output.stage(&paths.student_page, own.html().as_bytes())?;
    let full = View::for_ta(sheet);
    output.stage(&paths.staff_text, full.text().as_bytes())?;
    output.stage(&paths.staff_page, full.html().as_bytes())
}

/// A general finding's advice may have been made more exact for one student, so its plain form is
/// used.
fn meaning(finding: &Finding) -> (String, String) {
    let advice = finding
        .cause()
        .map_or(&*finding.advice, |cause| cause.advice());
    (finding.name.to_string(), advice.to_owned())
}

fn results(state: &State, published: Vec<Published>) -> Results {
    let mut students = Vec::new();
    let mut glances = Vec::new();
    let mut findings = BTreeMap::new();
    for student in published {
        students.push(student.result);
        glances.push(student.glance);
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
        warnings: warnings(state, &students, &glances),
        lab_notes: state
            .labs
            .iter()
            .flat_map(|lab| lab.notes.clone())
            .collect(),
        findings,
        students,
    }
}

fn provenance(state: &State) -> Provenance {
    let deadline = state.scheme.late.deadline.as_ref().map(ToString::to_string);
    let options = Digest::of(&(
        state.entries.from_files.digest(),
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
        compiler: distinct(labs.clone().map(|lab| lab.compiler.clone())).join("; "),
        flags: distinct(labs.clone().map(|lab| lab.flags.clone())).concat(),
        containment: distinct(labs.map(|lab| lab.containment.clone())).join("; "),
    }
}

/// Parts are mostly built alike, which is then said once.
fn distinct<T: PartialEq>(all: impl Iterator<Item = T>) -> Vec<T> {
    let mut distinct = Vec::new();
    for one in all {
        if !distinct.contains(&one) {
            distinct.push(one);
        }
    }
    distinct
}
