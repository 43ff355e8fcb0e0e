//! The list of the class. A change marks again only the students whom it touches, and the page is
//! sent only their rows.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use rayon::prelude::*;
use serde::Serialize;

use crate::error::Result;
use crate::mark::Entries;
use crate::mark::hand::{ByHand, HandMarks, is_same_marker};
use crate::model::{Digest, Marksheet, Score};
use crate::store::State;
use crate::text::escape;

#[derive(Default)]
pub struct StudentList {
    rows: BTreeMap<String, StudentRow>,
    /// It rises with each update.
    pub version: u64,
    /// The version at which students last came or went.
    enrolled: u64,
}

/// One student in the page's list.
#[derive(Clone, Serialize)]
pub struct StudentRow {
    pub id: String,
    name: String,
    /// Stands for the name while names are hidden.
    alias: String,
    pub team: Option<String>,
    pub group: Option<String>,
    score: Option<Score>,
    /// Whether a hand mark is wanted of a marker.
    pub is_unmarked: bool,
    needs_attention: bool,
    /// Whose share of the class they are in.
    marker: Option<String>,
    #[serde(skip)]
    version: u64,
    /// Changes with anything that the row was worked out from.
    #[serde(skip)]
    basis: Digest,
}

impl StudentList {
    pub fn rows(&self) -> impl Iterator<Item = &StudentRow> {
        self.rows.values()
    }

    /// The rows that a page with this version lacks, and whether that is all of them.
    pub fn since(&self, version: u64) -> (bool, Vec<&StudentRow>) {
        let is_whole = version < self.enrolled;
        let rows = self.rows().filter(|row| is_whole || row.version > version);
        (is_whole, rows.collect())
    }

    pub fn updated(
        &self,
        state: &State,
        entries: &Entries,
        marker: &str,
        mark: impl Fn(&str) -> Result<Marksheet> + Sync,
    ) -> Result<Self> {
        let version = self.version + 1;
        let inputs = RowInputs::new(state, entries);
        let rows = state.index.par_iter().map(|(id, _)| {
            let old = self.rows.get(id);
            let row = match old.filter(|row| row.basis == inputs.basis(id, row.group.as_deref())) {
                Some(row) => row.clone(),
                None => inputs.row(&mark(id)?, marker, version),
            };
            Ok((id.clone(), row))
        });
        let is_same_class = self.version > 0 && self.rows.keys().eq(state.index.keys());
        Ok(Self {
            rows: rows.collect::<Result<_>>()?,
            version,
            enrolled: if is_same_class {
                self.enrolled
            } else {
                version
            },
        })
    }
}

/// What rows are worked out from.
struct RowInputs<'a> {
    state: &'a State,
    hand: &'a HandMarks,
    markers: Vec<&'a String>,
    /// Changes with anything that bears on every student.
    shared: Digest,
}

impl<'a> RowInputs<'a> {
    fn new(state: &'a State, entries: &'a Entries) -> Self {
        let deadline = state.scheme.late.deadline.as_ref().map(ToString::to_string);
        let hand = &entries.hand;
        let doubtful = hand
            .remarks
            .iter()
            .filter(|it| it.key.is_none() || it.dispute.is_some());
        let decided = (
            &entries.overrides,
            &hand.group_remarks,
            &entries.awaiting_files,
            &entries.credits,
            &entries.sent,
            &entries.slip_days,
            doubtful.collect_vec(),
        );
        Self {
            state,
            hand,
            markers: hand
                .markers
                .values()
                .collect::<BTreeSet<_>>()
                .into_iter()
                .collect(),
            shared: Digest::of(&(state.rubric_digest, deadline, decided, &hand.markers)),
        }
    }

    fn basis(&self, id: &str, group: Option<&str>) -> Digest {
        let by_hand = ByHand::new(self.hand, &self.state.scheme.manual, id, group);
        let points = by_hand.criteria.iter().map(|it| it.points);
        let own = (self.state.index.get(id), self.hand.said_of(id));
        Digest::of(&(self.shared, own, points.collect_vec()))
    }

    fn row(&self, sheet: &Marksheet, marker: &str, version: u64) -> StudentRow {
        let result = &sheet.result;
        let group = sheet.group.as_ref().map(ToString::to_string);
        let lacks_a_mark = result.hand_marks.iter().any(|mark| mark.score.is_none());
        let alias = Digest::of(&(&self.state.scheme.name, &result.id)).short();
        StudentRow {
            id: result.id.clone(),
            name: escape(&result.name),
            alias: alias[..6].to_uppercase(),
            team: result.team.clone(),
            score: result.score,
            is_unmarked: lacks_a_mark && !result.is_decided(),
            needs_attention: !result.attention.is_empty(),
            marker: self.marker_of(&result.id).map(|it| {
                if is_same_marker(it, marker) {
                    marker
                } else {
                    it
                }
                .to_owned()
            }),
            version,
            basis: self.basis(&result.id, group.as_deref()),
            group,
        }
    }

    /// One who came after the class was split still falls to somebody.
    fn marker_of(&self, id: &str) -> Option<&'a String> {
        let work = self.hand.work_of(id);
        let given = self.hand.markers.get(work).or(self.hand.markers.get(id));
        let lot = (Digest::of(work).as_seed() as usize).checked_rem(self.markers.len());
        given.or(lot.map(|lot| self.markers[lot]))
    }
}
