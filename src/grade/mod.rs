//! The pipeline: from a class and a driver to marks and reports.

mod merge;
pub mod tournament;

use std::collections::BTreeMap;

use rayon::prelude::*;

pub use self::merge::merge;
use crate::error::{IoContext, Result, nearest};
pub use crate::examine::Assessor;
pub use crate::examine::BatchDriver;
pub use crate::examine::Driver;
pub use crate::examine::GameDriver;
use crate::folder::{OutputFolder, RESULTS};
use crate::intake::{Class, Sources, Submission, Work};
pub use crate::mark::mark;
use crate::model::*;
use crate::report::{self, Reveal, View};
use crate::rubric::{Overrides, Rubric};
use crate::run::Runner;

pub struct Grading<'a> {
    pub assessor: Assessor<'a>,
    pub class: &'a Class,
    pub overrides: &'a Overrides,
    pub output: &'a OutputFolder,
    pub earlier: Option<&'a Results>,
    pub reveal: Reveal,
    pub shard: Option<Shard>,
    pub warnings: Vec<String>,
}

impl Grading<'_> {
    pub fn submissions(&self) -> Vec<&Submission> {
        self.class
            .submissions
            .iter()
            .filter(|student| self.shard.is_none_or(|shard| shard.holds(&student.id)))
            .collect()
    }

    /// Each student goes from source to reports in one step, so that memory does not grow with the class.
    pub fn run(&self, one_done: impl Fn() + Sync) -> Result<Results> {
        let (rubric, provenance) = (self.assessor.rubric, self.provenance()?);
        let graded = self
            .submissions()
            .into_par_iter()
            .with_max_len(1)
            .map(|submission| {
                let earlier = self
                    .earlier
                    .and_then(|results| results.student(&submission.id));
                let detail = mark(&self.assessor, submission, self.overrides, earlier)?;
                self.stage_reports(&detail)?;
                one_done();
                Ok((detail.result, detail.findings))
            });
        let (students, findings): (Vec<_>, Vec<_>) =
            graded.collect::<Result<Vec<_>>>()?.into_iter().unzip();
        let results = Results {
            format: RESULTS_FORMAT,
            lab: rubric.name.clone(),
            title: rubric.title.clone(),
            max_score: rubric.points.rounded(),
            provenance,
            shard: self.shard,
            intake: self.class.record.clone(),
            warnings: self.warnings(&students),
            lab_notes: self.assessor.driver.notes(),
            findings: glossary(findings.into_iter().flatten()),
            students,
        };
        publish(self.output, &results)?;
        Ok(results)
    }

    fn stage_reports(&self, detail: &Detail) -> Result<()> {
        let (own, full) = (View::for_student(detail, self.reveal), View::for_ta(detail));
        let contents = [own.text(), own.html(), full.text(), full.html()];
        report_paths(&detail.result.id)
            .iter()
            .zip(contents)
            .try_for_each(|(path, text)| self.output.stage(path, text.as_bytes()))
    }

    fn provenance(&self) -> Result<Provenance> {
        let Assessor {
            rubric,
            runner,
            driver,
        } = self.assessor;
        let deadline = rubric.late.deadline.as_ref().map(ToString::to_string);
        let options = Digest::of(&(self.overrides.digest, deadline, self.reveal as u8));
        provenance(rubric, runner, self.class, driver.digest(), options)
    }

    fn warnings(&self, students: &[StudentResult]) -> Vec<String> {
        let everyone = &self.class.submissions;
        let mut warnings = [
            self.warnings.clone(),
            self.class.warnings.clone(),
            self.assessor.driver.warnings(),
        ]
        .concat();
        let has_time = |student: &Submission| {
            matches!(student.handed_in, HandedIn::Local(_) | HandedIn::At(_))
        };
        if self.assessor.rubric.late.deadline.is_some() && !everyone.iter().any(has_time) {
            warnings.push(
                "There is a deadline, but the download has no times, so nobody is counted as late."
                    .to_owned(),
            );
        }
        if everyone.len() > 1
            && everyone
                .iter()
                .all(|student| !matches!(student.work, Work::Found(_)))
        {
            let wanted = self.assessor.rubric.wanted.join(" and ");
            warnings.push(format!(
                "Nobody handed in {wanted}. Is this the right rubric for these submissions?"
            ));
        }
        for entry in &self.overrides.entries {
            if let Some(id) = entry
                .student
                .as_ref()
                .filter(|&id| everyone.iter().all(|student| student.id != *id))
            {
                let known_as = everyone.iter().find(|student| {
                    student.name == *id || student.lms.values().any(|other| other == id)
                });
                let near = known_as.map(|student| student.id.as_str()).or(nearest(
                    id,
                    everyone.iter().map(|student| student.id.as_str()),
                ));
                let hint = near.map_or(String::new(), |near| format!(" Did you mean \"{near}\"?"));
                warnings.push(format!(
                    "An override is for \"{id}\", which is no student's id, and does nothing.{hint}"
                ));
            }
            if let Some(group) = entry
                .group
                .as_ref()
                .filter(|_| students.iter().all(|student| student.group != entry.group))
            {
                warnings.push(format!(
                    "An override is for the group \"{group}\", which nobody is in."
                ));
            }
        }
        warnings
    }
}

fn provenance(
    rubric: &Rubric,
    runner: &Runner,
    class: &Class,
    tests: Digest,
    options: Digest,
) -> Result<Provenance> {
    Ok(Provenance {
        labgrade: env!("CARGO_PKG_VERSION").to_owned(),
        rubric_digest: rubric.digest.to_string(),
        tests_digest: tests.to_string(),
        class_digest: class_digest(class).to_string(),
        options_digest: options.to_string(),
        compiler: runner.toolchain.compiler.version.clone(),
        flags: runner.toolchain.flags()?,
        containment: runner.sandbox.containment().to_string(),
    })
}

/// Of who handed in what. No student can know it beforehand, so it also seeds the hidden cases.
pub fn class_digest(class: &Class) -> Digest {
    let source = |work: &Work| work.sources().map(Sources::digest);
    Digest::of(
        &class
            .submissions
            .iter()
            .map(|student| (&student.id, source(&student.work)))
            .collect::<Vec<_>>(),
    )
}

/// The student's report as text and as a page, and then the TA's.
pub fn report_paths(id: &str) -> [String; 4] {
    let name = folder_name(id);
    [
        format!("students/{name}/report.txt"),
        format!("students/{name}/report.html"),
        format!("details/{name}.txt"),
        format!("details/{name}.html"),
    ]
}

/// A general finding's advice may have been made more exact for one student, so its plain form is used.
fn glossary(findings: impl Iterator<Item = Finding>) -> BTreeMap<String, String> {
    let advice = |finding: &Finding| {
        Cause::named(&finding.name)
            .map_or(finding.advice.clone(), |cause| cause.advice().to_owned())
    };
    findings
        .map(|finding| (finding.name.clone(), advice(&finding)))
        .collect()
}

fn publish(output: &OutputFolder, results: &Results) -> Result<()> {
    let json = serde_json::to_string_pretty(results)
        .map_err(std::io::Error::other)
        .writing(&output.root)?;
    output.stage(RESULTS, (json + "\n").as_bytes())?;
    output.stage("grades.csv", &report::gradebook::grades_csv(results))?;
    output.stage("index.html", report::class_page(results).as_bytes())?;
    output.commit()
}

/// What an output folder of marks is said to hold.
pub fn job(lab: &str) -> String {
    format!("the marks of the lab \"{lab}\"")
}
