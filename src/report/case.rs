//! The cases in a report, and which of them a reader is shown in full.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::diff::Diff;
use super::safe::{self, Excerpt};
use crate::games::replay::Drawing;
use crate::games::replay_view::ReplayView;
use crate::model::{
    CaseReport, Clearance, Disclosure, Exhibit, Origin, Report, RunExhibit, Score, Verdict,
};
use crate::text::plural;

const IN_PLACE_OF_HIDDEN: &str =
    "Hidden cases are not shown, so here is another input that it fails on.";
/// More cases than this of which the same is said are counted, and not named.
const MOST_NAMED: usize = 3;
/// In text, which cannot be folded, so many cases with one verdict are shown in full.
const MOST_WRITTEN: usize = 3;
const INPUT_LINES: usize = 200;
const INPUT_FILES: usize = 10;
const STDERR_LINES: usize = 20;

#[derive(Debug)]
pub struct Cases {
    /// Those that are shown in full, the worst first.
    pub shown: Vec<ShownCase>,
    /// The others that have something to be said.
    pub listed: Vec<Listed>,
    pub passed: Vec<String>,
    /// Whether its reader asked for every case.
    is_complete: bool,
}

#[derive(Debug, Clone)]
pub struct Heading {
    pub name: String,
    pub verdict: Verdict,
    /// What it earned, of how much. A fresh input is not marked.
    marks: Option<(Score, Score)>,
    /// How many more cases it stands for.
    others: usize,
}

#[derive(Debug)]
pub struct ShownCase {
    pub heading: Heading,
    pub reason: String,
    pub exhibit: ExhibitView,
    /// Whether it passed or an earlier case has the same verdict, so that this one may be kept
    /// short.
    pub is_more_of_the_same: bool,
}

/// One case, or several of which all the same is said.
#[derive(Debug, Clone)]
pub struct Listed {
    pub heading: Heading,
    reason: String,
    /// Whether the entry before it has the same reason.
    is_repeat: bool,
}

#[derive(Debug)]
pub enum ExhibitView {
    Run(RunView),
    Game(ReplayView),
}

#[derive(Debug)]
pub struct RunView {
    pub inputs: Vec<Excerpt>,
    pub outputs: Vec<OutputDiff>,
    pub stderr: Option<Excerpt>,
    pub hints: Vec<String>,
}

#[derive(Debug)]
pub struct OutputDiff {
    /// Where it was to be printed. `None` for standard output.
    pub place: Option<String>,
    pub diff: Diff,
}

impl Heading {
    fn new(case: &CaseReport, disclosure: Disclosure) -> Self {
        let clearance = match case.name_quotes_input {
            true => disclosure.of_quote(case.origin),
            false => disclosure.of_detail(case.origin),
        };
        Self {
            name: safe::name(case.name.read(clearance)),
            verdict: case.verdict,
            marks: Some((case.score, case.max_score)),
            others: 0,
        }
    }

    pub fn verdict_in_words(&self) -> String {
        super::words::in_words(self.verdict)
    }

    pub fn marks(&self) -> String {
        match self.marks {
            Some((score, most)) if self.others > 0 => format!("{score} of {most} each"),
            Some((score, most)) => format!("{score} of {most}"),
            None => "not marked".to_owned(),
        }
    }
}

/// How soon a case is shown.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Urgency {
    /// A game, with the move that lost it.
    LostByOneMove,
    Lost,
    Wrong,
    SlipOfFormat,
    Passed,
}

impl ShownCase {
    fn replay(&self) -> Option<&ReplayView> {
        match &self.exhibit {
            ExhibitView::Game(replay) => Some(replay),
            ExhibitView::Run(_) => None,
        }
    }

    fn urgency(&self) -> Urgency {
        match (self.heading.verdict, self.replay()) {
            (Verdict::Pass, _) => Urgency::Passed,
            (_, Some(game)) if game.losing.is_some() => Urgency::LostByOneMove,
            (_, Some(game)) if game.has_losers_slip => Urgency::Lost,
            (Verdict::WrongFormat, _) => Urgency::SlipOfFormat,
            _ => Urgency::Wrong,
        }
    }
}

