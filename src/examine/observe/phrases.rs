//! One step of a recording, in words.

use std::collections::BTreeMap;

use itertools::Itertools;

use crate::c::recorder::{Note, Recording, Role, SiteKind, is_partly_unset};
use crate::model::ObservedLine;
use crate::text::{listed, plural};

const MOST_VALUES: usize = 5;

impl Recording<'_> {
    pub(super) fn line(&self, step: usize, words: String) -> ObservedLine {
        let site = self.site(step);
        ObservedLine {
            file: site.file,
            line: site.line,
            words,
        }
    }

    pub(super) fn name(&self, note: &Note) -> &str {
        &self.outline.probes[note.probe].text
    }

    pub(super) fn role(&self, note: &Note) -> Role {
        self.outline.probes[note.probe].role
    }

    /// The first value of each thing that a step read. What it only indexes is left out, as the
    /// element says more.
    pub(super) fn reads(&self, step: usize) -> impl Iterator<Item = &Note> {
        let notes = self.steps[step].notes.iter().filter(|it| it.text.is_some());
        let notes = notes.filter(|it| matches!(self.role(it), Role::Read | Role::Call));
        notes.unique_by(|it| self.name(it)).take(MOST_VALUES)
    }

    /// What it indexes and follows too, with the sizes of arrays.
    pub(super) fn operands(&self, step: usize) -> impl Iterator<Item = &Note> {
        let notes = self.steps[step].notes.iter().filter(|it| it.text.is_some());
        let notes = notes.filter(|it| self.role(it) != Role::Result);
        // The last are the nearest to what went wrong.
        let notes = notes.unique_by(|it| self.name(it)).tail(MOST_VALUES + 1);
        notes.into_iter()
    }

    /// "a is 1 and f(a) gives 2".
    pub(super) fn list<'n>(&self, notes: impl Iterator<Item = &'n Note>) -> String {
        listed(notes.map(|note| {
            let (name, text) = (self.name(note), note.text.as_deref().unwrap_or_default());
            match (self.role(note), &note.room) {
                (Role::Call, _) => format!("{name} gives {text}"),
                (Role::Base, Some(room)) => format!("{name} has {room}"),
                _ => format!("{name} is {text}"),
            }
        }))
    }

    pub(super) fn result(&self, step: usize) -> Option<&str> {
        let mut notes = self.steps[step].notes.iter();
        notes
            .find(|it| self.role(it) == Role::Result)?
            .text
            .as_deref()
    }

    /// "max(a = 1, b = 2)", for the call that a step is in.
    pub(super) fn call_of(&self, step: usize) -> String {
        let entry = self.calls[self.steps[step].call].entry;
        let given = self.steps[entry].notes.iter();
        let mut given =
            given.filter_map(|it| Some(format!("{} = {}", self.name(it), it.text.as_ref()?)));
        format!("{}({})", self.site(entry).function, given.join(", "))
    }

    /// What a step read, and what came of it.
    pub(super) fn describe(&self, step: usize) -> String {
        let (site, it) = (self.site(step), &self.steps[step]);
        let outcome = match (site.kind, it.holds) {
            (SiteKind::Entry, _) => return format!("{} begins", self.call_of(step)),
            (SiteKind::Loop, Some(true)) => "the loop goes on".to_owned(),
            (SiteKind::Loop, Some(false)) if !self.is_whole => "the loop ends".to_owned(),
            (SiteKind::Loop, Some(false)) if it.turns == 0 => "the loop does not run".to_owned(),
            (SiteKind::Loop, Some(false)) => {
                format!("the loop ends, after {}", plural(it.turns, "turn"))
            }
            (_, Some(holds)) => format!("the condition is {holds}"),
            (_, None) => self
                .result(step)
                .map_or(String::new(), |it| format!("it returns {it}")),
        };
        joined(self.list(self.reads(step)), ", so ", outcome)
    }

    /// Those of which some part was read before it had a value.
    pub(super) fn unset_names(&self) -> Vec<String> {
        let notes = self.steps.iter().flat_map(|it| &it.notes);
        let unset =
            notes.filter(|it| it.is_unset || it.text.as_deref().is_some_and(is_partly_unset));
        let names = unset.filter_map(|it| self.name(it).split(['[', '.']).next());
        names.unique().map(str::to_owned).collect()
    }

    /// The variables that a step read, or else the plain ones that were in view.
    pub(super) fn values<'n>(
        &self,
        step: usize,
        notes: impl Iterator<Item = &'n Note>,
    ) -> BTreeMap<String, String> {
        let notes = notes.filter(|it| self.role(it) != Role::Call);
        let read =
            notes.filter_map(|it| Some((self.name(it).to_owned(), it.text.as_deref()?.to_owned())));
        let read: BTreeMap<_, _> = read.collect();
        if !read.is_empty() {
            return read;
        }
        let site = self.site(step);
        let in_view = self.steps[step].variables.iter();
        let in_view = in_view.map(|(it, text)| (&self.outline.variables[*it], text));
        let own = in_view.filter(|(it, _)| it.rank == 0 && it.is_in_view_of(&site.function));
        let own = own.map(|(it, text)| (it.name.clone(), text.to_string()));
        own.take(MOST_VALUES + 1).collect()
    }
}

pub(super) fn joined(first: String, between: &str, second: impl Into<String>) -> String {
    let parts = [first, second.into()].into_iter();
    parts.filter(|it| !it.is_empty()).join(between)
}
