//! What can be said about a class as a whole, for the terminal and the class page alike.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::safe;
use super::words::in_words;
use crate::model::{BY_OUTPUT, Points, Results, Score, Status, StudentResult, Verdict};
use crate::text::some_of;

const CHANGED_LINES: usize = 6;

/// How many entries of a list are shown before the rest is folded away, or left out.
pub const IN_VIEW: usize = 10;

/// Students who have something in common.
pub struct Cohort<'a, K = &'a str> {
    pub key: K,
    pub students: Vec<&'a StudentResult>,
}

impl Cohort<'_> {
    /// The groups by which overrides name these students, where the title does not show them.
    pub fn for_overrides(&self) -> Option<String> {
        let groups = self.students.iter().filter_map(|it| it.group.as_deref());
        let groups =
            groups.filter(|it| it.starts_with(BY_OUTPUT) && self.key.starts_with("fails when"));
        let groups = groups.unique().collect_vec();
        (!groups.is_empty()).then(|| some_of(groups.iter(), IN_VIEW))
    }

    /// In a cohort of like changes, the first lines that one student's change takes out and puts
    /// in.
    pub fn changed_lines(&self, student: &StudentResult) -> Vec<String> {
        let changes = student
            .one_change
            .iter()
            .filter(|change| change.gist == self.key);
        // A diff starts with the file's name, twice.
        let lines = changes.flat_map(|change| change.diff.lines().skip(2));
        let changed =
            lines.filter_map(|line| line.split_at_checked(1).filter(|(sign, _)| *sign != "@"));
        let shown =
            changed.map(|(sign, code)| format!("{sign} {}", safe::line(code.trim().as_bytes())));
        shown.take(CHANGED_LINES).collect()
    }
}

pub struct ClassStatistics<'a> {
    pub results: &'a Results,
    /// It holds only those who handed something in and were graded, in rising order.
    pub scores: Vec<Score>,
}

impl<'a> ClassStatistics<'a> {
    pub fn new(results: &'a Results) -> Self {
        let handed_in = results
            .students
            .iter()
            .filter(|student| student.status != Status::NoSubmission);
        let mut scores: Vec<_> = handed_in.filter_map(|student| student.score).collect();
        scores.sort_unstable();
        Self { results, scores }
    }

    pub fn mean(&self) -> Option<Score> {
        mean(&self.scores)
    }

    pub fn median(&self) -> Option<Score> {
        let count = self.scores.len();
        mean(&self.scores[count.checked_sub(1)? / 2..=count / 2])
    }

    pub fn full_marks(&self) -> usize {
        self.scores
            .iter()
            .filter(|&&score| score >= self.results.max_score)
            .count()
    }

    /// "18 graded, 2 compile error".
    pub fn statuses(&self) -> String {
        let statuses = self.cohorts(|student| [student.status]);
        let mut counted = statuses
            .iter()
            .map(|status| format!("{} {}", status.students.len(), in_words(status.key)));
        counted.join(", ")
    }

    pub fn groups(&self) -> Vec<Cohort<'a>> {
        let mut groups =
            self.cohorts(|student| student.failings.iter().map(|it| it.title.as_str()));
        groups.sort_by_key(|group| {
            let is_slip = worst_verdict(group.students[0]) == Some(Verdict::WrongFormat);
            (Reverse(group.students.len()), is_slip)
        });
        groups
    }

    /// Those who are one change from right, by what the change is.
    pub fn like_changes(&self) -> Vec<Cohort<'a>> {
        self.cohorts(|student| {
            student
                .one_change
                .iter()
                .map(|change| change.gist.as_str())
                .collect::<BTreeSet<_>>()
        })
    }

    /// By the reason, which is already safe to show. Those without a mark come first.
    pub fn attention(&self) -> Vec<Cohort<'a, String>> {
        let mut cohorts = self.cohorts(|student| safe::paragraphs(&student.attention));
        cohorts.sort_by_key(|cohort| {
            cohort
                .students
                .iter()
                .all(|student| student.score.is_some())
        });
        cohorts
    }

    /// A team is listed by its first member.
    pub fn identical_sources(&self) -> Vec<Cohort<'a>> {
        let mut cohorts = self.cohorts(|student| student.source_digest.as_deref());
        for cohort in &mut cohorts {
            let mut teams = BTreeSet::new();
            let students = &mut cohort.students;
            students.retain(|it| it.team.as_ref().is_none_or(|team| teams.insert(team)));
        }
        cohorts.retain(|cohort| cohort.students.len() > 1);
        cohorts
    }

    /// What a group's title means, a paragraph for each finding in it.
    pub fn explain(&self, group: &Cohort) -> Vec<String> {
        let mut failings = group.students.iter().flat_map(|it| &it.failings);
        let names = failings
            .find(|it| it.title == group.key)
            .into_iter()
            .flat_map(|it| &it.findings);
        let mut meanings = names
            .filter_map(|it| self.results.findings.get(it))
            .cloned()
            .collect_vec();
        if meanings.is_empty() && group.key.contains(BY_OUTPUT) {
            meanings.push("No known mistake accounts for this output.".to_owned());
        }
        safe::paragraphs(&meanings)
    }

    /// Largest first, and then by key.
    fn cohorts<K: Ord, I: IntoIterator<Item = K>>(
        &self,
        keys: impl Fn(&'a StudentResult) -> I,
    ) -> Vec<Cohort<'a, K>> {
        let mut by_key = BTreeMap::<_, Vec<_>>::new();
        for student in &self.results.students {
            keys(student)
                .into_iter()
                .for_each(|key| by_key.entry(key).or_default().push(student));
        }
        let mut cohorts: Vec<_> = by_key
            .into_iter()
            .map(|(key, students)| Cohort { key, students })
            .collect();
        cohorts.sort_by_key(|cohort| Reverse(cohort.students.len()));
        cohorts
    }
}

/// That of the first case that failed, unless it is a slip of format and another is worse.
pub fn worst_verdict(student: &StudentResult) -> Option<Verdict> {
    let verdicts = student.cases.iter().map(|case| case.verdict);
    verdicts
        .filter(|&verdict| verdict != Verdict::Pass)
        .min_by_key(|&verdict| (verdict == Verdict::WrongFormat, verdict == Verdict::Skipped))
}

fn mean(scores: &[Score]) -> Option<Score> {
    let hundredths = scores
        .iter()
        .fold(0, |sum: i64, score| sum.saturating_add(score.0));
    (!scores.is_empty())
        .then(|| (Points::whole(hundredths) * Points::ratio(1, 100 * scores.len())).rounded())
}