impl Listed {
    pub fn reason(&self) -> &str {
        if self.is_repeat {
            "The same."
        } else {
            &self.reason
        }
    }
}

impl Cases {
    pub fn new(report: &Report, disclosure: Disclosure) -> Self {
        // Without a program, a list of the cases that it did not run says nothing.
        let has_run = report
            .cases
            .iter()
            .any(|case| case.verdict != Verdict::Skipped);
        let mut all = Self {
            shown: Vec::new(),
            listed: Vec::new(),
            passed: Vec::new(),
            is_complete: disclosure.of_quote(Origin::Hidden).is_some(),
        };
        for (place, case) in report.cases.iter().enumerate().filter(|_| has_run) {
            let clearance = disclosure.of_case(place, case.origin);
            let (heading, reason) = (
                Heading::new(case, disclosure),
                safe::prose(case.reason.read(clearance)),
            );
            match clearance.and_then(|it| Some(case.exhibit.as_ref()?.open(it))) {
                // A game that went well is still worth replaying.
                Some(exhibit) if case.has_failed() || matches!(exhibit, Exhibit::Game(_)) => {
                    all.show(heading, described(case, clearance, reason), exhibit)
                }
                _ if !case.has_failed() && reason.is_empty() => all.passed.push(heading.name),
                _ => all.list(heading, described(case, clearance, reason)),
            }
        }
        if disclosure.of_quote(Origin::Hidden).is_none() {
            all.show_fresh(report, disclosure);
        }
        all.put_in_order();
        list_alike_together(&mut all.listed);
        all
    }

    pub fn is_empty(&self) -> bool {
        self.shown.is_empty() && self.listed.is_empty() && self.passed.is_empty()
    }

    /// The board of a game lab.
    pub fn board(&self) -> Option<&Drawing> {
        let replay = self.shown.iter().find_map(ShownCase::replay)?;
        Some(&replay.board)
    }

    fn show(&mut self, heading: Heading, reason: String, exhibit: &Exhibit) {
        let exhibit = match exhibit {
            Exhibit::Run(run) => ExhibitView::Run(RunView::new(run)),
            Exhibit::Game(replay) => ExhibitView::Game(ReplayView::new(replay)),
        };
        self.shown.push(ShownCase {
            heading,
            reason,
            exhibit,
            is_more_of_the_same: false,
        });
    }

    fn show_fresh(&mut self, report: &Report, disclosure: Disclosure) {
        let Some(clearance) = disclosure.of_detail(Origin::Hidden) else {
            return;
        };
        for fresh in report.located.iter().filter_map(|it| it.fresh.as_ref()) {
            let outcome = fresh.open(clearance);
            let heading = Heading {
                name: safe::name(&outcome.label.name),
                verdict: outcome.verdict,
                marks: None,
                others: 0,
            };
            let reason = safe::prose(outcome.reason.read(Some(clearance)));
            if let Some(exhibit) = &outcome.exhibit {
                self.show(
                    heading,
                    format!("{IN_PLACE_OF_HIDDEN} {reason}"),
                    exhibit.open(clearance),
                );
            }
        }
    }

    fn put_in_order(&mut self) {
        self.shown.sort_by_key(ShownCase::urgency);
        let mut kinds = BTreeSet::new();
        for case in &mut self.shown {
            let verdict = case.heading.verdict;
            let is_forfeit = case.replay().is_some_and(ReplayView::is_forfeit);
            case.is_more_of_the_same =
                verdict == Verdict::Pass || !kinds.insert((verdict, is_forfeit));
        }
    }

    fn list(&mut self, heading: Heading, reason: String) {
        self.listed.push(Listed {
            heading,
            reason,
            is_repeat: false,
        });
    }

