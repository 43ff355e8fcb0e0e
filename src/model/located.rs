//! Where a program is wrong. `examine` finds it, and `report` shows each reader their share.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::disclosure::{Audience, Clearance, Origin, Secret};
use super::evidence::{Ending, Input, Location};
use super::observation::{FailsWhen, Observation, Observed};
use super::outcome::CaseOutcome;

/// How much a student is told of where their program is wrong.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum Hints {
    /// Nothing is searched for.
    Off,
    /// Only the TA sees what was found.
    Staff,
    /// The student gets the line, and the kind of thing to look at.
    #[default]
    Line,
    /// The student gets the change too.
    Change,
}

/// All that was found out about one failing program.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Located {
    /// The rubric's, when it was examined.
    pub hints: Hints,
    /// The compiler's first errors in plain words, which a student always gets.
    pub errors: Vec<PlainError>,
    /// The likeliest first.
    pub suspects: Vec<Suspect>,
    pub mend: Option<Mend>,
    pub smallest: Option<Secret<SmallestFailure>>,
    /// How it went on an input that is no hidden case, to be shown in place of those that it failed.
    #[serde(default)]
    pub fresh: Option<Secret<CaseOutcome>>,
    #[serde(default)]
    pub observation: Option<Observation>,
    /// Why no run could be recorded, for the TA.
    #[serde(default)]
    pub not_recorded: Option<Secret<String>>,
    #[serde(default)]
    pub fails_when: Option<Secret<FailsWhen>>,
    /// In a lab of several parts, the part that it is about.
    #[serde(skip)]
    pub part: Option<String>,
    /// Hidden if the search drew on a hidden case.
    pub origin: Origin,
    /// Why no change could be looked for, for the TA.
    pub not_searched: Option<Secret<String>>,
    /// What the public cases alone lead to, where a report is read before the marks are out.
    pub early: Option<Box<Located>>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct PlainError {
    pub location: Option<Location>,
    pub words: String,
}

/// A line to look at.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Suspect {
    pub location: Location,
    /// Fixed words, which hold nothing of a case.
    pub advice: String,
    /// The line as the mend has it.
    pub change: Option<Secret<String>>,
}

/// Changes that were made to a copy of the program, and shown to work.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Mend {
    pub effect: Effect,
    /// The same edit in several places counts as one.
    pub changes: usize,
    /// A few words, the same for like changes to different programs.
    pub gist: Secret<String>,
    /// In unified form.
    pub diff: Secret<String>,
    /// Whether its new text may have come from a hidden case.
    pub quotes_hidden: bool,
}

/// What a mended program does.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Effect {
    PassesEveryCase,
    /// But its format is off.
    GetsEveryValue,
    Compiles,
}

/// The smallest input found on which a program is wrong.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct SmallestFailure {
    pub input: Input,
    /// As one text: the arguments, and then what the program reads.
    pub text: String,
    pub expected: Vec<u8>,
    pub actual: Vec<u8>,
    /// The written files that differ.
    pub files: Vec<WrongFile>,
    pub ending: Ending,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct WrongFile {
    pub name: String,
    pub expected: Vec<u8>,
    /// Empty if it was not written.
    pub actual: Vec<u8>,
}

/// A line in `results.json`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fault {
    pub file: String,
    pub line: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub change: Option<String>,
}

/// In `results.json`, what makes a program that is one change away right.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct OneChange {
    pub gist: String,
    pub diff: String,
}

impl Located {
    /// The mend, if it is a single change that gets every value right.
    pub fn one_change(&self) -> Option<OneChange> {
        let mend = self.mend.as_ref()?;
        (mend.changes == 1 && mend.effect != Effect::Compiles).then(|| OneChange {
            gist: mend.gist.open(Clearance::STAFF).clone(),
            diff: mend.diff.open(Clearance::STAFF).clone(),
        })
    }

    pub fn is_open_to(&self, reader: Audience) -> bool {
        reader == Audience::Staff || self.hints >= Hints::Line
    }

    pub fn without_hidden_cases(&self) -> Self {
        Self {
            hints: self.hints,
            errors: self.errors.clone(),
            part: self.part.clone(),
            ..self.early.as_deref().cloned().unwrap_or_default()
        }
    }

    pub fn observed(&self) -> Option<Observed> {
        let observation = self.observation.as_ref()?;
        let account = observation.account.open(Clearance::STAFF);
        let place = account.lines.last()?;
        Some(Observed {
            file: observation.files.get(place.file)?.clone(),
            line: place.line,
            values: account.values.clone(),
        })
    }

    /// A section's heading, with the part's name.
    pub fn titled(&self, heading: &str) -> String {
        match &self.part {
            Some(part) => format!("{part}: {heading}"),
            None => heading.to_owned(),
        }
    }

    /// Gives its cases the names that they have in a lab of several parts.
    pub fn label_with(&mut self, part: &str) {
        self.part = Some(part.to_owned());
        for case in self.observation.iter_mut().flat_map(|it| &mut it.case) {
            *case = format!("{part}/{case}");
        }
        self.early.iter_mut().for_each(|it| it.label_with(part));
    }

    pub fn file_names_mut(&mut self) -> Vec<&mut String> {
        let errors = self.errors.iter_mut().flat_map(|it| &mut it.location);
        let locations = errors.chain(self.suspects.iter_mut().map(|it| &mut it.location));
        let observed = self.observation.iter_mut().flat_map(|it| &mut it.files);
        let early = self.early.iter_mut().flat_map(|it| it.file_names_mut());
        let names = locations.map(|it| &mut it.file);
        names.chain(observed).chain(early).collect()
    }
}
