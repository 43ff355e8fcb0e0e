//! What comes from a case, or from a run on one, and who may read it.
//!
//! A [`Secret`] cannot be printed. It opens only with a [`Clearance`], and a student's report gets
//! those only from its [`Disclosure`].

use std::fmt;

use serde::{Deserialize, Serialize};

/// Which failed hidden cases a student's report shows.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Reveal {
    /// Only their verdicts and marks
    None,
    /// A fresh input in their place
    #[default]
    Fresh,
    /// The smallest one
    First,
    /// Every one
    All,
}

/// What shows a finding, or led to a change. The greater is the more private.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Origin {
    /// The source, the build or a public case.
    #[default]
    Public,
    Hidden,
}

#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Secret<T>(T);

#[derive(Debug, Clone, Copy)]
pub struct Clearance(());

/// The rule for revealing, as it applies to one reader of one report.
#[derive(Debug, Clone, Copy)]
pub struct Disclosure {
    reveal: Reveal,
    /// The place of the hidden case that is shown, where only one is.
    first: Option<usize>,
}

/// Sentences in two forms: one that anybody may read, and one that may quote a case.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Explanation {
    public: String,
    private: Option<Secret<String>>,
}

impl<T> Secret<T> {
    pub fn new(value: T) -> Self {
        Self(value)
    }

    pub fn open(&self, _: Clearance) -> &T {
        &self.0
    }
}

impl<T> fmt::Debug for Secret<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Secret")
    }
}

impl Clearance {
    /// For code whose output only staff read. A test keeps it out of the students' reports.
    pub const STAFF: Self = Self(());
}

impl Disclosure {
    pub fn new(reveal: Reveal, first: Option<usize>) -> Self {
        Self { reveal, first }
    }

    /// For all that is known of the case at this place.
    pub fn of_case(self, place: usize, origin: Origin) -> Option<Clearance> {
        let is_revealed = match self.reveal {
            Reveal::None => false,
            Reveal::Fresh | Reveal::First => self.first == Some(place),
            Reveal::All => true,
        };
        (origin == Origin::Public || is_revealed).then_some(Clearance(()))
    }

    /// For what hidden cases led to, and does not quote them: a change, or a fresh input.
    pub fn of_detail(self, origin: Origin) -> Option<Clearance> {
        (origin == Origin::Public || self.reveal != Reveal::None).then_some(Clearance(()))
    }

    /// For less than a case, that may quote one: the size of a leak, or the smallest failing input.
    pub fn of_quote(self, origin: Origin) -> Option<Clearance> {
        let is_guarded = self.reveal == Reveal::Fresh && self.first.is_none();
        self.of_detail(origin)
            .filter(|_| origin == Origin::Public || !is_guarded)
    }
}

impl Explanation {
    /// For text that is made of the rubric, the student's source and fixed words alone.
    pub fn public(text: impl Into<String>) -> Self {
        Self {
            public: text.into(),
            private: None,
        }
    }

    /// `private` stands in place of `public` for a reader who may see the case.
    pub fn quoting(public: impl Into<Self>, private: String) -> Self {
        Self {
            public: public.into().public,
            private: Some(Secret(private)),
        }
    }

    pub fn then(self, next: impl Into<Self>) -> Self {
        let next = next.into();
        let join = |clearance| {
            let (first, second) = (self.read(clearance), next.read(clearance));
            // How often a sentence would repeat is a count, which may be a hidden input.
            let second = if first.ends_with(second) { "" } else { second };
            format!("{first} {second}").trim().to_owned()
        };
        let is_private = self.private.is_some() || next.private.is_some();
        Self {
            public: join(None),
            private: is_private.then(|| Secret(join(Some(Clearance(()))))),
        }
    }

    pub fn read(&self, clearance: Option<Clearance>) -> &str {
        let private = self.private.as_ref().zip(clearance);
        private.map_or(&self.public, |(text, clearance)| text.open(clearance))
    }

    pub fn for_staff(&self) -> &str {
        self.read(Some(Clearance::STAFF))
    }
}

/// Fixed words hold nothing of a case.
impl From<&'static str> for Explanation {
    fn from(words: &'static str) -> Self {
        Self::public(words)
    }
}

/// Whom a report is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Audience {
    Student,
    Staff,
}