    /// Those to write in full, and those to list.
    pub fn for_text(&self) -> (Vec<&ShownCase>, Vec<Listed>) {
        let mut counts = BTreeMap::new();
        let (written, others): (Vec<_>, Vec<_>) = self.shown.iter().partition(|case| {
            let count = counts.entry(case.heading.verdict).or_insert(0);
            *count += 1;
            let is_fresh = case.heading.marks.is_none();
            // Each game and each unit test has something of its own to show.
            let is_diff = matches!(&case.exhibit, ExhibitView::Run(run) if !run.outputs.is_empty());
            self.is_complete || is_fresh || !is_diff || *count <= MOST_WRITTEN
        });
        let others = others.into_iter().map(|case| Listed {
            heading: case.heading.clone(),
            reason: case.reason.clone(),
            is_repeat: false,
        });
        let mut listed = others.collect();
        list_alike_together(&mut listed);
        listed.extend(self.listed.iter().cloned());
        (written, listed)
    }

    /// By name, while there are few.
    pub fn passed_in_words(&self) -> String {
        match self.passed.len() {
            count if count > 2 * MOST_NAMED => plural(count, "case"),
            _ => self.passed.join(", "),
        }
    }
}

fn list_alike_together(listed: &mut Vec<Listed>) {
    let said = |it: &Listed| (it.heading.verdict, it.heading.marks, it.reason.clone());
    let mut counts = listed.iter().map(said).counts();
    listed.retain_mut(|case| match counts.remove(&said(case)) {
        Some(count) if count > MOST_NAMED => {
            case.heading.others = count - 1;
            case.heading.name += &format!(" and {} more", count - 1);
            true
        }
        Some(count) => counts.insert(said(case), count).is_none(),
        None => false,
    });
    for place in 1..listed.len() {
        let reason = &listed[place].reason;
        listed[place].is_repeat = !reason.is_empty() && *reason == listed[place - 1].reason;
    }
}

fn described(case: &CaseReport, clearance: Option<Clearance>, reason: String) -> String {
    match case
        .description
        .as_ref()
        .zip(clearance)
        .map(|(words, it)| words.open(it))
    {
        Some(words) => {
            let words = safe::prose(words.trim_end_matches('.'));
            format!("What it tests: {words}. {reason}")
        }
        None => reason,
    }
}

impl RunView {
    fn new(run: &RunExhibit) -> Self {
        let input = &run.input;
        let mut quoted = input
            .args
            .iter()
            .map(|arg| shlex::try_quote(arg).unwrap_or(arg.into()));
        let args = Excerpt::unless_empty("arguments", quoted.join(" ").as_bytes(), INPUT_LINES);
        let command = input.command.as_ref().and_then(|it| {
            let words = it
                .words
                .strip_prefix(&["sh", "-c"].map(String::from))
                .unwrap_or(&it.words);
            Excerpt::unless_empty("command", words.join(" ").as_bytes(), INPUT_LINES)
        });
        let stdin = match &run.transcript {
            Some(shown) => Excerpt::unless_empty("terminal", shown, INPUT_LINES),
            None => Excerpt::unless_empty("input", &input.stdin, INPUT_LINES),
        };
        let files = input
            .files
            .iter()
            .take(INPUT_FILES)
            .map(|file| Excerpt::new(&file.name, &file.bytes, INPUT_LINES));
        let (mut outputs, mut hints) = (Vec::new(), Vec::new());
        for mismatch in &run.mismatches {
            let place = match &mismatch.file {
                Some(file) => Some(format!("In the file {}", safe::name(file))),
                None => mismatch.is_stderr.then(|| "On standard error".to_owned()),
            };
            match mismatch.in_bytes() {
                Some(words) => hints.push(place.into_iter().chain([words]).join(": ")),
                None => outputs.extend(Diff::new(mismatch).map(|diff| OutputDiff { place, diff })),
            }
        }
        hints.extend(safe::paragraphs(&run.hints));
        Self {
            inputs: command
                .into_iter()
                .chain(args)
                .chain(stdin)
                .chain(files)
                .collect(),
            outputs,
            stderr: Excerpt::unless_empty("stderr", &run.stderr, STDERR_LINES),
            hints,
        }
    }
}
